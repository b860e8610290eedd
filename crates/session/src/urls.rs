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
    Err(Error::new(ErrorKind::InvalidUrl, format!("invalid URL {:?}: {cause}", shorten(text, 200))))
}
