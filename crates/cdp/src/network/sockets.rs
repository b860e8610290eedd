//! The `Network` domain's events about a page's WebSockets.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use net::websocket::{Event, Message};
use net::{Answering, Bytes, Hop};
use serde_json::{Value, json};
use url::Url;

use super::describe_headers;
use super::tap::{failure, prepare, status_text};
use crate::now;
use crate::session::Topic;
use crate::target::Target;

pub(super) struct SocketTap {
    target: Arc<Target>,
    id: String,
}

impl SocketTap {
    pub fn new(target: Arc<Target>, id: String, url: &Url) -> Self {
        let tap = Self { target, id };
        tap.emit("Created", || json!({"url": url}));
        tap
    }

    fn emit(&self, event: &str, params: impl FnOnce() -> Value) {
        self.target.emit(Topic::Network, &format!("Network.webSocket{event}"), || {
            let mut params = params();
            (params["requestId"], params["timestamp"]) = (json!(self.id), json!(now()));
            params
        });
    }
}

fn frame(message: &Message, is_masked: bool) -> Value {
    let (opcode, payload) = match message {
        Message::Text(text) => (1, text.clone()),
        Message::Binary(bytes) => (2, STANDARD.encode(bytes)),
    };
    json!({"response": {"opcode": opcode, "mask": is_masked, "payloadData": payload}})
}

impl net::Tap for SocketTap {
    fn answer<'a>(&'a self, mut hop: Hop<'a, '_>) -> Answering<'a> {
        Box::pin(async move {
            let (message, conditions) = prepare(&self.target, &mut hop).await;
            if conditions.iter().any(|conditions| conditions.is_offline) {
                return Err(failure("INTERNET_DISCONNECTED"));
            }
            let sent = describe_headers(&hop.wire_headers(&message));
            self.emit(
                "WillSendHandshakeRequest",
                || json!({"wallTime": now(), "request": {"headers": sent}}),
            );
            let answer = hop.send(message).await?;
            self.emit("HandshakeResponseReceived", || {
                let (status, headers) = (answer.status, describe_headers(&answer.headers));
                json!({"response": {"status": status, "statusText": status_text(status), "headers": headers}})
            });
            Ok(answer)
        })
    }

    fn data(&self, _: &Bytes) {}

    fn end(&self, _: Result<(), &net::Error>) {}

    fn socket_sent(&self, message: &Message) {
        self.emit("FrameSent", || frame(message, true));
    }

    fn socket_event(&self, event: &Event) {
        match event {
            Event::Open { .. } => {}
            Event::Message(message, _) => self.emit("FrameReceived", || frame(message, false)),
            Event::Closed(outcome) => {
                if let Err(error) = outcome {
                    self.emit("FrameError", || json!({"errorMessage": error.message}));
                }
                self.emit("Closed", || json!({}));
            }
        }
    }
}
