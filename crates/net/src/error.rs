//! Why a request failed. Messages name the cause and the way out, and never hold a query or credentials.

use url::{Position, Url};

const MAX_SHOWN_PATH: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    InvalidUrl,
    Dns,
    /// No connection, or one that broke or spoke nonsense.
    Connect,
    Tls,
    Proxy,
    Timeout,
    TooManyRedirects,
    TooLarge,
    /// Refused by the address policy or the same-origin policy.
    Blocked,
    Cancelled,
    /// A download could not be written.
    Write,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into() }
    }

    pub(crate) fn at(kind: ErrorKind, url: &Url, cause: impl std::fmt::Display) -> Error {
        Error::new(kind, format!("{}: {cause}", describe_url(url)))
    }
}

/// A URL as messages show it: short, and without the parts that carry secrets.
pub fn describe_url(url: &Url) -> String {
    if !url.has_host() {
        return format!("a {}: URL", url.scheme());
    }
    let (host, path) = (&url[Position::BeforeHost..Position::AfterPort], url.path());
    let shown = &path[..path.floor_char_boundary(MAX_SHOWN_PATH)];
    let ellipsis = if shown.len() < path.len() { "…" } else { "" };
    format!("{}://{host}{shown}{ellipsis}", url.scheme())
}
