//! The season's curves, with a pinned run's dashed and observations as points, and their export.

use bevy_egui::egui::{
    Align, Color32, Context, FontSelection, Label, Layout, PopupCloseBehavior, RichText, ScrollArea,
    TextStyle, TextWrapMode, Ui, WidgetText,
    containers::menu::{MenuButton, MenuConfig},
    text::LayoutJob,
};
use crownshy_config::wording::count;
use egui_plot::{Line, LineStyle, Points, VLine};

use super::{
    axes::{self, Axis},
    dialogs::{Dialogs, Purpose},
    fitting,
    numbers::figure,
    theme::{ERROR, WEAK, heading, hint},
};
use crate::viewer::{
    plots::{Choice, PLOTS, Series, Stroke, day_label},
    session::Session,
};

/// Those of a printed plot, lightened for a dark ground.
const COLOURS: [Color32; 7] = [
    Color32::from_rgb(96, 178, 240),
    Color32::from_rgb(245, 140, 70),
    Color32::from_rgb(80, 205, 150),
    Color32::from_rgb(220, 145, 190),
    Color32::from_rgb(240, 200, 70),
    Color32::from_rgb(170, 220, 245),
    Color32::from_rgb(235, 235, 235),
];
const LEAST_WIDTH: f32 = 175.0;
/// So much of the next row of plots shows, which tells that there is one.
const GLIMPSE: f32 = 20.0;

fn offered(session: &Session) -> Vec<usize> {
    (0..PLOTS.len()).filter(|&plot| PLOTS[plot].is_offered(session)).collect()
}

fn curves_ui(ui: &mut Ui, session: &Session, choice: &mut Choice, plot: usize) {
    for (index, curve) in PLOTS[plot].curves.iter().enumerate() {
        if session.runs().any(|run| curve.is_in(run)) {
            ui.checkbox(&mut choice.curves[plot][index], curve.name);
        }
    }
}

fn choice_ui(ui: &mut Ui, session: &Session, choice: &mut Choice) {
    for plot in offered(session) {
        ui.checkbox(&mut choice.plots[plot], PLOTS[plot].title(session));
        if choice.plots[plot] && PLOTS[plot].curves.len() > 1 {
            ui.indent(plot, |ui| ui.horizontal_wrapped(|ui| curves_ui(ui, session, choice, plot)));
        }
    }
    let scene = session.scene();
    if scene.crops.len() > 1 {
        ui.separator();
        ui.radio_value(&mut choice.planting, None, "The whole scene");
        (0..scene.crops.len()).for_each(|planting| {
            _ = ui.radio_value(&mut choice.planting, Some(planting), scene.planting_name(planting))
        });
    }
}

fn sample(series: &Series) -> RichText {
    let sample = ["—", "-\u{a0}-", "•"][series.stroke as usize];
    RichText::new(format!("{sample}\u{a0}")).color(COLOURS[series.colour % COLOURS.len()])
}

/// Each curve's strokes and name, and how it fits the observations. The runs are named once, above all plots.
fn key(ui: &Ui, session: &Session, (choice, plot): (&Choice, usize), all: &[Series]) -> LayoutJob {
    let mut parts = Vec::new();
    for curve in all.chunk_by(|a, b| a.curve == b.curve).filter(|_| PLOTS[plot].curves.len() > 1) {
        parts.extend(curve.iter().map(sample));
        parts.push(RichText::new(curve[0].curve.replace(' ', "\u{a0}") + "   "));
    }
    if let Some(dots) = all.iter().find(|series| series.stroke == Stroke::Dots) {
        parts.extend([sample(dots), RichText::new("observed")]);
    }
    let columns = Vec::from_iter(
        PLOTS[plot]
            .curves
            .iter()
            .enumerate()
            .filter(|curve| choice.shows(plot, curve.0))
            .map(|curve| curve.1),
    );
    for fit in session.fits().into_iter().filter(|_| choice.planting_in(plot, session).is_none()) {
        if let Some(curve) = columns.iter().find(|curve| curve.output.column.name() == fit.variable) {
            let share =
                fit.normalised_rmse.map_or(String::new(), |share| format!(" ({:.0}%)", 100.0 * share));
            let text = format!(
                "{}: RMSE {}{share}, bias {}, {}",
                curve.name,
                // That of the observations, also where the curves go by the plant.
                format!("{} {}", figure(fit.rmse), PLOTS[plot].declared.unit).trim_end(),
                figure(fit.bias),
                count(fit.samples, "sample")
            );
            parts.push(RichText::new(format!("\n{text}")).color(WEAK));
        }
    }
    let mut key = LayoutJob::default();
    for part in parts {
        part.small().append_to(&mut key, ui.style(), FontSelection::Default, Align::Center);
    }
    key
}

fn plot_ui(ui: &mut Ui, session: &mut Session, plot: usize, (all, height): (Vec<Series>, f32)) {
    let days = session.runs().map(|run| run.scene.days()).max().unwrap_or(1);
    let values = axes::range_of(all.iter().flat_map(|series| &series.points).map(|point| point[1]));
    let sides = [Axis::spanning([0.0, days.into()]), Axis::reaching(values)];
    let clicked = axes::plot_ui(ui, plot, (sides, height), |plot| {
        for series in all {
            let colour = COLOURS[series.colour % COLOURS.len()];
            match series.stroke {
                Stroke::Dots => {
                    plot.points(Points::new(series.name, series.points).color(colour).radius(2.5))
                }
                Stroke::Dashed => plot.line(
                    Line::new(series.name, series.points).color(colour).style(LineStyle::dashed_dense()),
                ),
                Stroke::Solid => plot.line(Line::new(series.name, series.points).color(colour)),
            }
        }
        plot.vline(VLine::new("today", session.day).color(WEAK));
    });
    clicked.into_iter().for_each(|click| session.go_to(click.x().round() as u32));
}

