//! The one error type of a call: a kind for programs and a message for people.

use serde::{Deserialize, Serialize};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. The message names the cause and, where there is one, the way out.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    code: i32,
    message: String,
}

/// The class of an [`Error`]; `error.data.kind` on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// Not an absolute `http` or `https` URL.
    InvalidUrl,
    /// The host name did not resolve.
    Dns,
    /// The connection failed or broke, or the server's answer was unusable.
    Connect,
    /// The certificate or the handshake was refused.
    Tls,
    /// The proxy could not be reached or refused the request.
    Proxy,
    /// The call's deadline passed.
    Timeout,
    /// Redirects, refreshes or script navigations did not end.
    TooManyRedirects,
    /// A body or a file is over its limit.
    TooLarge,
    /// A policy or `--max-tabs` refused, or a server refused a search or a download.
    Blocked,
    /// The selector does not parse.
    InvalidSelector,
    /// The ref names nothing in the current page.
    StaleRef,
    /// The tool needs a page, and none is open.
    NoPage,
    /// The evaluated code threw.
    ScriptError,
    /// The request, the tool's name or a parameter is wrong.
    InvalidParams,
    /// A file could not be read or written.
    Io,
    /// Chrome is missing, or would not start, or has crashed.
    Engine,
    /// The caller cancelled the call.
    Cancelled,
    /// The process that ran the page ended. The session goes on, without its tabs.
    Crashed,
    /// A fault in the runtime itself.
    Internal,
}

impl ErrorKind {
    /// The name on the wire.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidUrl => "invalid_url",
            Self::Dns => "dns",
            Self::Connect => "connect",
            Self::Tls => "tls",
            Self::Proxy => "proxy",
            Self::Timeout => "timeout",
            Self::TooManyRedirects => "too_many_redirects",
            Self::TooLarge => "too_large",
            Self::Blocked => "blocked",
            Self::InvalidSelector => "invalid_selector",
            Self::StaleRef => "stale_ref",
            Self::NoPage => "no_page",
            Self::ScriptError => "script_error",
            Self::InvalidParams => "invalid_params",
            Self::Io => "io",
            Self::Engine => "engine",
            Self::Cancelled => "cancelled",
            Self::Crashed => "crashed",
            Self::Internal => "internal",
        }
    }

    /// The small negative codes are the ones that programs written for 0.0.21 have seen.
    fn code(self) -> i32 {
        match self {
            Self::InvalidParams => -32602,
            Self::Internal | Self::Crashed => -32603,
            Self::ScriptError => -1,
            Self::NoPage => -3,
            Self::InvalidSelector => -4,
            Self::StaleRef => -7,
            _ => -2,
        }
    }
}

impl Error {
    /// An error of this kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, code: kind.code(), message: message.into() }
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The JSON-RPC error code.
    pub fn code(&self) -> i32 {
        self.code
    }

    pub(crate) fn invalid_params(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidParams, message)
    }

    pub(crate) fn unknown_method(message: String) -> Self {
        Self { code: -32601, ..Self::invalid_params(message) }
    }

    pub(crate) fn file(verb: &str, path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {verb} {}: {cause}", path.display()))
    }

    pub(crate) fn map_message(self, change: impl FnOnce(String) -> String) -> Self {
        Self { message: change(self.message), ..self }
    }

    /// Not a `From`, which would make `net` part of the public API.
    #[doc(hidden)]
    pub fn network(error: net::Error) -> Self {
        let kind = match error.kind {
            net::ErrorKind::InvalidUrl => ErrorKind::InvalidUrl,
            net::ErrorKind::Dns => ErrorKind::Dns,
            net::ErrorKind::Connect => ErrorKind::Connect,
            net::ErrorKind::Tls => ErrorKind::Tls,
            net::ErrorKind::Proxy => ErrorKind::Proxy,
            net::ErrorKind::Timeout => ErrorKind::Timeout,
            net::ErrorKind::TooManyRedirects => ErrorKind::TooManyRedirects,
            net::ErrorKind::TooLarge => ErrorKind::TooLarge,
            net::ErrorKind::Blocked => ErrorKind::Blocked,
            net::ErrorKind::Cancelled => ErrorKind::Cancelled,
            net::ErrorKind::Write => ErrorKind::Io,
        };
        Self::new(kind, error.message)
    }
}

/// Not a `From`, which would make `tab` part of the public API.
pub(crate) fn from_tab(error: tab::Error) -> Error {
    let kind = match error {
        tab::Error::Network(error) => return Error::network(error),
        tab::Error::TooManyNavigations(_) => ErrorKind::TooManyRedirects,
        tab::Error::Cancelled => ErrorKind::Cancelled,
        tab::Error::Engine(_) => ErrorKind::Engine,
        tab::Error::NoPage => ErrorKind::NoPage,
        tab::Error::StaleRef(_) | tab::Error::OtherTab(..) => ErrorKind::StaleRef,
        tab::Error::TooManyTabs(_) => ErrorKind::Blocked,
        tab::Error::Script(ref cause) if cause.timed_out => ErrorKind::Timeout,
        tab::Error::Script(_) => ErrorKind::ScriptError,
        tab::Error::NoSuchTab(_)
        | tab::Error::EndOfHistory { .. }
        | tab::Error::NeedsResubmit
        | tab::Error::Input(_) => ErrorKind::InvalidParams,
    };
    Error::new(kind, error.to_string())
}
