//! The slider of days, with the stages, the events and how far the run has grown.

use bevy_egui::egui::{Align2, Color32, FontId, Slider, Ui, pos2};

use crate::viewer::session::Session;

const NUMBER_WIDTH: f32 = 76.0;
const GROWN: Color32 = Color32::from_rgb(110, 170, 90);
const EVENT: Color32 = Color32::from_rgb(255, 205, 100);

pub(super) fn timeline_ui(ui: &mut Ui, session: &mut Session) {
    let (width, days) = ((ui.available_width() - NUMBER_WIDTH).max(40.0), session.scene().days());
    ui.spacing_mut().slider_width = width;
    let mut day = session.day.clamp(1, days);
    let slider = ui.add(
        Slider::new(&mut day, 1..=days)
            .prefix("day ")
            .smart_aim(false)
            .trailing_fill(true)
            .update_while_editing(false),
    );
    if slider.changed() {
        session.go_to(day);
    }

    // The handle's centre stops short of the rail's ends by its own half-width.
    let (rect, painter, inset) = (slider.rect, ui.painter(), 0.3 * slider.rect.height());
    let x = |day: u32| {
        rect.left()
            + inset
            + (width - 2.0 * inset) * day.min(days).saturating_sub(1) as f32 / (days - 1).max(1) as f32
    };
    // A slider misses a click that begins and ends within one frame, as most do on a slow machine.
    if let Some(at) = slider.hover_pos().filter(|at| {
        at.x < rect.left() + width
            && ui.input(|input| input.pointer.primary_pressed() && input.pointer.primary_released())
    }) {
        session.go_to(((at.x - x(1)) / (width - 2.0 * inset) * (days - 1) as f32).round() as u32 + 1);
    }
    painter.hline(x(1)..=x(session.run.past.len() as u32), rect.bottom(), (2.0, GROWN));
    let mut labelled_to = f32::MIN;
    for rows in session.run.past.chunk_by(|a, b| a[0].stage == b[0].stage).map(|stretch| &stretch[0]) {
        let at = x(rows[0].day);
        painter.vline(at, rect.bottom()..=rect.bottom() + 3.0, (1.0, GROWN));
        if at > labelled_to + 3.0 {
            labelled_to = painter
                .text(
                    pos2(at, rect.bottom() + 3.0),
                    Align2::LEFT_TOP,
                    &rows[0].stage,
                    FontId::proportional(10.0),
                    Color32::from_gray(190),
                )
                .right();
        }
    }
    for event in &session.scene().settings.events {
        painter.circle_filled(pos2(x(event.day), rect.top()), 2.5, EVENT);
    }
}
