//! `Selection`: each window has one, which holds at most one range. <https://w3c.github.io/selection-api/>

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

use ::dom::{Boundary, InputType, LiveRange, Range};

use super::caret;
use super::range::{RANGE, STATIC_RANGE, point};
use crate::bindings::*;
use crate::events::Event;
use crate::html::inner_text::selected_text;
use crate::input::focus;

/// Set on the wrapper of a document or text control while its `selectionchange` event is queued.
const EVENT_QUEUED: &str = "selectionchange queued";

#[derive(Default)]
struct Selected {
    range: RefCell<Option<LiveRange>>,
    /// The script's `Range` for it, once there is one.
    wrapper: RefCell<Option<Value>>,
    is_backward: Cell<bool>,
}

pub const WINDOW: &[Member] = &[method("getSelection", 0, |c| object(c))];

pub static SELECTION: Interface = Interface::new("Selection").members(&[
    getter("anchorNode", |c| c.ret(ends(c).map(|(anchor, _)| anchor.node))),
    getter("anchorOffset", |c| c.ret(ends(c).map_or(0, |(anchor, _)| anchor.offset))),
    getter("focusNode", |c| c.ret(ends(c).map(|(_, focus)| focus.node))),
    getter("focusOffset", |c| c.ret(ends(c).map_or(0, |(_, focus)| focus.offset))),
    getter("baseNode", |c| c.get(&c.this, "anchorNode")),
    getter("baseOffset", |c| c.get(&c.this, "anchorOffset")),
    getter("extentNode", |c| c.get(&c.this, "focusNode")),
    getter("extentOffset", |c| c.get(&c.this, "focusOffset")),
    getter("isCollapsed", |c| c.ret(ends(c).is_none_or(|(anchor, focus)| anchor == focus))),
    getter("rangeCount", |c| c.ret(u32::from(ends(c).is_some()))),
    getter("type", |c| {
        c.ret(selected_range(c).map_or("None", |range| if range.is_collapsed() { "Caret" } else { "Range" }))
    }),
    getter("direction", |c| match selected_range(c).filter(|range| !range.is_collapsed()) {
        Some(_) => c.ret(if c.state::<Selected>().is_backward.get() { "backward" } else { "forward" }),
        None => c.ret("none"),
    }),
    method("getRangeAt", 1, range_at),
    method("getComposedRanges", 0, |c| {
        let range = selected_range(c).map(|range| c.create(&STATIC_RANGE, Cell::new(range))).transpose()?;
        c.ret(Vec::from_iter(range))
    }),
    method("addRange", 1, add_range),
    method("removeRange", 1, |c| {
        let is_selected = Some(c.instance(0, &RANGE)?) == *c.state::<Selected>().wrapper.borrow();
        if is_selected {
            clear(c)
        } else {
            Err(dom_error("NotFoundError", "The range is not the selected one."))
        }
    }),
    method("removeAllRanges", 0, clear),
    method("empty", 0, clear),
    method("collapse", 1, collapse),
    method("setPosition", 1, collapse),
    method("collapseToStart", 0, |c| existing(c).and_then(|range| select(c, range.start, range.start))),
    method("collapseToEnd", 0, |c| existing(c).and_then(|range| select(c, range.end, range.end))),
    method("extend", 1, extend),
    method("modify", 0, modify),
    method("setBaseAndExtent", 4, set_base_and_extent),
    method("selectAllChildren", 1, |c| {
        let start = c.dom().boundary(c.arg(0)?, 0).or_throw()?;
        let end = Boundary { offset: c.dom().children(start.node).count(), ..start };
        select(c, start, end)
    }),
    method("deleteFromDocument", 0, |c| {
        let range = c.state::<Selected>().range.borrow().clone();
        c.ret(range.map_or(Ok(()), |range| c.mutate(|dom| dom.delete_contents(&range))).or_throw()?)
    }),
    method("containsNode", 1, contains_node),
    method("toString", 0, |c| c.ret(text_to_copy(c))),
]);

