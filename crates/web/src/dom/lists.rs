//! `NodeList` and `HTMLCollection`. A live list is filled only as far as it is read, and keeps its nodes until
//! something that it depends on changes. <https://dom.spec.whatwg.org/#old-style-collections>

use std::cell::{Ref, RefCell};
use std::collections::HashSet;

use crate::bindings::*;

type Filter = Box<dyn Fn(&Dom, NodeId) -> bool>;
type Compute = Box<dyn Fn(&Dom) -> Vec<NodeId>>;

enum Source {
    Fixed,
    Children { root: NodeId, elements_only: bool },
    Descendants { root: NodeId, filter: Filter, reads_attributes: bool },
    Computed { root: NodeId, compute: Compute },
}

#[derive(Default)]
struct Cache {
    version: (u64, u64),
    nodes: Vec<NodeId>,
    is_complete: bool,
}

/// The data of both kinds of list, and of the interfaces derived from them.
pub struct Nodes {
    source: Source,
    cache: RefCell<Cache>,
}

impl Nodes {
    fn live(source: Source) -> Self {
        Self { source, cache: RefCell::default() }
    }

    pub fn fixed(nodes: Vec<NodeId>) -> Self {
        Self {
            source: Source::Fixed,
            cache: RefCell::new(Cache { version: (0, 0), nodes, is_complete: true }),
        }
    }

    pub fn children(root: NodeId) -> Self {
        Self::live(Source::Children { root, elements_only: false })
    }

    pub fn child_elements(root: NodeId) -> Self {
        Self::live(Source::Children { root, elements_only: true })
    }

    /// The elements below `root` that pass `filter`, which may look at their names and attributes.
    pub fn matching(root: NodeId, filter: impl Fn(&Dom, NodeId) -> bool + 'static) -> Self {
        Self::live(Source::Descendants { root, filter: Box::new(filter), reads_attributes: true })
    }

    /// The same, for a filter that looks only at names.
    pub fn with_name(root: NodeId, filter: impl Fn(&Dom, NodeId) -> bool + 'static) -> Self {
        Self::live(Source::Descendants { root, filter: Box::new(filter), reads_attributes: false })
    }

    /// Computed again after any mutation.
    pub fn computed(root: NodeId, compute: impl Fn(&Dom) -> Vec<NodeId> + 'static) -> Self {
        Self::live(Source::Computed { root, compute: Box::new(compute) })
    }

    pub fn list(self, cx: &Realm) -> Result {
        self.expose(cx, &NODE_LIST)
    }

    pub fn collection(self, cx: &Realm) -> Result {
        self.expose(cx, &HTML_COLLECTION)
    }

    /// The members of a live list get its root from `c.node()`.
    pub fn expose(self, cx: &Realm, interface: &'static Interface) -> Result {
        match self.source {
            Source::Fixed => cx.create(interface, self),
            Source::Children { root, .. }
            | Source::Descendants { root, .. }
            | Source::Computed { root, .. } => cx.create_on(root, interface, self),
        }
    }

    fn version(&self, dom: &Dom) -> (u64, u64) {
        match self.source {
            Source::Fixed => (0, 0),
            Source::Children { root, .. } => (dom.children_version(root), 0),
            Source::Descendants { root, reads_attributes, .. } => {
                (dom.subtree_version(root), if reads_attributes { dom.attribute_version() } else { 0 })
            }
            Source::Computed { .. } => (dom.version(), 0),
        }
    }

