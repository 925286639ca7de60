//! Tells a finger that scrolls from one that moves a slider.
//!
//! egui gives a slider the press at once, and the slider jumps to it. So a finger that lands on one is kept from egui
//! until it has lifted or has shown which way it is going.

use bevy_egui::egui::{Context, Event, Id, Pos2, Sense, WidgetRect};

/// A tap may stray this far.
const SLACK: f32 = 10.0;
/// A thumb scrolls in an arc, so a stroke is sideways only if it is this much wider than high.
const SIDEWAYS_RATIO: f32 = 1.5;

/// What can be dragged at a place, from the bottom up.
fn draggable_at(context: &Context, at: Pos2) -> Vec<WidgetRect> {
    let (layer, reach) = (context.layer_id_at(at), context.global_style().interaction.interact_radius);
    context.viewport(|viewport| {
        let widgets = layer.into_iter().flat_map(|layer| viewport.prev_pass.widgets.get_layer(layer));
        let is_hit = |widget: &&WidgetRect| {
            widget.sense.senses_drag() && widget.interact_rect.distance_to_pos(at) <= reach
        };
        widgets.filter(is_hit).copied().collect()
    })
}

/// Once egui may have a finger's press, returns how many of the events that have come since must go with it.
pub(super) fn admit<'a>(
    context: &Context,
    start: Pos2,
    later: impl Iterator<Item = &'a Event>,
) -> Option<usize> {
    let (widgets, row_height) =
        (draggable_at(context, start), context.global_style().spacing.interact_size.y);
    // Sliders, boxes and the timeline, but not a handle, a scroll bar or a panel's edge.
    let lies_in_a_row = |widget: &WidgetRect| {
        widget.sense.is_focusable() && (row_height - 1.0..widget.rect.width()).contains(&widget.rect.height())
    };
    if !widgets.iter().any(lies_in_a_row) {
        return Some(0);
    }
    let (count, scrolls) = (1..).zip(later).find_map(|(count, event)| match *event {
        Event::PointerMoved(to) if start.distance(to) > SLACK => {
            Some((count, (to.x - start.x).abs() < SIDEWAYS_RATIO * (to.y - start.y).abs()))
        }
        Event::PointerButton { .. } => Some((count, false)),
        // The system has taken the touch for a gesture of its own.
        Event::PointerGone => Some((count, true)),
        _ => None,
    })?;
    if !scrolls {
        return Some(0);
    }
    // A scroll area, unlike a control, cannot have the focus. Where all fits there is none, and the stroke moves nothing.
    let area = widgets.iter().rfind(|widget| widget.sense == Sense::DRAG);
    context.set_dragged_id(area.map_or(Id::new("nothing to scroll"), |area| area.id));
    // egui then never sees a press that might be a click.
    Some(count)
}
