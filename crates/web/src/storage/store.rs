//! What pages store, by origin. It belongs to the session, so it outlives them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use browsing::TabId;
use net::state::{OriginState, StorageItem};
use serde::{Deserialize, Serialize};

use super::StoredItem;
use crate::indexeddb;

/// Charged for each item beside its text.
const ITEM_OVERHEAD_BYTES: usize = 64;
/// All origins together may store this many times one origin's quota.
const QUOTAS_PER_SESSION: usize = 8;

/// A script's string. It may hold lone surrogates, as the output of string compressors does.
pub(crate) type Units = Arc<[u16]>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Kind {
    Local,
    Session,
    IndexedDb,
}

/// `localStorage`, `sessionStorage` and IndexedDB of every origin. Clones share them.
#[derive(Clone, Default)]
pub struct Storage(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    areas: BTreeMap<(Kind, String), Items>,
    bytes: usize,
    changes: u64,
    /// While changes are tracked: the keys that were written, and whether each had a value before.
    changed: Option<BTreeMap<(Kind, String, Units), bool>>,
}

#[derive(Default)]
struct Items {
    map: BTreeMap<Units, Units>,
    bytes: usize,
    /// Where `key_at` last looked, which makes a loop over the indices linear.
    bookmark: Option<(usize, Units)>,
}

pub(crate) struct OverQuota;

/// One origin's share of one kind of storage: an ordered map of strings.
#[derive(Clone)]
pub(crate) struct Area {
    pub kind: Kind,
    origin: String,
    storage: Storage,
}

/// Each tab has its own `sessionStorage`, so this stands before the origin.
pub(super) fn session_prefix(tab: TabId) -> String {
    format!("{tab} ")
}

fn kind_and_prefix(tab: Option<TabId>) -> (Kind, String) {
    tab.map_or((Kind::Local, String::new()), |tab| (Kind::Session, session_prefix(tab)))
}

impl Storage {
    /// Every origin's `localStorage` and IndexedDB.
    pub fn export(&self) -> Vec<OriginState> {
        let item = |(name, value): (&Units, &Units)| StorageItem {
            name: String::from_utf16_lossy(name),
            value: String::from_utf16_lossy(value),
        };
        let origins: BTreeSet<_> = self.lock().areas.keys().map(|(_, origin)| origin.clone()).collect();
        let states = origins.into_iter().map(|origin| OriginState {
            local_storage: self
                .area(Kind::Local, origin.clone())
                .read(|items| items.map.iter().map(item).collect()),
            indexed_db: indexeddb::export(&self.area(Kind::IndexedDb, origin.clone())),
            origin,
        });
        states.filter(|state| !(state.local_storage.is_empty() && state.indexed_db.is_empty())).collect()
    }

    /// Adds to `localStorage`, and replaces the databases of the same names. The user's own data is not held
    /// to the quota.
    pub fn import(&self, origins: &[OriginState]) {
        for OriginState { origin, local_storage, indexed_db } in origins {
            let area = self.area(Kind::Local, origin.clone());
            for StorageItem { name, value } in local_storage {
                area.restore(&name.encode_utf16().collect::<Vec<_>>(), Some(value.encode_utf16().collect()));
            }
            let area = self.area(Kind::IndexedDb, origin.clone());
            indexed_db.iter().for_each(|database| indexeddb::import(&area, database));
        }
    }

    /// By origin: the `sessionStorage` of a tab or, without one, `localStorage`.
    pub fn texts(&self, tab: Option<TabId>) -> BTreeMap<String, BTreeMap<String, String>> {
        let (wanted, prefix) = kind_and_prefix(tab);
        let item = |(name, value): (&Units, &Units)| {
            (String::from_utf16_lossy(name), String::from_utf16_lossy(value))
        };
        (self.lock().areas.iter())
            .filter(|((kind, _), _)| *kind == wanted)
            .filter_map(|((_, owner), items)| {
                Some((owner.strip_prefix(&prefix)?.into(), items.map.iter().map(item).collect()))
            })
            .collect()
    }

