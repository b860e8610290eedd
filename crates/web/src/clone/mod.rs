//! `structuredClone`, and the same for messages between windows and for history state.

use crate::bindings::*;

pub static MODULE: Module =
    Module::new().libraries(&[&CLONE]).partials(&[("WindowOrWorkerGlobalScope", GLOBAL)]);

static CLONE: Library = library!("clone/clone.js");

static GLOBAL: &[Member] = &[method("structuredClone", 1, |c| {
    Ok(structured_clone(c, &c.value(0), &c.dictionary(1)?.value("transfer")?)?.0)
})];

/// A copy of `value` made in `target`, and the array of the ports that `transfer` moved there.
pub fn structured_clone(target: &Realm, value: &Value, transfer: &Value) -> Result<(Value, Value)> {
    if transfer.is_undefined() && !value.is_object() && !value.is_symbol() {
        return Ok((value.clone(), target.array(Vec::new())));
    }
    let message = target.call_library(&CLONE, "serialize", &[value.clone(), transfer.clone()])?;
    let copy = target.call_library(&CLONE, "deserialize", &[message])?;
    Ok((target.get(&copy, "data")?, target.get(&copy, "ports")?))
}
