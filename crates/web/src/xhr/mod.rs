//! `XMLHttpRequest`, on the same native requests as `fetch`.

use crate::bindings::*;

pub static MODULE: Module = Module::new().libraries(&[&XHR]);

static XHR: Library =
    library!("xhr/xhr.js").globals(&["XMLHttpRequest", "XMLHttpRequestEventTarget", "XMLHttpRequestUpload"]);