    /// Replaces one origin's share of [`Storage::texts`].
    pub fn set_texts(&self, tab: Option<TabId>, origin: &str, items: &BTreeMap<String, String>) {
        let (kind, prefix) = kind_and_prefix(tab);
        let area = self.area(kind, prefix + origin);
        area.clear();
        for (name, value) in items {
            area.restore(&name.encode_utf16().collect::<Vec<_>>(), Some(value.encode_utf16().collect()));
        }
    }

    /// Rises whenever what is exported may have changed, so a caller knows when to save it.
    pub fn changes(&self) -> u64 {
        self.lock().changes
    }

    /// All that outlasts the tabs, exactly as it is stored.
    pub fn items(&self) -> Vec<StoredItem> {
        let contents = self.lock();
        let areas = contents.areas.iter().filter(|((kind, _), _)| *kind != Kind::Session);
        let items = areas.flat_map(|(area, items)| items.map.iter().map(move |item| (area.clone(), item)));
        items.map(|((kind, origin), (key, value))| StoredItem::new(kind, origin, key, Some(value))).collect()
    }

    pub fn track_changes(&self) {
        self.lock().changed = Some(BTreeMap::new());
    }

    /// The items that were written or removed since the last time.
    pub fn take_changed(&self) -> Vec<StoredItem> {
        let Contents { areas, changed, .. } = &mut *self.lock();
        let keys = changed.iter_mut().flat_map(std::mem::take).map(|(place, _)| place);
        keys.map(|(kind, origin, key)| {
            let value = areas.get(&(kind, origin.clone())).and_then(|items| items.map.get(&key));
            StoredItem::new(kind, origin, &key, value)
        })
        .collect()
    }

    pub fn restore(&self, items: Vec<StoredItem>) {
        items.into_iter().for_each(|item| item.restore(self));
    }

    /// A window starts with a copy of its opener's `sessionStorage`.
    pub(crate) fn copy_session(&self, from: TabId, to: TabId) {
        for (origin, old) in self.session_areas(from) {
            let new = self.area(Kind::Session, session_prefix(to) + &origin);
            old.keys().iter().for_each(|key| new.restore(key, old.get(key)));
        }
    }

    /// Empties an origin's `localStorage`, its IndexedDB, or both.
    pub fn clear_origin(&self, origin: &str, local: bool, indexed_db: bool) {
        for kind in local.then_some(Kind::Local).into_iter().chain(indexed_db.then_some(Kind::IndexedDb)) {
            self.area(kind, origin.into()).clear();
        }
    }

    /// Forgets the `sessionStorage` of a tab that has closed.
    pub fn end_session(&self, tab: TabId) {
        for (_, area) in self.session_areas(tab) {
            area.clear();
            self.lock().areas.remove(&(Kind::Session, area.origin));
        }
    }

    fn session_areas(&self, tab: TabId) -> Vec<(String, Area)> {
        let (contents, prefix) = (self.lock(), session_prefix(tab));
        let owners = contents.areas.keys().filter(|(kind, _)| *kind == Kind::Session).map(|(_, owner)| owner);
        owners
            .filter_map(|owner| {
                Some((owner.strip_prefix(&prefix)?.into(), self.area(Kind::Session, owner.clone())))
            })
            .collect()
    }

