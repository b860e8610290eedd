//! Input as a device gives it: one change of the mouse or of a key at a time, with no element in mind.

use super::editing::{self, Edit};
use super::mouse::{self, Spot};
use super::{Button, Click, Key, Modifiers, drag_and_drop, focus, keyboard, scrolling};
use crate::bindings::*;

#[derive(Clone, Debug)]
pub enum RawInput {
    /// `point` is in the window's viewport.
    Mouse {
        point: [f32; 2],
        modifiers: Modifiers,
        change: MouseChange,
    },
    KeyDown(Key, Modifiers),
    /// What a key types: its value is the text, or `Enter`. It is dropped if the page cancelled the key.
    Char(Key, Modifiers),
    KeyUp(Key, Modifiers),
    /// Text that no key typed, as from an input method.
    InsertText(String),
    /// Ends a drag without a drop.
    CancelDrag,
}

#[derive(Clone, Copy, Debug)]
pub enum MouseChange {
    Move,
    /// With the number of this click in a quick series, from 1.
    Down(Button, u8),
    Up(Button, u8),
    /// By so many pixels.
    Wheel([f32; 2]),
}

/// Sends the events and does their default actions, in whichever frame has the point or the focus.
pub fn send(window: &Realm, input: RawInput) {
    if let Err(error) = dispatch(window, input) {
        window.report_exception(error);
    }
    window.checkpoint();
}

fn dispatch(window: &Realm, input: RawInput) -> Result<()> {
    let focused = focus::key_target(window);
    let realm = window.page.realm_of(focused);
    let cx = realm.as_deref().unwrap_or(window);
    match input {
        RawInput::Mouse { point, modifiers, change } => {
            let spot = Spot::at(window, window.document, point);
            match change {
                MouseChange::Move => mouse::move_to(window, spot, modifiers),
                MouseChange::Down(button, count) => {
                    mouse::press(window, spot, Click { count, button, modifiers })
                }
                MouseChange::Up(button, count) => {
                    mouse::release(window, spot, Click { count, button, modifiers })
                }
                MouseChange::Wheel(delta) => scrolling::wheel(window, spot, delta, modifiers),
            }
        }
        RawInput::KeyDown(key, modifiers) => keyboard::key_down(cx, &key, modifiers).map(drop),
        RawInput::Char(key, modifiers) => keyboard::key_char(cx, &key, modifiers),
        RawInput::KeyUp(key, modifiers) => keyboard::key_up(cx, &key, modifiers),
        RawInput::CancelDrag => drag_and_drop::cancel(window),
        RawInput::InsertText(text) => editing::request(cx, focused, Edit::Insert(&text)),
    }
}
