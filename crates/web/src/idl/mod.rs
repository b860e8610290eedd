//! What the APIs written in JavaScript share, on both sides of the language boundary.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use ::url::Origin;
use js::HostKind;

use crate::bindings::*;

pub static MODULE: Module = Module::new().libraries(&[&IDL]);

static IDL: Library = library!("idl/idl.js").natives(&[
    method("builtin", 1, builtin),
    method("importNow", 1, import_now),
    method("isActive", 0, |c| c.ret(c.is_active())),
    method("isArrayBuffer", 1, |c| c.ret(c.value(0).is_array_buffer())),
    method("isInstance", 2, |c| {
        c.ret(registry().interface(&c.text(1)?).is_some_and(|interface| c.value(0).implements(interface)))
    }),
    method("isWorker", 0, |c| c.ret(c.is_worker())),
    method("origin", 0, |c| c.ret(c.origin().ascii_serialization())),
    method("sharedByOrigin", 0, |c| shared(c, c.origin())),
]);

/// A native interface of this realm, whatever the page has since put under its name.
fn builtin(c: &Call) -> Result {
    registry().interface(&c.text(0)?).map_or(Ok(Value::UNDEFINED), |interface| c.interface_object(interface))
}

fn import_now(c: &Call) -> Result {
    c.import_now("internal:/", &c.text(0)?)
}

#[derive(Default)]
struct Shared(RefCell<HashMap<Origin, Value>>);

/// One object for all the page's frames and workers of one origin.
fn shared(c: &Call, origin: Origin) -> Result {
    let shared = c.page.state::<Shared>();
    let mut objects = shared.0.borrow_mut();
    Ok(objects.entry(origin).or_insert_with(|| c.object_with_prototype(&Value::NULL)).clone())
}

/// Rust data for a library to hold and hand back. It is dropped when the library lets go.
pub fn to_handle<T: Any>(cx: &Realm, data: T) -> Value {
    cx.host_object(HostKind::Plain, &Value::NULL, Rc::new(data))
}

pub fn from_handle<T: Any>(handle: &Value) -> Result<Rc<T>> {
    handle.host_data().and_then(|data| data.downcast().ok()).ok_or_else(|| type_error("Illegal invocation"))
}
