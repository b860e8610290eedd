//! `Range` and `StaticRange`. The data of both is a `Cell<Range>`. <https://dom.spec.whatwg.org/#ranges>

use std::cell::Cell;
use std::cmp::Ordering;

use ::dom::{Boundary, LiveRange, Range};

use super::character_data::units;
use crate::bindings::*;

pub static ABSTRACT_RANGE: Interface = Interface::new("AbstractRange")
    .members(&[
        getter("startContainer", |c| c.ret(range(c)?.start.node)),
        getter("startOffset", |c| c.ret(range(c)?.start.offset)),
        getter("endContainer", |c| c.ret(range(c)?.end.node)),
        getter("endOffset", |c| c.ret(range(c)?.end.offset)),
        getter("collapsed", |c| c.ret(range(c)?.is_collapsed())),
    ])
    .holds(|object, hold| {
        object
            .data::<Cell<Range>>()
            .iter()
            .flat_map(|range| [range.get().start.node, range.get().end.node])
            .for_each(hold);
    });

pub static STATIC_RANGE: Interface =
    Interface::new("StaticRange").extends(&ABSTRACT_RANGE).constructor(1, |c| {
        let init = c.dictionary(0)?;
        let point = |node, offset| {
            Ok::<_, Error>(Boundary {
                node: init.required(node)?,
                offset: init.required::<u32>(offset)? as usize,
            })
        };
        let range = Range {
            end: point("endContainer", "endOffset")?,
            start: point("startContainer", "startOffset")?,
        };
        if [range.start.node, range.end.node]
            .iter()
            .any(|&node| c.dom().is_doctype(node) || c.dom().as_attr(node).is_some())
        {
            return Err(dom_error(
                "InvalidNodeTypeError",
                "A range cannot start or end in a doctype or an attribute.",
            ));
        }
        c.construct(Cell::new(range))
    });

pub static RANGE: Interface = Interface::new("Range")
    .extends(&ABSTRACT_RANGE)
    .constructor(0, |c| c.construct_shared(at_start_of(c, c.document)))
    .members(&[
        constant("START_TO_START", 0),
        constant("START_TO_END", 1),
        constant("END_TO_END", 2),
        constant("END_TO_START", 3),
        getter("commonAncestorContainer", |c| c.ret(c.dom().common_ancestor(range(c)?))),
        method("setStart", 2, |c| move_end(c, point(c, 0)?, Dom::with_start)),
        method("setEnd", 2, |c| move_end(c, point(c, 0)?, Dom::with_end)),
        method("setStartBefore", 1, |c| move_end(c, around(c)?.start, Dom::with_start)),
        method("setStartAfter", 1, |c| move_end(c, around(c)?.end, Dom::with_start)),
        method("setEndBefore", 1, |c| move_end(c, around(c)?.start, Dom::with_end)),
        method("setEndAfter", 1, |c| move_end(c, around(c)?.end, Dom::with_end)),
        method("collapse", 0, |c| {
            set(c, Range::collapsed_at(if c.flag(0) { range(c)?.start } else { range(c)?.end }))
        }),
        method("selectNode", 1, |c| set(c, around(c)?)),
        method("selectNodeContents", 1, |c| set(c, c.dom().range_within(c.arg(0)?).or_throw()?)),
        method("compareBoundaryPoints", 2, compare_boundaries),
        method("deleteContents", 0, |c| c.ret(edit(c, Dom::delete_contents)?)),
        method("extractContents", 0, |c| c.ret(edit(c, Dom::extract_contents)?)),
        method("cloneContents", 0, |c| c.ret(edit(c, |dom, range| dom.clone_contents(range.get()))?)),
        method("insertNode", 1, |c| {
            c.arg(0).and_then(|node| c.ret(edit(c, |dom, range| dom.insert_into_range(range, node))?))
        }),
        method("surroundContents", 1, |c| {
            c.arg(0).and_then(|node| c.ret(edit(c, |dom, range| dom.surround_contents(range, node))?))
        }),
        method("cloneRange", 0, |c| {
            range(c).and_then(|range| c.create_shared(&RANGE, c.mutate(|dom| dom.track_range(range))))
        }),
        method("detach", 0, |c| c.ret(())),
        method("isPointInRange", 2, |c| c.ret(compare_point(c)? == Some(Ordering::Equal))),
        method("comparePoint", 2, |c| in_same_tree(c, compare_point(c)?)),
        method("intersectsNode", 1, |c| c.ret(c.dom().range_intersects(range(c)?, c.arg(0)?))),
        method("toString", 0, |c| c.ret(c.dom().range_text(range(c)?))),
    ]);

pub fn at_start_of(cx: &Realm, node: NodeId) -> LiveRange {
    cx.dom_mut().track_range(Range::collapsed_at(Boundary { node, offset: 0 }))
}

fn range(c: &Call) -> Result<Range> {
    Ok(c.this::<Cell<Range>>()?.get())
}

fn set(c: &Call, range: Range) -> Result {
    c.this::<Cell<Range>>()?.set(range);
    c.ret(())
}

/// The boundary that two arguments, a node and an offset, name.
pub fn point(c: &Call, index: usize) -> Result<Boundary> {
    let (node, offset) = (c.arg(index)?, units(c, index + 1)?);
    c.dom().boundary(node, offset).or_throw()
}

fn around(c: &Call) -> Result<Range> {
    c.dom().range_around(c.arg(0)?).or_throw()
}

fn move_end(c: &Call, to: Boundary, moved: fn(&Dom, Range, Boundary) -> Range) -> Result {
    set(c, moved(&c.dom(), range(c)?, to))
}

fn edit<T>(c: &Call, edit: impl FnOnce(&mut Dom, &LiveRange) -> Result<T, ::dom::DomError>) -> Result<T> {
    let range = c.this::<Cell<Range>>()?;
    c.grow(|dom| edit(dom, &range))?.or_throw()
}

fn in_same_tree(c: &Call, order: Option<Ordering>) -> Result {
    c.ret(order.ok_or_else(|| dom_error("WrongDocumentError", "The two positions are in different trees."))?
        as i32)
}

fn compare_boundaries(c: &Call) -> Result {
    let (how, other, own) = (c.arg::<u16>(0)?, c.data_arg::<Cell<Range>>(1, &RANGE)?.get(), range(c)?);
    let (a, b) = match how {
        0 => (own.start, other.start),
        1 => (own.end, other.start),
        2 => (own.end, other.end),
        3 => (own.start, other.end),
        _ => {
            return Err(dom_error(
                "NotSupportedError",
                "The comparison must be one of the constants of Range.",
            ));
        }
    };
    in_same_tree(c, c.dom().boundary_order(a, b))
}

fn compare_point(c: &Call) -> Result<Option<Ordering>> {
    let (node, offset, range, dom) = (c.arg(0)?, units(c, 1)?, range(c)?, c.dom());
    if dom.root(node) != dom.root(range.start.node) {
        return Ok(None);
    }
    Ok(dom.point_order(range, dom.boundary(node, offset).or_throw()?))
}
