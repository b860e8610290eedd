//! Key events, and what keys do when the page lets them. <https://w3c.github.io/uievents/#events-keyboard-event-order>

use ::dom::{InputType, Submission};

use super::editing::{self, Edit};
use super::keys::{Chord, Key};
use super::{activation, choice, focus, submission, tab_order, text_field};
use crate::bindings::*;
use crate::events::{Event, KEYBOARD_EVENT};
use crate::geometry;
use crate::html::{dialog, popover};

/// The key code of a key that an input method is handling.
const INPUT_METHOD_KEY_CODE: u32 = 229;

fn target(cx: &Realm) -> NodeId {
    focus::key_target(&cx.dom())
}

fn key_event(cx: &Realm, kind: &str, key: &Key, held: &[Key]) -> Event {
    let mut event = Event::new(kind)
        .of(&KEYBOARD_EVENT)
        .bubbles()
        .cancelable()
        .composed()
        .with("view", cx.global.clone());
    for (field, modifier) in
        [("altKey", "Alt"), ("ctrlKey", "Control"), ("metaKey", "Meta"), ("shiftKey", "Shift")]
    {
        event = event.with(field, held.iter().any(|key| key.value == modifier));
    }
    let char_code = (kind == "keypress").then(|| key.character().map_or(key.key_code, u32::from));
    let key_code = char_code.unwrap_or(key.key_code);
    event
        .with("key", key.value.clone())
        .with("code", key.code.clone())
        .with("keyCode", key_code)
        .with("which", key_code)
        .with("charCode", char_code.unwrap_or(0))
}

/// Fires a key event wherever the focus now is, and gives false if it was cancelled.
fn send(cx: &Realm, kind: &str, key: &Key, held: &[Key]) -> Result<bool> {
    key_event(cx, kind, key, held).fire(cx, target(cx))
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

/// Replaces the text of `field`, and commits it.
///
/// The text arrives in one piece, as from an input method: a framework renders once rather than once a key,
/// while listeners for keys still hear of it.
pub(super) fn fill(cx: &Realm, field: NodeId, text: &str) -> Result<()> {
    aim_at(cx, field)?;
    if editing::editor(&cx.dom(), field).is_none() {
        return choice::pick_value(cx, field, text);
    }
    editing::select_all(cx, field)?;
    let (edit, last_key) = match text.chars().rfind(|c| !c.is_control()) {
        Some(last) => (Edit::Insert(text), Key::for_char(last)),
        None if text.is_empty() => (Edit::DeleteBackward, Key::named("Backspace", 8)),
        None => (Edit::Insert(text), Key::for_char(' ')),
    };
    key_event(cx, "keydown", &Key::named("Process", INPUT_METHOD_KEY_CODE), &[]).fire(cx, field)?;
    editing::request(cx, field, edit)?;
    send(cx, "keyup", &last_key, &[])?;
    text_field::commit(cx)
}

pub(super) fn press(cx: &Realm, chord: &Chord) -> Result<()> {
    let Chord { key, modifiers } = chord;
    for (index, modifier) in modifiers.iter().enumerate() {
        send(cx, "keydown", modifier, &modifiers[..=index])?;
    }
    let allowed = send(cx, "keydown", key, modifiers)?;
    let types = !chord.is_shortcut() && key.character().is_some() || key.value == "Enter";
    if allowed && (!types || send(cx, "keypress", key, modifiers)?) {
        default_action(cx, chord, target(cx))?;
    }
    if send(cx, "keyup", key, modifiers)? && allowed && key.value == " " && space_clicks(cx, target(cx)) {
        activation::click_from_key(cx, target(cx))?;
    }
    for (index, modifier) in modifiers.iter().enumerate().rev() {
        send(cx, "keyup", modifier, &modifiers[..index])?;
    }
    Ok(())
}

fn space_clicks(cx: &Realm, target: NodeId) -> bool {
    let dom = cx.dom();
    dom.input_type(target).is_button()
        || dom.input_type(target).is_checkable()
        || dom.tag(target) == "summary"
}

fn default_action(cx: &Realm, chord: &Chord, target: NodeId) -> Result<()> {
    let dom = cx.dom();
    let (kind, is_field, shift) = (dom.input_type(target), dom.is_text_control(target), chord.holds("Shift"));
    let is_list = dom.tag(target) == "select" || kind == InputType::Radio;
    drop(dom);
    match chord.key.value.as_str() {
        "a" | "A" if chord.holds("Control") || chord.holds("Meta") => editing::select_all(cx, target)?,
        "Enter" => enter(cx, target, shift)?,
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
        key @ ("ArrowLeft" | "ArrowRight" | "ArrowUp" | "ArrowDown" | "Home" | "End") if is_field => {
            text_field::move_caret(cx, target, key, shift);
        }
        "PageDown" => geometry::scroll_by_pages(cx, 1.0),
        "PageUp" => geometry::scroll_by_pages(cx, -1.0),
        text if chord.key.character().is_some() && !chord.is_shortcut() => {
            editing::request(cx, target, Edit::Insert(text))?
        }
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
