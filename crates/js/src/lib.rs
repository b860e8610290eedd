//! QuickJS behind a safe interface. This is the project's only unsafe code.
//!
//! A [`Runtime`] is one heap with its limits and its microtask queue. A [`Context`] is one realm in it.
//! A [`Value`] owns a reference to a script value. Whatever the engine asks of its embedder (native
//! functions, exotic objects, modules) goes through the context's [`Hooks`].
//!
//! Every unsafe block rests on two invariants:
//!
//! 1. **The heap outlives its handles.** Each `Context` and each reference-counted `Value` shares ownership of
//!    the heap, and contexts are never freed before it, so their pointers are always live.
//! 2. **Values stay in their heap.** `Context::raw`, the only way to hand a value to the engine, checks it.
#![allow(unsafe_code, reason = "this crate is the boundary with the C engine")]

mod allocator;
mod budget;
mod buffer;
mod context;
mod error;
mod exotic;
mod hooks;
mod host;
mod meter;
mod module;
mod object;
mod promise;
mod regexp;
mod runtime;
mod script;
mod value;
mod wasm;

pub use context::Context;
pub use error::{Error, Result, dom_error, range_error, type_error};
pub use hooks::{Args, Hooks, MAX_FUNCTIONS};
pub use host::{HostKind, Kept};
pub use meter::Meter;
pub use module::{DynamicImport, ModuleSource};
pub use object::{Flags, Key, Property};
pub use promise::{PromiseState, Resolver};
pub use runtime::{Runtime, Stop, THREAD_STACK_BYTES};
pub use script::{Bytecode, Script};
pub use value::Value;
pub use wasm::{WasmQuota, WasmStore};
