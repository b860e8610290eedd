//! Controls whose value is picked rather than typed: options, files, dates, colours and sliders.

use ::dom::{Activation, InputType, UploadFile};

use super::{Stop, activation, focus, set_outcome};
use crate::bindings::*;
use crate::events::Event;

/// Tells the page that a user has changed `control`.
pub(super) fn announce(cx: &Realm, control: NodeId) -> Result<()> {
    set_outcome(cx, Activation::Toggled);
    Event::new("input").bubbles().composed().fire(cx, control)?;
    Event::new("change").bubbles().fire(cx, control).map(drop)
}

pub(super) fn select(cx: &Realm, select: NodeId, wanted: &[String]) -> Result<(), Stop> {
    let wanted: Vec<_> = wanted.iter().map(String::as_str).collect();
    let options = cx.dom().find_options(select, &wanted)?;
    focus::focus(cx, select)?;
    Ok(choose(cx, select, &options)?)
}

fn choose(cx: &Realm, select: NodeId, options: &[NodeId]) -> Result<()> {
    let before = cx.dom().selected_options(select);
    cx.dom_mut().select_only(select, options);
    let changed = cx.dom().selected_options(select) != before;
    if changed { announce(cx, select) } else { Ok(()) }
}

/// If `target` is an option, chooses it.
pub(super) fn click_option(cx: &Realm, target: NodeId) -> Result<()> {
    let select = cx.dom().select_of(target).filter(|_| cx.dom().tag(target) == "option");
    select.map_or(Ok(()), |select| choose(cx, select, &[target]))
}

pub(super) fn set_files(cx: &Realm, input: NodeId, files: Vec<UploadFile>) -> Result<(), Stop> {
    cx.dom().accepts_files(input, &files)?;
    cx.dom_mut().set_files(input, files);
    Ok(announce(cx, input)?)
}

pub(super) fn pick_value(cx: &Realm, input: NodeId, value: &str) -> Result<()> {
    cx.dom_mut().set_value(input, value);
    announce(cx, input)
}

/// An arrow key in a `select`, a radio button, a number or a slider. `down` moves on in a list, and lowers a number.
pub(super) fn step(cx: &Realm, control: NodeId, down: bool) -> Result<()> {
    let dom = cx.dom();
    let kind = dom.input_type(control);
    let after = |mut members: Vec<NodeId>, current: Option<NodeId>| {
        members.retain(|&member| !dom.is_disabled(member));
        if !down {
            members.reverse();
        }
        let next = members.iter().position(|&member| Some(member) == current).map_or(0, |index| index + 1);
        (members.get(next).copied(), members.first().copied())
    };
    if dom.tag(control) == "select" {
        let (next, _) = after(dom.options(control), dom.selected_options(control).first().copied());
        drop(dom);
        next.map_or(Ok(()), |option| choose(cx, control, &[option]))
    } else if kind == InputType::Radio {
        let (next, first) = after(dom.radio_group(control), Some(control));
        drop(dom);
        let Some(radio) = next.or(first) else { return Ok(()) };
        focus::focus(cx, radio)?;
        activation::click_from_key(cx, radio)
    } else {
        let number = dom
            .numeric_range(control)
            .stepped(kind.to_number(&dom.value(control)), if down { -1.0 } else { 1.0 });
        let number = number.filter(|_| !dom.has_attr(control, "readonly"));
        drop(dom);
        number.map_or(Ok(()), |number| pick_value(cx, control, &kind.to_text(number)))
    }
}
