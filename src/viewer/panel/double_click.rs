//! A double click acts once. Its first click may remove a row or open a form, and the second would hit whatever is then there.

use std::sync::Arc;

use bevy_egui::egui::{Id, Pos2, Rect, Sense, Ui, Vec2};
use crownshy_config::Scene;

use crate::viewer::session::Session;

/// The usual limit of desktops, which is longer than egui's own.
const DOUBLE_CLICK_S: f64 = 0.5;
const SLACK: f32 = 8.0;

/// What the rows of a tab are laid out from.
#[derive(PartialEq)]
pub(super) struct Sight(*const Scene, Option<*const u8>);

impl Sight {
    pub fn of(session: &Session) -> Self {
        Self(Arc::as_ptr(session.scene()), session.draft.as_ref().map(|draft| draft.trial.text().as_ptr()))
    }
}

/// After a click that has changed the tab, it covers that spot for a moment. A click that came during a slow frame
/// meets the cover too, since egui finds what is hit among the widgets of the pass before.
pub(super) fn absorb(ui: &Ui, has_changed: bool) {
    let id = Id::new("double click");
    let (click, now_s) =
        ui.input(|input| (input.pointer.interact_pos().filter(|_| input.pointer.any_click()), input.time));
    if let Some(at) = click.filter(|_| has_changed) {
        ui.data_mut(|data| data.insert_temp(id, (at, now_s)));
    }
    if let Some((at, _)) =
        ui.data(|data| data.get_temp::<(Pos2, f64)>(id)).filter(|first| now_s - first.1 < DOUBLE_CLICK_S)
    {
        ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * SLACK)), id, Sense::CLICK | Sense::DRAG);
        ui.ctx().request_repaint();
    }
}
