//! Rows of one-character boxes, as one-time codes are asked for.

use dom::{Dom, NodeId, Ref};
use reader::Page;

use super::controls::{self, is_displayed};

/// How many levels above a box its row may be.
const ROW_DEPTH: usize = 4;
/// Boxes that say nothing of their size are a row only if there are this many, all alike.
const MIN_UNMARKED: usize = 4;

/// The boxes from `first` to the end of its row, if it is in one.
pub(super) fn row_from(page: &Page, first: NodeId) -> Option<Vec<NodeId>> {
    let dom = page.dom;
    let is_marked = |node| dom.length_limit(node, "maxlength") == Some(1);
    let is_box = |node| dom.tag(node) == "input" && (is_marked(node) || is_numbered_digit(dom, node));
    if !is_box(first) {
        return None;
    }
    let row: Vec<_> = fields_from(page, first).take_while(|&node| is_box(node)).collect();
    (row.len() >= if is_marked(first) { 2 } else { MIN_UNMARKED }).then_some(row)
}

/// The text fields that are near `first`, from it on.
fn fields_from<'a>(page: &'a Page, first: NodeId) -> impl Iterator<Item = NodeId> + 'a {
    let dom = page.dom;
    let around = dom.flat_ancestors(first).take(ROW_DEPTH).last().unwrap_or(first);
    let fields = controls::elements(dom, around).filter(|&node| dom.is_text_control(node));
    fields.skip_while(move |&node| node != first).filter(|&node| is_displayed(page, node))
}

/// A row that nothing marks shows itself once `text` is typed: `first` keeps one character, and passes the focus
/// to an empty neighbour. Gives each box its character.
pub(super) fn shown_by_typing(page: &Page, first: NodeId, text: &str) -> Option<Vec<(Ref, String)>> {
    let dom = page.dom;
    let is_passed_on = dom.tag(first) == "input"
        && dom.value(first).chars().count() == 1
        && text.chars().nth(1).is_some()
        && controls::focused(dom, first).is_some_and(|next| next != first && dom.value(next).is_empty());
    let row: Vec<_> = is_passed_on.then(|| fields_from(page, first).take(text.chars().count()).collect())?;
    let characters = characters(text, row.len()).ok()?;
    Some(row.into_iter().map(|node| dom.reference(node)).zip(characters).collect())
}

/// Some libraries leave `maxlength` off, to catch a paste, and label each box "Digit 1" or the like.
fn is_numbered_digit(dom: &Dom, input: NodeId) -> bool {
    let label = dom.attr(input, "aria-label").unwrap_or("").to_lowercase();
    let is_numbered = label.contains(char::is_numeric)
        && ["digit", "character", "otp", "pin code"].iter().any(|word| label.contains(word));
    is_numbered
        || dom.attr(input, "size") == Some("1")
        || dom.attr(input, "autocomplete") == Some("one-time-code")
}

/// A character for each box. Spaces and dashes that group a code are left out if they would not fit.
pub(super) fn characters(text: &str, boxes: usize) -> Result<Vec<String>, String> {
    let mut characters: Vec<_> = text.trim().chars().collect();
    if characters.len() > boxes {
        characters.retain(|&c| !c.is_whitespace() && c != '-');
    }
    if characters.len() > boxes {
        return Err(format!("there are {boxes} boxes for {} characters", characters.len()));
    }
    Ok(characters.into_iter().map(String::from).collect())
}
