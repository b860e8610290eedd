//! `caches`. <https://w3c.github.io/ServiceWorker/#cache-objects>

use crate::bindings::*;

pub static MODULE: Module =
    Module::new().libraries(&[&CACHES]).partials(&[("WindowOrWorkerGlobalScope", GLOBAL)]);

static GLOBAL: &[Member] = &[getter("caches", |c| c.library_export(&CACHES, "caches"))];

static CACHES: Library = library!("caches/caches.js").globals(&["Cache", "CacheStorage"]);
