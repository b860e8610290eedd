//! `query_text`, `find_text` and `text_around`: elements by the text that a reader sees in them.

mod folded;
mod target;

use std::ops::Range;

use dom::{NodeId, Ref, Selector};
use rustc_hash::FxHashSet;
use serde::Serialize;

use self::folded::Folded;
pub use self::target::{Target, TargetSource, target_by_text};
use crate::Page;
use crate::query::{El, TEXT_CHARS};
use crate::shared::element::is_link;
use crate::shared::strings::{collapse, excerpt, fold, head, tail};
use crate::shared::text_tree::TextTree;

/// What to look for. Case, runs of white space and inline tags make no difference.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub text: &'a str,
    /// Only look inside the elements that this matches.
    pub within: Option<&'a Selector>,
    /// The text must be the whole text of an element.
    pub exact: bool,
}

#[derive(Debug, Serialize)]
pub struct TextMatch {
    #[serde(flatten)]
    pub element: El,
    #[serde(flatten)]
    pub context: Context,
}

#[derive(Debug, Default, Serialize)]
pub struct Context {
    pub before: String,
    pub r#match: String,
    pub after: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Around {
    pub r#ref: Option<Ref>,
    #[serde(flatten)]
    pub context: Context,
    pub text: String,
}

/// The deepest elements that hold the text, or the link or button around them. The site's header,
/// navigation and footer are searched only if the content has no match.
pub fn query_text(page: &Page, search: Search, limit: usize) -> Vec<El> {
    let tree = TextTree::of_page(page);
    let hits = hits(page, &tree, search);
    let in_chrome = |hit: &Hit| tree.entries[hit.holder].zone.is_chrome();
    let only_in_chrome = hits.iter().all(in_chrome);
    let mut seen = FxHashSet::default();
    hits.iter()
        .take_while(|hit| only_in_chrome || !in_chrome(hit))
        .map(|hit| clickable_around(page, &tree, hit.holder))
        .filter(|&index| seen.insert(index))
        .take(limit)
        .map(|index| describe(page, &tree, index))
        .collect()
}

/// Each occurrence with its context, those in the content first.
pub fn find_text(page: &Page, search: Search, limit: usize, context_chars: usize) -> Vec<TextMatch> {
    let tree = TextTree::of_page(page);
    let found = |hit: Hit| TextMatch {
        element: describe(page, &tree, hit.holder),
        context: context(&tree, hit.range, context_chars),
    };
    hits(page, &tree, search).into_iter().take(limit).map(found).collect()
}

/// The deepest element around each occurrence.
pub fn holders(page: &Page, search: Search) -> Vec<NodeId> {
    let tree = TextTree::of_page(page);
    hits(page, &tree, search).into_iter().map(|hit| tree.entries[hit.holder].node).collect()
}

/// The element that holds the first match, with the text on either side; empty if there is none.
pub fn text_around_match(page: &Page, search: Search, context_chars: usize) -> Around {
    let tree = TextTree::of_page(page);
    let first = hits(page, &tree, search).into_iter().next();
    first.map(|hit| around(page, &tree, hit.holder, context_chars)).unwrap_or_default()
}

/// An element's text, with the text on either side. For a hidden element, hidden text counts.
pub fn text_around(page: &Page, node: NodeId, context_chars: usize) -> Around {
    let look = |include_hidden| {
        let page = Page::new(page.dom, page.styles, page.dom.owner(node)).including_hidden(include_hidden);
        let tree = TextTree::of_page(&page);
        let index = tree.entries.iter().position(|entry| entry.node == node)?;
        Some(around(&page, &tree, index, context_chars))
    };
    look(false).or_else(|| look(true)).unwrap_or_else(|| {
        let text = collapse(&page.dom.text_content(node));
        let context = Context { r#match: text.clone(), ..Context::default() };
        Around { r#ref: Some(page.dom.reference(node)), context, text }
    })
}

struct Hit {
    range: Range<usize>,
    /// The deepest entry that holds the whole range.
    holder: usize,
}

/// Every occurrence: first those in the content, then those in the site's chrome.
fn hits(page: &Page, tree: &TextTree, search: Search) -> Vec<Hit> {
    let in_scope = search.within.map(|selector| scope(page, tree, selector));
    let mut hits: Vec<Hit> = Folded::of(&tree.text)
        .find(&fold(search.text))
        .filter_map(|range| Some(Hit { holder: tree.holder(&range)?, range }))
        .filter(|hit| in_scope.as_ref().is_none_or(|in_scope| in_scope[hit.holder]))
        .filter(|hit| !search.exact || tree.entries[hit.holder].span == hit.range)
        .collect();
    hits.sort_by_key(|hit| tree.entries[hit.holder].zone.is_chrome());
    hits
}

/// For each entry, whether the selector matches it or an ancestor.
fn scope(page: &Page, tree: &TextTree, selector: &Selector) -> Vec<bool> {
    let roots: FxHashSet<NodeId> = page.dom.select(page.document, selector).into_iter().collect();
    let whole_page = page.dom.document_element(page.document).is_some_and(|html| roots.contains(&html));
    let mut in_scope = Vec::with_capacity(tree.entries.len());
    for entry in &tree.entries {
        in_scope
            .push(roots.contains(&entry.node) || entry.parent.map_or(whole_page, |parent| in_scope[parent]));
    }
    in_scope
}

fn clickable_around(page: &Page, tree: &TextTree, index: usize) -> usize {
    let is_clickable = |node| is_link(page.dom, node) || page.dom.tag(node) == "button";
    tree.lineage(index).find(|&outer| is_clickable(tree.entries[outer].node)).unwrap_or(index)
}

fn describe(page: &Page, tree: &TextTree, index: usize) -> El {
    El::with_text(page.dom, tree.entries[index].node, excerpt(tree.text_of(index), TEXT_CHARS))
}

fn context(tree: &TextTree, range: Range<usize>, chars: usize) -> Context {
    Context {
        before: collapse(tail(&tree.text[..range.start], chars)),
        after: collapse(head(&tree.text[range.end..], chars)),
        r#match: collapse(&tree.text[range]),
    }
}

fn around(page: &Page, tree: &TextTree, index: usize, chars: usize) -> Around {
    let entry = &tree.entries[index];
    let start = entry.span.start - tail(&tree.text[..entry.span.start], chars).len();
    let end = entry.span.end + head(&tree.text[entry.span.end..], chars).len();
    Around {
        r#ref: Some(page.dom.reference(entry.node)),
        context: context(tree, entry.span.clone(), chars),
        text: collapse(&tree.text[start..end]),
    }
}

#[cfg(test)]
mod tests;
