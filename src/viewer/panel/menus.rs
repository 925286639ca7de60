//! The menus: in the bar of a wide window, and as one sheet on a phone.

use bevy_egui::egui::{
    Button, CollapsingHeader, PopupCloseBehavior, Response, Slider, Ui,
    containers::menu::{MenuButton, MenuConfig, is_in_menu},
};
use crownshy_sim::run::ModelFormat;
use crownshy_studies::imaging::framing::Viewpoint;

use super::{
    dialogs::{Dialogs, Purpose},
    exports::modelling_ui,
    figure_dialog::FigureKind,
    gallery::begin_scene,
    gestures::asks_for_files,
    keys::{next_seed, toggle_copies},
    playback::{colour_ui, speed_ui, viewpoints_ui},
    text_box::refusal,
    theme::{Screen, heading},
};
use crate::viewer::{
    platform::{IS_BROWSER, Wanted},
    session::{Intent, Notice, Session},
};

const COMMAND: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

/// `^` in `keys` stands for the system's command key.
fn button(ui: &mut Ui, label: &str, keys: &str) -> Response {
    let button = ui.add(Button::new(label).shortcut_text(keys.replace('^', &format!("{COMMAND}+"))));
    if button.clicked() && is_in_menu(ui) {
        ui.close();
    }
    button
}

/// Returns whether it was clicked, which closes its menu.
fn item(ui: &mut Ui, label: &str, keys: &str) -> bool {
    button(ui, label, keys).clicked()
}

fn steps_ui(ui: &mut Ui, session: &mut Session, is_reversed: bool) {
    for is_undo in if is_reversed { [false, true] } else { [true, false] } {
        let (label, keys, can) = if is_undo {
            ("Undo", "Z", session.edits.can_undo())
        } else {
            ("Redo", "Shift+Z", session.edits.can_redo())
        };
        if ui.add_enabled(can, Button::new(label)).on_hover_text(format!("{COMMAND}+{keys}")).clicked() {
            if is_undo { session.undo() } else { session.redo() }
        }
    }
}

/// It is laid out from the right.
pub(super) fn bar_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
    let menu = |ui: &mut Ui, title: &str, content_ui: &mut dyn FnMut(&mut Ui)| {
        MenuButton::new(title)
            .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside))
            .ui(ui, content_ui);
    };
    dialogs.shows_keys ^= ui.button("Keys").on_hover_text("List the keys (F1)").clicked();
    menu(ui, "View", &mut |ui| view_ui(ui, session));
    if session.model.is_none() {
        menu(ui, "Export", &mut |ui| export_ui(ui, session, dialogs));
    }
    menu(ui, "File", &mut |ui| file_ui(ui, session, dialogs));
    if session.model.is_none() {
        ui.separator();
        let pin = if session.pinned.is_some() { "Unpin" } else { "Pin" };
        if ui.button(pin).on_hover_text("Keep this run beside the one that you go on to edit (P)").clicked() {
            session.toggle_pin();
        }
        steps_ui(ui, session, true);
    }
}

pub(super) fn sheet_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
    if session.model.is_none() {
        ui.horizontal_wrapped(|ui| {
            steps_ui(ui, session, false);
            speed_ui(ui, session);
            if ui.toggle_value(&mut dialogs.shows_plots, "Plots").changed() {
                session.shows_panel = Some(false);
            }
        });
        ui.horizontal(|ui| colour_ui(ui, session));
    }
    heading(ui, "File");
    ui.horizontal_wrapped(|ui| file_ui(ui, session, dialogs));
    if session.model.is_none() {
        CollapsingHeader::new("Export").show(ui, |ui| export_ui(ui, session, dialogs));
    }
    CollapsingHeader::new("View").show(ui, |ui| view_ui(ui, session));
}

fn file_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
    if item(ui, "New scene", "") {
        begin_scene(session);
    }
    let keys = |keys| if Screen::of(ui.ctx()) == Screen::Wide { keys } else { "" };
    let [open, save, save_as] = ["^O", "^S", "^Shift+S"].map(keys);
    let mut asking = |ui: &mut Ui, label, keys, purpose| {
        let (button, reads) =
            (button(ui, label, keys), !matches!(dialogs.wanted(&purpose, session).1, Wanted::NewFile(..)));
        let button = if reads { asks_for_files(button) } else { button };
        if button.clicked() {
            dialogs.ask(purpose, session);
        }
    };
    asking(ui, "Open…", open, Purpose::Open);
    asking(ui, "Open weather…", "", Purpose::OpenWeather);
    asking(ui, "Open observations…", "", Purpose::OpenObservations);
    if !IS_BROWSER {
        asking(ui, "Open a study…", "", Purpose::OpenStudy);
        asking(ui, "Save the scene as…", save_as, Purpose::SaveScene);
    }
    asking(ui, "Save the run…", "", Purpose::SaveRun);
    if item(ui, "Save the scene", save) {
        dialogs.save(session);
    }
    #[cfg(target_family = "wasm")]
    {
        use crate::viewer::platform::page;
        if item(ui, "Copy a link", "") {
            let outcome = session.link().map(|content| page::share_link(&content));
            if session.report(outcome, None) && session.run.origin.is_some() {
                let words = "A link holds the scene, which grows anew from sowing. To send the plants that were saved, send the saved run.";
                session.notice = Some(Notice::Done(words.to_owned()));
            }
        }
        if item(ui, "Forget my files", "") {
            page::forget_all();
        }
    }
    ui.separator();
    for (index, label) in crate::viewer::shell::recent(session).into_iter().enumerate() {
        if item(ui, &label, "") {
            crate::viewer::shell::open_recent(session, index);
        }
    }
    if !IS_BROWSER && item(ui, "Quit", "") {
        session.intend(Intent::Quit);
    }
}

