//! Refs: the names by which agents point at nodes. They are numbered on first use and never reused.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use crate::{Dom, NodeId};

/// Written `e:12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(u64);

impl fmt::Display for Ref {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "e:{}", self.0)
    }
}

impl From<u64> for Ref {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl From<Ref> for u64 {
    fn from(reference: Ref) -> Self {
        reference.0
    }
}

impl serde::Serialize for Ref {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a ref; a ref looks like \"e:12\"")]
pub struct InvalidRef(String);

impl FromStr for Ref {
    type Err = InvalidRef;

    fn from_str(text: &str) -> Result<Self, InvalidRef> {
        let number = text.trim().strip_prefix("e:").and_then(|digits| digits.parse().ok());
        number.map(Self).ok_or_else(|| InvalidRef(text.to_owned()))
    }
}

/// Shared by all the pages of a session, so that a ref from an earlier page never names a node of this one.
#[derive(Clone, Debug, Default)]
pub struct RefCounter(Arc<AtomicU64>);

impl RefCounter {
    pub fn given(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    /// Goes on as if at least this many had been given.
    pub fn skip_to(&self, given: u64) {
        self.0.fetch_max(given, Ordering::Relaxed);
    }
}

pub struct Refs {
    pub counter: RefCounter,
    by_node: FxHashMap<NodeId, Ref>,
    by_ref: FxHashMap<Ref, NodeId>,
}

impl Refs {
    pub fn new(counter: RefCounter) -> Self {
        Self { counter, by_node: FxHashMap::default(), by_ref: FxHashMap::default() }
    }

    pub fn forget(&mut self, node: NodeId) {
        if let Some(reference) = self.by_node.remove(&node) {
            self.by_ref.remove(&reference);
        }
    }
}

impl Dom {
    pub fn reference(&self, node: NodeId) -> Ref {
        let Refs { counter, by_node, by_ref } = &mut *self.refs.borrow_mut();
        *by_node.entry(node).or_insert_with(|| {
            let fresh = Ref(counter.0.fetch_add(1, Ordering::Relaxed) + 1);
            by_ref.insert(fresh, node);
            fresh
        })
    }

    /// The node's ref, if it has been given one.
    pub fn known_ref(&self, node: NodeId) -> Option<Ref> {
        self.refs.borrow().by_node.get(&node).copied()
    }

    /// Moves a ref that has been shown already to this node.
    pub fn give_ref(&self, node: NodeId, reference: Ref) {
        let refs = &mut *self.refs.borrow_mut();
        refs.forget(node);
        if let Some(earlier) = refs.by_ref.insert(reference, node) {
            refs.by_node.remove(&earlier);
        }
        refs.by_node.insert(node, reference);
    }

    /// The node that was given this ref, unless it has been released. It may no longer be connected.
    pub fn resolve(&self, reference: Ref) -> Option<NodeId> {
        self.refs.borrow().by_ref.get(&reference).copied()
    }
}
