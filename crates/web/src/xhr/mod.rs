//! The `xhr` APIs.

use crate::bindings::*;

pub static MODULE: Module = Module::new();
