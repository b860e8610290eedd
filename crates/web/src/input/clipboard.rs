//! Copying, cutting and pasting text. Each window has a clipboard of its own, and the system's is never touched.
//!
//! <https://w3c.github.io/clipboard-apis/#clipboard-actions>

use std::cell::RefCell;

use ::dom::InputType;

use super::editing::{self, Edit};
use super::transfer_of;
use crate::bindings::*;
use crate::events::{CLIPBOARD_EVENT, Event};

const TEXT: &str = "text/plain";

#[derive(Default)]
struct Clipboard(RefCell<String>);

/// For `navigator.clipboard`.
pub static NATIVES: &[Member] = &[
    method("readClipboard", 0, |c| c.ret(c.state::<Clipboard>().0.borrow().clone())),
    method("writeClipboard", 1, |c| c.ret(drop(c.state::<Clipboard>().0.replace(c.text(0)?)))),
];

/// Gives false if the page cancelled it.
fn announce(cx: &Realm, kind: &str, target: NodeId, data: &Value) -> Result<bool> {
    let event = Event::new(kind).of(&CLIPBOARD_EVENT).bubbles().cancelable().composed();
    event.with("clipboardData", data.clone()).fire(cx, target)
}

/// The shortcut for `c`, `x` or `v`.
pub(super) fn shortcut(cx: &Realm, target: NodeId, letter: &str) -> Result<()> {
    let Some(cx) = cx.page.realm_of(target) else { return Ok(()) };
    if letter.eq_ignore_ascii_case("v") {
        let text = cx.state::<Clipboard>().0.borrow().clone();
        return paste(&cx, target, &text).map(drop);
    }
    copy(&cx, target, letter.eq_ignore_ascii_case("x"))
}

/// Gives false if the page took the paste over, or refused it.
pub(super) fn paste(cx: &Realm, target: NodeId, text: &str) -> Result<bool> {
    let is_allowed = announce(cx, "paste", target, &transfer_of(cx, [(TEXT, text)])?)?;
    if is_allowed && !text.is_empty() {
        editing::request(cx, target, Edit::Paste(text))?;
    }
    Ok(is_allowed)
}

pub(super) fn copy(cx: &Realm, target: NodeId, cuts: bool) -> Result<()> {
    if cx.dom().input_type(target) == InputType::Password {
        return Ok(());
    }
    let data = transfer_of(cx, [])?;
    let is_allowed = announce(cx, if cuts { "cut" } else { "copy" }, target, &data)?;
    let text = match is_allowed {
        true => crate::dom::text_to_copy(cx),
        false => cx.to_string(&cx.call_method(&data, "getData", &[cx.string(TEXT)])?)?,
    };
    if text.is_empty() {
        return Ok(());
    }
    cx.state::<Clipboard>().0.replace(text);
    if cuts && is_allowed { editing::request(cx, target, Edit::DeleteBackward) } else { Ok(()) }
}
