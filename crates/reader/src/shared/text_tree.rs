//! The readable text of a subtree as one string, with each element's place in it.
//!
//! One pass builds it. After that any element's text is a slice, so tools that compare or search
//! many nested elements stay linear.

use std::ops::Range;

use dom::{Edge, NodeId};
use rustc_hash::FxHashMap;

use super::element::{Zone, is_inline_box};
use crate::Page;
use crate::text::inset;

/// A readable element. Entries are in document order, and refer to each other by index.
pub struct Entry {
    pub node: NodeId,
    pub parent: Option<usize>,
    /// One past the index of the last descendant.
    pub end: usize,
    /// Its text, in bytes.
    pub span: Range<usize>,
    pub zone: Zone,
}

/// Words are parted by one space, and blocks by one line feed.
#[derive(Default)]
pub struct TextTree {
    pub text: String,
    pub entries: Vec<Entry>,
    /// Where each text node starts, and the entry that holds it.
    runs: Vec<(usize, usize)>,
}

impl TextTree {
    /// Indexes the body, or the whole of a document that has none.
    pub fn of_page(page: &Page) -> TextTree {
        let root = page.dom.body(page.document).or_else(|| page.dom.document_element(page.document));
        root.map(|root| TextTree::of(page, root)).unwrap_or_default()
    }

    pub fn of(page: &Page, root: NodeId) -> TextTree {
        let mut builder = Builder::default();
        let mut walk = page.walk(root);
        while let Some(edge) = walk.next() {
            match edge {
                Edge::Open(node) if page.dom.element(node).is_some() => {
                    builder.open(page, node);
                    builder.write(&inset(page, edge, &mut walk).unwrap_or_default());
                }
                Edge::Open(node) => builder.write(page.dom.text(node).unwrap_or_default()),
                Edge::Close(node) if page.dom.element(node).is_some() => {
                    builder.write(&inset(page, edge, &mut walk).unwrap_or_default());
                    builder.close();
                }
                Edge::Close(_) => {}
            }
        }
        builder.tree
    }

    pub fn text_of(&self, index: usize) -> &str {
        &self.text[self.entries[index].span.clone()]
    }

    /// The indices of an entry and its descendants.
    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..self.entries[index].end
    }

    /// An entry and then its ancestors.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.entries[index].parent)
    }

    /// The deepest entry that holds all of a non-empty range of the text.
    pub fn holder(&self, range: &Range<usize>) -> Option<usize> {
        let run = self.runs.partition_point(|&(start, _)| start <= range.start).checked_sub(1)?;
        self.lineage(self.runs[run].1).find(|&index| self.entries[index].span.end >= range.end)
    }

    /// The entry of each readable element.
    pub fn positions(&self) -> FxHashMap<NodeId, usize> {
        self.entries.iter().enumerate().map(|(index, entry)| (entry.node, index)).collect()
    }

    /// Whether an entry's text begins a line.
    pub fn starts_line(&self, index: usize) -> bool {
        let before = &self.text[..self.entries[index].span.start];
        before.is_empty() || before.ends_with('\n')
    }
}

#[derive(Default)]
struct Builder {
    tree: TextTree,
    /// The open entries, and what parts each from the text around it.
    open: Vec<(usize, Option<char>)>,
    /// How many of the open entries already have text, and so a start.
    started: usize,
    separator: Option<char>,
}

impl Builder {
    fn open(&mut self, page: &Page, node: NodeId) {
        let parent = self.open.last().map(|&(index, _)| index);
        let zone = parent.map_or(Zone::Body, |parent| self.tree.entries[parent].zone).enter(page.dom, node);
        let separator = match page.is_block(node) {
            true => Some('\n'),
            false => is_inline_box(page, node).then_some(' '),
        };
        self.part(separator);
        let at = self.tree.text.len();
        self.open.push((self.tree.entries.len(), separator));
        self.tree.entries.push(Entry { node, parent, end: 0, span: at..at, zone });
    }

    fn close(&mut self) {
        let Some((index, separator)) = self.open.pop() else { return };
        self.started = self.started.min(self.open.len());
        self.tree.entries[index].end = self.tree.entries.len();
        self.tree.entries[index].span.end = self.tree.text.len();
        self.part(separator);
    }

    fn part(&mut self, separator: Option<char>) {
        if separator.is_some() && self.separator != Some('\n') {
            self.separator = separator;
        }
    }

    fn write(&mut self, text: &str) {
        let mut is_first_word = true;
        for (position, word) in text.split(char::is_whitespace).enumerate() {
            self.part((position > 0).then_some(' '));
            if word.is_empty() {
                continue;
            }
            let separator = self.separator.take().filter(|_| !self.tree.text.is_empty());
            self.tree.text.extend(separator);
            if std::mem::take(&mut is_first_word) {
                self.start_run();
            }
            self.tree.text.push_str(word);
        }
    }

    fn start_run(&mut self) {
        let at = self.tree.text.len();
        for &(index, _) in &self.open[self.started..] {
            self.tree.entries[index].span.start = at;
        }
        self.started = self.open.len();
        self.tree.runs.extend(self.open.last().map(|&(index, _)| (at, index)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shared::testing::with_page;

    #[test]
    fn spans_hold_each_elements_own_words() {
        with_page("<p> one <b> tw</b>o </p><p hidden>no</p><div>three<br>four</div>", |page| {
            let tree = TextTree::of_page(page);
            assert_eq!(tree.text, "one two\nthree\nfour");
            let texts: Vec<_> = (1..tree.entries.len()).map(|index| tree.text_of(index)).collect();
            assert_eq!(texts, ["one two", "tw", "three\nfour", ""]);
            assert_eq!((tree.holder(&(4..6)), tree.holder(&(4..7))), (Some(2), Some(1)));
        });
    }
}
