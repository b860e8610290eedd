//! Where text touches in the markup but not on the screen: a margin parts it, or it is raised or lowered.

use std::borrow::Cow;

use dom::{Dom, Edge, NodeId};

use crate::cards::price::prices;
use crate::shared::element::unstyled_text;
use crate::{Page, Walk};

/// How many nodes deep an element's first or last text is looked for.
const MAX_DEPTH: usize = 4;
/// Raised by custom, and read the same on the line.
const SUFFIXES: &[&str] = &["st", "nd", "rd", "th", "er", "re", "ère", "ème", "TM", "SM"];

/// What plain text needs at an element's edge to keep its meaning: a space, the mark of raised or lowered
/// text, or a formula. A formula stands for the element's children, which the walk then skips.
pub(crate) fn inset(page: &Page, edge: Edge, walk: &mut Walk) -> Option<Cow<'static, str>> {
    match edge {
        Edge::Open(node) if let Some(formula) = page.formula(node) => {
            walk.skip_children();
            Some(formula.to_string().into())
        }
        Edge::Open(node) => script_marks(page.dom, node)
            .map(|[opener, _]| opener.into())
            .or_else(|| is_beside_field(page.dom, node).then_some(" ".into())),
        Edge::Close(node) => script_marks(page.dom, node).map(|[_, closer]| closer.into()),
    }
}

/// Whether the element's text would be misread as part of the word before it.
pub(crate) fn starts_word(dom: &Dom, element: NodeId) -> bool {
    is_beside_field(dom, element) || script_marks(dom, element).is_some()
}

/// What encloses raised or lowered text, as in TeX. Set on the line, 10³ would be a hundred and three.
pub(crate) fn script_marks(dom: &Dom, element: NodeId) -> Option<[&'static str; 2]> {
    let is_raised = match dom.tag(element) {
        "sup" => true,
        "sub" => false,
        _ => return None,
    };
    let text = edge_text(dom, element, Dom::first_child)?.trim();
    let before = neighbour_text(dom, element, Dom::previous_sibling, Dom::last_child).unwrap_or_default();
    let after = neighbour_text(dom, element, Dom::next_sibling, Dom::first_child).unwrap_or_default();
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
    if is_raised && is_number && text.len() == 2 && is_price(dom, element, before) {
        return Some([if before.ends_with(['.', ',']) { "" } else { "." }, ""]);
    }
    let reads_the_same = match is_raised {
        _ if after.starts_with(char::is_numeric) => false,
        _ if before.trim().is_empty() => true,
        true => SUFFIXES.contains(&text),
        // H2O
        false => is_number && before.ends_with(char::is_alphabetic),
    };
    if reads_the_same || !text.starts_with(|c: char| c.is_alphanumeric() || "+-−–(".contains(c)) {
        return None;
    }
    let is_one_term = dom.first_child(element) == dom.last_child(element)
        && text.chars().skip(1).all(char::is_alphanumeric)
        && !after.starts_with(char::is_alphanumeric);
    Some(match (is_raised, is_one_term) {
        (true, true) => ["^", ""],
        (true, false) => ["^{", "}"],
        (false, true) => ["_", ""],
        (false, false) => ["_{", "}"],
    })
}

/// Whether two raised digits are the cents of the sum before them, which is all that their surroundings say.
fn is_price(dom: &Dom, cents: NodeId, before: &str) -> bool {
    const MAX_TAG_CHARS: usize = 24;
    let mut tags = dom.ancestors(cents).take(2).map(|holder| unstyled_text(dom, holder, MAX_TAG_CHARS));
    let last_word = before.rsplit(' ').next().unwrap_or_default();
    before.trim_end_matches(['.', ',']).ends_with(|c: char| c.is_ascii_digit())
        && (!prices(last_word).is_empty() || tags.any(|tag| !tag.ends_with('…') && !prices(&tag).is_empty()))
}

/// Templates set facts side by side (`<span>2026</span><span>1h 54m</span>`), and run together they would
/// read as other numbers.
pub(crate) fn is_beside_field(dom: &Dom, element: NodeId) -> bool {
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

type Step = fn(&Dom, NodeId) -> Option<NodeId>;

fn edge_text(dom: &Dom, element: NodeId, child: Step) -> Option<&str> {
    std::iter::successors(Some(element), |&node| child(dom, node))
        .take(MAX_DEPTH + 1)
        .find_map(|node| dom.text(node))
}

/// The text that touches the element on one side, within its line.
fn neighbour_text(dom: &Dom, element: NodeId, sibling: Step, child: Step) -> Option<&str> {
    let is_inline =
        |&node: &NodeId| matches!(dom.tag(node), "a" | "b" | "em" | "i" | "span" | "strong" | "var");
    let mut lineage =
        [element].into_iter().chain(dom.ancestors(element).take(MAX_DEPTH).take_while(is_inline));
    edge_text(dom, lineage.find_map(|node| sibling(dom, node))?, child)
}
