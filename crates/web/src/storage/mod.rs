//! The `storage` APIs.

use crate::bindings::*;

pub static MODULE: Module = Module::new();

#[derive(Clone, Default)]
pub struct Storage;
