//! What a call gives back.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, ErrorKind, Result};

/// What a call returned.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    /// The tool's result, whole.
    pub value: Value,
    /// A note for a model about a result that has no room for one, such as an empty list.
    pub advice: Option<String>,
    /// What happened on the way, for logs.
    pub events: Vec<Event>,
    /// A PNG in base64, from a `screenshot` that wrote no file.
    pub image: Option<String>,
}

/// For a fault beside the call, which leaves its result as it is.
pub(crate) fn warn(outcome: &mut Result<Reply>, message: &str) {
    match outcome {
        Ok(reply) => {
            let data = serde_json::json!({ "message": message });
            reply.events.push(Event { event: "warning".into(), data });
            let advice = reply.advice.take();
            reply.advice = Some(advice.map_or(message.into(), |advice| format!("{message}\n{advice}")));
        }
        Err(error) => *error = error.clone().map_message(|cause| format!("{cause}\n{message}")),
    }
}

/// One line of the event log.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// `navigate`, `challenge`, `outcome_reported` or `warning`.
    pub event: Cow<'static, str>,
    /// The event's fields.
    pub data: Value,
}

pub(crate) fn to_json(result: impl Serialize) -> Result<Value> {
    serde_json::to_value(result).map_err(|cause| Error::new(ErrorKind::Internal, cause.to_string()))
}
