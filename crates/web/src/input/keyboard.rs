//! Key events, and what keys do when the page lets them. <https://w3c.github.io/uievents/#events-keyboard-event-order>

use std::cell::Cell;

use ::dom::{InputType, Submission};

use super::editing::{self, Edit};
use super::focus::{self, key_target as target};
use super::{
    Key, Modifiers, activation, choice, clipboard, rich_text, scrolling, submission, tab_order, text_field,
    with_modifiers,
};
use crate::bindings::*;
use crate::events::{Event, KEYBOARD_EVENT};
use crate::html::{dialog, popover};

/// Whether the page cancelled the last `keydown`, which keeps that key from typing or clicking.
#[derive(Default)]
struct Cancelled(Cell<bool>);

pub(super) fn event(cx: &Realm, kind: &str, key: &Key, modifiers: Modifiers) -> Event {
    let event = Event::new(kind).of(&KEYBOARD_EVENT).bubbles().cancelable().composed();
    let char_code = (kind == "keypress").then(|| key.character().map_or(key.key_code, u32::from));
    let key_code = char_code.unwrap_or(key.key_code);
    with_modifiers(event, modifiers)
        .with("view", cx.global.clone())
        .with("key", key.value.clone())
        .with("code", key.code.clone())
        .with("keyCode", key_code)
        .with("which", key_code)
        .with("charCode", char_code.unwrap_or(0))
}

/// Fires a key event wherever the focus now is, and gives false if it was cancelled.
fn send(cx: &Realm, kind: &str, key: &Key, modifiers: Modifiers) -> Result<bool> {
    event(cx, kind, key, modifiers).fire(cx, target(cx))
}

/// Puts the focus on `element`, or as near as it can go.
pub(super) fn aim_at(cx: &Realm, element: NodeId) -> Result<()> {
    if target(cx) == element {
        return Ok(());
    }
    text_field::move_caret_to_end(cx, element);
    // A field that is styled out of sight, behind a custom face, still takes the keys meant for it.
    let editor = editing::editor(&cx.dom(), element);
    let area =
        editor.or_else(|| cx.dom().flat_path(element).find_map(|node| focus::focusable_area(cx, node)));
    focus::move_focus(cx, element, area)
}

/// Gives false if the page cancelled it.
pub(super) fn key_down(cx: &Realm, key: &Key, modifiers: Modifiers) -> Result<bool> {
    let is_allowed = send(cx, "keydown", key, modifiers)?;
    cx.page.state::<Cancelled>().0.set(!is_allowed);
    if is_allowed {
        default_action(cx, key, modifiers, target(cx))?;
    }
    Ok(is_allowed)
}

pub(super) fn key_char(cx: &Realm, key: &Key, modifiers: Modifiers) -> Result<()> {
    let is_enter = matches!(key.value.as_str(), "Enter" | "\r" | "\n");
    let is_dropped = cx.page.state::<Cancelled>().0.get() || modifiers.make_shortcut() && !is_enter;
    match is_dropped || !send(cx, "keypress", key, modifiers)? {
        true => Ok(()),
        false if is_enter => enter(cx, target(cx), modifiers.shift),
        false if cx.dom().tag(target(cx)) == "select" => choice::type_ahead(cx, target(cx), &key.value),
        false => editing::request(cx, target(cx), Edit::Insert(&key.value)),
    }
}

pub(super) fn key_up(cx: &Realm, key: &Key, modifiers: Modifiers) -> Result<()> {
    let was_cancelled = cx.page.state::<Cancelled>().0.take();
    if send(cx, "keyup", key, modifiers)?
        && !was_cancelled
        && key.value == " "
        && space_clicks(cx, target(cx))
    {
        activation::click_from_key(cx, target(cx))?;
    }
    Ok(())
}

/// Presses the modifier keys, does `steps`, and lets go of them.
pub(super) fn holding<T>(cx: &Realm, modifiers: Modifiers, steps: impl FnOnce() -> Result<T>) -> Result<T> {
    let keys: Vec<_> = modifiers.keys().filter_map(Key::parse).collect();
    let first = |count: usize| Modifiers::of(keys[..count].iter().map(|key| key.value.as_str()));
    for (index, key) in keys.iter().enumerate() {
        key_down(cx, key, first(index + 1))?;
    }
    let result = steps()?;
    for (index, key) in keys.iter().enumerate().rev() {
        key_up(cx, key, first(index))?;
    }
    Ok(result)
}

