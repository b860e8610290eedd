//! Finding elements: by selector, id, tag name and class.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use ::dom::{QuirksMode, Selector, names};

use super::{Nodes, nullable_text};
use crate::bindings::*;

/// Pages repeat a few selectors many times. The cache starts afresh once it holds this many.
const MAX_CACHED_SELECTORS: usize = 512;

pub const SELECTING: &[Member] = &[
    method("querySelector", 1, |c| {
        selector(c).and_then(|selector| c.ret(c.dom().select_first(c.node(), &selector)))
    }),
    method("querySelectorAll", 1, |c| {
        let selector = selector(c)?;
        Nodes::fixed(c.dom().select(c.node(), &selector)).list(c)
    }),
];

pub const MATCHING: &[Member] = &[
    method("closest", 1, |c| selector(c).and_then(|selector| c.ret(c.dom().closest(c.node(), &selector)))),
    method("matches", 1, matches),
    method("webkitMatchesSelector", 1, matches),
];

pub const BY_ID: Member =
    method("getElementById", 1, |c| c.text(0).and_then(|id| c.ret(c.dom().element_by_id(c.node(), &id))));

pub const BY_NAME: &[Member] = &[
    method("getElementsByTagName", 1, by_tag_name),
    method("getElementsByTagNameNS", 2, by_namespace),
    method("getElementsByClassName", 1, by_class),
];

#[derive(Default)]
struct SelectorCache(RefCell<HashMap<String, Rc<Selector>>>);

fn selector(c: &Call) -> Result<Rc<Selector>> {
    let (text, cache) = (c.text(0)?, c.page.state::<SelectorCache>());
    let mut cache = cache.0.borrow_mut();
    if let Some(selector) = cache.get(&text) {
        return Ok(selector.clone());
    }
    let invalid = |_| dom_error("SyntaxError", format!("'{text}' is not a valid selector."));
    let selector = Rc::new(Selector::parse(&text).map_err(invalid)?);
    if cache.len() == MAX_CACHED_SELECTORS {
        cache.clear();
    }
    cache.insert(text, selector.clone());
    Ok(selector)
}

fn matches(c: &Call) -> Result {
    let selector = selector(c)?;
    c.ret(c.dom().matches(c.node(), &selector))
}

/// <https://dom.spec.whatwg.org/#concept-getelementsbytagname>
fn by_tag_name(c: &Call) -> Result {
    let name = c.text(0)?;
    let html_name = if c.dom().info(c.node()).is_html { name.to_ascii_lowercase() } else { name.clone() };
    let is_named = move |element: &::dom::Element| {
        name == "*" || names::is_spelled(&element.name, if element.is_html() { &html_name } else { &name })
    };
    Nodes::with_name(c.node(), move |dom, node| dom.element(node).is_some_and(&is_named)).collection(c)
}

fn by_namespace(c: &Call) -> Result {
    let (namespace, local) = (nullable_text(c, 0)?, c.text(1)?);
    let is_named = move |element: &::dom::Element| {
        (namespace == "*" || namespace == *element.name.ns) && (local == "*" || local == *element.name.local)
    };
    Nodes::with_name(c.node(), move |dom, node| dom.element(node).is_some_and(&is_named)).collection(c)
}

/// <https://dom.spec.whatwg.org/#concept-getelementsbyclassname>
fn by_class(c: &Call) -> Result {
    let wanted: Vec<String> = c.text(0)?.split_ascii_whitespace().map(String::from).collect();
    let same =
        if c.dom().info(c.node()).quirks == QuirksMode::Quirks { str::eq_ignore_ascii_case } else { str::eq };
    let has_all = move |dom: &Dom, node| {
        !wanted.is_empty() && wanted.iter().all(|wanted| dom.classes(node).any(|class| same(class, wanted)))
    };
    Nodes::matching(c.node(), has_all).collection(c)
}
