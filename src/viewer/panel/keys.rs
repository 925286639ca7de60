//! Keyboard shortcuts.
//!
//! bevy_egui gives every key of a frame the modifiers that are held at its end, so on a slow
//! machine a quick Ctrl+S would arrive as S. Presses are therefore collected here, in order.

use bevy::{
    input::keyboard::{Key as WindowKey, KeyboardFocusLost, KeyboardInput},
    prelude::{Local, MessageReader, Res, Result},
};
use bevy_egui::{
    EguiContexts,
    egui::{Context, Id, Key, KeyboardShortcut, Modifiers, Response, Ui},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
};

use super::Dialogs;

const COMMAND_KEY: WindowKey = if cfg!(target_os = "macos") { WindowKey::Super } else { WindowKey::Control };

/// Leaves this frame's presses in egui's memory, unless they are meant for a field or a dialog.
pub(super) fn collect(
    mut contexts: EguiContexts,
    (mut events, mut focus_lost): (MessageReader<KeyboardInput>, MessageReader<KeyboardFocusLost>),
    dialogs: Res<Dialogs>,
    mut held: Local<Modifiers>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let mut presses = Vec::new();
    for event in events.read() {
        match &event.logical_key {
            key if *key == COMMAND_KEY => held.command = event.state.is_pressed(),
            WindowKey::Shift => held.shift = event.state.is_pressed(),
            key if event.state.is_pressed() => {
                let key = bevy_to_egui_key(key).or_else(|| bevy_to_egui_physical_key(&event.key_code));
                presses.extend(key.map(|key| KeyboardShortcut::new(*held, key)));
            }
            _ => {}
        }
    }
    if focus_lost.read().count() > 0 {
        *held = Modifiers::NONE;
    }
    let is_taken = dialogs.is_asking() || context.egui_wants_keyboard_input();
    presses.retain(|press| {
        !is_taken || (press.modifiers.command && press.logical_key != Key::Z && !dialogs.is_asking())
    });
    context.data_mut(|data| data.insert_temp(Id::NULL, presses));
    Ok(())
}

/// How often a shortcut was pressed since the last frame. Each press is counted only once.
pub(super) fn presses(context: &Context, modifiers: Modifiers, key: Key) -> usize {
    context.data_mut(|data| {
        let presses = data.get_temp_mut_or_default::<Vec<KeyboardShortcut>>(Id::NULL);
        presses.extract_if(.., |press| *press == KeyboardShortcut::new(modifiers, key)).count()
    })
}

/// How often a widget was clicked or its key pressed. Its tooltip names the key.
pub(super) fn uses(response: Response, meaning: &str, modifiers: Modifiers, key: Key) -> usize {
    let tooltip =
        format!("{meaning} ({})", response.ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)));
    presses(&response.ctx, modifiers, key) + usize::from(response.on_hover_text(tooltip).clicked())
}

pub(super) fn button(ui: &mut Ui, label: &str, meaning: &str, key: Key) -> usize {
    uses(ui.button(label), meaning, Modifiers::NONE, key)
}

pub(super) fn switch(ui: &mut Ui, on: &mut bool, label: &str, meaning: &str, key: Key) {
    *on ^= uses(ui.checkbox(&mut { *on }, label), meaning, Modifiers::NONE, key) % 2 == 1;
}
