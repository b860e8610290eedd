//! <https://webassembly.github.io/spec/js-api/#instantiate-the-core-of-a-webassembly-module>

use wasmi::{Extern, ExternType, Global, Instance, Mutability, ValType};

use super::Wasm;
use super::module::{Compiled, Import, START};
use crate::bindings::*;
use crate::idl::from_handle;

/// `link(module, values)` takes a value for each import, in the module's order, and gives the exports object.
pub(super) fn link(c: &Call) -> Result {
    let (wasm, compiled) = (Wasm::of(c), from_handle::<Compiled>(&c.value(0))?);
    let Compiled { module, outline } = &*compiled;
    // wasmi lists imports kind by kind.
    let mut given: Vec<_> = outline.imports.iter().zip(c.arg::<Vec<Value>>(1)?).collect();
    given.sort_by_key(|(import, _)| import.kind as u8);
    let imports = given
        .iter()
        .zip(module.imports())
        .map(|((import, value), wanted)| wasm.import(import, value, wanted.ty()));
    let imports = imports.collect::<Result<Vec<_>>>()?;
    let instance =
        wasm.with(|store| Instance::new(store, module, &imports)).map_err(|error| wasm.exception(error))?;

    let exports = c.object_with_prototype(&Value::NULL);
    for export in &outline.exports {
        if let Some(item) = wasm.with(|store| instance.get_export(&store, &export.name)) {
            c.define(
                &exports,
                export.name.as_str(),
                wasm.object(item, &export.index.to_string())?,
                Flags::PLAIN,
            )?;
        }
    }
    c.freeze(&exports)?;
    if let Some(start) = wasm.with(|store| instance.get_func(&store, START)) {
        wasm.run(start, &[], &[])?;
    }
    Ok(exports)
}

impl Wasm<'_> {
    /// <https://webassembly.github.io/spec/js-api/#read-the-imports>
    fn import(&self, import: &Import, value: &Value, wanted: &ExternType) -> Result<Extern> {
        let needs = |what| {
            self.failure("LinkError", format!("Import {:?} {:?} must be {what}", import.module, import.name))
        };
        match (wanted, self.item(value)) {
            (ExternType::Func(_), Some(item @ Extern::Func(_)))
            | (ExternType::Memory(_), Some(item @ Extern::Memory(_)))
            | (ExternType::Table(_), Some(item @ Extern::Table(_)))
            | (ExternType::Global(_), Some(item @ Extern::Global(_))) => Ok(item),
            (ExternType::Func(signature), _) if self.cx.is_function(value) => {
                Ok(self.import_function(value, signature.clone()).into())
            }
            (ExternType::Func(_), _) => Err(needs("a function")),
            (ExternType::Memory(_), _) => Err(needs("a WebAssembly.Memory")),
            (ExternType::Table(_), _) => Err(needs("a WebAssembly.Table")),
            (ExternType::Global(global), _) => {
                let fits = match global.content() {
                    ValType::I64 => value.is_big_int(),
                    ValType::I32 | ValType::F32 | ValType::F64 => value.as_number().is_some(),
                    _ => true,
                };
                let content = fits.then(|| self.to_wasm(value, global.content()).ok()).flatten();
                let content = content.ok_or_else(|| needs("a value of its type or a WebAssembly.Global"))?;
                Ok(self.with(|store| Global::new(store, content, Mutability::Const)).into())
            }
        }
    }
}
