//! The caret and the text of an `input` or `textarea`. Offsets are in UTF-16 code units.

use std::ops::Range;

use ::dom::{SelectionDirection, TextSelection};
use unicode_segmentation::UnicodeSegmentation;

use super::Input;
use super::editing::Edit;
use crate::bindings::*;
use crate::events::Event;

pub(super) fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// `text` with `range`, which lies within it, replaced.
pub fn splice(text: &str, range: Range<usize>, replacement: &str) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    units.splice(range, replacement.encode_utf16());
    String::from_utf16_lossy(&units)
}

/// The offset one character, as a user sees them, before or after `offset`.
pub(super) fn neighbour(text: &str, offset: usize, forwards: bool) -> usize {
    let mut ends = text.graphemes(true).scan(0, |end, grapheme| {
        *end += length(grapheme);
        Some(*end)
    });
    if forwards {
        ends.find(|&end| end > offset).unwrap_or(offset)
    } else {
        ends.take_while(|&end| end < offset).last().unwrap_or(0)
    }
}

/// Sets the selection, and queues `select` if it changed.
pub fn select(cx: &Realm, field: NodeId, selection: TextSelection) -> Result<()> {
    let before = cx.dom().text_selection(field);
    let end = selection.end.min(length(&cx.dom().field_text(field)));
    let selection = TextSelection { start: selection.start.min(end), end, ..selection };
    cx.dom_mut().control_mut(field).selection = selection;
    if selection != before {
        let target = cx.wrap(field)?;
        cx.queue_task(move |cx| Event::new("select").bubbles().fire(cx, &target).map(drop));
    }
    Ok(())
}

pub fn select_all(cx: &Realm, field: NodeId) -> Result<()> {
    select(cx, field, TextSelection { end: usize::MAX, ..TextSelection::default() })
}

pub(super) fn move_caret_to_end(cx: &Realm, node: NodeId) {
    let mut dom = cx.dom_mut();
    if dom.is_text_control(node) {
        dom.control_mut(node).selection = TextSelection::caret(length(&dom.field_text(node)));
    }
}

/// An arrow key, Home or End. With `extend`, the selection's other end stays.
pub(super) fn move_caret(cx: &Realm, field: NodeId, key: &str, extend: bool) {
    let mut dom = cx.dom_mut();
    let (text, TextSelection { start, end, direction }) = (dom.field_text(field), dom.text_selection(field));
    let (anchor, caret) = if direction == SelectionDirection::Backward { (end, start) } else { (start, end) };
    let collapses = start != end && !extend;
    let caret = match key {
        "ArrowLeft" if collapses => start,
        "ArrowRight" if collapses => end,
        "ArrowLeft" | "ArrowRight" => neighbour(&text, caret, key == "ArrowRight"),
        "Home" | "ArrowUp" => 0,
        _ => length(&text),
    };
    dom.control_mut(field).selection = match anchor {
        _ if !extend => TextSelection::caret(caret),
        _ if caret < anchor => {
            TextSelection { start: caret, end: anchor, direction: SelectionDirection::Backward }
        }
        _ => TextSelection { start: anchor, ..TextSelection::caret(caret) },
    };
}

/// Tells whether the edit happened.
pub(super) fn apply(cx: &Realm, field: NodeId, edit: Edit) -> bool {
    let mut dom = cx.dom_mut();
    let (text, TextSelection { start, end, .. }) = (dom.field_text(field), dom.text_selection(field));
    let (range, inserted) = match edit {
        Edit::Insert(inserted) | Edit::Paste(inserted) => (start..end, inserted),
        Edit::LineBreak | Edit::Paragraph => {
            (start..end, if dom.tag(field) == "textarea" { "\n" } else { "" })
        }
        Edit::DeleteBackward if start == end => (neighbour(&text, start, false)..end, ""),
        Edit::DeleteForward if start == end => (start..neighbour(&text, end, true), ""),
        Edit::DeleteBackward | Edit::DeleteForward => (start..end, ""),
    };
    let limit = dom.length_limit(field, "maxlength").unwrap_or(usize::MAX);
    let mut room = limit.saturating_sub(length(&text) - range.len());
    let fitting =
        inserted.chars().take_while(|c| room.checked_sub(c.len_utf16()).map(|left| room = left).is_some());
    let inserted: String = fitting.collect();
    let (caret, edited) = (range.start + length(&inserted), splice(&text, range.clone(), &inserted));
    if range.is_empty() && inserted.is_empty() {
        return false;
    }
    owe_change(cx, &dom, field);
    dom.set_field_text(field, edited, caret);
    true
}

/// Notes the value of `field` before a user's edits, for [`commit`].
pub(super) fn owe_change(cx: &Realm, dom: &Dom, field: NodeId) {
    let input = cx.page.state::<Input>();
    let earlier = input.edited.take().filter(|&(other, _)| other == field);
    input.edited.replace(earlier.or_else(|| Some((field, dom.value(field)))));
}

/// Fires the `change` event that a user's edits have earned.
pub(super) fn commit(cx: &Realm) -> Result<()> {
    match cx.page.state::<Input>().edited.take() {
        Some((field, before)) if cx.dom().value(field) != before => {
            Event::new("change").bubbles().fire(cx, field).map(drop)
        }
        _ => Ok(()),
    }
}
