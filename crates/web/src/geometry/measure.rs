//! The members that measure elements and ranges, and find elements by position.
//!
//! <https://drafts.csswg.org/cssom-view/#extension-to-the-element-interface>

use style::{Concealment, Rect};

use super::{rect, scrolling_box, with_layout};
use crate::bindings::*;

/// The element's border box in its viewport; all zero if it has none.
pub fn client_rect(cx: &Realm, element: NodeId) -> Rect {
    with_layout(cx, |layout| layout.client_rect(element)).unwrap_or_default()
}

pub(super) static OF_ELEMENT: &[Member] = &[
    method("getBoundingClientRect", 0, |c| rect::mutable(c, client_rect(c, c.node()))),
    method("getClientRects", 0, |c| {
        rect::list(c, Vec::from_iter(with_layout(c, |layout| layout.client_rect(c.node()))))
    }),
    method("checkVisibility", 0, check_visibility),
    getter("clientLeft", client),
    getter("clientTop", client),
    getter("clientWidth", client),
    getter("clientHeight", client),
    getter("scrollWidth", scroll_size),
    getter("scrollHeight", scroll_size),
];

pub(super) static OF_HTML_ELEMENT: &[Member] = &[
    getter("offsetParent", |c| c.ret(with_layout(c, |layout| layout.offset_parent(c.node())))),
    getter("offsetLeft", offset),
    getter("offsetTop", offset),
    getter("offsetWidth", offset),
    getter("offsetHeight", offset),
];

/// The part of `rect` that the member's name ends with, in whole pixels.
fn named_part(c: &Call, rect: Option<Rect>) -> Result {
    let Rect { x, y, width, height } = rect.unwrap_or_default();
    let length = match c.member().name.trim_start_matches(char::is_lowercase) {
        "Left" => x,
        "Top" => y,
        "Width" => width,
        _ => height,
    };
    c.ret(length.round() as i32)
}

fn offset(c: &Call) -> Result {
    named_part(c, with_layout(c, |layout| layout.offset_rect(c.node())))
}

fn client(c: &Call) -> Result {
    let node = scrolling_box(c);
    named_part(
        c,
        with_layout(c, |layout| {
            layout.scrollport(node).filter(|_| node != c.node() || !layout.is_inline_text(node))
        }),
    )
}

fn scroll_size(c: &Call) -> Result {
    let node = scrolling_box(c);
    named_part(
        c,
        with_layout(c, |layout| layout.scroll_size(node)).map(|[width, height]| Rect {
            width,
            height,
            ..Rect::default()
        }),
    )
}

/// <https://drafts.csswg.org/cssom-view/#dom-element-checkvisibility>
fn check_visibility(c: &Call) -> Result {
    let options = c.dictionary(0)?;
    let checks_opacity = options.flag("checkOpacity")? || options.flag("opacityProperty")?;
    let checks_visibility = options.flag("checkVisibilityCSS")? || options.flag("visibilityProperty")?;
    let (dom, element) = (c.dom(), c.node());
    let is_transparent = |node| c.styles().concealment(&dom, node) == Concealment::Transparent;
    c.ret(
        with_layout(c, |layout| layout.is_rendered(element))
            && (!checks_opacity || !dom.flat_path(element).any(is_transparent))
            && (!checks_visibility || c.styles().computed_value(&dom, element, "visibility") == "visible"),
    )
}

pub(super) static OF_ROOT: &[Member] = &[
    method("elementFromPoint", 2, |c| c.ret(elements_at(c)?.first().copied())),
    method("elementsFromPoint", 2, |c| c.ret(elements_at(c)?)),
];

pub(super) static OF_DOCUMENT: &[Member] = &[
    method("caretPositionFromPoint", 2, |c| {
        let Some((node, offset)) = caret_at(c)? else { return Ok(Value::NULL) };
        c.create_on(node, &CARET_POSITION, offset)
    }),
    method("caretRangeFromPoint", 0, |c| {
        let Some((node, offset)) = caret_at(c)? else { return Ok(Value::NULL) };
        let range = c.call_method(&c.this, "createRange", &[])?;
        c.call_method(&range, "setStart", &[c.wrap(node)?, c.ret(offset)?])?;
        Ok(range)
    }),
];

