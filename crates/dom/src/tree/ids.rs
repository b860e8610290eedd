//! Finding elements by `id` or `name`. A tree's index is built on first use and then kept up to date.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use crate::{Dom, NodeId};

/// The indexed attributes.
const KEYS: [&str; 2] = ["id", "name"];
const ID: usize = 0;
const NAME: usize = 1;

/// By root: a document or a shadow root.
pub type IdIndexes = FxHashMap<NodeId, Index>;

#[derive(Default)]
pub struct Index([HashMap<Box<str>, Holders>; 2]);

/// The elements that share one value.
struct Holders {
    count: usize,
    /// The first in tree order, when known.
    first: Option<NodeId>,
}

impl Index {
    fn add(&mut self, key: usize, value: &str, element: NodeId) {
        let holders = self.0[key].entry(value.into()).or_insert(Holders { count: 0, first: None });
        holders.count += 1;
        holders.first = (holders.count == 1).then_some(element);
    }

    fn remove(&mut self, key: usize, value: &str, element: NodeId) {
        let Some(holders) = self.0[key].get_mut(value) else { return };
        holders.count -= 1;
        holders.first.take_if(|first| *first == element);
        if holders.count == 0 {
            self.0[key].remove(value);
        }
    }
}

impl Dom {
    /// The first element below `root` with this `id`.
    pub fn element_by_id(&self, root: NodeId, id: &str) -> Option<NodeId> {
        self.first_with(root, ID, id)
    }

    /// The first element below `root` with this `name` attribute.
    pub fn element_by_name(&self, root: NodeId, name: &str) -> Option<NodeId> {
        self.first_with(root, NAME, name)
    }

    /// Whether `value` is the `id` or `name` of several elements of a document.
    pub fn is_shared_name(&self, document: NodeId, value: &str) -> bool {
        let mut indexes = self.ids.borrow_mut();
        let index = indexes.entry(document).or_insert_with(|| self.build_index(document));
        index.0.iter().filter_map(|holders| holders.get(value)).map(|holders| holders.count).sum::<usize>()
            > 1
    }

    /// The element that the fragment of a document's URL names.
    pub fn fragment_target(&self, document: NodeId) -> Option<NodeId> {
        let fragment = self.info(document).url.fragment()?;
        let find = |name: &str| {
            self.element_by_id(document, name)
                .or_else(|| self.element_by_name(document, name).filter(|&anchor| self.tag(anchor) == "a"))
        };
        find(fragment).or_else(|| find(&percent_decode_str(fragment).decode_utf8_lossy()))
    }

    fn first_with(&self, root: NodeId, key: usize, value: &str) -> Option<NodeId> {
        if value.is_empty() {
            return None;
        }
        let search = || self.descendants(root).find(|&node| self.attr(node, KEYS[key]) == Some(value));
        if !self.is_document(root) && self.host(root).is_none() {
            return search();
        }
        let mut indexes = self.ids.borrow_mut();
        let holders = indexes.entry(root).or_insert_with(|| self.build_index(root)).0[key].get_mut(value)?;
        holders.first = holders.first.or_else(search);
        holders.first
    }

    fn build_index(&self, root: NodeId) -> Index {
        let mut index = Index::default();
        for (key, value, element) in self.indexed_values(root) {
            index.0[key].entry(value.into()).or_insert(Holders { count: 0, first: Some(element) }).count += 1;
        }
        index
    }

    fn indexed_values(&self, subtree: NodeId) -> impl Iterator<Item = (usize, &str, NodeId)> {
        self.inclusive_descendants(subtree).flat_map(move |node| {
            [ID, NAME].into_iter().filter_map(move |key| Some((key, self.attr(node, KEYS[key])?, node)))
        })
    }

    fn update_index(&self, member: NodeId, update: impl FnOnce(&mut Index)) {
        let mut indexes = self.ids.borrow_mut();
        if !indexes.is_empty()
            && let Some(index) = indexes.get_mut(&self.root(member))
        {
            update(index);
        }
    }

    /// Records that `subtree` has come under `parent`.
    pub(crate) fn index_subtree(&self, parent: NodeId, subtree: NodeId) {
        self.update_index(parent, |index| {
            self.indexed_values(subtree).for_each(|(key, value, element)| index.add(key, value, element));
        });
    }

    /// Records that `subtree` has left `parent`.
    pub(crate) fn unindex_subtree(&self, parent: NodeId, subtree: NodeId) {
        self.update_index(parent, |index| {
            self.indexed_values(subtree).for_each(|(key, value, element)| index.remove(key, value, element));
        });
    }

    pub(crate) fn reindex_attr(&self, element: NodeId, name: &str, old: Option<&str>) {
        let Some(key) = KEYS.iter().position(|&key| key == name) else { return };
        self.update_index(element, |index| {
            if let Some(old) = old {
                index.remove(key, old, element);
            }
            if let Some(new) = self.attr(element, name) {
                index.add(key, new, element);
            }
        });
    }
}
