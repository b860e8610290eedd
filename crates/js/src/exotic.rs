//! The engine's callbacks for exotic host objects. Only own properties are intercepted, so that inherited
//! members and expandos keep their ordinary behaviour.

use std::ffi::c_int;

use rquickjs::qjs;

use crate::hooks::enter;
use crate::{Context, Hooks, Key, Result, Value, type_error};

pub(crate) static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(get_own_property),
    get_own_property_names: Some(get_own_property_names),
    delete_property: Some(delete_property),
    define_own_property: Some(define_own_property),
    has_property: None,
    get_property: None,
    set_property: None,
};

/// An atom with this bit is an index below 2^31; larger indices are strings.
const ATOM_IS_INDEX: u32 = 1 << 31;

/// Runs a callback about one property, and returns the engine's status. The arguments are live.
unsafe fn with_key(
    ptr: *mut qjs::JSContext,
    object: qjs::JSValue,
    atom: qjs::JSAtom,
    callback: impl FnOnce(&Context, &dyn Hooks, Value, Key) -> Result<bool>,
) -> c_int {
    // SAFETY: by the caller's promise.
    unsafe {
        enter(ptr, |context, hooks| {
            let object = Value::share(&context.heap, object);
            if atom & ATOM_IS_INDEX != 0 {
                return callback(context, hooks, object, Key::Index(atom & !ATOM_IS_INDEX));
            }
            let name = context.own(qjs::JS_AtomToValue(ptr, atom))?;
            callback(context, hooks, object, Key::Value(&name))
        })
        .map_or(-1, c_int::from)
    }
}

unsafe extern "C" fn get_own_property(
    ptr: *mut qjs::JSContext,
    descriptor: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    atom: qjs::JSAtom,
) -> c_int {
    // SAFETY: the engine passes live arguments, and a descriptor that is null or writable.
    unsafe {
        with_key(ptr, object, atom, |context, hooks, object, key| {
            let Some((value, flags)) = hooks.own_property(object.clone(), key)? else {
                context.heap.hosts.last_asked.set(object);
                return Ok(false);
            };
            if !descriptor.is_null() {
                let (getter, setter) = (qjs::JS_UNDEFINED, qjs::JS_UNDEFINED);
                descriptor.write(qjs::JSPropertyDescriptor {
                    flags: flags.0 as _,
                    value: context.give(value),
                    getter,
                    setter,
                });
            }
            Ok(true)
        })
    }
}

unsafe extern "C" fn get_own_property_names(
    ptr: *mut qjs::JSContext,
    table: *mut *mut qjs::JSPropertyEnum,
    length: *mut u32,
    object: qjs::JSValue,
) -> c_int {
    // SAFETY: the engine passes live arguments, and takes over the table and the atoms in it.
    unsafe {
        enter(ptr, |context, hooks| {
            let keys = hooks.own_keys(Value::share(&context.heap, object))?;
            let atoms = keys.iter().map(|key| context.atom(key.into())).collect::<Result<Vec<_>>>()?;
            let entries = qjs::js_malloc(ptr, (atoms.len().max(1) * size_of::<qjs::JSPropertyEnum>()) as _)
                .cast::<qjs::JSPropertyEnum>();
            context.status(if entries.is_null() { -1 } else { 0 })?;
            for (index, atom) in atoms.iter().enumerate() {
                entries
                    .add(index)
                    .write(qjs::JSPropertyEnum { is_enumerable: true, atom: qjs::JS_DupAtom(ptr, atom.raw) });
            }
            table.write(entries);
            length.write(atoms.len() as u32);
            Ok(0)
        })
        .unwrap_or(-1)
    }
}

unsafe extern "C" fn delete_property(
    ptr: *mut qjs::JSContext,
    object: qjs::JSValue,
    atom: qjs::JSAtom,
) -> c_int {
    // SAFETY: the engine passes live arguments.
    unsafe { with_key(ptr, object, atom, |_, hooks, object, key| hooks.delete_property(object, key)) }
}

unsafe extern "C" fn define_own_property(
    ptr: *mut qjs::JSContext,
    object: qjs::JSValue,
    atom: qjs::JSAtom,
    value: qjs::JSValue,
    getter: qjs::JSValue,
    setter: qjs::JSValue,
    flags: c_int,
) -> c_int {
    let has = |flag: u32| flags as u32 & flag != 0;
    // SAFETY: the engine passes live arguments.
    unsafe {
        with_key(ptr, object, atom, |context, hooks, this, key| {
            let data = (!has(qjs::JS_PROP_HAS_GET | qjs::JS_PROP_HAS_SET))
                .then(|| Value::share(&context.heap, value));
            match hooks.define_property(this, key, data)? {
                Some(true) => Ok(true),
                Some(false) if has(qjs::JS_PROP_THROW) => Err(type_error("this property cannot be defined")),
                // Only the engine knows whether the assigning code is strict. It refuses an addition to an
                // object that is not extensible in just the way that is wanted.
                Some(false) => {
                    let stand_in = context.object();
                    context.freeze(&stand_in)?;
                    context.status(qjs::JS_DefineProperty(
                        ptr,
                        stand_in.raw,
                        atom,
                        value,
                        getter,
                        setter,
                        flags,
                    ))
                }
                None => context.status(qjs::JS_DefineProperty(
                    ptr,
                    object,
                    atom,
                    value,
                    getter,
                    setter,
                    flags | qjs::JS_PROP_NO_EXOTIC as c_int,
                )),
            }
        })
    }
}
