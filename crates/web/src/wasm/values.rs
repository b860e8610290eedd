//! <https://webassembly.github.io/spec/js-api/#tojsvalue>, and the other way.

use wasmi::{Extern, ExternRef, Nullable, Val, ValType};

use super::Wasm;
use crate::bindings::*;

fn vector_error() -> Error {
    type_error("A v128 cannot pass between WebAssembly and JavaScript.")
}

impl Wasm<'_> {
    pub(super) fn to_wasm(&self, value: &Value, wanted: ValType) -> Result<Val> {
        Ok(match wanted {
            ValType::I32 => Val::I32(self.cx.convert(value)?),
            ValType::I64 => Val::I64(self.cx.to_big_int(value)?),
            ValType::F32 => (self.cx.to_number(value)? as f32).into(),
            ValType::F64 => self.cx.to_number(value)?.into(),
            ValType::V128 => return Err(vector_error()),
            ValType::FuncRef | ValType::ExternRef if value.is_null() => Val::default_for_ty(wanted),
            ValType::FuncRef => match self.item(value) {
                Some(Extern::Func(function)) => function.into(),
                _ => {
                    return Err(type_error(
                        "The value is neither null nor an exported WebAssembly function.",
                    ));
                }
            },
            ValType::ExternRef => self.reference(value).into(),
        })
    }

    pub(super) fn to_script(&self, value: &Val) -> Result {
        Ok(match *value {
            Val::I32(number) => number.into(),
            Val::I64(number) => self.cx.big_int(number),
            Val::F32(number) => f64::from(number.to_float()).into(),
            Val::F64(number) => number.to_float().into(),
            Val::V128(_) => return Err(vector_error()),
            Val::FuncRef(Nullable::Null) | Val::ExternRef(Nullable::Null) => Value::NULL,
            Val::FuncRef(Nullable::Val(function)) => self.object(function.into(), "")?,
            Val::ExternRef(Nullable::Val(reference)) => {
                let place = self.with(|store| reference.data(&store).downcast_ref().copied());
                place.map(|place| self.held(place)).unwrap_or_default()
            }
        })
    }

    fn reference(&self, value: &Value) -> ExternRef {
        let references = &self.machine.references;
        let known = value.identity().and_then(|identity| references.borrow().get(&identity).copied());
        known.unwrap_or_else(|| {
            let place = self.hold(value);
            let reference = self.with(|store| ExternRef::new(store, place));
            references.borrow_mut().extend(value.identity().map(|identity| (identity, reference)));
            reference
        })
    }
}
