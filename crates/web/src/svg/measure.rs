//! Bounds, lengths and coordinate systems of SVG elements. The measurements come from `style::Layout`.

use crate::bindings::*;
use crate::geometry::with_layout;

pub(super) static OF_GRAPHICS: &[Member] = &[
    method("getBBox", 0, |c| {
        let bounds = with_layout(c, |layout| layout.drawn_bounds(c.node()));
        crate::geometry::mutable_rect(c, bounds.unwrap_or_default())
    }),
    method("getCTM", 0, |c| matrix(c, with_layout(c, |layout| layout.drawing_matrix(c.node())))),
    method("getScreenCTM", 0, |c| matrix(c, with_layout(c, |layout| layout.client_matrix(c.node())))),
];

pub(super) static OF_GEOMETRY: &[Member] = &[
    method("getTotalLength", 0, |c| c.ret(with_layout(c, |layout| layout.outline(c.node())).length())),
    method("getPointAtLength", 1, |c| {
        let length = c.arg::<f64>(0)? as f32;
        let [x, y] = with_layout(c, |layout| layout.outline(c.node())).point_at(length);
        c.new_object(&c.get(&c.global, "DOMPoint")?, &[c.ret(x)?, c.ret(y)?])
    }),
];

pub(super) static OF_TEXT: &[Member] = &[
    method("getComputedTextLength", 0, |c| c.ret(text_length(c))),
    method("getNumberOfChars", 0, |c| c.ret(characters(c))),
    method("getSubStringLength", 2, |c| {
        let (start, count) = (c.arg::<u32>(0)? as usize, c.arg::<u32>(1)? as usize);
        let all = characters(c);
        c.ret(text_length(c) * count.min(all.saturating_sub(start)) as f32 / all.max(1) as f32)
    }),
];

/// For `attributes.js`: the length that an element's attribute gives.
pub(super) const LENGTH_OF: Member = method("lengthOf", 2, |c| {
    let (element, name) = (c.arg::<NodeId>(0)?, c.text(1)?);
    c.ret(with_layout(c, |layout| layout.drawn_length(element, &name)))
});

fn matrix(c: &Call, numbers: [f32; 6]) -> Result {
    c.new_object(&c.get(&c.global, "DOMMatrix")?, &[c.ret(Vec::from(numbers))?])
}

fn text_length(c: &Call) -> f32 {
    with_layout(c, |layout| layout.drawn_text_length(c.node()))
}

fn characters(c: &Call) -> usize {
    c.dom().text_content(c.node()).encode_utf16().count()
}