fn object(cx: &Realm) -> Result {
    let holder = cx.holder_of(&cx.global);
    let selection = holder.slot("selection").map_or_else(|| cx.create(&SELECTION, ()), Ok)?;
    holder.set_slot("selection", selection.clone());
    Ok(selection)
}

pub fn of_document(c: &Call) -> Result {
    c.page.realm_of(c.node()).map_or(Ok(Value::NULL), |realm| object(&realm))
}

pub fn selected_range(cx: &Realm) -> Option<Range> {
    cx.state::<Selected>().range.borrow().as_ref().map(|range| range.get())
}

pub fn select_range(cx: &Realm, range: Option<Range>) {
    replace(cx, range.map(|range| cx.dom_mut().track_range(range)), None);
}

fn replace(cx: &Realm, range: Option<LiveRange>, wrapper: Option<Value>) {
    let (selected, before) = (cx.state::<Selected>(), selected_range(cx));
    selected.range.replace(range);
    selected.wrapper.replace(wrapper);
    selected.is_backward.set(false);
    if selected_range(cx) != before {
        announce_selection_change(cx, cx.document);
    }
}

/// Queues `selectionchange` for a document or a text control, unless one is queued.
pub fn announce_selection_change(cx: &Realm, node: NodeId) {
    let dom = cx.dom();
    let node = if dom.containing_shadow_root(node).is_some() { dom.owner(node) } else { node };
    let event = Event::new("selectionchange");
    let event = if dom.is_document(node) { event } else { event.bubbles() };
    drop(dom);
    if let Ok(target) = cx.wrap(node)
        && target.slot(EVENT_QUEUED).is_none()
    {
        target.set_slot(EVENT_QUEUED, true.into());
        cx.queue_task(move |cx| {
            target.take_slot(EVENT_QUEUED);
            event.fire(cx, &target).map(drop)
        });
    }
}

/// As in Chromium, it is what a user would copy, in a text control too.
pub fn text_to_copy(cx: &Realm) -> String {
    let dom = cx.dom();
    if let Some(range) = selected_range(cx).filter(|range| !range.is_collapsed()) {
        return selected_text(&dom, cx.styles(), range);
    }
    let is_readable =
        |&field: &NodeId| dom.is_text_control(field) && dom.input_type(field) != InputType::Password;
    dom.info(cx.document).focused.filter(is_readable).map_or_else(String::new, |field| {
        let (selection, text) = (dom.text_selection(field), dom.field_text(field));
        String::from_utf16_lossy(
            &text.encode_utf16().take(selection.end).skip(selection.start).collect::<Vec<_>>(),
        )
    })
}

/// The anchor and the focus.
fn ends(cx: &Realm) -> Option<(Boundary, Boundary)> {
    let Range { start, end } = selected_range(cx)?;
    Some(if cx.state::<Selected>().is_backward.get() { (end, start) } else { (start, end) })
}

fn existing(cx: &Realm) -> Result<Range> {
    selected_range(cx).ok_or_else(|| dom_error("InvalidStateError", "Nothing is selected."))
}

fn is_selectable(cx: &Realm, point: Boundary) -> bool {
    cx.dom().composed_root(point.node) == cx.document
}

fn select(cx: &Realm, anchor: Boundary, focus: Boundary) -> Result {
    if is_selectable(cx, anchor) && is_selectable(cx, focus) {
        let order = cx.dom().boundary_order(anchor, focus);
        let range = match order {
            Some(Ordering::Greater) => Range { start: focus, end: anchor },
            Some(_) => Range { start: anchor, end: focus },
            None => Range::collapsed_at(focus),
        };
        select_range(cx, Some(range));
        cx.state::<Selected>().is_backward.set(order == Some(Ordering::Greater));
        focus_editing_host(cx, range)?;
    }
    cx.ret(())
}

