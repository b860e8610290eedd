//! Footnotes: the marks in the text, and the notes that they lead to.

use dom::{Dom, NodeId};

use super::element::{class_mentions, fragment_target, has_role, unstyled_text};

/// A label is a number, a sign or a short key such as `note 12` or `Knu84`.
const MAX_LABEL_CHARS: usize = 10;
/// How far a note's anchor may lie inside the note.
const MAX_ANCHOR_DEPTH: usize = 4;

/// The label of the mark that a link is, and the element that holds its note.
pub fn reference(dom: &Dom, link: NodeId) -> Option<(String, NodeId)> {
    if dom.tag(link) != "a" || !dom.attr(link, "href")?.contains('#') {
        return None;
    }
    let mut around = dom.ancestors(link).take(2).chain(dom.child_elements(link).take(1));
    let is_mark = has_role(dom, link, &["doc-noteref"])
        || class_mentions(dom, link, &["footnote", "noteref"])
        || around.any(|node| dom.tag(node) == "sup");
    if !is_mark || is_backlink(dom, link) {
        return None;
    }
    let label = label(&unstyled_text(dom, link, 2 * MAX_LABEL_CHARS))?;
    let note = note_at(dom, fragment_target(dom, link)?)?;
    (!dom.contains(note, link)).then_some((label, note))
}

/// The text without its brackets, if it can be a label.
pub fn label(text: &str) -> Option<String> {
    let bare = text.trim_matches(|c: char| c.is_whitespace() || "[]().:".contains(c));
    let is_label = (1..=MAX_LABEL_CHARS).contains(&bare.chars().count())
        && bare.chars().all(|c| c.is_alphanumeric() || " *†‡§-.".contains(c));
    is_label.then(|| bare.replace(' ', "-"))
}

/// The block that the anchor opens. An anchor in the middle of a text is the mark itself.
fn note_at(dom: &Dom, anchor: NodeId) -> Option<NodeId> {
    for node in dom.inclusive_ancestors(anchor).take(MAX_ANCHOR_DEPTH) {
        match dom.tag(node) {
            "aside" | "dd" | "div" | "li" | "p" | "table" => return Some(node),
            "dt" => return dom.next_element_sibling(node).filter(|&next| dom.tag(next) == "dd"),
            "a" | "b" | "small" | "span" | "sup" => {}
            _ => return None,
        }
        let is_blank = |before| dom.text(before).is_some_and(|text| text.trim().is_empty());
        if !dom.preceding_siblings(node).all(is_blank) {
            return None;
        }
    }
    None
}

/// Whether the element leads from a note back to its mark.
pub fn is_backlink(dom: &Dom, element: NodeId) -> bool {
    let is_arrow = || unstyled_text(dom, element, 4).starts_with(['↩', '↑', '^', '⤴', '↵']);
    has_role(dom, element, &["doc-backlink"])
        || class_mentions(dom, element, &["backlink", "backref", "footnote-back", "reversefootnote"])
        || (dom.attr(element, "href").is_some_and(|href| href.contains('#')) && is_arrow())
}

/// Whether the element says that it is a note or a list of them.
pub fn holds_notes(dom: &Dom, element: NodeId) -> bool {
    has_role(dom, element, &["doc-footnote", "doc-endnote", "doc-endnotes"])
        || dom.classes(element).any(|class| matches!(class, "footnote" | "footnotes" | "footnote-list"))
}
