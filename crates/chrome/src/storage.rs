//! `localStorage` and `sessionStorage`, on their way to Chrome and back.
//!
//! Chrome can only be given an origin's items from a document of that origin, so they wait for the first one,
//! and are written before its scripts run. Changes come back as events.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::connection::text;

/// Items by origin.
pub type Items = BTreeMap<String, BTreeMap<String, String>>;

/// One kind of storage.
#[derive(Default)]
pub(crate) struct Areas {
    /// What Chrome has, or is about to be given.
    items: Items,
    unseeded: BTreeSet<String>,
    changed: BTreeSet<String>,
}

impl Areas {
    /// Takes all that the session has. Returns whether any of it is new.
    pub fn set(&mut self, mut items: Items) -> bool {
        for origin in self.items.keys() {
            items.entry(origin.clone()).or_default();
        }
        items.retain(|origin, area| !self.changed.contains(origin) && self.items.get(origin) != Some(area));
        self.unseeded.extend(items.keys().cloned());
        let is_new = !items.is_empty();
        self.items.append(&mut items);
        is_new
    }

    /// Notes that a document of `origin` has begun. Returns whether items were waiting for it.
    pub fn seeded(&mut self, origin: &str) -> bool {
        self.unseeded.remove(origin)
    }

    pub fn follow(&mut self, event: &str, params: &Value) {
        // A frame of another site has a partition of its own, which its key names after a caret.
        let key = text(&params["storageId"]["storageKey"]);
        let origin = key.trim_end_matches('/');
        if key.contains('^') || !origin.starts_with("http") || self.unseeded.contains(origin) {
            return;
        }
        let (area, name) = (self.items.entry(origin.to_owned()).or_default(), text(&params["key"]));
        match event {
            "domStorageItemsCleared" => area.clear(),
            "domStorageItemRemoved" => drop(area.remove(name)),
            _ => drop(area.insert(name.to_owned(), text(&params["newValue"]).to_owned())),
        }
        self.changed.insert(origin.to_owned());
    }

    /// All the items of each origin that Chrome has changed.
    pub fn take_changes(&mut self) -> Items {
        std::mem::take(&mut self.changed)
            .into_iter()
            .map(|origin| (origin.clone(), self.items[&origin].clone()))
            .collect()
    }

    fn waiting(&self) -> Vec<(&String, Vec<(&String, &String)>)> {
        self.unseeded.iter().map(|origin| (origin, self.items[origin].iter().collect())).collect()
    }
}

/// The script that gives a new top-level document what waits for its origin.
pub(crate) fn seed_script(local: &Areas, session: &Areas) -> Option<String> {
    const SEED: &str = "(kinds => {
        for (const [kind, origins] of window === top ? Object.entries(kinds) : []) {
            const items = new Map(origins).get(origin);
            if (!items) continue;
            window[kind].clear();
            for (const [name, value] of items) window[kind].setItem(name, value);
        }
    })";
    let kinds = || json!({"localStorage": local.waiting(), "sessionStorage": session.waiting()});
    (!local.unseeded.is_empty() || !session.unseeded.is_empty()).then(|| format!("{SEED}({})", kinds()))
}
