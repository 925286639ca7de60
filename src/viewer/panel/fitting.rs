//! Keeps a tab or a dialog within reach on a screen that is low, or that a phone's keyboard has made so.

use bevy_egui::egui::{Context, Id, Modal, ModalResponse, ScrollArea, Ui};

/// Above and below a dialog, with its frame.
const DIALOG_MARGIN: f32 = 12.0;

/// Whenever its room changes, it scrolls to the box in it that is being typed in.
pub(super) fn scrolled<R>(ui: &mut Ui, area: ScrollArea, content_ui: impl FnOnce(&mut Ui) -> R) -> R {
    let typed_in = |context: &Context| {
        let id = context.memory(|memory| memory.focused()).filter(|_| context.text_edit_focused())?;
        context.viewport(|viewport| Some(viewport.this_pass.widgets.get(id)?.rect))
    };
    let output = area.animated(false).show(ui, |ui| {
        let is_elsewhere = typed_in(ui.ctx()).is_some();
        let (inner, id, room) = (content_ui(ui), ui.id().with("room"), ui.clip_rect());
        let has_changed = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, room), room)) != room;
        if let Some(rect) = typed_in(ui.ctx()).filter(|_| has_changed && !is_elsewhere) {
            ui.scroll_to_rect(rect, None);
        }
        inner
    });
    output.inner
}

/// A dialog over all else, which scrolls if it is higher than the screen.
pub(super) fn modal<R>(
    context: &Context,
    name: &str,
    content_ui: impl FnOnce(&mut Ui) -> R,
) -> ModalResponse<R> {
    let most_height = (context.viewport_rect().height() - 2.0 * DIALOG_MARGIN).max(0.0);
    // A dialog is as high as it was, unless what it holds asks for more.
    let area = ScrollArea::vertical().max_height(most_height).min_scrolled_height(most_height);
    Modal::new(Id::new(name)).show(context, |ui| scrolled(ui, area, content_ui))
}
