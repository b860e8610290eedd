//! Where two elements touch in the markup, but a margin keeps their words apart on the screen.

use dom::{Dom, NodeId};

/// How many nodes deep an element's first or last text is looked for.
const MAX_DEPTH: usize = 4;

/// Whether the element starts a new word although no space comes before it. Templates set facts side by side
/// (`<span>2026</span><span>1h 54m</span>`), and run together they would read as other numbers.
pub(crate) fn starts_word(dom: &Dom, element: NodeId) -> bool {
    let is_field = |node| matches!(dom.tag(node), "span" | "time" | "small") && !dom.attrs(node).is_empty();
    let Some(before) = dom.previous_sibling(element).filter(|&before| is_field(element) && is_field(before))
    else {
        return false;
    };
    let (Some(left), Some(right)) =
        (edge_text(dom, before, Dom::last_child), edge_text(dom, element, Dom::first_child))
    else {
        return false;
    };
    // One character is a drop cap, or a frame of an animation.
    let mut ending = left.chars().rev();
    let (Some(last), Some(_), Some(first)) = (ending.next(), ending.next(), right.chars().next()) else {
        return false;
    };
    let is_cents = last.is_numeric() && right.len() == 2 && right.bytes().all(|byte| byte.is_ascii_digit());
    let is_seam = (last.is_lowercase() || last.is_numeric()) && (first.is_uppercase() || first.is_numeric());
    // A highlighter cuts code anywhere.
    is_seam
        && !is_cents
        && !dom.ancestors(element).take(MAX_DEPTH).any(|outer| matches!(dom.tag(outer), "code" | "pre"))
}

fn edge_text(dom: &Dom, element: NodeId, child: fn(&Dom, NodeId) -> Option<NodeId>) -> Option<&str> {
    std::iter::successors(child(dom, element), |&node| child(dom, node))
        .take(MAX_DEPTH)
        .find_map(|node| dom.text(node))
}
