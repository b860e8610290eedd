//! Replacing the text of a field or an editor, as a user would: focus it, select everything, enter the text.

use std::time::Duration;

use ::dom::InputError;

use super::editing::{self, Edit};
use super::{Key, Modifiers, Stop, choice, clipboard, focus, keyboard, pause, text_field};
use crate::bindings::*;
use crate::events::listeners_of;

/// Between a user's steps. Masks and editors answer a change of focus or selection from a timer.
const REACTION: Duration = Duration::from_millis(120);
/// The key code of a key that an input method is handling.
const INPUT_METHOD_KEY_CODE: u32 = 229;
/// No mask is longer.
const MAX_KEYSTROKES: usize = 64;

pub(super) fn replace_text(cx: &Realm, field: NodeId, text: &str) -> Result<(), Stop> {
    // Some fields are read-only until they are focused, to keep autofill out.
    match cx.dom().accepted_text(field, text) {
        Ok(_) | Err(InputError::ReadOnly) => {}
        Err(refusal) => return Err(refusal.into()),
    }
    keyboard::aim_at(cx, field)?;
    if !pause(cx, REACTION, &[field]) {
        return Ok(());
    }
    let field = successor(cx, field).unwrap_or(field);
    let text = cx.dom().accepted_text(field, &text.replace("\r\n", "\n").replace('\r', "\n"))?;
    let Some(editor) = editing::editor(&cx.dom(), field) else {
        return Ok(choice::pick_value(cx, field, &text)?);
    };
    let has_own_model = select_everything(cx, editor)?;
    enter(cx, editor, &text, has_own_model)?;
    Ok(text_field::commit(cx)?)
}

/// The field to which the page has passed the focus, as a search box does to that of its dialog.
/// Text that is already in another field is not typed over.
fn successor(cx: &Realm, field: NodeId) -> Option<NodeId> {
    let other = editing::editor(&cx.dom(), focus::key_target(cx)).filter(|&other| other != field)?;
    let dom = cx.dom();
    let is_free = is_empty(&dom, other) || !focus::is_rendered(cx, field);
    (is_free && dom.owner(other) == dom.owner(field)).then_some(other)
}

fn is_empty(dom: &Dom, editor: NodeId) -> bool {
    if dom.is_text_control(editor) {
        return dom.field_text(editor).is_empty();
    }
    dom.text_content(editor).trim_matches(['\u{feff}', '\u{200b}', '\n']).is_empty()
}

/// Gives whether the page did the selecting. A code editor does: its text area only catches keys.
fn select_everything(cx: &Realm, editor: NodeId) -> Result<bool> {
    let (is_field, is_input) = (cx.dom().is_text_control(editor), cx.dom().tag(editor) == "input");
    // In an empty block, a block editor takes the shortcut to mean all its blocks.
    if is_input || !is_field && is_empty(&cx.dom(), editor) || focus::key_target(cx) != editor {
        editing::select_all(cx, editor)?;
        return Ok(false);
    }
    let is_mac = cfg!(target_os = "macos");
    let modifiers = Modifiers { control: !is_mac, meta: is_mac, ..Modifiers::default() };
    let is_ours = keyboard::press(cx, &Key::for_char('a'), modifiers)?;
    if !is_ours || !is_field {
        pause(cx, REACTION, &[editor]);
    }
    Ok(!is_ours)
}

fn enter(cx: &Realm, editor: NodeId, text: &str, has_own_model: bool) -> Result<()> {
    let is_field = cx.dom().is_text_control(editor);
    if text.is_empty() && !has_own_model && is_empty(&cx.dom(), editor) {
        // Backspace would reach whatever comes before the field, such as a chosen tag.
        return Ok(());
    }
    let backspace = Key::named("Backspace", 8);
    let last_key = text.chars().rfind(|c| !c.is_control()).map_or(backspace, Key::for_char);
    let is_one_key = text.is_empty() || last_key.value == text && !has_own_model;
    if is_one_key && focus::key_target(cx) == editor {
        return keyboard::press(cx, &last_key, Modifiers::default()).map(drop);
    }
    // Older masks hear of nothing but `keypress`, which text in one piece does not fire.
    let hears_keys = listeners_of(cx, &cx.wrap(editor)?).iter().any(|listener| &*listener.kind == "keypress");
    let is_short_line = cx.dom().tag(editor) == "input" && text.chars().nth(MAX_KEYSTROKES).is_none();
    if is_short_line && focus::key_target(cx) == editor && hears_keys {
        return text
            .chars()
            .try_for_each(|c| keyboard::press(cx, &Key::for_char(c), Modifiers::default()).map(drop));
    }
    // Typed, code would be indented and its brackets closed, and Enter would send a half-written message.
    let is_pasted = if is_field { has_own_model } else { text.contains('\n') };
    if is_pasted && paste(cx, editor, text)? {
        return Ok(());
    }
    // The text arrives in one piece, as from an input method: a framework renders once rather than once a
    // key, while listeners for keys still hear of it.
    let process = Key::named("Process", INPUT_METHOD_KEY_CODE);
    keyboard::event(cx, "keydown", &process, Modifiers::default()).fire(cx, editor)?;
    editing::request(cx, editor, if text.is_empty() { Edit::DeleteBackward } else { Edit::Insert(text) })?;
    keyboard::event(cx, "keyup", &last_key, Modifiers::default()).fire(cx, focus::key_target(cx)).map(drop)
}

/// Pastes `text`, and gives false if the page refuses pastes.
fn paste(cx: &Realm, editor: NodeId, text: &str) -> Result<bool> {
    let version = cx.dom().version();
    if clipboard::paste(cx, editor, text)? {
        return Ok(true);
    }
    pause(cx, REACTION, &[editor]);
    Ok(cx.dom().version() != version)
}
