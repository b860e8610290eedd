//! What a call gives back.

use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, ErrorKind, Result};

/// What a call returned.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reply {
    /// The tool's result, whole.
    pub value: Value,
    /// A note for a model about a result that has no room for one, such as an empty list.
    pub advice: Option<String>,
    /// What happened on the way, for logs.
    pub events: Vec<Event>,
}

impl Reply {
    /// For a fault beside the call, which leaves its result as it is.
    pub(crate) fn warn(&mut self, message: String) {
        self.events.push(Event { event: "warning", data: serde_json::json!({ "message": message }) });
        self.advice =
            Some(self.advice.take().map_or(message.clone(), |advice| format!("{message}\n{advice}")));
    }
}

/// One line of the event log.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// `navigate`, `challenge` or `warning`.
    pub event: &'static str,
    /// The event's fields.
    pub data: Value,
}

pub(crate) fn to_json(result: impl Serialize) -> Result<Value> {
    serde_json::to_value(result).map_err(|cause| Error::new(ErrorKind::Internal, cause.to_string()))
}