/// Plots side by side and equally high. They fill `height` with their titles and keys, unless that would flatten them.
fn row_ui(columns: &mut [Ui], session: &mut Session, (choice, plots): (&Choice, &[usize]), height: f32) {
    let laid_out = |ui: &Ui, text: WidgetText| {
        text.into_galley(ui, Some(TextWrapMode::Wrap), ui.available_width(), TextStyle::Body)
    };
    let parts = Vec::from_iter(columns.iter().zip(plots).map(|(ui, &plot)| {
        let all = choice.series(plot, session);
        let texts = [choice.axis_label(plot, session).into(), key(ui, session, (choice, plot), &all).into()];
        (plot, all, texts.map(|text| laid_out(ui, text)))
    }));
    let [above, below] = [0, 1].map(|text| {
        let texts = parts.iter().map(|part| &part.2[text]).filter(|text| !text.is_empty());
        texts.map(|text| text.size().y).fold(0.0, f32::max)
    });
    for (ui, (plot, all, [title, key])) in columns.iter_mut().zip(parts) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let spare = above - title.size().y;
        ui.label(title);
        ui.add_space(spare);
        plot_ui(ui, session, plot, (all, (height - above - below).floor()));
        if !key.is_empty() {
            ui.label(key);
        }
    }
}

fn runs_key_ui(ui: &mut Ui, session: &Session) {
    let [edited, pinned] = session.run_names();
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        for (text, share) in [(format!("Dashed: {pinned}"), 0.5), (format!("Solid: {edited}"), 1.0)] {
            ui.scope(|ui| {
                ui.set_max_width(share * ui.available_width());
                ui.add(Label::new(RichText::new(text).small().color(WEAK)).truncate());
            });
        }
    });
}

pub(super) fn plots_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
    let mut plots = offered(session);
    plots.retain(|&plot| dialogs.plotted.plots[plot]);
    ui.add_space(2.0);
    let mut buttons_ui = |ui: &mut Ui, dialogs: &mut Dialogs| {
        let menu = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Curves…").config(menu).ui(ui, |ui| choice_ui(ui, session, &mut dialogs.plotted));
        dialogs.shows_plot_export |= ui.button("Save a plot…").clicked();
        match session.observations.outcome.as_ref().map(|outcome| outcome.as_ref().err().cloned()) {
            None => {
                _ = super::gestures::asks_for_files(ui.button("Observations…"))
                    .on_hover_text("Lay your own measurements over the curves")
                    .clicked()
                    .then(|| dialogs.ask(Purpose::OpenObservations, session))
            }
            Some(problem) => {
                ui.button("Clear observations").clicked().then(|| session.clear_observations());
                problem.into_iter().for_each(|problem| {
                    let problem =
                        &super::messages::reworded(ui, "observations", &[&problem], session.scene())[0].text;
                    _ = ui.add(Label::new(RichText::new(problem).color(ERROR)).truncate())
                });
            }
        }
    };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            dialogs.shows_plots &= !ui.button("×").on_hover_text("Hide the plots").clicked();
            ui.vertical(|ui| ui.horizontal_wrapped(|ui| buttons_ui(ui, dialogs)));
        })
    });

    ui.spacing_mut().item_spacing.y = 2.0;
    if session.pinned.is_some() {
        runs_key_ui(ui, session);
    }
    if session.runs().any(|run| run.scene.settings.sowing != session.scene().settings.sowing) {
        hint(ui, day_label(session));
    }
    let per_row = ((ui.available_width() / LEAST_WIDTH) as usize).min(plots.len()).max(1);
    let height = ui.available_height() - if plots.len() > per_row { GLIMPSE } else { 1.0 };
    ScrollArea::vertical().id_salt("plots").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        for row in plots.chunks(per_row) {
            ui.columns(per_row, |columns| row_ui(columns, session, (&dialogs.plotted, row), height));
        }
    });
}

pub(super) fn export_ui(context: &Context, session: &mut Session, dialogs: &mut Dialogs) {
    let mut wanted = None;
    let modal = fitting::modal(context, "plot export", |ui| {
        ui.set_width(340.0);
        heading(ui, "Save a plot");
        hint(ui, "It is drawn on white, with labelled axes, a key and the curves that you tick.");
        let is_whole = session.runs().all(|run| run.end().is_some());
        ScrollArea::vertical().max_height(0.6 * context.viewport_rect().height()).show(ui, |ui| {
            for plot in offered(session) {
                ui.horizontal(|ui| {
                    for ending in ["svg", "png"] {
                        if ui
                            .add_enabled(is_whole, bevy_egui::egui::Button::new(ending.to_uppercase()))
                            .clicked()
                        {
                            wanted = Some(Purpose::Plot { plot, ending });
                        }
                    }
                    ui.label(PLOTS[plot].title(session));
                });
                if PLOTS[plot].curves.len() > 1 {
                    ui.indent(plot, |ui| {
                        ui.horizontal_wrapped(|ui| curves_ui(ui, session, &mut dialogs.plotted, plot))
                    });
                }
            }
        });
        if !is_whole {
            hint(ui, "The season is still growing to its end.");
        }
        ui.button("Close").clicked()
    });
    dialogs.shows_plot_export = !(modal.inner || modal.should_close() || wanted.is_some());
    wanted.into_iter().for_each(|purpose| dialogs.ask(purpose, session));
}
