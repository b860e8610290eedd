//! Boxes for elements, because grids, lazy lists and pop-ups measure them and the pointer lands on them.
//!
//! `build` keeps a `tree` of boxes in step with the DOM, and `compute` hands it to taffy for block, flex and
//! grid layout. There are no fonts, so `text` has an average width and `lines` is our own. Positioned boxes
//! and `overflow` are worked out only when a `query` meets them, and so is the `drawing` in an `<svg>`, with
//! its `foreign` HTML.
//!
//! Deviation: writing is horizontal and left to right, a sticky box stays where the flow puts it, and each
//! row of a table shares out its width with no look at the other rows.

mod box_style;
mod build;
mod compute;
mod content;
mod drawing;
mod foreign;
mod groups;
mod hit_test;
mod lines;
mod outline;
mod overflow;
mod query;
mod rect;
mod scroll;
mod shape;
mod text;
mod tracks;
mod tree;
mod used;

use std::cell::RefMut;

use dom::Dom;

use crate::cascade::Cascade;
pub(crate) use box_style::BoxStyle;
pub use rect::Rect;
pub use scroll::ScrollAlign;
pub use text::text_width;
pub(crate) use tree::BoxTree;

/// Indices of the two axes, in every `[_; 2]` here.
const X: usize = 0;
const Y: usize = 1;

/// Answers questions about boxes. It borrows the `Styles` that made it, so keep it briefly.
pub struct Layout<'a> {
    dom: &'a Dom,
    cascade: RefMut<'a, Cascade>,
    tree: RefMut<'a, BoxTree>,
    /// The cascade's number for the present state of the page.
    stamp: u32,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(dom: &'a Dom, mut cascade: RefMut<'a, Cascade>, tree: RefMut<'a, BoxTree>) -> Self {
        Layout { dom, stamp: cascade.refresh(dom), cascade, tree }
    }
}
