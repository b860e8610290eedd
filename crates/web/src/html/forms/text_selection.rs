//! The selection in an `input` or `textarea`.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#textFieldSelection>

use ::dom::{SelectionDirection, TextSelection};

use super::input::not_applicable;
use crate::bindings::*;
use crate::dom::announce_selection_change;
use crate::input::text_field::{select, splice};

pub(super) static MEMBERS: &[Member] = &[
    attribute("selectionStart", |c| c.ret(selection(c).ok().map(|selection| selection.start)), set_start),
    attribute("selectionEnd", |c| c.ret(selection(c).ok().map(|selection| selection.end)), set_end),
    attribute("selectionDirection", |c| c.ret(selection(c).ok().map(direction_name)), set_direction),
    method("setSelectionRange", 2, set_range),
    method("setRangeText", 1, set_range_text),
    method("select", 0, |c| set(c, TextSelection { end: usize::MAX, ..TextSelection::default() })),
];

fn selection(c: &Call) -> Result<TextSelection> {
    let dom = c.dom();
    if dom.input_type(c.node()).has_selection() {
        Ok(dom.text_selection(c.node()))
    } else {
        Err(not_applicable(c))
    }
}

fn set(c: &Call, selection: TextSelection) -> Result {
    let old = c.dom().text_selection(c.node());
    change(c, old, selection)
}

fn change(c: &Call, old: TextSelection, new: TextSelection) -> Result {
    select(c, c.node(), new)?;
    if c.dom().text_selection(c.node()) != old {
        announce_selection_change(c, c.node());
    }
    c.ret(())
}

fn direction_name(selection: TextSelection) -> &'static str {
    if selection.direction == SelectionDirection::Backward { "backward" } else { "forward" }
}

fn offset_arg(c: &Call, index: usize) -> Result<usize> {
    Ok(c.arg::<u32>(index)? as usize)
}

fn direction_arg(c: &Call, index: usize) -> Result<SelectionDirection> {
    Ok(if c.text(index)? == "backward" { SelectionDirection::Backward } else { SelectionDirection::Forward })
}

fn set_start(c: &Call) -> Result {
    let (start, old) = (offset_arg(c, 0)?, selection(c)?);
    set(c, TextSelection { start, end: old.end.max(start), ..old })
}

fn set_end(c: &Call) -> Result {
    set(c, TextSelection { end: offset_arg(c, 0)?, ..selection(c)? })
}

fn set_direction(c: &Call) -> Result {
    set(c, TextSelection { direction: direction_arg(c, 0)?, ..selection(c)? })
}

fn set_range(c: &Call) -> Result {
    let new =
        TextSelection { start: offset_arg(c, 0)?, end: offset_arg(c, 1)?, direction: direction_arg(c, 2)? };
    selection(c)?;
    set(c, new)
}

fn set_range_text(c: &Call) -> Result {
    let (replacement, old) = (c.text(0)?, selection(c)?);
    let (start, end) =
        if c.count() > 1 { (offset_arg(c, 1)?, offset_arg(c, 2)?) } else { (old.start, old.end) };
    if start > end {
        return Err(dom_error("IndexSizeError", "The start of the range is after its end."));
    }
    let text = c.dom().value(c.node());
    let length = text.encode_utf16().count();
    let (start, end) = (start.min(length), end.min(length));
    let new_end = start + replacement.encode_utf16().count();
    let preserved = |offset, inside| {
        if offset > end {
            offset - end + new_end
        } else if offset > start {
            inside
        } else {
            offset
        }
    };
    let (selected_start, selected_end) = match c.optional::<String>(3)?.as_deref().unwrap_or("preserve") {
        "select" => (start, new_end),
        "start" => (start, start),
        "end" => (new_end, new_end),
        "preserve" => (preserved(old.start, start), preserved(old.end, new_end)),
        other => return Err(type_error(format!("'{other}' is not a selection mode."))),
    };
    c.dom_mut().set_value(c.node(), &splice(&text, start..end, &replacement));
    change(c, old, TextSelection { start: selected_start, end: selected_end, ..TextSelection::default() })
}
