//! Regular expressions with more groups than the engine has room for.

use crate::bindings::*;

pub static MODULE: Module = Module::new().libraries(&[&WIDE]);

static WIDE: Library = library!("regexp/wide.js");

pub(crate) fn create_wide(c: &Call) -> Result {
    c.call_library(&WIDE, "createWide", &c.rest(0)?)
}
