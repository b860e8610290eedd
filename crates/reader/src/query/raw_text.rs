//! The `textContent` of many elements at once, reading each text node once however they nest.

use dom::{Dom, Edge, NodeId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
struct Offset {
    bytes: usize,
    chars: usize,
}

#[derive(Default)]
pub struct RawTexts {
    text: String,
    chars: usize,
    /// Where each wanted element starts and ends, once it has been passed.
    spans: FxHashMap<NodeId, Option<(Offset, Offset)>>,
}

impl RawTexts {
    /// `nodes` are in document order.
    pub fn of(dom: &Dom, nodes: &[NodeId]) -> RawTexts {
        let mut texts =
            RawTexts { spans: nodes.iter().map(|&node| (node, None)).collect(), ..Self::default() };
        for node in nodes {
            if texts.spans[node].is_none() {
                dom.traverse(*node).for_each(|edge| texts.pass(dom, edge));
            }
        }
        texts
    }

    fn pass(&mut self, dom: &Dom, edge: Edge) {
        let here = Offset { bytes: self.text.len(), chars: self.chars };
        match edge {
            Edge::Open(node) => {
                if let Some(text) = dom.text(node) {
                    self.text.push_str(text);
                    self.chars += text.chars().count();
                } else if let Some(span) = self.spans.get_mut(&node) {
                    *span = Some((here, here));
                }
            }
            Edge::Close(node) => {
                if let Some(Some((_, end))) = self.spans.get_mut(&node) {
                    *end = here;
                }
            }
        }
    }

    /// The trimmed text of one of the elements, and its length in characters.
    pub fn trimmed(&self, node: NodeId) -> (&str, usize) {
        let (start, end) = self.spans.get(&node).copied().flatten().unwrap_or_default();
        let whole = &self.text[start.bytes..end.bytes];
        let from_first_word = whole.trim_start();
        let trimmed = from_first_word.trim_end();
        let margins = [&whole[..whole.len() - from_first_word.len()], &from_first_word[trimmed.len()..]];
        (
            trimmed,
            end.chars - start.chars - margins.iter().map(|margin| margin.chars().count()).sum::<usize>(),
        )
    }
}
