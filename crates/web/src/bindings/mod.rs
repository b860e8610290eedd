//! The binding layer: static tables in, WebIDL interfaces out.
//!
//! # Writing an interface
//!
//! ```ignore
//! use crate::bindings::*;
//!
//! pub static MODULE: Module = Module::new().interfaces(&[&COUNTER]).partials(&[("Element", ELEMENT)]);
//!
//! pub static COUNTER: Interface = Interface::new("Counter")
//!     .extends(&EVENT_TARGET)
//!     .constructor(0, |c| c.construct(Cell::new(c.optional::<u32>(0)?.unwrap_or(0))))
//!     .members(&[
//!         constant("LIMIT", 9),
//!         getter("count", |c| c.ret(c.this::<Cell<u32>>()?.get())),
//!         method("add", 1, add),
//!         handlers(&["onchange"]),
//!     ]);
//!
//! static ELEMENT: &[Member] = &[getter("parent", |c| c.ret(c.dom().parent(c.node())))];
//! ```
//!
//! Each folder exports one [`Module`]. Every member is a plain `fn(&Call) -> Result`, which runs after `this`
//! and the number of arguments have been checked. A [`Call`] dereferences to its [`Realm`], and that to a
//! [`js::Context`], so `c.dom()`, `c.get(&object, "key")` and `c.call(..)` are all at hand.
//!
//! | To | Use |
//! |---|---|
//! | Read arguments | [`Call::arg`], [`Call::optional`], [`Call::rest`], [`Call::dictionary`], [`Call::instance`]; types in [`FromJs`] |
//! | Return, throw | [`Realm::ret`] with any [`IntoJs`]; [`type_error`], [`dom_error`] |
//! | Wrap | [`Realm::wrap`] a node; [`Realm::create`] for Rust data; [`Realm::create_on`] for a part of a node |
//! | Keep a script value | [`Value::set_slot`], [`Value::keep`], [`Call::same_object`] |
//! | Keep state | [`Realm::state`], [`Page::state`] |
//! | Index by number or name | [`Exotic`] |
//! | Call the page back | [`Realm::invoke`] (reports what it throws), [`events::Event`](crate::events::Event) |
//! | Do something later | [`Realm::queue_task`], [`Realm::queue_microtask`], [`Realm::set_timer`], [`Realm::fetch`] |
//! | Write an API in JavaScript | [`Library`] |
//!
//! # Rules
//!
//! - Never hold `dom_mut()` while wrapping a node, nor either borrow across anything that can run script:
//!   converting an argument, `get`, `call`, dispatching an event. Convert first, then borrow.
//! - After a method, setter or constructor, the DOM's effects go to [`Module::effects`]. That is `[CEReactions]`.
//!   It also happens after each task, and on [`Realm::flush_effects`].
//! - A `Value` in Rust data or in a closure is a root, and a cycle through it lasts until the page goes.
//!   Long-lived references belong in slots.
//! - Detached trees that no script can reach are freed between tasks. So a `NodeId` kept beyond the current task
//!   must be the owner given to `create_on`, be reported by [`Interface::holds`] or [`Module::holds`], or be
//!   accompanied by its wrapper.

mod call;
mod collect;
mod convert;
mod exotic;
mod hooks;
mod install;
mod interface;
mod iterator;
mod library;
mod member;
mod module;
mod object;
mod registry;
mod world;

pub use ::dom::{Dom, NodeId};
pub use browsing::Limit;
pub use js::{Error, Flags, Kept, Result, Value, dom_error, range_error, type_error};

pub use self::call::Call;
pub(crate) use self::collect::Census;
pub use self::convert::{Dictionary, FromJs, IntoJs, OrThrow};
pub use self::exotic::Exotic;
pub(crate) use self::install::{Installed, Intrinsics};
pub use self::interface::{Exposure, Interface};
pub use self::library::Library;
pub(crate) use self::library::library;
pub use self::member::*;
pub use self::module::{ActivationSteps, Module};
pub use self::object::{Object, Wrapper};
pub(crate) use self::registry::registry;
pub use self::world::World;
pub use crate::event_loop::{ObjectUrls, RequestId, TimerId};
pub use crate::events::{EVENT_TARGET, handlers};
pub use crate::page::Page;
pub use crate::realm::Realm;
