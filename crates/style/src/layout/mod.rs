//! Plausible, stable boxes for elements, because grids, lazy lists and pop-ups measure them.
//!
//! This is not a layout engine. There are no fonts, so text has an average width. Blocks stack, and lines,
//! flex containers, grids and tables are rows of boxes. Explicit sizes, percentages, padding, borders,
//! margins and positioning are honoured. Each box is sized in one pass, and kept until something that it
//! depends on changes.

mod box_style;
mod boxes;
mod content;
mod flex;
mod flow;
mod grid;
mod query;
mod rect;
mod scroll;
mod sizing;

use std::cell::RefMut;

use dom::Dom;

use crate::cascade::Cascade;
pub(crate) use box_style::BoxStyle;
pub(crate) use boxes::Boxes;
pub use rect::Rect;
pub use scroll::ScrollAlign;

/// Indices of the two axes, in every `[_; 2]` here.
const X: usize = 0;
const Y: usize = 1;

/// Sizing recurses, so the contents of elements nested deeper than this have no boxes.
const MAX_DEPTH: usize = 200;

/// Answers questions about boxes. It borrows the `Styles` that made it, so keep it briefly.
pub struct Layout<'a> {
    dom: &'a Dom,
    cascade: RefMut<'a, Cascade>,
    boxes: RefMut<'a, Boxes>,
    depth: usize,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(dom: &'a Dom, cascade: RefMut<'a, Cascade>, mut boxes: RefMut<'a, Boxes>) -> Self {
        boxes.refresh(dom, cascade.sources.version(dom));
        Layout { dom, cascade, boxes, depth: 0 }
    }
}
