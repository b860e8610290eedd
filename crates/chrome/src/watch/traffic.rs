//! A page's requests: which are under way, how they ended, and the data that they brought.

use std::sync::Arc;
use std::time::{Duration, Instant};

use browsing::{Capture, Happening, Limit, Problem, RequestRecord, SocketMessage};
use net::websocket::Message;
use net::{Destination, Response};
use serde_json::{Value, json};
use url::Url;

use super::documents::{header_map, pairs, request_url};
use super::{MAX_NOTICES_FOR_CAPTURE, Notice, Target, Watcher};
use crate::connection::{Channel, text};

/// A body that the page never reads is never finished, so one that has stopped arriving is not waited for.
const STALLED_BODY: Duration = Duration::from_millis(1000);
const TEXT_FRAME: u8 = 1;
const MAX_CAPTURE_BYTES: u64 = 8 << 20;

pub(crate) struct Request {
    pub(super) session: Arc<str>,
    pub(super) loader: Value,
    record: RequestRecord,
    content_type: String,
    bytes: u64,
    started: Instant,
    last_heard: Option<Instant>,
}

impl Request {
    /// Whether the page is likely to be waiting for it. One that takes longer than `patience` is a long poll.
    pub fn is_awaited(&self, patience: Duration) -> bool {
        let is_stalled = self.last_heard.is_some_and(|then| then.elapsed() > STALLED_BODY);
        let is_stream = self.content_type == "text/event-stream" || is_stalled;
        self.started.elapsed() < patience && !(is_stream && self.record.destination == Destination::Data)
    }
}

impl Watcher {
    pub(super) fn follow_traffic(&self, target: &mut Target, from: &Channel, event: &str, params: &Value) {
        let id = text(&params["requestId"]);
        match event {
            "requestWillBeSent" => {
                let destination = match text(&params["type"]) {
                    "Document" if params["frameId"] == *target.id => Destination::Document,
                    "Document" => Destination::Frame,
                    "Script" => Destination::Script,
                    "Stylesheet" => Destination::Style,
                    "XHR" | "Fetch" => Destination::Data,
                    _ => return,
                };
                if destination == Destination::Frame {
                    target.asked_to_leave = None;
                }
                // A redirect goes on under the same id, and the first hop is the one that the page made.
                if let Some(url) =
                    request_url(&params["request"]).filter(|_| !target.requests.contains_key(id))
                {
                    let method = text(&params["request"]["method"]).to_owned();
                    self.begin(
                        target,
                        from,
                        params,
                        RequestRecord { method, url, destination, status: None },
                    );
                }
            }
            "webSocketCreated" => Url::parse(text(&params["url"])).into_iter().for_each(|url| {
                let record =
                    RequestRecord { method: "GET".into(), url, destination: Destination::Data, status: None };
                self.begin(target, from, params, record);
            }),
            "webSocketHandshakeResponseReceived" | "webSocketClosed" => {
                target.sockets.remove(id);
                if let Some(Request { record, .. }) = target.requests.remove(id) {
                    let record = RequestRecord { status: status(&params["response"]), ..record };
                    target.sockets.extend(record.status.map(|_| (id.to_owned(), record.url.clone())));
                    target.note(Happening::Request(record));
                    target.last_socket_message = Some(Instant::now());
                }
            }
            "webSocketFrameReceived" | "webSocketFrameSent" => {
                let (Some(url), frame) = (target.sockets.get(id).cloned(), &params["response"]) else {
                    return;
                };
                let message = match frame["opcode"] == TEXT_FRAME {
                    true => Message::Text(text(&frame["payloadData"]).into()),
                    false => Message::Binary(crate::from_base64(&frame["payloadData"]).into()),
                };
                target.last_socket_message = Some(Instant::now());
                if target.notices.len() < MAX_NOTICES_FOR_CAPTURE {
                    let was_sent = event == "webSocketFrameSent";
                    target.note(Happening::Message(SocketMessage { url, was_sent, message }));
                }
            }
            "responseReceived" | "dataReceived" => {
                let Some(request) = target.requests.get_mut(id) else { return };
                let response = &params["response"];
                request.last_heard = Some(Instant::now());
                request.bytes += params["dataLength"].as_u64().unwrap_or_default();
                if let Some(status) = status(response) {
                    (request.record.status, request.content_type) =
                        (Some(status), text(&response["mimeType"]).to_owned());
                    // What a service worker answers is not intercepted.
                    if request.record.destination == Destination::Document
                        && response["fromServiceWorker"] == true
                    {
                        let (headers, url) =
                            (header_map(pairs(&response["headers"])), request.record.url.clone());
                        target.navigation.incoming.get_or_insert(Response {
                            status,
                            headers,
                            ..Response::local(url, "", "")
                        });
                    }
                }
            }
            "loadingFinished" | "loadingFailed" => {
                target
                    .requests
                    .remove(id)
                    .into_iter()
                    .for_each(|request| self.end(target, from, params, request));
            }
            _ => {}
        }
    }

    fn begin(&self, target: &mut Target, from: &Channel, params: &Value, record: RequestRecord) {
        if !record.url.has_host() {
            return;
        }
        target.requests_made += 1;
        if target.requests_made > self.options.max_requests {
            from.send("Network.setBlockedURLs", json!({"urls": ["*"]}));
            target.note(Limit::Requests(self.options.max_requests));
        }
        let (session, loader, started) = (from.session.clone(), params["loaderId"].clone(), Instant::now());
        let request = Request {
            session,
            loader,
            record,
            content_type: String::new(),
            bytes: 0,
            started,
            last_heard: None,
        };
        target.requests.insert(text(&params["requestId"]).to_owned(), request);
    }

    fn end(&self, target: &mut Target, from: &Channel, params: &Value, request: Request) {
        let Request { record, content_type, bytes, .. } = request;
        let place = net::describe_url(&record.url);
        match (record.destination, record.status, params["errorText"].as_str()) {
            (Destination::Document | Destination::Style, ..) => {}
            (_, None, Some(cause)) if params["canceled"] != true => {
                let refusal = self.relay.as_ref().and_then(|relay| relay.outcome(&record.url)?.err());
                let cause =
                    params["corsErrorStatus"]["corsError"].as_str().map_or(cause, |_| "refused by CORS");
                target.note(Problem::Fetch(
                    refusal.map_or_else(|| format!("{place}: {cause}"), |error| error.message),
                ));
            }
            (Destination::Script, Some(status @ 400..), _) => {
                target.note(Problem::Fetch(format!("{place}: status {status}")))
            }
            (Destination::Data, Some(status), None)
                if bytes <= MAX_CAPTURE_BYTES && target.notices.len() < MAX_NOTICES_FOR_CAPTURE =>
            {
                let body = from.ask("Network.getResponseBody", json!({"requestId": params["requestId"]}));
                let (url, method) = (record.url.clone(), record.method.clone());
                target.notices.push(Notice::Data(
                    Capture { url, method, status, content_type, body: Default::default() },
                    body,
                ));
            }
            _ => {}
        }
        target.note(Happening::Request(record));
    }
}

fn status(response: &Value) -> Option<u16> {
    response["status"].as_u64()?.try_into().ok()
}
