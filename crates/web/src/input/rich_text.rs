//! Plain-text edits in `contenteditable` content, at the document's selection.
//!
//! Deviation: blocks are split but never joined, and text outside any block is broken by a `br`. Editors built
//! on `contenteditable` do both themselves.

use ::dom::{Boundary, Range};

use super::editing::Edit;
use super::text_field::{length, neighbour};
use crate::bindings::*;
use crate::dom::{STATIC_RANGE, select_range, selected_range};

/// From the first to the last place in `scope` where text can go, which is inside its paragraphs.
fn contents(dom: &Dom, scope: NodeId) -> Range {
    let holds_text = |&node: &NodeId| match dom.text(node) {
        Some(text) => !text.trim_ascii().is_empty(),
        None => {
            dom.is_element(node)
                && !matches!(dom.tag(node), "" | "br" | "hr" | "img" | "input")
                && dom.own_editability(node) != Some(false)
        }
    };
    let innermost = |pick: &dyn Fn(NodeId) -> Option<NodeId>| {
        std::iter::successors(Some(scope), |&node| pick(node)).last().unwrap_or(scope)
    };
    let first = innermost(&|node| dom.children(node).find(holds_text));
    let last = innermost(&|node| dom.children(node).filter(holds_text).last());
    Range {
        start: Boundary { node: first, offset: 0 },
        end: Boundary { node: last, offset: dom.text(last).map_or(0, length) },
    }
}

fn selection_in(cx: &Realm, host: NodeId) -> Option<Range> {
    let dom = cx.dom();
    selected_range(cx)
        .filter(|range| dom.contains(host, range.start.node) && dom.contains(host, range.end.node))
}

/// Selects all of `scope`, and tells the page at once, since the edit follows before any task could.
pub(super) fn select_contents(cx: &Realm, scope: NodeId) -> Result<()> {
    let (range, document) = (contents(&cx.dom(), scope), cx.dom().owner(scope));
    select_range(cx, Some(range));
    crate::events::Event::new("selectionchange").fire(cx, document).map(drop)
}

/// An editing host that takes the focus takes the caret too.
pub(super) fn ensure_caret_in(cx: &Realm, element: NodeId) {
    if cx.dom().own_editability(element) == Some(true) && selection_in(cx, element).is_none() {
        let start = contents(&cx.dom(), element).start;
        select_range(cx, Some(Range::collapsed_at(start)));
    }
}

pub(super) fn move_caret_to_end(cx: &Realm, scope: NodeId) {
    let end = contents(&cx.dom(), scope).end;
    select_range(cx, Some(Range::collapsed_at(end)));
}

/// An arrow key, Home or End. There are no lines, so the caret stays in its text, or goes to an end of its block.
pub(super) fn move_caret(cx: &Realm, target: NodeId, key: &str) {
    let host = cx.dom().editing_host(target);
    let Some((host, range)) = host.and_then(|host| Some((host, selection_in(cx, host)?))) else { return };
    let (dom, forwards) = (cx.dom(), matches!(key, "ArrowRight" | "ArrowDown" | "End"));
    let end_of = |range: Range| if forwards { range.end } else { range.start };
    let from = end_of(range);
    let to = match (key, dom.text(from.node)) {
        ("Home" | "End", _) => end_of(contents(&dom, block_around(&dom, from.node, host).unwrap_or(host))),
        ("ArrowLeft" | "ArrowRight", Some(text)) if range.is_collapsed() => {
            Boundary { offset: neighbour(text, from.offset, forwards), ..from }
        }
        _ => from,
    };
    drop(dom);
    select_range(cx, Some(Range::collapsed_at(to)));
}

