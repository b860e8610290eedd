//! JSON-RPC: exactly one reply line for each request line, in order, with whole results.

use std::io::{self, BufRead, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use session::{Config, ErrorKind, Session};

use crate::lines::{self, BadLine, Messages};
use crate::{Outcome, VERSION};

const PARSE_ERROR: i32 = -32700;

#[derive(Serialize, Deserialize)]
pub struct Response {
    id: Value,
    #[serde(flatten)]
    pub answer: Answer,
    /// A fault beside the call, such as a state file that could not be saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl Response {
    pub fn new(id: Value, answer: Answer) -> Self {
        Self { id, answer, warning: None }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Result(Value),
    Error(Fault),
}

#[derive(Serialize, Deserialize)]
pub struct Fault {
    code: i32,
    pub message: String,
    data: FaultData,
}

#[derive(Serialize, Deserialize)]
struct FaultData {
    kind: String,
}

impl Answer {
    pub fn error(code: i32, kind: ErrorKind, message: String) -> Self {
        Self::Error(Fault { code, message, data: FaultData { kind: kind.as_str().to_owned() } })
    }
}

struct Request {
    id: Value,
    method: String,
    params: Value,
}

impl Request {
    fn parse(message: Result<Value, BadLine>) -> Result<Self, Answer> {
        let mut message = message.map_err(|fault| {
            let too_long = matches!(fault, BadLine::TooLong(_));
            let kind = if too_long { ErrorKind::TooLarge } else { ErrorKind::InvalidParams };
            Answer::error(PARSE_ERROR, kind, fault.to_string())
        })?;
        let mut take = |key| message.get_mut(key).map(Value::take).unwrap_or_default();
        let Value::String(method) = take("method") else {
            let shape = r#"a request needs a method, as in {"id": 1, "method": "help", "params": {}}"#;
            return Err(Answer::error(PARSE_ERROR, ErrorKind::InvalidParams, shape.to_owned()));
        };
        let params = Some(take("params")).filter(|params| !params.is_null()).unwrap_or_else(|| json!({}));
        Ok(Self { id: take("id"), method, params })
    }
}

pub fn run_on_stdio(config: Config, max_request_bytes: usize) -> Outcome {
    let ready = json!({"version": VERSION, "dispatch_budget_ms": config.timeout().as_millis()});
    let mut session = Session::new(config)?;
    lines::log_events(&[json!({"event": "ready", "data": ready})]);
    let requests = Messages::new(io::stdin().lock(), max_request_bytes);
    converse(
        |id, method, params| call(&mut session, id, method, params),
        requests,
        io::stdout().lock(),
        || (),
    );
    // State is saved after each call, and the system frees a large page faster than we can.
    std::mem::forget(session);
    Ok(())
}

/// Answers requests until the other side stops or sends `close`. Returns whether it sent `close`, in
/// which case `before_closing` ran ahead of the reply.
pub fn converse(
    mut respond: impl FnMut(Value, &str, Value) -> Response,
    requests: Messages<impl BufRead>,
    mut output: impl Write,
    before_closing: impl FnOnce(),
) -> bool {
    for message in requests {
        let response = match Request::parse(message) {
            Ok(Request { id, method, .. }) if method == "close" => {
                before_closing();
                let _ = lines::write(output, &Response::new(id, Answer::Result("bye".into())));
                return true;
            }
            Ok(Request { id, method, params }) => respond(id, &method, params),
            Err(answer) => Response::new(Value::Null, answer),
        };
        if lines::write(&mut output, &response).is_err() {
            break;
        }
    }
    false
}

pub fn call(session: &mut Session, id: Value, method: &str, params: Value) -> Response {
    let wants_text = params["reply"] == "text";
    match session.call(method, params) {
        Ok(reply) => {
            lines::log_events(&reply.events);
            let result = match (reply.value, reply.advice) {
                (Value::String(text), Some(advice)) if wants_text => format!("{text}\n{advice}").into(),
                (value, _) => value,
            };
            Response { id, warning: lines::warning(&reply.events), answer: Answer::Result(result) }
        }
        Err(error) => Response::new(id, Answer::error(error.code(), error.kind(), error.to_string())),
    }
}
