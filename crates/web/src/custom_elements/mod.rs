//! The `custom_elements` APIs.

use crate::bindings::*;

pub static MODULE: Module = Module::new();