    /// The list's first `count` nodes at least, or all that it has.
    fn first(&self, dom: &Dom, count: usize) -> Ref<'_, [NodeId]> {
        let (mut cache, version) = (self.cache.borrow_mut(), self.version(dom));
        if cache.version != version {
            *cache = Cache { version, ..Cache::default() };
        }
        while !cache.is_complete && cache.nodes.len() < count {
            if let Source::Computed { compute, .. } = &self.source {
                cache.nodes = compute(dom);
            }
            match self.after(dom, cache.nodes.last().copied()) {
                Some(next) => cache.nodes.push(next),
                None => cache.is_complete = true,
            }
        }
        drop(cache);
        Ref::map(self.cache.borrow(), |cache| cache.nodes.as_slice())
    }

    /// The member that follows `last`, for the sources that can be walked.
    fn after(&self, dom: &Dom, last: Option<NodeId>) -> Option<NodeId> {
        match &self.source {
            Source::Children { root, elements_only } => {
                let start = last.map_or(dom.first_child(*root), |last| dom.next_sibling(last));
                std::iter::successors(start, |&node| dom.next_sibling(node))
                    .find(|&node| !elements_only || dom.is_element(node))
            }
            Source::Descendants { root, filter, .. } => {
                let rest = std::iter::successors(last.or(Some(*root)), |&node| dom.following(node, *root));
                rest.skip(1).find(|&node| dom.is_element(node) && filter(dom, node))
            }
            Source::Fixed | Source::Computed { .. } => None,
        }
    }

    pub fn len(&self, dom: &Dom) -> usize {
        self.first(dom, usize::MAX).len()
    }

    pub fn get(&self, dom: &Dom, index: usize) -> Option<NodeId> {
        self.first(dom, index.saturating_add(1)).get(index).copied()
    }

    pub fn to_vec(&self, dom: &Dom) -> Vec<NodeId> {
        self.first(dom, usize::MAX).to_vec()
    }

    /// <https://dom.spec.whatwg.org/#dom-htmlcollection-nameditem-key>
    pub fn named(&self, dom: &Dom, name: &str) -> Option<NodeId> {
        self.first(dom, usize::MAX).iter().copied().find(|&node| names_of(dom, node).any(|own| own == name))
    }

    pub fn names(&self, dom: &Dom) -> Vec<String> {
        let (nodes, mut seen) = (self.first(dom, usize::MAX), HashSet::new());
        nodes
            .iter()
            .flat_map(|&node| names_of(dom, node))
            .filter(|name| seen.insert(*name))
            .map(String::from)
            .collect()
    }
}

fn names_of(dom: &Dom, element: NodeId) -> impl Iterator<Item = &str> {
    let name = dom.attr(element, "name").filter(|_| !dom.tag(element).is_empty());
    dom.attr(element, "id").into_iter().chain(name).filter(|name| !name.is_empty())
}

fn length(c: &Call) -> Result<usize> {
    Ok(c.this::<Nodes>()?.len(&c.dom()))
}

fn item(c: &Call, index: usize) -> Result<Option<Value>> {
    c.this::<Nodes>()?.get(&c.dom(), index).map(|node| c.wrap(node)).transpose()
}

fn named_item(c: &Call, name: &str) -> Result<Option<Value>> {
    c.this::<Nodes>()?.named(&c.dom(), name).map(|node| c.wrap(node)).transpose()
}

const INDEXED: &[Member] = &[
    getter("length", |c| c.ret(length(c)?)),
    method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?)),
];

pub static NODE_LIST: Interface = Interface::new("NodeList")
    .members(&[include(INDEXED), value_iterable()])
    .exotic(&Exotic::new().indexed(length, item))
    .holds(|list, hold| {
        if let Some(nodes) = list.data::<Nodes>().filter(|nodes| matches!(nodes.source, Source::Fixed)) {
            nodes.cache.borrow().nodes.iter().copied().for_each(hold);
        }
    });

pub const COLLECTION_PROPERTIES: Exotic = Exotic::new()
    .indexed(length, item)
    .named(|c| Ok(c.this::<Nodes>()?.names(&c.dom())), named_item)
    .unenumerable_names();

pub static HTML_COLLECTION: Interface = Interface::new("HTMLCollection")
    .members(&[
        include(INDEXED),
        method("namedItem", 1, |c| c.ret(named_item(c, &c.text(0)?)?)),
        indexed_iterator(),
    ])
    .exotic(&COLLECTION_PROPERTIES);
