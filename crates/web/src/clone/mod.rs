//! `structuredClone`, and the same for messages between realms and for history state.

mod message;

pub(crate) use self::message::Message;
use crate::bindings::*;

pub static MODULE: Module =
    Module::new().libraries(&[&CLONE]).partials(&[("WindowOrWorkerGlobalScope", GLOBAL)]);

static CLONE: Library = library!("clone/clone.js");

static GLOBAL: &[Member] = &[method("structuredClone", 1, |c| {
    let (value, transfer) = (c.value(0), c.dictionary(1)?.value("transfer")?);
    if is_plain(&value, &transfer) {
        return Ok(value);
    }
    let record = c.call_library(&CLONE, "serialize", &[value, transfer])?;
    c.get(&c.call_library(&CLONE, "deserialize", &[record])?, "data")
})];

/// Schedulers post thousands of such messages, which need no cloning.
fn is_plain(value: &Value, transfer: &Value) -> bool {
    transfer.is_undefined() && !value.is_object() && !value.is_symbol()
}

/// The value as text that outlives the realm.
pub fn to_stored(cx: &Realm, value: &Value) -> Result<String> {
    cx.to_string(&cx.call_library(&CLONE, "toStored", std::slice::from_ref(value))?)
}

pub fn from_stored(cx: &Realm, text: &str) -> Result {
    cx.call_library(&CLONE, "fromStored", &[cx.string(text)])
}