    pub(crate) fn area(&self, kind: Kind, origin: String) -> Area {
        Area { kind, origin, storage: self.clone() }
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Contents {
    fn note_change(&mut self, area: &Area, key: &[u16], had_value: bool, has_value: bool) {
        self.changes += 1;
        let Some(changed) = &mut self.changed else { return };
        let place = (area.kind, area.origin.clone(), Units::from(key));
        // A key that came and went is forgotten, or a loop could make this list grow past any quota.
        if !*changed.entry(place.clone()).or_insert(had_value) && !has_value {
            changed.remove(&place);
        }
    }
}

impl Area {
    pub fn len(&self) -> usize {
        self.read(|items| items.map.len())
    }

    pub fn get(&self, key: &[u16]) -> Option<Units> {
        self.read(|items| items.map.get(key).cloned())
    }

    pub fn keys(&self) -> Vec<Units> {
        self.read(|items| items.map.keys().cloned().collect())
    }

    pub fn key_at(&self, index: usize) -> Option<Units> {
        self.read(|items| {
            let (start, from) = items.bookmark.take().filter(|(at, _)| *at <= index).unwrap_or_default();
            let key = items.map.range(from..).nth(index - start)?.0.clone();
            items.bookmark = Some((index, key.clone()));
            Some(key)
        })
    }

    /// Up to `limit` items with keys from `lower` up to but not including `upper`.
    pub fn scan(&self, lower: &[u16], upper: &[u16], backwards: bool, limit: usize) -> Vec<(Units, Units)> {
        self.read(|items| {
            let range =
                items.map.range::<[u16], _>((Bound::Included(lower), Bound::Excluded(upper.max(lower))));
            let range = range.map(|(key, value)| (key.clone(), value.clone()));
            if backwards { range.rev().take(limit).collect() } else { range.take(limit).collect() }
        })
    }

    /// Sets or removes an item, and returns its old value. Shrinking is always allowed.
    pub fn write(&self, key: &[u16], value: Option<Units>, quota: usize) -> Result<Option<Units>, OverQuota> {
        let contents = &mut *self.storage.lock();
        let items = contents.areas.entry((self.kind, self.origin.clone())).or_default();
        let size =
            |value: Option<&Units>| value.map_or(0, |value| ITEM_OVERHEAD_BYTES + key.len() + value.len());
        let (freed, taken) = (size(items.map.get(key)), size(value.as_ref()));
        let (own, total) = (items.bytes + taken - freed, contents.bytes + taken - freed);
        if taken > freed && (own > quota || total > quota.saturating_mul(QUOTAS_PER_SESSION)) {
            return Err(OverQuota);
        }
        (items.bytes, contents.bytes, items.bookmark) = (own, total, None);
        let old = match &value {
            Some(value) => items.map.insert(key.into(), value.clone()),
            None => items.map.remove(key),
        };
        if self.kind != Kind::Session && old != value {
            contents.note_change(self, key, old.is_some(), value.is_some());
        }
        Ok(old)
    }

    /// Writes whatever the quota says.
    pub fn restore(&self, key: &[u16], value: Option<Units>) {
        // No size is over this quota.
        let _ = self.write(key, value, usize::MAX);
    }

    /// Whether there was anything to remove.
    pub fn clear(&self) -> bool {
        let keys = self.keys();
        keys.iter().for_each(|key| self.restore(key, None));
        !keys.is_empty()
    }

    fn read<T: Default>(&self, look: impl FnOnce(&mut Items) -> T) -> T {
        self.storage.lock().areas.get_mut(&(self.kind, self.origin.clone())).map(look).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn session_storage_is_neither_exported_nor_counted() {
        let item = StorageItem { name: "key".to_owned(), value: "välue".to_owned() };
        let origins = [OriginState {
            origin: "https://a.test".to_owned(),
            local_storage: vec![item],
            indexed_db: Vec::new(),
        }];
        let storage = Storage::default();
        storage.import(&origins);
        storage.import(&origins);
        storage.area(Kind::Session, "https://a.test".to_owned()).restore(&[1], Some([2].into()));
        assert_eq!((storage.export(), storage.changes()), (origins.to_vec(), 1));
    }

    #[test]
    fn many_origins_cannot_store_without_bound() {
        let storage = Storage::default();
        let fits = |origin: &usize| {
            storage.area(Kind::Local, origin.to_string()).write(&[], Some([0; 900].into()), 1000).is_ok()
        };
        assert_eq!((0..100).filter(fits).count(), QUOTAS_PER_SESSION);
    }
}
