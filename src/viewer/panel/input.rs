//! Hands egui the user's input in the order in which it came, however slow the frames are.
//!
//! egui takes one click a frame. bevy_egui puts a frame's clicks before its keys, and gives each key the modifiers that are held at its end.
//! On a slow machine a click would be lost, digits for a box would be taken for shortcuts, and Ctrl+S would be S.

use std::collections::VecDeque;

use bevy::{
    input::keyboard::{Key as WindowKey, KeyboardFocusLost},
    prelude::{Local, MessageReader, MessageWriter, Res, Single, With},
    window::{RequestRedraw, WindowEvent},
};
use bevy_egui::{
    EguiContext, EguiInput, PrimaryEguiContext,
    egui::{Context, Event, Key, KeyboardShortcut, Modifiers, TouchPhase},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
};

use super::{Dialogs, finger, keys};
use crate::viewer::{platform::IS_BROWSER, session::Session};

const COMMAND_KEY: WindowKey = if cfg!(target_os = "macos") { WindowKey::Super } else { WindowKey::Control };

#[derive(Default)]
pub(super) struct Queue {
    held: Modifiers,
    /// Each key that goes down has the shortcut that it was at the time.
    events: VecDeque<(Event, Option<KeyboardShortcut>)>,
}

/// Puts the mouse's presses and releases back among the keys. For each, `keys_before` counts the keys that went down earlier.
fn in_turn(events: Vec<Event>, keys_before: Vec<usize>) -> Vec<Event> {
    let (mut keys_before, mut keys, mut turn) = (keys_before.into_iter(), 0, 0);
    let mut numbered = Vec::from_iter(events.into_iter().map(|event| {
        turn = match event {
            Event::PointerButton { .. } => keys_before.next().unwrap_or(turn),
            Event::Key { .. } | Event::Text(_) => keys,
            _ => turn,
        };
        keys += usize::from(matches!(event, Event::Key { pressed: true, .. }));
        (turn, event)
    }));
    numbered.sort_by_key(|(turn, _)| *turn);
    numbered.into_iter().map(|(_, event)| event).collect()
}

impl Queue {
    pub fn add(&mut self, mut events: Vec<Event>, mut presses: Vec<KeyboardShortcut>) {
        let letters = Vec::from_iter(
            presses.iter().filter(|press| press.modifiers.command).map(|press| press.logical_key.name()),
        );
        events.retain(|event| !matches!(event, Event::Text(text) if letters.iter().any(|letter| letter.eq_ignore_ascii_case(text))));
        for mut event in events {
            let mut press = None;
            if let Event::Key { key, pressed: true, modifiers, .. } = &mut event {
                press = presses
                    .iter()
                    .position(|press| press.logical_key == *key)
                    .map(|index| presses.remove(index));
                *modifiers |= press.map_or(Modifiers::NONE, |press| press.modifiers);
            }
            self.events.push_back((event, press));
        }
    }

    /// As far as the next Enter, press or release. The focus may then be elsewhere, and a slider needs a frame with the button down.
    pub fn next_batch(&mut self, context: &Context) -> (Vec<Event>, Vec<Option<KeyboardShortcut>>) {
        let ends = |event: &Event| {
            matches!(event, Event::PointerButton { .. } | Event::Key { key: Key::Enter, pressed: true, .. })
        };
        let events = || self.events.iter().map(|queued| &queued.0);
        let count = match events().enumerate().find(|(_, event)| ends(event)) {
            Some((index, &Event::PointerButton { pos, pressed: true, .. })) => {
                // egui lets nothing be scrolled by hand until it has had a frame with a touch.
                let has_just_landed = events()
                    .take(index)
                    .any(|event| matches!(event, Event::Touch { phase: TouchPhase::Start, .. }));
                let followers = match context.input(|input| input.any_touches()) {
                    _ if has_just_landed => None,
                    true => finger::admit(context, pos, events().skip(index + 1)),
                    false => Some(0),
                };
                index + followers.map_or(0, |followers| 1 + followers)
            }
            Some((index, _)) => index + 1,
            None => self.events.len(),
        };
        self.events.drain(..count).unzip()
    }
}

pub(super) fn pace(
    egui: Single<(&mut EguiContext, &mut EguiInput), With<PrimaryEguiContext>>,
    (mut arrivals, mut focus_lost): (MessageReader<WindowEvent>, MessageReader<KeyboardFocusLost>),
    (dialogs, session, mut redraws): (Res<Dialogs>, Res<Session>, MessageWriter<RequestRedraw>),
    mut queue: Local<Queue>,
) {
    let (mut context, mut input) = egui.into_inner();
    let (mut presses, mut keys_before) = (Vec::new(), Vec::new());
    for arrival in arrivals.read() {
        keys_before.extend(matches!(arrival, WindowEvent::MouseButtonInput(_)).then_some(presses.len()));
        let WindowEvent::KeyboardInput(event) = arrival else { continue };
        match &event.logical_key {
            // A page does not know its system.
            key if *key == COMMAND_KEY || IS_BROWSER && *key == WindowKey::Super => {
                queue.held.command = event.state.is_pressed()
            }
            WindowKey::Shift => queue.held.shift = event.state.is_pressed(),
            key if event.state.is_pressed() => {
                let key = bevy_to_egui_key(key).or_else(|| bevy_to_egui_physical_key(&event.key_code));
                presses.extend(key.map(|key| KeyboardShortcut::new(queue.held, key)));
            }
            _ => {}
        }
    }
    if focus_lost.read().count() > 0 {
        queue.held = Modifiers::NONE;
    }
    queue.add(in_turn(std::mem::take(&mut input.events), keys_before), presses);
    let (context, is_asking) = (context.get_mut(), dialogs.is_asking(&session));
    let (events, presses) = queue.next_batch(context);
    // What an event changes shows only on a later frame, which a resting window would put off.
    if !events.is_empty() {
        redraws.write(RequestRedraw);
    }
    input.events = events;
    let is_ours = |press: &KeyboardShortcut| {
        !is_asking && (!context.text_edit_focused() || press.modifiers.command && press.logical_key != Key::Z)
    };
    keys::offer(context, presses.into_iter().flatten().filter(is_ours).collect());
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{PointerButton, Pos2};

    use super::*;

    #[test]
    fn a_click_and_the_keys_after_it_come_in_turn_with_their_own_modifiers() {
        let (modifiers, mut queue) = (Modifiers::NONE, Queue::default());
        let click = |pressed| Event::PointerButton {
            pos: Pos2::ZERO,
            button: PointerButton::Primary,
            pressed,
            modifiers,
        };
        let key =
            |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let text = |text: &str| Event::Text(text.to_owned());
        let events = [
            click(true),
            click(false),
            click(true),
            text("a"),
            key(Key::A, modifiers),
            text("5"),
            key(Key::Enter, modifiers),
        ];
        queue.add(
            in_turn(events.into(), vec![0, 0, 2]),
            vec![KeyboardShortcut::new(Modifiers::COMMAND, Key::A)],
        );
        assert_eq!(
            [(); 4].map(|()| queue.next_batch(&Context::default()).0),
            [
                vec![click(true)],
                vec![click(false)],
                vec![key(Key::A, Modifiers::COMMAND), text("5"), key(Key::Enter, modifiers)],
                vec![click(true)]
            ]
        );
    }
}
