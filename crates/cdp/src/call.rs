//! One command of a client: its typed parameters, and its one answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::session::Session;

pub type Result<T = Value> = std::result::Result<T, Error>;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const NO_SUCH_SESSION: i32 = -32001;
const UNKNOWN_METHOD: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const SERVER_ERROR: i32 = -32000;
const NOT_FOUND: &str = "wasn't found";

/// Drivers tell errors apart by their text, so where Chrome has a message for the case, ours is the same.
#[derive(Clone, Debug, Serialize)]
pub struct Error {
    pub code: i32,
    pub message: String,
}

impl Error {
    /// Not so for a method that was found, and refused with a reason.
    pub fn is_unknown_method(&self) -> bool {
        self.code == UNKNOWN_METHOD && self.message.ends_with(NOT_FOUND)
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self { code: SERVER_ERROR, message }
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

pub fn invalid(problem: impl std::fmt::Display) -> Error {
    Error { code: INVALID_PARAMS, message: format!("Invalid parameters: {problem}") }
}

pub fn unknown(call: &Call) -> Result {
    Err(Error { code: UNKNOWN_METHOD, message: format!("'{}' {NOT_FOUND}", call.method) })
}

/// Refuses a known method whose parameters ask for what this runtime does not do.
pub fn unsupported(call: &Call, what: &str) -> Result {
    Err(Error {
        code: UNKNOWN_METHOD,
        message: format!("'{}' {NOT_FOUND}: {what} is not supported", call.method),
    })
}

/// The answer of a method that has no results.
pub fn done() -> Result {
    Ok(json!({}))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    pub id: i64,
    pub method: String,
    #[serde(default)]
    pub params: Value,
    pub session_id: Option<String>,
}

impl Command {
    pub fn parse(message: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(message).or_else(|_| serde_json::from_slice(&mend_surrogates(message)))
    }
}

/// A script's string may hold half of a surrogate pair, which Rust's cannot: it becomes U+FFFD.
fn mend_surrogates(json: &[u8]) -> Vec<u8> {
    const ESCAPE: usize = r"\uD800".len();
    let unit_at = |at: usize| {
        let digits = json.get(at..at + ESCAPE)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut mended, mut at) = (json.to_vec(), 0);
    while at < json.len() {
        at += match (unit_at(at), unit_at(at + ESCAPE)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE,
            (Some(0xD800..=0xDFFF), _) => {
                mended[at..at + ESCAPE].copy_from_slice(br"\uFFFD");
                ESCAPE
            }
            _ if json[at] == b'\\' => 2,
            _ => 1,
        };
    }
    mended
}

/// A command that is dropped unanswered, as when its page closes, fails.
pub struct Call {
    pub session: Arc<Session>,
    pub method: String,
    pub params: Value,
    id: i64,
    /// What it counts against its connection's backlog.
    bytes: usize,
    deferred: AtomicBool,
    answered: AtomicBool,
}

impl Call {
    pub fn new(
        session: Arc<Session>,
        Command { id, method, params, .. }: Command,
        bytes: usize,
    ) -> Arc<Self> {
        session.connection.unanswered_bytes.fetch_add(bytes, Ordering::Relaxed);
        Arc::new(Self { session, method, params, id, bytes, deferred: false.into(), answered: false.into() })
    }

    pub fn domain(&self) -> &str {
        self.method.split_once('.').map_or("", |(domain, _)| domain)
    }

    /// The method's name within its domain.
    pub fn name(&self) -> &str {
        self.method.split_once('.').map_or("", |(_, name)| name)
    }

    /// A parameter. Ask for an `Option` where it may be missing.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Result<T> {
        T::deserialize(&self.params[name]).map_err(|error| match self.params[name] {
            Value::Null => invalid(format_args!("{name} is missing")),
            _ => invalid(format_args!("{name}: {error}")),
        })
    }

    /// An optional parameter, or else `false`, zero or nothing.
    pub fn or_default<'a, T: Deserialize<'a> + Default>(&'a self, name: &str) -> Result<T> {
        self.get(name).map(Option::unwrap_or_default)
    }

    /// Keeps the command to be answered later. What its handler returns is then ignored, unless it is an error.
    pub fn defer(self: &Arc<Self>) -> Arc<Self> {
        self.deferred.store(true, Ordering::Relaxed);
        self.clone()
    }

    /// Answers with what a handler returned.
    pub fn conclude(&self, result: Result) {
        if result.is_err() || !self.deferred.load(Ordering::Relaxed) {
            self.answer(result);
        }
    }

    pub fn answer(&self, result: Result) {
        if !self.answered.swap(true, Ordering::Relaxed) {
            self.session.connection.answer(self.id, self.session.wire_id(), result);
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.answer(Err("Inspected target navigated or closed".into()));
        self.session.connection.unanswered_bytes.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
