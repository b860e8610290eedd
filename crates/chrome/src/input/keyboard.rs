//! Keys, and replacing the text of a field or an editor in the steps that the native engine takes.

use std::time::Duration;

use browsing::{Key, Modifiers};
use dom::{InputError, NodeId};
use serde_json::json;

use super::Handle;
use crate::error::unless_outdated;
use crate::{Driver, Result};

/// Between a user's steps. Masks and editors answer a change of focus or selection from a timer.
const REACTION: Duration = Duration::from_millis(120);
/// The key code of a key that an input method is handling.
const INPUT_METHOD_KEY_CODE: u32 = 229;

/// As the protocol has them.
pub(super) fn bits(Modifiers { alt, control, meta, shift }: Modifiers) -> u8 {
    u8::from(alt) | u8::from(control) << 1 | u8::from(meta) << 2 | u8::from(shift) << 3
}

impl Driver<'_> {
    pub(super) fn press(&self, key: &Key, modifiers: Modifiers) -> Result<()> {
        self.holding(modifiers, || {
            self.key(true, key, modifiers).and_then(|()| self.key(false, key, modifiers))
        })
    }

    /// Does `work` while the modifier keys are down.
    pub(super) fn holding(&self, modifiers: Modifiers, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let keys = || modifiers.keys().filter_map(Key::parse);
        keys().try_for_each(|key| self.key(true, &key, modifiers))?;
        work()?;
        keys().try_for_each(|key| self.key(false, &key, Modifiers::default()))
    }

    fn key(&self, is_down: bool, key: &Key, modifiers: Modifiers) -> Result<()> {
        let mut event = json!({"type": if is_down { "rawKeyDown" } else { "keyUp" }, "key": key.value, "code": key.code,
            "windowsVirtualKeyCode": key.key_code, "modifiers": bits(modifiers)});
        match key.character().or((key.value == "Enter").then_some('\r')).filter(|_| is_down) {
            // On macOS, this is the menu's doing and not the key's.
            Some('a') if modifiers.control || modifiers.meta => event["commands"] = json!(["selectAll"]),
            Some(typed) if !modifiers.make_shortcut() => {
                (event["type"], event["text"]) = ("keyDown".into(), typed.to_string().into())
            }
            _ => {}
        }
        self.send("Input.dispatchKeyEvent", event)
    }

    pub(super) fn replace_text(&mut self, field: NodeId, text: &str) -> Result<()> {
        let (group, handle) = (self.tabs.page().group.clone(), self.handle(field)?);
        let accepted =
            || group.dom.borrow().accepted_text(field, &text.replace("\r\n", "\n").replace('\r', "\n"));
        // Some fields are read-only until they are focused, to keep autofill out.
        let is_read_only = accepted() == Err(InputError::ReadOnly);
        if !is_read_only {
            accepted()?;
        }
        handle.call("focus", json!([]))?;
        if !self.pause(REACTION)? {
            return Ok(());
        }
        if is_read_only {
            self.copy_page()?;
        }
        let (text, editor) = (accepted()?, handle.find("editorFor")?);
        if group.dom.borrow().is_password(field) {
            // The page may be left before it is copied again.
            let name = group.dom.borrow().attr(field, "name").unwrap_or_default().to_owned();
            self.tabs.page().tab().emit(browsing::Happening::Password { field: name, value: text.clone() });
        }
        unless_outdated(self.enter(&editor, &text)).map(drop)
    }

    fn enter(&mut self, editor: &Handle, text: &str) -> Result<()> {
        let state = editor.call("beginTyping", json!([]))?;
        let [takes_keys, is_field, is_empty, needs_shortcut] =
            ["takesKeys", "isField", "isEmpty", "needsShortcut"].map(|name| state[name] == true);
        if !takes_keys {
            return editor.call("setValue", json!([text])).map(drop);
        }
        // A code editor does the selecting itself: its text area only catches keys.
        let mut has_own_model = false;
        if needs_shortcut {
            let is_mac = state["isMac"] == true;
            self.press(
                &Key::for_char('a'),
                Modifiers { control: !is_mac, meta: is_mac, ..Modifiers::default() },
            )?;
            has_own_model = editor.call("tookShortcut", json!([]))? == true;
            if (has_own_model || !is_field) && !self.pause(REACTION)? {
                return Ok(());
            }
        }
        let last_key =
            text.chars().rfind(|c| !c.is_control()).map_or(Key::named("Backspace", 8), Key::for_char);
        // Typed, code would be indented and its brackets closed, and Enter would send a half-written message.
        let is_pasted = if is_field { has_own_model } else { text.contains('\n') };
        if text.is_empty() && is_empty && !has_own_model {
            // Backspace would reach whatever comes before the field, such as a chosen tag.
        } else if text.is_empty() || last_key.value == text && !has_own_model {
            self.press(&last_key, Modifiers::default())?;
        } else if !is_pasted || editor.call("paste", json!([text]))? != true {
            // The text arrives in one piece, as from an input method, while listeners for keys still hear of it.
            self.key(true, &Key::named("Process", INPUT_METHOD_KEY_CODE), Modifiers::default())?;
            self.send("Input.insertText", json!({"text": text}))?;
            self.key(false, &last_key, Modifiers::default())?;
        }
        editor.call("endTyping", json!([])).map(drop)
    }
}
