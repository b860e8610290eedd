//! The pages of a PDF or a slide deck, as the HTML made from it marks them.

use std::ops::RangeInclusive;

use dom::{Dom, NodeId};

/// Whether the document was made from a file of another kind. All of it is content.
pub(crate) fn is_converted(dom: &Dom, node: NodeId) -> bool {
    let info = dom.info(node);
    info.is_html && !info.content_type.contains("html")
}

/// The number of the page that the element is.
pub(crate) fn number(dom: &Dom, element: NodeId) -> Option<u32> {
    dom.attr(element, "data-page").filter(|_| is_converted(dom, element))?.parse().ok()
}

/// Why part of the page could not be read.
pub(crate) fn loss(dom: &Dom, page: NodeId) -> Option<&str> {
    dom.attr(page, "data-missing")
}

pub(crate) fn count(dom: &Dom, document: NodeId) -> u32 {
    let pages = dom.body(document).into_iter().flat_map(|body| dom.child_elements(body));
    pages.filter_map(|page| number(dom, page)).max().unwrap_or(0)
}

/// Reads a list such as `3`, `3-5`, `7-` or `1, 4-6`.
pub(crate) fn parse_ranges(list: &str) -> Option<Vec<RangeInclusive<u32>>> {
    let range = |item: &str| {
        let (first, last) = item.split_once(['-', '–']).unwrap_or((item, item));
        let last = if last.trim().is_empty() { u32::MAX } else { last.trim().parse().ok()? };
        Some(first.trim().parse().ok()?..=last).filter(|range| !range.is_empty() && *range.start() > 0)
    };
    list.split([',', ';']).filter(|item| !item.trim().is_empty()).map(range).collect()
}
