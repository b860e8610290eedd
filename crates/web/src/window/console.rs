//! The console, which nobody reads. Frameworks catch errors and log them here, so those go to the journal.

use std::sync::LazyLock;

use crate::bindings::*;

#[rustfmt::skip]
const SILENT: &[&str] = &[
    "assert", "clear", "count", "countReset", "debug", "dir", "dirxml", "group", "groupCollapsed", "groupEnd",
    "info", "log", "profile", "profileEnd", "table", "time", "timeEnd", "timeLog", "timeStamp", "trace", "warn",
];

pub static CONSOLE: Interface =
    Interface::namespace("console").everywhere().members(&[method("error", 0, error), generated(silent)]);

fn silent() -> &'static [Member] {
    static MEMBERS: LazyLock<Vec<Member>> =
        LazyLock::new(|| SILENT.iter().map(|name| method(name, 0, |c| c.ret(()))).collect());
    &MEMBERS
}

fn error(c: &Call) -> Result {
    if let Some(error) = c.rest::<Value>(0)?.iter().find(|value| value.is_error()) {
        c.record_error("Logged: ", error);
    }
    c.ret(())
}
