//! What sets runs apart: the pinned run from the edited one, and a study's from each other.

use bevy_egui::egui::{Align, Label, Layout, RichText, ScrollArea, TextEdit, Ui};
use crownshy_config::{built_in_scenes, wording::count};
use crownshy_sim::{process::DayFigures, run::limiting::LEAST_SHARE};

use super::{
    dialogs::{Dialogs, Purpose},
    form::labelled,
    inspect::{Rows, Stock},
    numbers::{decimal, figure},
    theme::{WEAK, heading, hint, main_button},
};
use crate::viewer::{
    by_plant,
    painting::Picture,
    session::{Intent, OpenRun, Session},
};

const COLUMN_GAP: f32 = 18.0;

/// The edited run's text on the right, and the pinned run's on the left.
fn sides_ui(ui: &mut Ui, texts: [RichText; 2]) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = COLUMN_GAP;
        ui.columns(2, |columns| {
            for (ui, text) in columns.iter_mut().rev().zip(texts) {
                // A column would stretch each line to its edge, where it reads on into the next.
                ui.with_layout(Layout::top_down(Align::Min), |ui| ui.add(Label::new(text).wrap()));
            }
        })
    });
}

fn pair_ui(ui: &mut Ui, subject: &str, values: [&str; 2]) {
    ui.label(RichText::new(subject).small().color(WEAK));
    sides_ui(ui, values.map(RichText::new));
}

/// A run's days until that of its picture, for a planting or for the whole scene.
fn days_so_far<'a>(
    run: &'a OpenRun,
    picture: &Picture,
    planting: Option<usize>,
) -> impl Iterator<Item = &'a DayFigures> + use<'a> {
    let days = run.progress.past.iter().take(picture.frame().figures.day as usize);
    days.map(move |rows| planting.map_or(&*rows.scene, |planting| rows.of_planting(planting)))
}

fn planting_rows(run: &OpenRun, picture: &Picture, planting: usize, goes_by_plant: bool) -> Rows {
    let stock = Stock::of(picture, planting);
    let mut rows = if goes_by_plant { stock.by_plant() } else { stock }.rows();
    if picture.request.scene.ground.is_some() {
        let soils = days_so_far(run, picture, Some(planting)).filter_map(|day| day.soil.as_ref());
        rows.push((
            "Short of water on",
            count(soils.filter(|soil| soil.water_stress_share >= LEAST_SHARE).count(), "day"),
        ));
    }
    rows
}

fn water_taken(run: &OpenRun, picture: &Picture, goes_by_plant: bool) -> Option<String> {
    let scene = &picture.request.scene;
    let area_m2 = scene.ground.as_ref()?.area_m2;
    let days =
        days_so_far(run, picture, None).filter_map(|day| Some((day, day.soil.as_ref()?.transpiration_mm)));
    Some(if goes_by_plant {
        let mut sharers = by_plant::sharers(scene, None);
        let litres = days.map(|(day, mm)| mm * area_m2 / sharers(day));
        format!("{} litres a plant", figure(litres.sum()))
    } else {
        format!("{} mm", decimal(days.map(|day| day.1).sum(), 0))
    })
}

/// A run that is shorter than the day asked for stays on its last.
fn days_ui(ui: &mut Ui, pictures: [&Picture; 2]) {
    let days = pictures.map(|picture| &picture.frame().figures);
    if days[0].day == days[1].day {
        heading(ui, &format!("On day {}", days[0].day));
    } else {
        heading(ui, &format!("On days {} and {}", days[1].day, days[0].day));
        let words = [0, 1].map(|run| {
            let has_ended =
                days[run].day == pictures[run].request.scene.days() || pictures[run].failure.is_some();
            format!("{}{}", days[run].day, if has_ended { ", its last" } else { "" })
        });
        pair_ui(ui, "Day", words.each_ref().map(String::as_str));
    }
    if days[0].date != days[1].date {
        pair_ui(ui, "Date", days.map(|day| day.date.as_str()));
    }
}

fn planting_ui(ui: &mut Ui, runs: [(&OpenRun, &Picture); 2], planting: usize, goes_by_plant: bool) {
    let sides = runs.map(|(run, picture)| {
        let scene = &picture.request.scene;
        (planting < scene.crops.len())
            .then(|| (scene.planting_name(planting), planting_rows(run, picture, planting, goes_by_plant)))
    });
    ui.separator();
    let names = sides.each_ref().map(|side| side.as_ref().map_or("No such planting", |side| &side.0));
    sides_ui(ui, names.map(|name| RichText::new(name).strong()));
    let mut subjects = Vec::new();
    for (subject, _) in sides.iter().flatten().flat_map(|side| &side.1) {
        if !subjects.contains(subject) {
            subjects.push(*subject);
        }
    }
    for subject in subjects {
        let values = sides.each_ref().map(|side| match side {
            Some((_, rows)) => rows.iter().find(|row| row.0 == subject).map_or("none", |row| &row.1),
            None => "",
        });
        pair_ui(ui, subject, values);
    }
}

