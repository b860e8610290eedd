//! The `html` APIs.

use crate::bindings::*;

pub static MODULE: Module = Module::new();
