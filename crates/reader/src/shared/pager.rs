//! The links with which a manual or a blog leads to its previous and next pages.

use dom::{Dom, NodeId};

use super::element::unstyled_text;

const WORDS: &[&str] = &[
    "prev",
    "previous",
    "previous page",
    "previous topic",
    "next",
    "next page",
    "next topic",
    "zurück",
    "weiter",
    "précédent",
    "suivant",
    "anterior",
    "siguiente",
];
/// A bar has a row of links, and perhaps one of titles above it and below.
const MAX_BAR_ROWS: usize = 3;
const MAX_BAR_NODES: usize = 80;

pub fn is_pager_link(dom: &Dom, node: NodeId) -> bool {
    dom.tag(node) == "a"
        && (matches!(dom.attr(node, "rel"), Some("prev" | "next"))
            || matches!(dom.attr(node, "accesskey"), Some("p" | "n" | "P" | "N"))
            || is_pager_word(&unstyled_text(dom, node, 24)))
}

/// Arrows around it aside.
pub fn is_pager_word(text: &str) -> bool {
    let word = text.trim_matches(|c: char| !c.is_alphabetic());
    WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether a table is a bar of such links, as DocBook puts above and below each page.
pub fn is_pager_table(dom: &Dom, table: NodeId) -> bool {
    let nodes = || dom.descendants(table);
    nodes().nth(MAX_BAR_NODES).is_none()
        && nodes().filter(|&node| dom.tag(node) == "tr").count() <= MAX_BAR_ROWS
        && nodes().all(|node| dom.tag(node) != "thead")
        && nodes().any(|node| is_pager_link(dom, node))
}
