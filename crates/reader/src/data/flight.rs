//! The React Server Components payload that Next.js streams into a page, a piece per script.

use serde_json::{Map, Value};

use super::scripts::first_value;

const PUSH: &str = "self.__next_f.push(";

pub fn is_push(code: &str) -> bool {
    let code = code.trim_start();
    code.starts_with(PUSH) || code.starts_with("(self.__next_f")
}

/// The rows that hold data or text, by id. Rows that only name modules or preloads are left out.
pub fn rows(scripts: &[&str]) -> Option<Value> {
    let stream: String = scripts.iter().flat_map(|code| code.split(PUSH).skip(1)).filter_map(piece).collect();
    let (mut rest, mut rows) = (stream.as_str(), Map::new());
    while let Some((id, row)) = rest.split_once(':') {
        let value;
        (value, rest) = match text_row(row) {
            Some((text, after)) => (Some(text.into()), after),
            None => {
                let (line, after) = row.split_once('\n').unwrap_or((row, ""));
                (serde_json::from_str(line).ok(), after)
            }
        };
        rows.extend(value.map(|value| (id.trim().to_owned(), value)));
    }
    (!rows.is_empty()).then(|| rows.into())
}

/// The text in the argument `[1, "text"]`.
fn piece(argument: &str) -> Option<String> {
    let (kind, text): (u8, String) = serde_json::from_value(first_value(argument)?.ok()?).ok()?;
    (kind == 1).then_some(text)
}

/// `T`, a length in hexadecimal bytes, a comma and the text. No line feed ends it.
fn text_row(row: &str) -> Option<(&str, &str)> {
    let row = row.strip_prefix('T')?;
    let (length, rest) = row.split_at(row.find(|c: char| !c.is_ascii_hexdigit())?);
    rest.strip_prefix(',')?.split_at_checked(usize::from_str_radix(length, 16).ok()?)
}
