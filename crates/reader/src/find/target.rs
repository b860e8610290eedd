//! The element that `activate` clicks when it is given only text.

use dom::NodeId;
use serde::Serialize;

use super::{Search, hits};
use crate::Page;
use crate::query::El;
use crate::shared::strings::fold;
use crate::shared::text_tree::TextTree;
use crate::snapshot::controls;

#[derive(Debug, Serialize)]
pub struct Target {
    #[serde(skip)]
    pub node: NodeId,
    #[serde(flatten)]
    pub element: El,
    pub source: TargetSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TargetSource {
    Ref,
    Text,
}

impl Target {
    pub fn new(page: &Page, node: NodeId, source: TargetSource) -> Target {
        Target { node, element: El::of(page.dom, node), source }
    }
}

/// The best of: a control of that name, any element with just that text (scripts make anything
/// clickable), and a control whose name has those words in it. Prose that mentions them is no target.
pub fn target_by_text(page: &Page, text: &str) -> Option<Target> {
    let wanted = fold(text);
    if wanted.is_empty() {
        return None;
    }
    let mut named: Vec<_> = controls(page)
        .into_iter()
        .map(|control| (fold(&control.name), control))
        .filter(|(name, _)| has_words(name, &wanted))
        .collect();
    named.sort_by_key(|(name, control)| {
        (*name != wanted, control.is_disabled, control.is_collapsed, control.takes_text, name.len())
    });
    let node = match named.first() {
        Some((name, control)) if *name == wanted => control.node,
        partial => element_with_text(page, text).or(partial.map(|(_, control)| control.node))?,
    };
    Some(Target::new(page, node, TargetSource::Text))
}

/// Whether `words` occur in `name`, and not as the end of a longer word: "delete" is not "undelete".
fn has_words(name: &str, words: &str) -> bool {
    name.match_indices(words).any(|(start, _)| !name[..start].ends_with(|c: char| c.is_ascii_alphanumeric()))
}

fn element_with_text(page: &Page, text: &str) -> Option<NodeId> {
    let tree = TextTree::of_page(page);
    let found = hits(page, &tree, Search { text, within: None, exact: true });
    found.first().map(|hit| tree.entries[hit.holder].node)
}
