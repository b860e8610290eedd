//! The way back to one client. Sending never waits, so a client that stops reading harms only itself.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde_json::Value;
use tokio::sync::{Notify, mpsc};

use crate::call::{Error, Result};

/// A client that has this much waiting for it is disconnected.
const MAX_UNSENT_BYTES: usize = 128 << 20;
/// With this much of its commands unanswered, a client's further ones are refused.
const MAX_UNANSWERED_BYTES: usize = 128 << 20;

pub struct Connection {
    outbox: mpsc::UnboundedSender<String>,
    pub unsent_bytes: AtomicUsize,
    pub unanswered_bytes: AtomicUsize,
    /// Signalled to end the connection.
    pub hang_up: Notify,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    params: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
}

impl Connection {
    pub fn new() -> (Self, mpsc::UnboundedReceiver<String>) {
        let (outbox, unsent) = mpsc::unbounded_channel();
        (Self { outbox, unsent_bytes: 0.into(), unanswered_bytes: 0.into(), hang_up: Notify::new() }, unsent)
    }

    pub fn is_backlogged(&self) -> bool {
        self.unanswered_bytes.load(Ordering::Relaxed) > MAX_UNANSWERED_BYTES
    }

    pub fn answer(&self, id: impl Into<Option<i64>>, session_id: Option<&str>, result: Result) {
        let (result, error) = (result.as_ref().ok(), result.as_ref().err());
        self.send(&Outgoing { id: id.into(), result, error, session_id, ..Outgoing::default() });
    }

    pub fn notify(&self, session_id: Option<&str>, method: &str, params: &Value) {
        self.send(&Outgoing {
            method: Some(method),
            params: Some(params),
            session_id,
            ..Outgoing::default()
        });
    }

    fn send(&self, message: &Outgoing) {
        if self.unsent_bytes.load(Ordering::Relaxed) > MAX_UNSENT_BYTES {
            return self.hang_up.notify_one();
        }
        let text = serde_json::to_string(message).expect("JSON values have text keys");
        self.unsent_bytes.fetch_add(text.len(), Ordering::Relaxed);
        // It fails only once the client is gone.
        self.outbox.send(text).ok();
    }
}