fn export_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
    for (label, kind) in [
        ("A picture of the view…", FigureKind::View),
        ("A photograph, path-traced…", FigureKind::Photograph),
        ("A time-lapse as GIF…", FigureKind::TimeLapse),
    ] {
        if item(ui, label, "") {
            dialogs.figure.open(kind, session);
        }
    }
    if item(ui, "A plot as SVG or PNG…", "") {
        dialogs.shows_plot_export = true;
    }
    let mut purposes = vec![
        ("Daily figures as CSV…", "", Purpose::ExportTable),
        ("A screenshot…", "F12", Purpose::Screenshot),
    ];
    purposes.extend([
        ("3D model: OBJ with textures…", "", Purpose::Export(ModelFormat::Obj)),
        ("3D model: binary glTF…", "", Purpose::Export(ModelFormat::Glb)),
        ("3D animation of the whole run…", "", Purpose::Animation { is_whole: true }),
        ("3D animation up to this day…", "", Purpose::Animation { is_whole: false }),
        ("Plant graph: OpenAlea MTG…", "", Purpose::Export(ModelFormat::Mtg)),
    ]);
    purposes.extend(session.scene().ground.is_some().then_some((
        "Roots as RSML…",
        "",
        Purpose::Export(ModelFormat::Rsml),
    )));
    let mut chosen = None;
    for (label, keys, purpose) in purposes {
        chosen = item(ui, label, keys).then_some(purpose).or(chosen);
    }
    modelling_ui(ui, session, &mut dialogs.modelling);
    match (chosen, refusal(ui.ctx())) {
        (Some(Purpose::Export(_) | Purpose::Animation { .. }), Some(reason)) => {
            session.notice = Some(Notice::Failed(reason))
        }
        (Some(purpose), _) => dialogs.ask(purpose, session),
        (None, _) => {}
    }
}

pub(super) fn overlays_ui(ui: &mut Ui, session: &mut Session) {
    let style = &mut session.style;
    ui.checkbox(&mut style.plant_boxes, "Plant boxes").on_hover_text("The box around each plant (B)");
    ui.checkbox(&mut style.octree_cells, "Octree").on_hover_text("The octree's cells that hold organs (O)");
    ui.checkbox(&mut style.key_points, "Key points")
        .on_hover_text("Where organs cross the planes of the key-point table (K)");
}

fn view_ui(ui: &mut Ui, session: &mut Session) {
    ui.set_max_width(ui.available_width().min(250.0));
    ui.horizontal_wrapped(|ui| viewpoints_ui(ui, session));
    let mut has_changed = ui
        .checkbox(&mut session.preferences.low_graphics, "Low graphics")
        .on_hover_text("No shadows or smoothing, and fewer frames while nothing moves")
        .changed();
    if session.model.is_none() {
        if session.scene().ground.is_some() {
            has_changed |= ui
                .checkbox(&mut session.preferences.hides_roots, "Hide roots")
                .on_hover_text("Leave the ground whole")
                .changed();
        }
        if session.scene().period_m.is_some() {
            if ui
                .checkbox(&mut { session.copies }, "Show the neighbouring plants")
                .on_hover_text("The nearest copies of the endless field's tile (C)")
                .changed()
            {
                toggle_copies(session);
            }
            if ui.checkbox(&mut session.fills_view, "Fill the view as a field").changed() {
                session.viewpoint =
                    Some(if session.fills_view { Viewpoint::OVER_A_FIELD } else { Viewpoint::OBLIQUE });
            }
        }
        ui.horizontal(|ui| {
            ui.label("Sun at");
            ui.add(Slider::new(&mut session.style.solar_hour, 0.0..=24.0).step_by(0.25).suffix(" h"))
                .on_hover_text("The solar time of the picture. It changes nothing in the run");
        });
        if Screen::of(ui.ctx()) == Screen::Wide && item(ui, "Show or hide the panel", "H") {
            session.shows_panel = Some(session.shows_panel == Some(false));
        }
        if item(ui, "Grow other plants of the same kind", "N") {
            next_seed(session, 1);
        }
    }
    if has_changed {
        session.preferences.store();
    }
}