pub(super) static CARET_POSITION: Interface = Interface::new("CaretPosition").members(&[
    getter("offsetNode", |c| c.ret(c.node())),
    getter("offset", |c| c.ret(*c.this::<usize>()?)),
    method("getClientRect", 0, |c| {
        let (whole, length) =
            (with_layout(c, |layout| layout.client_rect(c.node())), c.dom().length(c.node()));
        let (whole, share) = (whole.unwrap_or_default(), *c.this::<usize>()? as f32 / length.max(1) as f32);
        rect::mutable(c, Rect { x: whole.x + whole.width * share, width: 0.0, ..whole })
    }),
]);

/// The place in the nearest text of the element under the point. As for ranges, its characters share its width.
fn caret_at(c: &Call) -> Result<Option<(NodeId, usize)>> {
    let ([x, y], dom) = ([c.finite(0)? as f32, c.finite(1)? as f32], c.dom());
    let Some(&element) = elements_at(c)?.first() else { return Ok(None) };
    let texts = dom.children(element).filter(|&child| dom.text(child).is_some());
    let boxes = texts.filter_map(|text| Some((text, with_layout(c, |layout| layout.client_rect(text))?)));
    let gap = |at: f32, start: f32, size: f32| (start - at).max(at - start - size).max(0.0);
    let distance = |(_, rect): &(NodeId, Rect)| {
        [gap(y, rect.y, rect.height), gap(x, rect.x, rect.width)].map(|gap| gap as u32)
    };
    Ok(Some(boxes.min_by_key(distance).map_or((element, 0), |(text, rect)| {
        (text, (((x - rect.x) / rect.width).clamp(0.0, 1.0) * dom.length(text) as f32).round() as usize)
    })))
}

fn elements_at(c: &Call) -> Result<Vec<NodeId>> {
    let (point, dom) = ([c.finite(0)? as f32, c.finite(1)? as f32], c.dom());
    let hits = with_layout(c, |layout| layout.elements_at(dom.owner(c.node()), point));
    let mut hits: Vec<NodeId> = hits
        .into_iter()
        .filter(|&hit| dom.inert_cause(hit).is_none_or(|cause| !dom.has_attr(cause, "inert")))
        .map(|hit| dom.retarget(hit, Some(c.node())))
        .collect();
    hits.dedup();
    Ok(hits)
}

pub(super) static OF_RANGE: &[Member] = &[
    method("getClientRects", 0, |c| rect::list(c, range_rects(c)?)),
    method("getBoundingClientRect", 0, |c| {
        rect::mutable(c, range_rects(c)?.into_iter().reduce(Rect::union).unwrap_or_default())
    }),
];

/// Deviation: only the first and the last node of the range are measured.
fn range_rects(c: &Call) -> Result<Vec<Rect>> {
    let boundary = |node, offset| {
        Ok((
            c.convert::<NodeId>(&c.get(&c.this, node)?)?,
            c.convert::<u32>(&c.get(&c.this, offset)?)? as usize,
        ))
    };
    let ((start, from), (end, to)) =
        (boundary("startContainer", "startOffset")?, boundary("endContainer", "endOffset")?);
    let dom = c.dom();
    let is_collapsed = (start, from) == (end, to);
    let selected = |container, index: Option<usize>| match dom.text(container) {
        Some(_) => Some(container),
        None => dom.children(container).nth(index?).filter(|_| !is_collapsed),
    };
    let mut nodes: Vec<NodeId> =
        selected(start, Some(from)).into_iter().chain(selected(end, to.checked_sub(1))).collect();
    nodes.dedup();
    let measure = |node| {
        let Some(whole) = with_layout(c, |layout| layout.text_rect(node)) else {
            return with_layout(c, |layout| layout.client_rect(node));
        };
        let unit = whole.width / dom.length(node).max(1) as f32;
        let (from, to) =
            (if node == start { from } else { 0 }, if node == end { to } else { dom.length(node) });
        Some(Rect { x: whole.x + unit * from as f32, width: unit * to.saturating_sub(from) as f32, ..whole })
    };
    Ok(nodes.into_iter().filter_map(measure).collect())
}