fn outcomes_ui(ui: &mut Ui, session: &Session) {
    let shown = session.runs().filter_map(|run| Some((run, &**run.picture.as_ref()?)));
    let Ok(runs) = <[_; 2]>::try_from(Vec::from_iter(shown)) else { return };
    let goes_by_plant = session.goes_by_plant();
    days_ui(ui, runs.map(|run| run.1));
    let water = runs.map(|(run, picture)| water_taken(run, picture, goes_by_plant));
    if water.iter().any(Option::is_some) {
        pair_ui(
            ui,
            "Water taken so far",
            water.each_ref().map(|taken| taken.as_deref().unwrap_or("has no soil")),
        );
    }
    let [ours, theirs] = runs.map(|run| run.1.request.scene.crops.len());
    (0..ours.max(theirs)).for_each(|planting| planting_ui(ui, runs, planting, goes_by_plant));
}

pub(super) fn comparison_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
    if let Some(pinned) = &mut session.pinned {
        heading(ui, "Names");
        for (run, side) in [(1, "Pinned, on the left"), (0, "Edited, on the right")] {
            let usual = pinned.usual_name(run);
            let editor = TextEdit::singleline(&mut pinned.names[run])
                .hint_text(usual)
                .char_limit(80)
                .vertical_align(Align::Center);
            let meaning = |ui: &mut Ui| _ = ui.label("Its name in the view, the plots and the table");
            labelled(ui, side.into(), meaning, |ui, label| {
                ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], editor).labelled_by(label)
            });
        }
        heading(ui, &count(pinned.contrasts.len(), "difference"));
        if pinned.contrasts.is_empty() {
            hint(ui, "Change something under Scene, Species or Work. It then grows on the right.");
        }
        for contrast in &pinned.contrasts {
            pair_ui(ui, &contrast.subject, contrast.values.each_ref().map(String::as_str));
        }
        outcomes_ui(ui, session);
        ui.add_space(8.0);
        if ui.button("Let the pinned run go").clicked() {
            session.toggle_pin();
        }
    } else {
        heading(ui, "Two runs side by side");
        ui.label("Pin this run, and it stays on the left while you change the one on the right.");
        if main_button(ui, "Pin this run").clicked() {
            session.toggle_pin();
        }
    }
    heading(ui, "Or open another beside it");
    ui.horizontal(|ui| {
        if super::gestures::asks_for_files(ui.button("A file…")).clicked() {
            dialogs.ask(Purpose::OpenBeside, session);
        }
        ui.menu_button("An example…", |ui| {
            ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                for (name, about) in built_in_scenes() {
                    if ui.button(name).on_hover_text(about).clicked() {
                        session.intend(Intent::OpenBeside(name.into()));
                    }
                }
            });
        });
    });
    super::seasons::seasons_ui(ui, session);
}

#[cfg(not(target_family = "wasm"))]
pub(super) fn study_ui(ui: &mut Ui, session: &mut Session) {
    let Some((folder, listing)) = &session.study else { return };
    ui.label(format!(
        "{} runs in {}. Pin one to compare it with another.",
        listing.rows.len(),
        folder.display()
    ));
    let mut chosen = None;
    ScrollArea::both().auto_shrink(false).show_rows(
        ui,
        ui.spacing().interact_size.y,
        listing.rows.len() + 2,
        |ui, indices| {
            bevy_egui::egui::Grid::new("runs").striped(true).show(ui, |ui| {
                ui.label("");
                listing.header.iter().for_each(|path| {
                    _ = ui.strong(path.rsplit('.').next().unwrap_or_default()).on_hover_text(path)
                });
                ui.end_row();
                for (key, cells) in listing.rows.iter().take(indices.end).skip(indices.start) {
                    if ui.small_button("Show").clicked() {
                        chosen = Some(key.clone());
                    }
                    cells.iter().for_each(|cell| _ = ui.label(cell));
                    ui.end_row();
                }
            });
        },
    );
    chosen.into_iter().for_each(|key| session.intend(Intent::StudyRun(key)));
}
