//! Catches text that an action shows only for a moment, such as "Saved", for the action's receipt.

use std::hash::BuildHasher;

use dom::{Dom, NodeId};
use rustc_hash::{FxBuildHasher, FxHashSet};
use style::Concealment;

use crate::page::Page;

/// Each look reads the whole page, and an animation would ask for one per frame.
const MAX_LOOKS: usize = 16;
const MAX_TEXTS: usize = 64;

pub struct TextWatch<'a> {
    page: &'a Page,
    seen: FxHashSet<u64>,
    appeared: Vec<String>,
    version: u64,
    looks: usize,
}

fn texts(dom: &Dom) -> impl Iterator<Item = (NodeId, &str)> {
    dom.composed_descendants(dom.document())
        .filter_map(|node| Some((node, dom.text(node)?.trim())))
        .filter(|(_, text)| !text.is_empty())
}

fn hashes(dom: &Dom) -> FxHashSet<u64> {
    texts(dom).map(|(_, text)| FxBuildHasher.hash_one(text)).collect()
}

impl<'a> TextWatch<'a> {
    pub fn start(page: &'a Page) -> Self {
        let dom = page.dom.borrow();
        Self { page, seen: hashes(&dom), appeared: Vec::new(), version: dom.version(), looks: 0 }
    }

    /// To be called whenever a user would have had time to read the page.
    pub fn look(&mut self) {
        let dom = self.page.dom.borrow();
        if self.looks == MAX_LOOKS || std::mem::replace(&mut self.version, dom.version()) == dom.version() {
            return;
        }
        self.looks += 1;
        let is_shown = |node| {
            dom.flat_ancestors(node)
                .filter(|&above| dom.is_element(above))
                .all(|above| self.page.styles.concealment(&dom, above) != Concealment::NoBox)
        };
        for (node, text) in texts(&dom) {
            if self.seen.insert(FxBuildHasher.hash_one(text))
                && self.appeared.len() < MAX_TEXTS
                && is_shown(node)
            {
                self.appeared.push(text.to_owned());
            }
        }
    }

    pub fn finish(self) {
        if self.appeared.is_empty() {
            return;
        }
        let remaining = hashes(&self.page.dom.borrow());
        for text in self
            .appeared
            .into_iter()
            .filter(|text| !remaining.contains(&FxBuildHasher.hash_one(text.as_str())))
        {
            self.page.journal.transient_text(text);
        }
    }
}
