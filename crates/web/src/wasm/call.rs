//! Calls in both directions. WebAssembly pauses to call a script, and whenever it has used a measure of fuel, so
//! the store is never in use while a script runs, and the page's limits are checked as they are for scripts.

use std::fmt;

use wasmi::errors::HostError;
use wasmi::{Func, FuncType, ResumableCall, Val, ValType};

use super::Wasm;
use crate::bindings::*;

/// About a millisecond of instructions.
const FUEL: u64 = 1_000_000;

/// The "error" with which an imported function pauses WebAssembly.
#[derive(Debug)]
struct ScriptCall {
    /// Its place among the held values.
    function: usize,
    signature: FuncType,
    arguments: Vec<Val>,
}

impl fmt::Display for ScriptCall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a call of an imported function")
    }
}

impl HostError for ScriptCall {}

impl Wasm<'_> {
    pub(super) fn import_function(&self, function: &Value, signature: FuncType) -> Func {
        let function = self.hold(function);
        self.with(|store| {
            Func::new(store, signature.clone(), move |_, arguments, _| {
                let (signature, arguments) = (signature.clone(), arguments.to_vec());
                Err(wasmi::Error::host(ScriptCall { function, signature, arguments }))
            })
        })
    }

    pub(super) fn export_function(&self, function: Func, name: &str) -> Result {
        let signature = self.with(|store| function.ty(&store));
        let length = self.cx.ret(signature.params().len())?;
        let exported = self.cx.function(move |c| {
            let wasm = Wasm::of(c);
            let arguments =
                signature.params().iter().enumerate().map(|(at, &ty)| wasm.to_wasm(&c.value(at), ty));
            match &wasm.run(function, &arguments.collect::<Result<Vec<_>>>()?, signature.results())?[..] {
                [] => Ok(Value::UNDEFINED),
                [result] => wasm.to_script(result),
                results => Ok(c.array(wasm.all_to_script(results)?)),
            }
        });
        self.cx.define(&exported, "length", length, Flags::METADATA)?;
        self.cx.define(&exported, "name", self.cx.string(name), Flags::METADATA)?;
        Ok(exported)
    }

    pub(super) fn run(&self, function: Func, arguments: &[Val], returns: &[ValType]) -> Result<Vec<Val>> {
        let mut results: Vec<_> = returns.iter().copied().map(Val::default_for_ty).collect();
        let mut state = self.with(|store| function.call_resumable(store, arguments, &mut results));
        loop {
            state = match state {
                Ok(ResumableCall::Finished) => return Ok(results),
                Ok(ResumableCall::HostTrap(paused)) => match paused.host_error().downcast_ref() {
                    Some(call) => {
                        let answer = self.call_script(call)?;
                        self.with(|store| paused.resume(store, &answer, &mut results))
                    }
                    None => Err(paused.into_host_error()),
                },
                Ok(ResumableCall::OutOfFuel(_)) if self.cx.page.runtime.poll().is_some() => {
                    return Err(range_error("interrupted"));
                }
                Ok(ResumableCall::OutOfFuel(paused)) => self.with(|mut store| {
                    store.set_fuel(FUEL.saturating_add(paused.required_fuel()))?;
                    paused.resume(store, &mut results)
                }),
                // When the import is the last thing to run, there is nothing to resume, and its results are the call's.
                Err(error) => match error.downcast_ref() {
                    Some(call) => return self.call_script(call),
                    None => return Err(self.exception(error)),
                },
            }
        }
    }

    fn call_script(&self, call: &ScriptCall) -> Result<Vec<Val>> {
        let arguments = self.all_to_script(&call.arguments)?;
        let returned = self.cx.call(&self.held(call.function), &Value::UNDEFINED, &arguments)?;
        let types = call.signature.results();
        let values: Vec<Value> = match types.len() {
            0 => return Ok(Vec::new()),
            1 => vec![returned],
            _ => self.cx.convert(&returned)?,
        };
        if values.len() != types.len() {
            return Err(type_error(format!("The imported function must return {} values.", types.len())));
        }
        values.iter().zip(types).map(|(value, &ty)| self.to_wasm(value, ty)).collect()
    }

    fn all_to_script(&self, values: &[Val]) -> Result<Vec<Value>> {
        values.iter().map(|value| self.to_script(value)).collect()
    }
}
