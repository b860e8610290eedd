//! Web APIs and the event loop, on the one native DOM.
//!
//! [`Scripts`] is the way in. It owns a `Page` (the script heap and the event loop), which has a `Realm` for
//! each document and worker. `bindings` turns the tables of the folders below, one for each standard, into
//! the interfaces that scripts see; start there to add an API.

#![expect(clippy::unit_arg, reason = "`c.ret(action())` is how a member returns `undefined`")]

mod absent;
pub mod bindings;
mod code_cache;
mod errors;
mod event_loop;
pub mod events;
mod frames;
mod host;
mod idl;
mod page;
mod realm;
mod regexp;
mod script;
mod scripts;
mod services;
mod type_map;
mod window;

pub mod caches;
pub mod clone;
pub mod crypto;
pub mod cssom;
pub mod custom_elements;
pub mod dom;
pub mod encoding;
pub mod fetch;
pub mod file;
pub mod geometry;
pub mod html;
pub mod indexeddb;
pub mod input;
pub mod inspector;
pub mod intl;
pub mod messaging;
pub mod parsing;
pub mod storage;
pub mod streams;
pub mod svg;
pub mod url;
pub mod wasm;
pub mod websocket;
pub mod worker;
pub mod xhr;

pub use js::THREAD_STACK_BYTES;

pub use self::code_cache::CodeCache;
pub use self::event_loop::{NextWake, Patience, SettleReason, Settled};
pub use self::host::Host;
pub use self::script::{Evaluation, ScriptError};
pub use self::scripts::Scripts;
pub use self::storage::{Storage, StoredItem};

/// Every module, in the order in which their hooks run: scripts run once the DOM's other consequences have
/// been applied, and custom elements react last.
static MODULES: &[&bindings::Module] = &[
    &events::MODULE,
    &dom::MODULE,
    &parsing::MODULE,
    &html::MODULE,
    &input::MODULE,
    &svg::MODULE,
    &cssom::MODULE,
    &geometry::MODULE,
    &window::MODULE,
    &frames::MODULE,
    &script::MODULE,
    &custom_elements::MODULE,
    &idl::MODULE,
    &url::MODULE,
    &encoding::MODULE,
    &fetch::MODULE,
    &xhr::MODULE,
    &websocket::MODULE,
    &streams::MODULE,
    &file::MODULE,
    &clone::MODULE,
    &crypto::MODULE,
    &storage::MODULE,
    &indexeddb::MODULE,
    &caches::MODULE,
    &intl::MODULE,
    &messaging::MODULE,
    &worker::MODULE,
    &services::MODULE,
    &wasm::MODULE,
    &regexp::MODULE,
];
