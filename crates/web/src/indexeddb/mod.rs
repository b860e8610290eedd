//! IndexedDB. <https://w3c.github.io/IndexedDB/>
//!
//! The API is JavaScript. Below it, each origin has one ordered map of strings in the session's storage.

mod export;

use std::cell::RefCell;

pub(crate) use self::export::{export, import};
use crate::bindings::*;
use crate::idl::{from_handle, to_handle};
use crate::storage::{Area, Kind, Units, area_of, write_within_quota};

pub static MODULE: Module = Module::new()
    .libraries(&[
        &KEYS,
        &MAP,
        &TABLES,
        &SCHEDULE,
        &STRING_LIST,
        &REQUEST,
        &TRANSACTION,
        &STORE,
        &CURSOR,
        &DATABASE,
        &IMPORT,
        &FACTORY,
    ])
    .partials(&[("WindowOrWorkerGlobalScope", GLOBAL)]);

static GLOBAL: &[Member] = &[getter("indexedDB", |c| c.library_export(&FACTORY, "indexedDB"))];

static KEYS: Library = library!("indexeddb/keys.js").globals(&["IDBKeyRange"]).natives(&[
    // Unlike `Array.isArray`, false for a proxy.
    method("isArray", 1, |c| c.ret(c.value(0).is_array())),
]);
static MAP: Library = library!("indexeddb/map.js").natives(MAP_FUNCTIONS);
static TABLES: Library = library!("indexeddb/tables.js");
static SCHEDULE: Library = library!("indexeddb/schedule.js");
static STRING_LIST: Library = library!("indexeddb/string_list.js").globals(&["DOMStringList"]);
static REQUEST: Library =
    library!("indexeddb/request.js").globals(&["IDBRequest", "IDBOpenDBRequest", "IDBVersionChangeEvent"]);
static TRANSACTION: Library = library!("indexeddb/transaction.js").globals(&["IDBTransaction"]);
static STORE: Library = library!("indexeddb/store.js").globals(&["IDBObjectStore", "IDBIndex"]);
static CURSOR: Library = library!("indexeddb/cursor.js").globals(&["IDBCursor", "IDBCursorWithValue"]);
static DATABASE: Library = library!("indexeddb/database.js").globals(&["IDBDatabase"]);
static IMPORT: Library = library!("indexeddb/import.js");
static FACTORY: Library = library!("indexeddb/factory.js").globals(&["IDBFactory"]);

/// Each takes a journal first.
static MAP_FUNCTIONS: &[Member] = &[
    method("createJournal", 0, |c| {
        Ok(to_handle(c, Journal { area: area_of(c, Kind::IndexedDb)?, undo: RefCell::default() }))
    }),
    method("read", 2, |c| {
        c.ret(journal(c)?.area.get(&c.to_utf16(&c.value(1))?).map(|value| c.string_from_utf16(&value)))
    }),
    method("scan", 5, scan),
    method("write", 3, write),
    method("commit", 1, |c| c.ret(journal(c)?.undo.borrow_mut().clear())),
    method("rollBack", 1, |c| c.ret(journal(c)?.roll_back())),
];

/// The writes of one transaction. Unless it commits they are undone, even when its page is lost.
struct Journal {
    area: Area,
    /// What each key held before the transaction.
    undo: RefCell<std::collections::HashMap<Vec<u16>, Option<Units>>>,
}

impl Journal {
    fn roll_back(&self) {
        for (key, value) in self.undo.take() {
            self.area.restore(&key, value);
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.roll_back();
    }
}

fn journal(c: &Call) -> Result<std::rc::Rc<Journal>> {
    from_handle(&c.value(0))
}

/// `scan(journal, lower, upper, backwards, limit)` gives `[key, value]` pairs.
fn scan(c: &Call) -> Result {
    let (lower, upper) = (c.to_utf16(&c.value(1))?, c.to_utf16(&c.value(2))?);
    let items = journal(c)?.area.scan(&lower, &upper, c.flag(3), c.arg::<f64>(4)? as usize);
    let pair =
        |(key, value): (Units, Units)| c.array(vec![c.string_from_utf16(&key), c.string_from_utf16(&value)]);
    Ok(c.array(items.into_iter().map(pair).collect()))
}

/// `write(journal, key, value)`; a null value removes the key.
fn write(c: &Call) -> Result {
    let (journal, key) = (journal(c)?, c.to_utf16(&c.value(1))?);
    let value = if c.value(2).is_null() { None } else { Some(c.to_utf16(&c.value(2))?.into()) };
    let old = write_within_quota(c, &journal.area, &key, value.clone())?;
    let mut undo = journal.undo.borrow_mut();
    // Forgetting a key that is back as it was keeps the journal within the quota too.
    if *undo.entry(key.clone()).or_insert(old) == value {
        undo.remove(&key);
    }
    c.ret(())
}
