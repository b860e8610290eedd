//! Controls whose value is picked rather than typed: options, files, dates, colours and sliders.

use std::cell::RefCell;

use ::dom::{Activation, InputType, UploadFile};

use super::{Input, Modifiers, Stop, activation, focus, set_outcome, text_field};
use crate::bindings::*;
use crate::events::Event;
use crate::geometry::client_rect;

/// A longer pause between keys starts a new search among options.
const TYPE_AHEAD_PAUSE_MS: f64 = 1000.0;

/// What has been typed in a `select`, in lower case, and when it was last added to.
#[derive(Default)]
struct TypedAhead(RefCell<(String, Option<(NodeId, f64)>)>);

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

/// If `target` is an option, chooses it. In a list of several, modifiers add it or a run up to it.
pub(super) fn click_option(cx: &Realm, target: NodeId, modifiers: Modifiers) -> Result<()> {
    let dom = cx.dom();
    let Some(select) = dom.select_of(target).filter(|_| dom.tag(target) == "option") else { return Ok(()) };
    let (mut chosen, is_multiple) = (dom.selected_options(select), dom.has_attr(select, "multiple"));
    if is_multiple && modifiers.shift {
        let (all, anchor) = (dom.options(select), chosen.first().copied().unwrap_or(target));
        let [from, to] =
            [anchor, target].map(|end| all.iter().position(|&option| option == end).unwrap_or(0));
        chosen =
            all[from.min(to)..=from.max(to)].iter().copied().filter(|&one| !dom.is_disabled(one)).collect();
    } else if is_multiple && (modifiers.control || modifiers.meta) {
        chosen.retain(|&option| option != target);
        chosen.extend((!dom.selected(target)).then_some(target));
    } else {
        chosen = vec![target];
    }
    drop(dom);
    choose(cx, select, &chosen)
}

/// Chooses the next option that starts with what has been typed. One letter, repeated, goes through all of its own.
pub(super) fn type_ahead(cx: &Realm, select: NodeId, key: &str) -> Result<()> {
    let (state, key) = (cx.state::<TypedAhead>(), key.to_lowercase());
    let (earlier, last) = state.0.take();
    let goes_on = last.is_some_and(|(control, at)| control == select && cx.now() - at < TYPE_AHEAD_PAUSE_MS);
    let typed = if goes_on { earlier + &key } else { key.clone() };
    let is_one_letter = typed.split(&key).all(str::is_empty);
    let prefix = if is_one_letter { &key } else { &typed };

    let dom = cx.dom();
    let options = dom.options(select);
    let current = options.iter().position(|&option| dom.selected(option));
    let start = current.map_or(0, |current| current + usize::from(is_one_letter));
    let fits = |&option: &NodeId| {
        !dom.is_disabled(option) && dom.option_label(option).to_lowercase().starts_with(prefix)
    };
    let found = options[start..].iter().chain(&options[..start]).copied().find(fits);
    drop(dom);
    state.0.replace((typed, Some((select, cx.now()))));
    found.map_or(Ok(()), |option| choose(cx, select, &[option]))
}

/// If `target` is a slider, moves its thumb to the mouse.
pub(super) fn slide(cx: &Realm, target: NodeId, point: [f32; 2]) -> Result<()> {
    if cx.dom().input_type(target) != InputType::Range {
        return Ok(());
    }
    let (track, range, before) =
        (client_rect(cx, target), cx.dom().numeric_range(target), cx.dom().value(target));
    let (min, max) = (range.min.unwrap_or(0.0), range.max.unwrap_or(0.0));
    let share = f64::from((point[0] - track.x) / track.width.max(1.0)).clamp(0.0, 1.0);
    text_field::owe_change(cx, &cx.dom(), target);
    cx.dom_mut().set_value(target, &InputType::Range.to_text(min + (max - min) * share));
    if cx.dom().value(target) != before {
        Event::new("input").bubbles().composed().fire(cx, target)?;
    }
    Ok(())
}

/// Letting go of a slider commits its value.
pub(super) fn end_slide(cx: &Realm) -> Result<()> {
    let edited = cx.page.state::<Input>().edited.borrow().as_ref().map(|&(field, _)| field);
    let is_slider = edited.is_some_and(|field| cx.dom().input_type(field) == InputType::Range);
    if is_slider { text_field::commit(cx) } else { Ok(()) }
}

pub(super) fn set_files(cx: &Realm, input: NodeId, files: Vec<UploadFile>) -> Result<(), Stop> {
    cx.dom().accepts_files(input, &files)?;
    cx.dom_mut().set_files(input, files);
    Ok(announce(cx, input)?)
}

/// The user's answer comes after the click that asked for it.
pub(super) fn open_chooser(cx: &Realm, input: NodeId) -> Result<()> {
    crate::inspector::tell(|inspector| inspector.choose_files(cx, input));
    let Some(files) = cx.page.host.user.choose_files(&cx.frame().tab, &cx.dom(), input) else {
        return Ok(());
    };
    let held = cx.wrap(input)?;
    cx.queue_task(move |cx| {
        cx.dom_mut().set_files(input, files);
        announce(cx, input).map(|()| drop(held))
    });
    Ok(())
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
