//! Visible text, and the three classes of hidden text: streamed, collapsed and concealed.

mod disclosure;
pub(crate) mod feed;
mod format;
mod line;
mod math;
mod names;
pub(crate) mod paged;
mod seams;
mod streamed;
mod survey;

use dom::{Edge, NodeId};
use serde::Serialize;

pub(crate) use format::Format;
pub(crate) use line::Line;
pub use line::is_soft_break;
pub(crate) use math::{Formula, split_at_formula};
pub(crate) use names::words;
pub(crate) use seams::{inset, is_beside_field, script_marks, starts_word};
pub use streamed::splice_streamed;
pub(crate) use survey::{State, Survey};

use crate::Page;

/// How much of a page's text is not on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct HiddenText {
    /// Concealed characters, white space aside. Readers leave them out unless asked.
    pub chars: usize,
    /// The number of separate parts that hold them.
    pub blocks: usize,
    /// Characters that the page hides until a script runs, and that are read all the same.
    pub revealed_chars: usize,
}

/// Counts the text that the page conceals.
pub fn hidden_summary(page: &Page) -> HiddenText {
    page.survey().hidden
}

/// <https://html.spec.whatwg.org/multipage/dom.html#rendered-text-collection-steps>, but on one line and
/// over the flat tree.
pub(crate) fn visible_text(page: &Page, root: NodeId, max_chars: usize) -> String {
    let enough_bytes = max_chars.saturating_mul(char::MAX.len_utf8());
    let mut line = Line::default();
    let mut walk = page.walk(root);
    while let Some(edge) = walk.next() {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        match (edge, page.dom.text(node)) {
            (Edge::Open(_), Some(text)) => line.push(text),
            (Edge::Close(_), Some(_)) => {}
            // The root's own mark belongs to the text around it.
            (_, None) if node == root && matches!(page.dom.tag(node), "sub" | "sup") => {}
            (_, None) if let Some(inset) = inset(page, edge, &mut walk) => line.push(&inset),
            (_, None) if line.is_open() && page.is_block(node) => line.space(),
            (_, None) => {}
        }
        if line.len() >= enough_bytes {
            break;
        }
    }
    let mut text = line.finish();
    if text.len() > max_chars
        && let Some((end, _)) = text.char_indices().nth(max_chars)
    {
        text.truncate(end);
    }
    text
}