/// A whole keystroke. Gives false if the page cancelled it.
pub(super) fn press(cx: &Realm, key: &Key, modifiers: Modifiers) -> Result<bool> {
    holding(cx, modifiers, || {
        let is_allowed = key_down(cx, key, modifiers)?;
        if key.character().is_some() || key.value == "Enter" {
            key_char(cx, key, modifiers)?;
        }
        key_up(cx, key, modifiers).map(|()| is_allowed)
    })
}

fn space_clicks(cx: &Realm, target: NodeId) -> bool {
    let dom = cx.dom();
    dom.input_type(target).is_button()
        || dom.input_type(target).is_checkable()
        || dom.tag(target) == "summary"
}

fn default_action(cx: &Realm, key: &Key, modifiers: Modifiers, target: NodeId) -> Result<()> {
    let dom = cx.dom();
    let (kind, is_field, shift) = (dom.input_type(target), dom.is_text_control(target), modifiers.shift);
    let is_list = dom.tag(target) == "select" || kind == InputType::Radio;
    drop(dom);
    match key.value.as_str() {
        "a" | "A" if modifiers.control || modifiers.meta => editing::select_all(cx, target)?,
        letter @ ("c" | "C" | "v" | "V" | "x" | "X") if modifiers.control || modifiers.meta => {
            clipboard::shortcut(cx, target, letter)?
        }
        "Tab" => tab(cx, target, shift)?,
        "Escape" => escape(cx, target)?,
        "Backspace" => editing::request(cx, target, Edit::DeleteBackward)?,
        "Delete" => editing::request(cx, target, Edit::DeleteForward)?,
        key @ ("ArrowUp" | "ArrowDown") if is_list || kind.is_numeric() => {
            choice::step(cx, target, key == "ArrowDown")?
        }
        key @ ("ArrowLeft" | "ArrowRight") if is_list || kind == InputType::Range => {
            choice::step(cx, target, (key == "ArrowRight") == is_list)?
        }
        key @ ("ArrowLeft" | "ArrowRight" | "ArrowUp" | "ArrowDown" | "Home" | "End") => match is_field {
            true => text_field::move_caret(cx, target, key, shift),
            false => rich_text::move_caret(cx, target, key),
        },
        "PageDown" => scrolling::turn_page(cx, target, 1.0),
        "PageUp" => scrolling::turn_page(cx, target, -1.0),
        _ => {}
    }
    Ok(())
}

fn enter(cx: &Realm, target: NodeId, shift: bool) -> Result<()> {
    let dom = cx.dom();
    let (tag, is_button) = (dom.tag(target).to_owned(), dom.input_type(target).is_button());
    let is_clicked = is_button || tag == "summary" || dom.link_href(target).is_some();
    drop(dom);
    match tag.as_str() {
        _ if is_clicked => activation::click_from_key(cx, target),
        "input" => {
            text_field::commit(cx)?;
            let implicit = cx.dom().implicit_submission(target);
            match implicit {
                Some(Submission { submitter: Some(button), .. }) => activation::click_from_key(cx, button),
                Some(alone) => submission::request(cx, alone),
                None => Ok(()),
            }
        }
        _ => editing::request(
            cx,
            target,
            if shift || tag == "textarea" { Edit::LineBreak } else { Edit::Paragraph },
        ),
    }
}

fn tab(cx: &Realm, from: NodeId, backwards: bool) -> Result<()> {
    let next = tab_order::next_stop(cx, from, backwards);
    if let Some(input) = next.filter(|&next| cx.dom().tag(next) == "input") {
        text_field::select_all(cx, input)?;
    }
    focus::move_focus(cx, from, next)
}

/// Closes the topmost popover, or else the modal dialog.
fn escape(cx: &Realm, target: NodeId) -> Result<()> {
    let dom = cx.dom();
    let popover = dom.popovers_dismissed_by(dom.owner(target)).first().copied();
    let modal = dom.top_modal(dom.owner(target)).filter(|&modal| !dom.attr_is(modal, "closedby", "none"));
    drop(dom);
    match (popover, modal) {
        (Some(popover), _) => popover::set_open(cx, popover, false),
        (None, Some(modal)) => dialog::request_close(cx, modal, None),
        (None, None) => Ok(()),
    }
}
