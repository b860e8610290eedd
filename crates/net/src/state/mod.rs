//! Logins on the move: reads the formats that browsers and tools export, and writes Playwright's.

mod fields;
mod json;
mod netscape;

use serde::{Deserialize, Serialize, Serializer};

pub use self::json::cookie_from_json;
use crate::{Cookie, SameSite};

/// Serialises as Playwright's `storageState`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct State {
    #[serde(serialize_with = "serialize_cookies")]
    pub cookies: Vec<Cookie>,
    pub origins: Vec<OriginState>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OriginState {
    /// Serialised, as in `https://example.com`.
    pub origin: String,
    #[serde(rename = "localStorage", default)]
    pub local_storage: Vec<StorageItem>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StorageItem {
    pub name: String,
    pub value: String,
}

/// The text never holds a cookie's value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ParseError {
    pub line: usize,
    pub problem: String,
}

/// Reads `storageState`, a JSON list of cookies, or `cookies.txt`. An empty text is an empty state.
pub fn parse(text: &str) -> Result<State, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    // A line of cookies.txt can start with the bracket of an IPv6 address.
    let is_json = text.trim_start().starts_with(['{', '[']) && !text.trim_start().starts_with("[::");
    if is_json { json::parse(text) } else { netscape::parse(text) }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PlaywrightCookie<'a> {
    name: &'a str,
    value: &'a str,
    domain: String,
    path: &'a str,
    expires: i64,
    http_only: bool,
    secure: bool,
    same_site: &'static str,
}

fn serialize_cookies<S: Serializer>(cookies: &[Cookie], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cookies.iter().map(|cookie| PlaywrightCookie {
        name: &cookie.name,
        value: &cookie.value,
        domain: format!("{}{}", if cookie.host_only { "" } else { "." }, cookie.domain),
        path: &cookie.path,
        expires: cookie.expires.unwrap_or(-1),
        http_only: cookie.http_only,
        secure: cookie.secure,
        same_site: match cookie.same_site {
            SameSite::None => "None",
            SameSite::Unspecified | SameSite::Lax => "Lax",
            SameSite::Strict => "Strict",
        },
    }))
}
