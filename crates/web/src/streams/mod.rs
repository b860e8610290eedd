//! The `streams` APIs.

use crate::bindings::*;

pub static MODULE: Module = Module::new();
