//! Logins on the move: the formats that browsers and tools export, read and written back.

mod fields;
mod json;
mod netscape;
mod playwright;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::fields::dotted_domain;
pub use self::json::cookie_from_json;
use crate::Cookie;
use crate::cookies::bytes;

/// Serialises as Playwright's `storageState`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct State {
    #[serde(serialize_with = "playwright::serialize_cookies")]
    pub cookies: Vec<Cookie>,
    pub origins: Vec<OriginState>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OriginState {
    /// Serialised, as in `https://example.com`.
    pub origin: String,
    #[serde(rename = "localStorage", default)]
    pub local_storage: Vec<StorageItem>,
    #[serde(rename = "indexedDB", default, skip_serializing_if = "Vec::is_empty")]
    pub indexed_db: Vec<Database>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StorageItem {
    pub name: String,
    pub value: String,
}

/// An IndexedDB database, as Playwright writes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Database {
    pub name: String,
    pub version: u64,
    pub stores: Vec<Map<String, Value>>,
}

/// The text never holds a cookie's value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ParseError {
    pub line: usize,
    pub problem: String,
}

/// What a file holds.
#[derive(Debug, Default)]
pub struct Parsed {
    pub state: State,
    /// Why each cookie that is not in `state` was left out.
    pub skipped: Vec<ParseError>,
    pub layout: Layout,
}

/// How a file was written, so that it can be written again with nothing changed but what did change.
#[derive(Debug)]
pub struct Layout(Format);

#[derive(Debug)]
enum Format {
    Json(json::Layout),
    Netscape(netscape::Layout),
}

/// An entry of a file as it was written, with the cookie that it gave, if any.
type Entry<T> = (T, Option<Cookie>);

impl Default for Layout {
    /// Playwright's.
    fn default() -> Layout {
        Layout(Format::Json(json::Layout::default()))
    }
}

impl Layout {
    pub fn cookies_txt() -> Layout {
        Layout(Format::Netscape(netscape::Layout::default()))
    }

    /// Whether the format has room for `localStorage` and IndexedDB.
    pub fn holds_storage(&self) -> bool {
        matches!(&self.0, Format::Json(layout) if layout.holds_storage())
    }

    pub fn write(&self, state: &State) -> Vec<u8> {
        match &self.0 {
            Format::Json(layout) => format!("{:#}\n", layout.write(state)).into(),
            Format::Netscape(layout) => bytes::to_bytes(&layout.write(&state.cookies)),
        }
    }
}

/// Reads `storageState`, a JSON list of cookies, or `cookies.txt`. An empty text is an empty state.
///
/// A bad cookie is skipped. If there is no good one, the text is taken for something else, and refused.
pub fn parse(text: &str) -> Result<Parsed, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    // A line of cookies.txt can start with the bracket of an IPv6 address.
    let is_json = text.trim_start().starts_with(['{', '[']) && !text.trim_start().starts_with("[::");
    let parsed = match is_json {
        _ if text.trim().is_empty() => Parsed::default(),
        true => json::parse(text)?,
        false => netscape::parse(text),
    };
    match parsed.skipped.first() {
        Some(error) if parsed.state == State::default() => Err(error.clone()),
        _ => Ok(parsed),
    }
}

/// [`parse`] for a file, whose cookies need not be UTF-8.
pub fn parse_bytes(file: &[u8]) -> Result<Parsed, ParseError> {
    let is_json = file.trim_ascii_end().ends_with(b"}") || file.trim_ascii_end().ends_with(b"]");
    match str::from_utf8(file) {
        Ok(text) if is_json => parse(text),
        _ => parse(&bytes::to_text(file)),
    }
}

/// A file's entries for `cookies`: in their old places and spelling, and the new ones after them. Entries
/// that gave no cookie stay. `write` is given a changed cookie's old entry.
fn merge<T: Clone>(
    entries: &[Entry<T>],
    cookies: &[Cookie],
    write: impl Fn(&Cookie, Option<&T>) -> T,
) -> Vec<T> {
    let mut unplaced: HashMap<_, _> = cookies.iter().map(|cookie| (cookie.identity(), cookie)).collect();
    let mut merged = Vec::new();
    for (written, old) in entries {
        match old.as_ref().map(|old| (old, unplaced.remove(&old.identity()))) {
            Some((_, None)) => {}
            Some((old, Some(new))) if old != new => merged.push(write(new, Some(written))),
            _ => merged.push(written.clone()),
        }
    }
    let new = cookies.iter().filter(|cookie| unplaced.contains_key(&cookie.identity()));
    merged.extend(new.map(|cookie| write(cookie, None)));
    merged
}
