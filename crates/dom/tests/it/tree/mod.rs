//! The arena, its parsers and its mutator.

mod decoding;
mod invariants;
mod live;
mod parsing;
mod shadow;
mod xpath;

use unbrowser_dom::{Dom, NodeId, ParseLimits, RefCounter};

fn parse(html: &str) -> Dom {
    let mut dom = Dom::new(RefCounter::default());
    dom.parse_html(dom.document(), html, ParseLimits::default());
    dom
}

fn by_id(dom: &Dom, id: &str) -> NodeId {
    dom.element_by_id(dom.document(), id).expect("an element with that id")
}

fn body(dom: &Dom) -> NodeId {
    dom.body(dom.document()).expect("a body")
}
