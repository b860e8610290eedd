//! An edit at the selection, in a text field or in editable content, between its events.
//!
//! <https://w3c.github.io/input-events/>

use super::{rich_text, text_field, transfer_of};
use crate::bindings::*;
use crate::events::{Event, INPUT_EVENT, TEXT_EVENT};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edit<'a> {
    Insert(&'a str),
    Paste(&'a str),
    LineBreak,
    Paragraph,
    DeleteBackward,
    DeleteForward,
}

impl Edit<'_> {
    fn event(self, cx: &Realm, kind: &str, editor: NodeId) -> Result<Event> {
        let transfer = match self {
            Self::Paste(text) if !cx.dom().is_text_control(editor) => {
                Some(transfer_of(cx, [("text/plain", text)])?)
            }
            _ => None,
        };
        let (input_type, data) = match self {
            Self::Insert(text) => ("insertText", Some(text.to_owned())),
            Self::Paste(text) => ("insertFromPaste", transfer.is_none().then(|| text.to_owned())),
            Self::LineBreak => ("insertLineBreak", None),
            Self::Paragraph => ("insertParagraph", None),
            Self::DeleteBackward => ("deleteContentBackward", None),
            Self::DeleteForward => ("deleteContentForward", None),
        };
        let event = Event::new(kind).of(&INPUT_EVENT).bubbles().composed();
        Ok(event.with("inputType", input_type).with("data", data).with("dataTransfer", transfer))
    }
}

/// The text control or editing host that edits aimed at `node` change.
pub(super) fn editor(dom: &Dom, node: NodeId) -> Option<NodeId> {
    match dom.tag(node) {
        "input" | "textarea" => (dom.is_text_control(node) && dom.is_read_write(node)).then_some(node),
        _ => dom.editing_host(node),
    }
}

/// A user's edit, which the page may cancel and carry out itself.
pub(super) fn request(cx: &Realm, target: NodeId, edit: Edit) -> Result<()> {
    let Some(editor) = editor(&cx.dom(), target) else { return Ok(()) };
    let ranges = rich_text::target_ranges(cx, editor, edit)?;
    if !edit.event(cx, "beforeinput", editor)?.cancelable().with("targetRanges", ranges).fire(cx, editor)? {
        return Ok(());
    }
    if let Edit::Insert(text) = edit {
        let event = Event::new("textInput").of(&TEXT_EVENT).bubbles().cancelable().composed();
        if !event.with("data", text.to_owned()).fire(cx, editor)? {
            return Ok(());
        }
    }
    apply(cx, editor, edit)
}

/// Makes the edit, and fires `input` if it changed anything.
pub(super) fn apply(cx: &Realm, editor: NodeId, edit: Edit) -> Result<()> {
    let is_field = cx.dom().is_text_control(editor);
    let changed =
        if is_field { text_field::apply(cx, editor, edit) } else { rich_text::apply(cx, editor, edit) };
    cx.flush_effects();
    if changed && is_field {
        crate::dom::announce_selection_change(cx, editor);
    }
    if changed { edit.event(cx, "input", editor)?.fire(cx, editor).map(drop) } else { Ok(()) }
}

pub(super) fn select_all(cx: &Realm, target: NodeId) -> Result<()> {
    if cx.dom().is_text_control(target) {
        return text_field::select_all(cx, target);
    }
    let scope = cx.dom().editing_host(target).or_else(|| cx.dom().body(cx.dom().owner(target)));
    rich_text::select_contents(cx, scope.unwrap_or(target))
}

/// What pressing the mouse on `target` does to the selection, when `area` takes the focus. Glyphs have no
/// boxes, so the caret goes to the end of the text, and a double or triple click selects all of it.
pub(super) fn place_caret(cx: &Realm, area: Option<NodeId>, target: NodeId, clicks: u8) -> Result<()> {
    let Some(editor) = area.and_then(|area| editor(&cx.dom(), area)) else { return Ok(()) };
    let is_field = cx.dom().is_text_control(editor);
    match (is_field, clicks) {
        (true, 2..) => text_field::select_all(cx, editor)?,
        (true, _) => text_field::move_caret_to_end(cx, editor),
        (false, 2..) => rich_text::select_contents(cx, target)?,
        (false, _) => rich_text::move_caret_to_end(cx, target),
    }
    Ok(())
}
