//! The console. Its lines go to the tab's events, and the errors that frameworks catch and log here to the verdict.

use std::sync::LazyLock;

use browsing::Happening;

use crate::bindings::*;
use crate::realm::shortened;

#[rustfmt::skip]
const SILENT: &[&str] = &[
    "clear", "count", "countReset", "dirxml", "group", "groupCollapsed", "groupEnd", "profile", "profileEnd", "time",
    "timeEnd", "timeLog", "timeStamp",
];
const LEVELS: &[&str] = &["debug", "dir", "info", "log", "table", "trace", "warn"];
/// Of an object or an array that is logged.
const SHOWN_PROPERTIES: usize = 5;

pub static CONSOLE: Interface = Interface::namespace("console").everywhere().members(&[
    method("error", 0, error),
    method("assert", 0, |c| if c.flag(0) { c.ret(()) } else { log(c, "error", 1) }),
    generated(others),
]);

fn others() -> &'static [Member] {
    static MEMBERS: LazyLock<Vec<Member>> = LazyLock::new(|| {
        let silent = SILENT.iter().map(|name| method(name, 0, |c| c.ret(crate::inspector::console(c, 0))));
        silent.chain(LEVELS.iter().map(|name| method(name, 0, |c| log(c, c.member().name, 0)))).collect()
    });
    &MEMBERS
}

fn error(c: &Call) -> Result {
    if let Some(error) = c.rest::<Value>(0)?.iter().find(|value| value.is_error()) {
        c.record_error("Logged: ", error);
    }
    log(c, "error", 0)
}

/// <https://console.spec.whatwg.org/#formatter>
fn log(c: &Call, level: &'static str, first: usize) -> Result {
    crate::inspector::console(c, first);
    let mut parts = (first..c.count()).map(|index| shortened(describe(c, &c.value(index), true)));
    let format = parts.next().unwrap_or_default();
    let mut pieces = format.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| parts.next()).flatten() {
            Some(_) if piece.starts_with('c') => text += &piece[1..],
            Some(part) => text.extend([&part, &piece[1..]]),
            None => text.extend(["%", piece]),
        }
    }
    let text = parts.fold(text, |text, part| text + " " + &part);
    c.ret(c.emit(Happening::Console { level, text: shortened(text) }))
}

/// An object shows only its first properties: pages log their whole state.
fn describe(cx: &Realm, value: &Value, with_properties: bool) -> String {
    match value.native() {
        _ if !value.is_object() => cx.to_string(value).unwrap_or_else(|_| "Symbol()".into()),
        _ if value.is_error() => cx.describe_error(value),
        Some(object) => format!("[{}]", object.interface.name),
        None if cx.is_function(value) => "[Function]".into(),
        None => {
            let (keys, is_array) = (with_properties.then(|| cx.keys(value).ok()).flatten(), value.is_array());
            let property = |key: &Value| {
                let (name, shown) =
                    (describe(cx, key, false), describe(cx, &cx.get(value, key).ok()?, false));
                Some(if is_array { shown } else { format!("{name}: {shown}") })
            };
            let mut shown: Vec<_> =
                keys.iter().flatten().take(SHOWN_PROPERTIES).filter_map(property).collect();
            shown.extend(keys.is_none_or(|keys| keys.len() > SHOWN_PROPERTIES).then(|| "…".into()));
            if is_array { format!("[{}]", shown.join(", ")) } else { format!("{{{}}}", shown.join(", ")) }
        }
    }
}
