//! The bar under the view: time, the random seed, and what is drawn.

use bevy_egui::egui::{Button, DragValue, Key, KeyboardShortcut, Modifiers, Slider, Ui};

use super::{presses, used};
use crate::{
    config::Edit,
    viewer::session::{SPEEDS_DAYS_S, Session},
};

pub(super) fn playback_ui(ui: &mut Ui, session: &mut Session) {
    ui.add_space(6.0);
    ui.horizontal(|ui| time_ui(ui, session));
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        speed_ui(ui, session);
        ui.separator();
        seed_ui(ui, session);
        ui.separator();
        overlays_ui(ui, session);
    });
    ui.add_space(4.0);
}

fn button(ui: &mut Ui, label: &str, meaning: &str, key: Key) -> bool {
    used(ui.button(label), meaning, Modifiers::NONE, key)
}

fn time_ui(ui: &mut Ui, session: &mut Session) {
    if button(ui, "⏮ Reset", "Go back to sowing", Key::R) {
        session.go_to(1);
    }
    let play = Button::new(if session.playing { "⏸ Pause" } else { "▶ Play" }).min_size([64.0, 0.0].into());
    if used(ui.add(play), "Play or pause", Modifiers::NONE, Key::Space) {
        session.toggle_play();
    }
    for (label, meaning, key, step) in
        [("−1", "Back one day", Key::ArrowLeft, -1), ("+1", "On one day", Key::ArrowRight, 1)]
    {
        // Every press counts, however slowly frames come.
        let pressed = presses(ui.ctx(), KeyboardShortcut::new(Modifiers::NONE, key)) as i32;
        let steps = pressed + i32::from(button(ui, label, meaning, key));
        if steps > 0 {
            session.go_to(session.day.saturating_add_signed(step * steps));
        }
    }
    ui.spacing_mut().slider_width = (ui.available_width() - 72.0).max(40.0);
    let mut day = session.day;
    let slider =
        Slider::new(&mut day, 1..=session.scene().days()).prefix("day ").smart_aim(false).trailing_fill(true);
    if ui.add(slider).changed() {
        session.go_to(day);
    }
}

fn speed_ui(ui: &mut Ui, session: &mut Session) {
    if button(ui, "−", "Play slower", Key::ArrowDown) {
        session.change_speed(-1);
    }
    ui.label(format!("{} days/s", SPEEDS_DAYS_S[session.speed]));
    if button(ui, "+", "Play faster", Key::ArrowUp) {
        session.change_speed(1);
    }
}

fn seed_ui(ui: &mut Ui, session: &mut Session) {
    let mut seed = session.scene().settings.random_seed;
    ui.label("Random seed");
    if ui.add(DragValue::new(&mut seed).update_while_editing(false)).changed() {
        session.edit(&[Edit::to("random_seed", &seed)]);
    }
    if button(ui, "Next", "Grow other plants of the same kind", Key::N) {
        session.next_seed();
    }
}

fn overlays_ui(ui: &mut Ui, session: &mut Session) {
    let overlays = &mut session.overlays;
    for (shown, label, meaning, key) in [
        (&mut overlays.plant_boxes, "Plant boxes", "Draw the box around each plant", Key::B),
        (&mut overlays.octree_cells, "Octree", "Draw the octree's cells that hold organs", Key::O),
        (
            &mut overlays.key_points,
            "Key points",
            "Draw where organs cross the planes of the key-point table",
            Key::K,
        ),
    ] {
        *shown ^= used(ui.checkbox(&mut { *shown }, label), meaning, Modifiers::NONE, key);
    }
    session.reframe |= button(
        ui,
        "Frame",
        "Drag to orbit, right-drag to pan and scroll to zoom. This frames the plants again",
        Key::F,
    );
}
