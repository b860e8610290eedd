//! Who observes which nodes, and the records waiting for them.
//! <https://dom.spec.whatwg.org/#mutation-observers>

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{Dom, NodeId, QualName, StrTendril, ns};

/// Chosen by the caller, rising in order of creation: observers are notified in that order.
pub type ObserverId = u32;

#[derive(Clone, Debug, Default)]
pub struct ObserverOptions {
    pub child_list: bool,
    pub attributes: bool,
    pub character_data: bool,
    pub subtree: bool,
    pub attribute_old_value: bool,
    pub character_data_old_value: bool,
    pub attribute_filter: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Attribute(QualName),
    CharacterData,
    Children(ChildChange),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChildChange {
    pub added: Vec<NodeId>,
    pub removed: Vec<NodeId>,
    pub previous: Option<NodeId>,
    pub next: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MutationRecord {
    pub target: NodeId,
    pub change: Change,
    pub old_value: Option<StrTendril>,
}

impl MutationRecord {
    /// Every node that it mentions.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let children = if let Change::Children(change) = &self.change { Some(change) } else { None };
        let children = children.into_iter().flat_map(|change| {
            change.added.iter().chain(&change.removed).chain(&change.previous).chain(&change.next)
        });
        children.copied().chain([self.target])
    }
}

impl ObserverOptions {
    /// If the change is of interest: whether its old value is, too.
    fn interest(&self, change: &Change) -> Option<bool> {
        match change {
            Change::Attribute(name) => {
                let passes =
                    |filter: &Vec<String>| name.ns == ns!() && filter.iter().any(|one| *one == *name.local);
                (self.attributes && self.attribute_filter.as_ref().is_none_or(passes))
                    .then_some(self.attribute_old_value)
            }
            Change::CharacterData => self.character_data.then_some(self.character_data_old_value),
            Change::Children(_) => self.child_list.then_some(false),
        }
    }
}

#[derive(Clone)]
pub struct Registration {
    observer: ObserverId,
    options: Rc<ObserverOptions>,
    /// Follows a removed subtree until the observer is next notified.
    transient: bool,
}

#[derive(Default)]
pub struct Observers {
    pub registrations: FxHashMap<NodeId, Vec<Registration>>,
    pub records: BTreeMap<ObserverId, Vec<MutationRecord>>,
    with_transients: Vec<NodeId>,
    pub wants_microtask: bool,
}

impl Observers {
    fn unregister(&mut self, node: NodeId, ends: impl Fn(&Registration) -> bool) {
        if let Some(list) = self.registrations.get_mut(&node) {
            list.retain(|registration| !ends(registration));
            if list.is_empty() {
                self.registrations.remove(&node);
            }
        }
    }
}

impl Dom {
    /// Starts observing `node`, or replaces this observer's options there.
    pub fn observe(&mut self, observer: ObserverId, node: NodeId, options: ObserverOptions) {
        self.live.observers.unregister(node, |registration| registration.observer == observer);
        let registration = Registration { observer, options: Rc::new(options), transient: false };
        self.live.observers.registrations.entry(node).or_default().push(registration);
    }

    /// Ends all of an observer's observations, and drops its records.
    pub fn disconnect_observer(&mut self, observer: ObserverId) {
        self.live.observers.records.remove(&observer);
        self.live.observers.registrations.retain(|_, list| {
            list.retain(|registration| registration.observer != observer);
            !list.is_empty()
        });
    }

    pub fn take_records(&mut self, observer: ObserverId) -> Vec<MutationRecord> {
        self.live.observers.records.remove(&observer).unwrap_or_default()
    }

    /// Whether a record or a slot change has been queued since this was last asked.
    pub fn take_notification_request(&mut self) -> bool {
        std::mem::take(&mut self.live.observers.wants_microtask)
    }

    /// Begins a round of notification: gives the observers that have records, and the slots that changed.
    pub fn start_notifying(&mut self) -> (Vec<ObserverId>, Vec<NodeId>) {
        let observers = &mut self.live.observers;
        for node in std::mem::take(&mut observers.with_transients) {
            observers.unregister(node, |registration| registration.transient);
        }
        (observers.records.keys().copied().collect(), std::mem::take(&mut self.live.signalled_slots))
    }

    #[inline]
    pub(crate) fn is_observed(&self) -> bool {
        !self.live.observers.registrations.is_empty()
    }

    /// The registrations that cover `target`, each with whether it is on `target` itself.
    fn registrations_over(&self, target: NodeId) -> impl Iterator<Item = (&Registration, bool)> {
        self.inclusive_ancestors(target).flat_map(move |node| {
            let list = self.live.observers.registrations.get(&node).into_iter().flatten();
            list.map(move |registration| (registration, node == target))
        })
    }

    pub(crate) fn old_data_is_wanted(&self, node: NodeId) -> bool {
        self.registrations_over(node).any(|(registration, _)| registration.options.character_data_old_value)
    }

    /// <https://dom.spec.whatwg.org/#queue-a-mutation-record>
    #[inline]
    pub(crate) fn record(
        &mut self,
        target: NodeId,
        old: Option<&StrTendril>,
        change: impl FnOnce() -> Change,
    ) {
        if self.is_observed() {
            self.queue_record(target, old, change());
        }
    }

    fn queue_record(&mut self, target: NodeId, old: Option<&StrTendril>, change: Change) {
        let mut interested = BTreeMap::<ObserverId, bool>::new();
        for (Registration { observer, options, .. }, direct) in self.registrations_over(target) {
            if let Some(wants_old) = options.interest(&change).filter(|_| direct || options.subtree) {
                *interested.entry(*observer).or_default() |= wants_old;
            }
        }
        for (observer, wants_old) in interested {
            let record = MutationRecord {
                target,
                change: change.clone(),
                old_value: old.filter(|_| wants_old).cloned(),
            };
            self.live.written_bytes += super::weight::of_record(&record);
            self.live.observers.records.entry(observer).or_default().push(record);
            self.live.observers.wants_microtask = true;
        }
    }

    /// Lets the subtree observers of `parent` follow a node that has just left it.
    pub(crate) fn add_transient_observers(&mut self, parent: NodeId, node: NodeId) {
        let transients: Vec<_> = self
            .registrations_over(parent)
            .filter(|(registration, _)| registration.options.subtree)
            .map(|(registration, _)| Registration { transient: true, ..registration.clone() })
            .collect();
        for transient in transients {
            let list = self.live.observers.registrations.entry(node).or_default();
            if !list.iter().any(|known| Rc::ptr_eq(&known.options, &transient.options)) {
                list.push(transient);
                self.live.observers.with_transients.push(node);
                self.live.observers.wants_microtask = true;
            }
        }
    }
}