/// The focus follows a script's selection into editable content.
fn focus_editing_host(cx: &Realm, range: Range) -> Result<()> {
    let dom = cx.dom();
    let host =
        dom.editing_host(range.start.node).filter(|&host| dom.editing_host(range.end.node) == Some(host));
    let host = host.filter(|_| focus::has_focus(&dom, cx.document));
    drop(dom);
    host.map_or(Ok(()), |host| focus::focus(cx, host))
}

fn extend(c: &Call) -> Result {
    if !is_selectable(c, Boundary { node: c.arg(0)?, offset: 0 }) {
        return c.ret(());
    }
    existing(c)?;
    let focus = point(c, 0)?;
    select(c, ends(c).map_or(focus, |(anchor, _)| anchor), focus)
}

/// Points in different trees collapse to the later one.
fn set_base_and_extent(c: &Call) -> Result {
    let (anchor, focus, dom) = (point(c, 0)?, point(c, 2)?, c.dom());
    let seen = |point: Boundary, from: Boundary| Boundary {
        node: dom.retarget(point.node, Some(from.node)),
        offset: 0,
    };
    let stays = dom.root(anchor.node) != dom.root(focus.node)
        && is_selectable(c, focus)
        && dom.boundary_order(seen(anchor, focus), seen(focus, anchor)) == Some(Ordering::Greater);
    drop(dom);
    select(c, anchor, if stays { anchor } else { focus })
}

/// <https://w3c.github.io/selection-api/#dom-selection-modify>
fn modify(c: &Call) -> Result {
    let word = |index| c.text(index).map(|word| word.to_ascii_lowercase());
    let (alter, direction, granularity) = (word(0)?, word(1)?, word(2)?);
    let Some(((anchor, focus), range)) = ends(c).zip(selected_range(c)) else { return c.ret(()) };
    let forwards = match direction.as_str() {
        "forward" | "right" => true,
        "backward" | "left" => false,
        _ => return c.ret(()),
    };
    let step = |from| caret::moved(c, from, forwards, &granularity);
    let edge = if forwards { range.end } else { range.start };
    let ends = match alter.as_str() {
        "extend" => step(focus).map(|focus| (anchor, focus)),
        "move" if granularity == "character" && !range.is_collapsed() => Some((edge, edge)),
        "move" => step(edge).map(|caret| (caret, caret)),
        _ => None,
    };
    ends.map_or(Ok(Value::UNDEFINED), |(anchor, focus)| select(c, anchor, focus))
}

fn clear(c: &Call) -> Result {
    select_range(c, None);
    c.ret(())
}

fn collapse(c: &Call) -> Result {
    if c.value(0).is_nullish() { clear(c) } else { point(c, 0).and_then(|point| select(c, point, point)) }
}

fn range_at(c: &Call) -> Result {
    let (index, selected) = (c.arg::<u32>(0)?, c.state::<Selected>());
    let range = selected.range.borrow().clone().filter(|_| index == 0);
    let range =
        range.ok_or_else(|| dom_error("IndexSizeError", "The selection has no range at this index."))?;
    let wrapper = selected.wrapper.take().map_or_else(|| c.create_shared(&RANGE, range), Ok)?;
    selected.wrapper.replace(Some(wrapper.clone()));
    Ok(wrapper)
}

fn add_range(c: &Call) -> Result {
    let range = c.data_arg::<Cell<Range>>(0, &RANGE)?;
    if selected_range(c).is_none() && is_selectable(c, range.get().start) {
        replace(c, Some(range.clone()), Some(c.value(0)));
        focus_editing_host(c, range.get())?;
    }
    c.ret(())
}

fn contains_node(c: &Call) -> Result {
    let (dom, partly) = (c.dom(), c.flag(1));
    let Some((range, node)) = selected_range(c).zip(dom.range_within(c.arg(0)?).ok()) else {
        return c.ret(false);
    };
    let (first, last) = if partly { (node.end, node.start) } else { (node.start, node.end) };
    let in_order = |a, b| dom.boundary_order(a, b).is_some_and(Ordering::is_le);
    c.ret(in_order(range.start, first) && in_order(last, range.end))
}
