//! Memories, tables and globals. Each native takes the script object first, and numbers that `api.js` has checked.

use wasmi::{Extern, Global, Memory, MemoryType, Mutability, Ref, RefType, Table, TableType, Val, ValType};

use super::Wasm;
use crate::bindings::*;

fn receiver<'a, T>(c: &'a Call, pick: fn(Extern) -> Option<T>) -> Result<(Wasm<'a>, T)> {
    let wasm = Wasm::of(c);
    let item = wasm.item(&c.value(0)).and_then(pick).ok_or_else(|| type_error("Illegal invocation"))?;
    Ok((wasm, item))
}

fn out_of_range(error: impl ToString) -> Error {
    range_error(error.to_string())
}

/// The name of its class, or `null`.
pub(super) fn kind_of(c: &Call) -> Result {
    c.ret(Wasm::of(c).item(&c.value(0)).map(|item| match item {
        Extern::Func(_) => "Function",
        Extern::Memory(_) => "Memory",
        Extern::Table(_) => "Table",
        Extern::Global(_) => "Global",
    }))
}

/// `createMemory(object, initial, maximum)`.
pub(super) fn create_memory(c: &Call) -> Result {
    let (wasm, mut limits) = (Wasm::of(c), MemoryType::builder());
    limits.min(c.arg(1)?).max(c.optional(2)?);
    let limits = limits.build().map_err(out_of_range)?;
    let memory = wasm.with(|store| Memory::new(store, limits)).map_err(out_of_range)?;
    c.ret(wasm.adopt(&c.value(0), memory.into()))
}

pub(super) fn grow_memory(c: &Call) -> Result {
    let ((wasm, memory), pages) = (receiver(c, Extern::into_memory)?, c.arg(1)?);
    let before = wasm.with(|store| memory.grow(store, pages)).map_err(out_of_range)?;
    // The standard detaches it even when nothing grew.
    let buffer = c.value(0).identity().and_then(|object| wasm.machine.buffers.borrow_mut().remove(&object));
    buffer.inspect(|buffer| wasm.machine.store.detach(buffer));
    c.ret(before)
}

pub(super) fn memory_buffer(c: &Call) -> Result {
    let (wasm, memory) = receiver(c, Extern::into_memory)?;
    let (object, machine) = (c.value(0).identity().unwrap_or_default(), &wasm.machine);
    if let Some(buffer) = machine.buffers.borrow().get(&object).filter(|buffer| machine.store.is_lent(buffer))
    {
        return Ok(buffer.clone());
    }
    let buffer = machine.store.lend(c, memory)?;
    machine.buffers.borrow_mut().insert(object, buffer.clone());
    Ok(buffer)
}

/// The argument as an element of a table. If it is missing, the default.
fn element(wasm: &Wasm, c: &Call, index: usize, of: RefType) -> Result<Ref> {
    let wanted = match of {
        RefType::Func if c.count() <= index => return Ok(Ref::null(of)),
        RefType::Func => ValType::FuncRef,
        RefType::Extern => ValType::ExternRef,
    };
    Ok(match wasm.to_wasm(&c.value(index), wanted)? {
        Val::FuncRef(function) => function.into(),
        Val::ExternRef(reference) => reference.into(),
        _ => Ref::null(of),
    })
}

/// `createTable(object, holdsFunctions, initial, maximum, value?)`.
pub(super) fn create_table(c: &Call) -> Result {
    let (wasm, of) = (Wasm::of(c), if c.flag(1) { RefType::Func } else { RefType::Extern });
    let (limits, value) = (TableType::new(of, c.arg(2)?, c.optional(3)?), element(&wasm, c, 4, of)?);
    let table = wasm.with(|store| Table::new(store, limits, value)).map_err(out_of_range)?;
    c.ret(wasm.adopt(&c.value(0), table.into()))
}

pub(super) fn table_length(c: &Call) -> Result {
    let (wasm, table) = receiver(c, Extern::into_table)?;
    c.ret(wasm.with(|store| table.size(&store)))
}

/// `growTable(object, count, value?)`.
pub(super) fn grow_table(c: &Call) -> Result {
    let ((wasm, table), count) = (receiver(c, Extern::into_table)?, c.arg(1)?);
    let value = element(&wasm, c, 2, wasm.with(|store| table.ty(&store).element()))?;
    c.ret(wasm.with(|store| table.grow(store, count, value)).map_err(out_of_range)?)
}

pub(super) fn get_element(c: &Call) -> Result {
    let ((wasm, table), index) = (receiver(c, Extern::into_table)?, c.arg(1)?);
    let found = wasm.with(|store| table.get(&store, index));
    wasm.to_script(&found.ok_or_else(|| range_error("The index is beyond the table."))?.into())
}

/// `setElement(object, index, value?)`.
pub(super) fn set_element(c: &Call) -> Result {
    let ((wasm, table), index) = (receiver(c, Extern::into_table)?, c.arg(1)?);
    let value = element(&wasm, c, 2, wasm.with(|store| table.ty(&store).element()))?;
    c.ret(wasm.with(|store| table.set(store, index, value)).map_err(out_of_range)?)
}

/// `createGlobal(object, type, isMutable, value)`.
pub(super) fn create_global(c: &Call) -> Result {
    let wasm = Wasm::of(c);
    let content = match c.text(1)?.as_str() {
        "i32" => ValType::I32,
        "i64" => ValType::I64,
        "f32" => ValType::F32,
        "f64" => ValType::F64,
        "anyfunc" => ValType::FuncRef,
        "externref" => ValType::ExternRef,
        other => return Err(type_error(format!("'{other}' is not a type that a global can be made with."))),
    };
    let value = if c.value(3).is_undefined() && content != ValType::ExternRef {
        Val::default_for_ty(content)
    } else {
        wasm.to_wasm(&c.value(3), content)?
    };
    let mutability = if c.flag(2) { Mutability::Var } else { Mutability::Const };
    c.ret(wasm.adopt(&c.value(0), wasm.with(|store| Global::new(store, value, mutability)).into()))
}

pub(super) fn get_global(c: &Call) -> Result {
    let (wasm, global) = receiver(c, Extern::into_global)?;
    wasm.to_script(&wasm.with(|store| global.get(&store)))
}

pub(super) fn set_global(c: &Call) -> Result {
    let (wasm, global) = receiver(c, Extern::into_global)?;
    let declared = wasm.with(|store| global.ty(&store));
    if declared.mutability() == Mutability::Const {
        return Err(type_error("The global is immutable."));
    }
    let value = wasm.to_wasm(&c.value(1), declared.content())?;
    c.ret(wasm.with(|store| global.set(store, value)).map_err(|error| type_error(error.to_string()))?)
}
