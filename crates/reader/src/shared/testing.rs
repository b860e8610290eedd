//! Small pages for the unit tests.

use dom::{Dom, NodeId, ParseLimits, RefCounter, Selector};
use style::Styles;

use crate::Page;

/// Parses `html` as the document at `https://site.test/dir/page`.
pub fn with_page<T>(html: &str, read: impl FnOnce(&Page) -> T) -> T {
    let mut dom = Dom::new(RefCounter::default());
    let document = dom.document();
    dom.info_mut(document).url = "https://site.test/dir/page".parse().unwrap();
    dom.parse_html(document, &format!("<!doctype html>{html}"), ParseLimits::default());
    read(&Page::new(&dom, &Styles::new(), document))
}

pub fn selector(css: &str) -> Selector {
    Selector::parse(css).unwrap()
}

pub fn first(page: &Page, css: &str) -> NodeId {
    page.dom.select_first(page.document, &selector(css)).unwrap()
}

pub fn to_json(value: impl serde::Serialize) -> serde_json::Value {
    serde_json::to_value(value).unwrap()
}
