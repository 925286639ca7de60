//! The question before a change that cannot wait for the day that the user has chosen.

use bevy_egui::egui::{Context, Key};

use super::{fitting, theme::heading};
use crate::viewer::session::Session;

pub(super) fn question_ui(context: &Context, session: &mut Session) {
    let Some(held) = &session.edits.held else { return };
    // A slider is let go first.
    if session.edits.gesture.is_some() {
        return context.request_repaint();
    }
    let since = if held.first_day > 1 { format!("day {}", held.first_day) } else { "sowing".to_owned() };
    let question = fitting::modal(context, "held change", |ui| {
        ui.set_width(320.0);
        heading(ui, &format!("This cannot apply from day {}", session.first_day_to_change()));
        ui.label(format!("It would change the run from {since} on. Nothing has changed yet."));
        ui.horizontal(|ui| {
            [format!("Apply it from {since}"), "Leave it".to_owned()].map(|label| ui.button(label).clicked())
        })
        .inner
    });
    match question.inner {
        [true, _] => session.allow_held_change(),
        // A click beside it is no answer, since that may be the second of a double click.
        [_, leaves] if leaves || context.input(|input| input.key_pressed(Key::Escape)) => {
            session.edits.held = None
        }
        _ => {}
    }
}
