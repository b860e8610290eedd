//! Replies as plain text, for a model. A call asks for one with `"reply": "text"`.

mod receipt;
mod view;

use serde_json::Value;

pub(crate) use self::receipt::receipt;
pub(crate) use self::view::view;

/// For a result with no wording of its own: a line for each member or item.
pub(crate) fn lines(result: &Value) -> String {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match result {
        Value::Array(items) => list(items.iter().map(word)),
        Value::Object(members) => {
            let given = members.iter().filter(|(_, value)| !value.is_null());
            list(given.map(|(name, value)| format!("{name}: {}", word(value))))
        }
        other => word(other),
    }
}

pub(crate) fn list(lines: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<_> = lines.into_iter().collect();
    if lines.is_empty() { "(none)".into() } else { lines.join("\n") }
}

/// A page's words on one line, in quotes that they cannot close.
pub(crate) fn quoted(text: &str, max_chars: usize) -> String {
    Value::from(crate::strings::shorten(text, max_chars)).to_string()
}

/// "1,900", which is read at a glance.
fn grouped(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
