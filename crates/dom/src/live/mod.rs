//! What follows mutations on behalf of scripts. The mutator records here; `web` collects between its calls.

pub mod custom;
pub mod effects;
pub mod iterators;
pub mod observers;
pub mod ranges;
pub mod versions;
pub mod weight;

use std::cell::Cell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use crate::{Dom, Effect, IteratorPosition, NodeId, Range, Reaction};

#[derive(Default)]
pub struct Live {
    /// Until this is set, no queue below is filled.
    pub enabled: bool,
    /// Since the nodes were last weighed.
    pub written_bytes: usize,
    pub effects: Vec<Effect>,
    pub reactions: Vec<(NodeId, Reaction)>,
    pub observers: observers::Observers,
    pub ranges: Tracked<Range>,
    pub iterators: Tracked<IteratorPosition>,
    /// Slots owed a `slotchange` event.
    pub signalled_slots: Vec<NodeId>,
    /// The slot that each node was last given to by `assign()`.
    pub manual_slots: FxHashMap<NodeId, NodeId>,
}

impl Dom {
    /// Starts recording effects, reactions and the versions that live collections need.
    pub fn record_for_scripts(&mut self) {
        self.live.enabled = true;
    }
}

/// Values that the mutator keeps up to date for as long as someone else holds them.
pub struct Tracked<T>(Vec<Weak<Cell<T>>>);

impl<T> Default for Tracked<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Tracked<T> {
    pub fn track(&mut self, value: T) -> Rc<Cell<T>> {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|weak| weak.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        let shared = Rc::new(Cell::new(value));
        self.0.push(Rc::downgrade(&shared));
        shared
    }

    pub fn iter(&self) -> impl Iterator<Item = Rc<Cell<T>>> {
        self.0.iter().filter_map(Weak::upgrade)
    }
}