fn block_around(dom: &Dom, node: NodeId, host: NodeId) -> Option<NodeId> {
    let mut below_host =
        dom.inclusive_ancestors(node).take_while(|&node| node != host && dom.own_editability(node).is_none());
    below_host
        .find(|&node| matches!(dom.tag(node), "p" | "div" | "li" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"))
}

/// What the edit replaces.
fn affected(cx: &Realm, host: NodeId, edit: Edit) -> Range {
    let dom = cx.dom();
    let mut range = selection_in(cx, host)
        .unwrap_or_else(|| Range::collapsed_at(Boundary { node: host, offset: dom.length(host) }));
    match (edit, dom.text(range.start.node).filter(|_| range.start == range.end)) {
        (Edit::DeleteBackward, Some(text)) => range.start.offset = neighbour(text, range.start.offset, false),
        (Edit::DeleteForward, Some(text)) => range.end.offset = neighbour(text, range.end.offset, true),
        _ => {}
    }
    range
}

/// What `getTargetRanges()` gives.
pub(super) fn target_ranges(cx: &Realm, editor: NodeId, edit: Edit) -> Result<Vec<Value>> {
    if cx.dom().is_text_control(editor) {
        return Ok(Vec::new());
    }
    Ok(vec![cx.create(&STATIC_RANGE, std::cell::Cell::new(affected(cx, editor, edit)))?])
}

/// Tells whether the edit happened.
pub(super) fn apply(cx: &Realm, host: NodeId, edit: Edit) -> bool {
    let range = affected(cx, host, edit);
    let mut dom = cx.dom_mut();
    let version = dom.version();
    let inserted = match edit {
        Edit::Insert(text) | Edit::Paste(text) => text,
        Edit::LineBreak | Edit::Paragraph => "\n",
        Edit::DeleteBackward | Edit::DeleteForward => "",
    };
    let splits = edit != Edit::LineBreak && !dom.attr_is(host, "contenteditable", "plaintext-only");
    let end = replace(&mut dom, range, inserted, splits.then_some(host));
    if let Some(block) = block_around(&dom, end.node, host) {
        prop_open(&mut dom, block);
    }
    let changed = dom.version() != version;
    drop(dom);
    select_range(cx, Some(Range::collapsed_at(end)));
    changed
}

/// Gives the place after the new text. A line end splits the block that it is in, below `split_within`.
fn replace(dom: &mut Dom, range: Range, text: &str, split_within: Option<NodeId>) -> Boundary {
    let mut place = range.start;
    let live = dom.track_range(range);
    if !range.is_collapsed() && dom.delete_contents(&live).is_ok() {
        remove_if_emptied(dom, range.end.node, place.node);
    }
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            place = match split_within.and_then(|host| block_around(dom, place.node, host)) {
                Some(block) => split_block(dom, block, place),
                None => {
                    let br = dom.create_html_element(dom.owner(place.node), "br");
                    insert_node(dom, place, br)
                }
            };
        }
        if !line.is_empty() {
            place = insert_text(dom, place, line);
        }
    }
    place
}

/// Moves what follows `place` into a new block, and gives the start of that.
fn split_block(dom: &mut Dom, block: NodeId, place: Boundary) -> Boundary {
    let (next, end) = (dom.clone_node(block, false), Boundary { node: block, offset: dom.length(block) });
    dom.remove_attr(next, "id");
    let rest = dom.track_range(Range { start: place, end });
    if let Ok(moved) = dom.extract_contents(&rest)
        && !dom.text_content(moved).is_empty()
    {
        dom.append(next, moved);
    }
    if let Some(parent) = dom.parent(block) {
        dom.insert_before(parent, next, dom.next_sibling(block));
    }
    prop_open(dom, block);
    contents(dom, next).start
}

/// A block with nothing in it needs a `br` to have a line.
fn prop_open(dom: &mut Dom, block: NodeId) {
    if dom.children(block).all(|child| dom.text(child) == Some("")) {
        let br = dom.create_html_element(dom.owner(block), "br");
        dom.append(block, br);
    }
}

/// Removes what a deletion left of the block that it ended in.
fn remove_if_emptied(dom: &mut Dom, end: NodeId, start: NodeId) {
    let outermost = dom.inclusive_ancestors(end).take_while(|&node| !dom.contains(node, start)).last();
    if let Some(block) = outermost.filter(|&block| dom.text_content(block).is_empty()) {
        dom.remove(block);
    }
}

fn insert_text(dom: &mut Dom, place: Boundary, text: &str) -> Boundary {
    if dom.text(place.node).is_some() && dom.replace_data(place.node, place.offset, 0, text).is_ok() {
        return Boundary { offset: place.offset + length(text), ..place };
    }
    // The `br` that props an empty block open goes once there is text.
    if let Some(prop) =
        dom.first_child(place.node).filter(|&only| dom.tag(only) == "br" && dom.next_sibling(only).is_none())
    {
        dom.remove(prop);
    }
    let node = dom.create_text(dom.owner(place.node), text);
    insert_node(dom, place, node);
    Boundary { node, offset: length(text) }
}

fn insert_node(dom: &mut Dom, place: Boundary, node: NodeId) -> Boundary {
    let (parent, next) = match dom.parent(place.node).filter(|_| dom.character_data(place.node).is_some()) {
        Some(parent) if place.offset == dom.length(place.node) || dom.text(place.node).is_none() => {
            (parent, dom.next_sibling(place.node))
        }
        Some(parent) => (parent, dom.split_text(place.node, place.offset).ok()),
        None => (place.node, dom.children(place.node).nth(place.offset)),
    };
    dom.insert_before(parent, node, next);
    Boundary { node: parent, offset: dom.index_in_parent(node) + 1 }
}
