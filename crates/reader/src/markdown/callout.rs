//! Warnings, notes and tips that a page sets apart in a box.

use dom::{Dom, NodeId};

use crate::shared::element::has_role;

/// As Sphinx, DocBook, AsciiDoc, Docusaurus, GitHub, MDN, Bootstrap and Starlight name them.
const CLASSES: &[&str] = &[
    "admonition",
    "admonitionblock",
    "alert",
    "callout",
    "caution",
    "custom-block",
    "danger",
    "important",
    "markdown-alert",
    "note",
    "notecard",
    "speaker-notes",
    "starlight-aside",
    "theme-admonition",
    "tip",
    "warning",
];
/// A larger element with such a name is the page's subject, not a remark on it.
const MAX_NODES: usize = 600;

pub(super) fn is_callout(dom: &Dom, element: NodeId) -> bool {
    matches!(dom.tag(element), "div" | "aside" | "section")
        && (dom.classes(element).any(|class| CLASSES.contains(&class))
            || (has_role(dom, element, &["doc-tip", "doc-notice"])))
        && dom
            .descendants(element)
            .enumerate()
            .all(|(count, node)| count < MAX_NODES && dom.tag(node) != "h1")
}

pub(super) fn is_title(dom: &Dom, element: NodeId) -> bool {
    dom.classes(element).any(|class| {
        matches!(class, "admonition-title" | "markdown-alert-title" | "custom-block-title" | "callout-title")
    })
}
