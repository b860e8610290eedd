//! URLs as callers give them.

use url::Url;

use crate::error::{Error, ErrorKind, Result};
use crate::strings::shorten;

pub(crate) fn absolute_url(text: &str) -> Result<Url> {
    let cause = match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => return Ok(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
            "it must start with http:// or https://".into()
        }
        Err(cause) => cause.to_string(),
    };
    let shown = shorten(&without_login(text), 200);
    Err(Error::new(ErrorKind::InvalidUrl, format!("invalid URL {shown:?}: {cause}")))
}

/// For a text that does not parse, so that whatever stands between a colon and the last `@` may be a password.
fn without_login(text: &str) -> String {
    let (scheme, rest) = text.split_at(text.find("://").map_or(0, |at| at + 3));
    match rest.rsplit_once('@') {
        Some((login, place)) if login.contains(':') => format!("{scheme}…@{place}"),
        _ => text.to_owned(),
    }
}
