//! Follows each request of a page: applies its sessions' conditions, and sends the events of `Network`.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use browsing::without_fragment;
use net::{Answering, Bytes, Destination, ErrorKind, HeaderValue, Hop, HopAnswer, Message};
use serde_json::{Value, json};
use url::Url;

use super::event_stream::EventStream;
use super::sockets::SocketTap;
use super::{Conditions, Kept, MAX_KEPT_BYTES, describe_headers, matches_pattern};
use crate::page::Job;
use crate::session::Topic;
use crate::target::Target;
use crate::{lock, new_id, now};

/// Starts the message of an error that a client caused, which is Chrome's name for it.
const ERROR_PREFIX: &str = "net::ERR_";

/// Knows the target of each tab of one thread.
#[derive(Default)]
pub struct Watcher(pub Mutex<HashMap<u32, Arc<Target>>>);

pub(super) struct Exchange {
    pub target: Arc<Target>,
    pub id: String,
    pub frame_id: String,
    /// The protocol's `ResourceType`.
    pub kind: &'static str,
    loader_id: String,
    document_url: String,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    url: String,
    sent: Option<Bytes>,
    /// The latest hop's response, which is final unless another hop follows.
    response: Option<Value>,
    is_announced: bool,
    /// Whether that response would leave a tab on its page.
    is_no_document: bool,
    /// The body so far, unless it is not to be kept.
    body: Option<(Vec<Bytes>, net::Claim)>,
    size: usize,
    events: EventStream,
}

impl net::Observer for Watcher {
    fn tap(&self, request: &net::Request) -> Option<Arc<dyn net::Tap>> {
        static REQUESTS: AtomicU64 = AtomicU64::new(1);
        let net::Requester { tab, frame } = request.requester;
        let target = lock(&self.0).get(&tab).filter(|_| request.url.has_host())?.clone();
        let next_id = || format!("1.{}", REQUESTS.fetch_add(1, Ordering::Relaxed));
        if matches!(request.url.scheme(), "ws" | "wss") {
            return Some(Arc::new(SocketTap::new(target, next_id(), &request.url)));
        }
        let is_navigation = matches!(request.destination, Destination::Document | Destination::Frame);
        let mut traffic = lock(&target.traffic);
        traffic.count(1);
        // Drivers know a navigation's request by its having the id of its loader.
        let (id, loader_id) = if is_navigation {
            let id = traffic.next_loaders.entry(frame).or_insert_with(new_id);
            (id.clone(), id.clone())
        } else {
            (next_id(), traffic.loaders.get(&frame).cloned().unwrap_or_default())
        };
        let body = Some((Vec::new(), traffic.arriving.claim()));
        drop(traffic);
        let document =
            request.initiator.as_ref().filter(|_| !is_navigation).map_or(&request.url, |page| &page.url);
        Some(Arc::new(Exchange {
            id,
            loader_id,
            frame_id: target.frame_id(frame),
            kind: resource_type(request),
            document_url: document.to_string(),
            progress: Mutex::new(Progress { body, ..Progress::default() }),
            target,
        }))
    }
}

fn resource_type(request: &net::Request) -> &'static str {
    match request.destination {
        Destination::Document | Destination::Frame => "Document",
        Destination::Script => "Script",
        Destination::Style => "Stylesheet",
        Destination::Data
            if request.headers.get("accept").is_some_and(|kind| kind == "text/event-stream") =>
        {
            "EventSource"
        }
        Destination::Data if request.is_xhr => "XHR",
        Destination::Data => "Fetch",
        Destination::Image => "Image",
        Destination::Font => "Font",
        _ => "Other",
    }
}

/// An error that a client asked for. `name` is Chrome's, such as `ABORTED`.
pub(super) fn failure(name: &str) -> net::Error {
    net::Error::new(ErrorKind::Blocked, format!("{ERROR_PREFIX}{name}"))
}

/// Chrome's name for the error, which scripts look for, and the cause where that name hides it.
pub fn error_text(error: &net::Error) -> String {
    let name = match error.kind {
        _ if error.message.starts_with(ERROR_PREFIX) => return error.message.clone(),
        ErrorKind::Cancelled => return format!("{ERROR_PREFIX}ABORTED"),
        ErrorKind::Dns => return format!("{ERROR_PREFIX}NAME_NOT_RESOLVED"),
        ErrorKind::Connect if error.message.contains("refused") => {
            return format!("{ERROR_PREFIX}CONNECTION_REFUSED");
        }
        ErrorKind::Connect => "CONNECTION_FAILED",
        ErrorKind::InvalidUrl => "INVALID_URL",
        ErrorKind::Tls => "SSL_PROTOCOL_ERROR",
        ErrorKind::Proxy => "PROXY_CONNECTION_FAILED",
        ErrorKind::Timeout => "TIMED_OUT",
        ErrorKind::TooManyRedirects => "TOO_MANY_REDIRECTS",
        _ => "FAILED",
    };
    format!("{ERROR_PREFIX}{name} ({error})")
}

/// The protocol's `Request`.
pub(super) fn describe_request(message: &Message) -> Value {
    let mut request = json!({
        "url": without_fragment(&message.url),
        "method": message.method.as_str(),
        "headers": describe_headers(&message.headers),
        "initialPriority": "High",
        "referrerPolicy": "strict-origin-when-cross-origin",
    });
    if let Some(fragment) = message.url.fragment() {
        request["urlFragment"] = format!("#{fragment}").into();
    }
    if let Some(body) = message.body.as_ref().filter(|body| !body.is_empty()) {
        request["hasPostData"] = true.into();
        request["postData"] = String::from_utf8_lossy(body).into();
        request["postDataEntries"] = json!([{"bytes": STANDARD.encode(body)}]);
    }
    request
}

pub(super) fn status_text(status: u16) -> &'static str {
    axum::http::StatusCode::from_u16(status)
        .ok()
        .and_then(|status| status.canonical_reason())
        .unwrap_or_default()
}

/// The protocol's `Response`.
fn describe_response(url: &Url, answer: &HopAnswer, is_cached: bool) -> Value {
    let mime = answer.headers.get("content-type").and_then(|value| net::Mime::parse(value.to_str().ok()?));
    let (essence, charset) = mime.map(|mime| (mime.essence, mime.charset)).unwrap_or_default();
    json!({
        "url": without_fragment(url),
        "status": answer.status,
        "statusText": status_text(answer.status),
        "headers": describe_headers(&answer.headers),
        "mimeType": essence,
        "charset": charset.unwrap_or_default(),
        "connectionReused": false,
        "connectionId": 0,
        "fromDiskCache": is_cached,
        "fromServiceWorker": false,
        "encodedDataLength": 0,
        "responseTime": now() * 1000.0,
        "securityState": if url.scheme() == "https" { "secure" } else { "insecure" },
    })
}

/// Waits until the page may load, and gives what is to be sent for a hop, with the conditions of the page's sessions.
pub(super) async fn prepare(target: &Target, hop: &mut Hop<'_, '_>) -> (Message, Vec<Conditions>) {
    // The target holds the sender, so this cannot fail.
    target.held_by.subscribe().wait_for(Vec::is_empty).await.map(drop).ok();
    let mut message = hop.message();
    let conditions: Vec<_> =
        target.sessions().iter().map(|session| session.state().conditions.clone()).collect();
    let identity = target.setting(|state| state.overrides.identity.clone()).unwrap_or_default();
    for (name, value) in [("user-agent", identity.user_agent), ("accept-language", identity.accept_language)]
    {
        if let Some(value) = value.and_then(|value| HeaderValue::try_from(value).ok()) {
            message.headers.insert(name, value);
        }
    }
    for conditions in &conditions {
        message.headers.extend(conditions.extra_headers.clone());
        message.cache &= !conditions.bypasses_cache;
    }
    (message, conditions)
}

impl Exchange {
    fn emit(&self, method: &str, params: impl FnOnce() -> Value) {
        self.target.emit(Topic::Network, method, || {
            let mut params = params();
            (params["requestId"], params["timestamp"]) = (json!(self.id), json!(now()));
            params
        });
    }

    fn log(&self, text: &str) {
        let url = lock(&self.progress).url.clone();
        self.target.emit(Topic::Log, "Log.entryAdded", || {
            let text = format!("Failed to load resource: {text}");
            json!({"entry": {
                "source": "network", "level": "error", "text": text, "timestamp": now() * 1000.0,
                "url": url, "networkRequestId": self.id,
            }})
        });
    }

    fn keeps_bodies(&self) -> bool {
        self.target
            .sessions()
            .iter()
            .any(|session| session.wants(Topic::Network) || session.wants(Topic::Page))
    }

    fn keep(&self, received: Option<Bytes>) {
        if self.keeps_bodies() {
            let Progress { url, sent, response, .. } = &*lock(&self.progress);
            let mime = response
                .as_ref()
                .and_then(|response| response["mimeType"].as_str())
                .unwrap_or_default()
                .into();
            let (request_id, loader_id) = (self.id.clone(), self.loader_id.clone());
            lock(&self.target.traffic).keep(Kept {
                request_id,
                loader_id,
                url: url.clone(),
                kind: self.kind,
                mime,
                sent: sent.clone(),
                received,
            });
        }
    }

    async fn follow(&self, hop: &mut Hop<'_, '_>) -> Result<HopAnswer, net::Error> {
        let (mut message, conditions) = prepare(&self.target, hop).await;
        self.announce_request(&message);

        let is_blocked = |pattern: &String| matches_pattern(&format!("*{pattern}*"), message.url.as_str());
        if conditions.iter().flat_map(|conditions| &conditions.blocked_urls).any(is_blocked) {
            return Err(failure("BLOCKED_BY_CLIENT"));
        }
        let url = message.url.clone();
        let (answer, is_cached) = match self.pause_request(hop, &mut message).await? {
            Some(fulfilled) => (fulfilled, false),
            None if conditions.iter().any(|conditions| conditions.is_offline) => {
                return Err(failure("INTERNET_DISCONNECTED"));
            }
            None => {
                if let Some(latency) =
                    conditions.iter().map(|conditions| conditions.latency).find(|time| !time.is_zero())
                {
                    tokio::time::sleep(latency).await;
                }
                let answer = self.send_with_login(hop, &mut message).await?;
                let is_cached = message.cache && answer.is_cached();
                (self.pause_response(hop, &message, answer).await?, is_cached)
            }
        };
        self.announce_answer(hop, &message, &answer, is_cached);
        {
            let mut progress = lock(&self.progress);
            progress.response = Some(describe_response(&url, &answer, is_cached));
            progress.is_no_document =
                net::is_no_content(answer.status) || net::is_attachment(answer.status, &answer.headers);
        }
        if !(300..400).contains(&answer.status) {
            self.announce_response();
        }
        Ok(answer)
    }

    fn announce_request(&self, message: &Message) {
        let redirect = {
            let mut progress = lock(&self.progress);
            progress.url = without_fragment(&message.url).to_owned();
            progress.sent = message.body.clone().or(progress.sent.take());
            progress.response.take()
        };
        self.keep(None);
        self.emit("Network.requestWillBeSent", || {
            let mut params = json!({
                "loaderId": self.loader_id,
                "documentURL": self.document_url,
                "request": describe_request(message),
                "wallTime": now(),
                "initiator": {"type": "other"},
                "redirectHasExtraInfo": redirect.as_ref().is_some_and(|response| response["fromDiskCache"] == false),
                "type": self.kind,
                "frameId": self.frame_id,
                "hasUserGesture": false,
            });
            redirect.into_iter().for_each(|response| params["redirectResponse"] = response);
            params
        });
    }

    /// What went over the wire for one hop, cookies included.
    fn announce_answer(&self, hop: &Hop, message: &Message, answer: &HopAnswer, is_cached: bool) {
        if is_cached {
            return self.emit("Network.requestServedFromCache", || json!({}));
        }
        self.emit("Network.requestWillBeSentExtraInfo", || {
            let headers = describe_headers(&hop.wire_headers(message));
            json!({"associatedCookies": [], "headers": headers, "connectTiming": {"requestTime": now()}})
        });
        self.emit("Network.responseReceivedExtraInfo", || {
            let headers = describe_headers(&answer.headers);
            json!({"blockedCookies": [], "headers": headers, "resourceIPAddressSpace": "Unknown", "statusCode": answer.status})
        });
    }

    /// Tells of the latest response, which has proved to be the final one.
    fn announce_response(&self) {
        let response = {
            let mut progress = lock(&self.progress);
            let response = progress.response.clone().filter(|_| !progress.is_announced);
            progress.is_announced |= response.is_some();
            response
        };
        let Some(response) = response else { return };
        if let Some(status) = response["status"].as_u64().filter(|&status| status >= 400) {
            self.log(&format!(
                "the server responded with a status of {status} ({})",
                status_text(status as u16)
            ));
        }
        self.emit("Network.responseReceived", || {
            json!({
                "loaderId": self.loader_id,
                "type": self.kind,
                "hasExtraInfo": response["fromDiskCache"] == false,
                "response": response,
                "frameId": self.frame_id,
            })
        });
    }
}

impl net::Tap for Exchange {
    fn answer<'a>(&'a self, mut hop: Hop<'a, '_>) -> Answering<'a> {
        Box::pin(async move { self.follow(&mut hop).await })
    }

    fn data(&self, chunk: &Bytes) {
        self.announce_response();
        self.emit(
            "Network.dataReceived",
            || json!({"dataLength": chunk.len(), "encodedDataLength": chunk.len()}),
        );
        if self.kind == "EventSource" {
            let messages = lock(&self.progress).events.read(chunk);
            return messages
                .into_iter()
                .for_each(|message| self.emit("Network.eventSourceMessageReceived", || json!(message)));
        }
        let is_wanted = self.keeps_bodies();
        let mut progress = lock(&self.progress);
        progress.size += chunk.len();
        let size = progress.size;
        progress.body.take_if(|(_, claim)| !(is_wanted && claim.raise_to(size, MAX_KEPT_BYTES)));
        progress.body.iter_mut().for_each(|(chunks, _)| chunks.push(chunk.clone()));
    }

    fn end(&self, outcome: Result<(), &net::Error>) {
        let (chunks, size) = {
            let mut progress = lock(&self.progress);
            (progress.body.take().map(|(chunks, _)| chunks).unwrap_or_default(), progress.size)
        };
        // Drivers learn from this that no document will follow.
        let is_fruitless = self.kind == "Document" && lock(&self.progress).is_no_document;
        let aborted = net::Error::new(ErrorKind::Cancelled, "");
        match outcome.and(if is_fruitless { Err(&aborted) } else { Ok(()) }) {
            Ok(()) => {
                self.announce_response();
                let body = if let [whole] = &chunks[..] { whole.clone() } else { chunks.concat().into() };
                self.keep(Some(body).filter(|body| body.len() == size));
                self.emit("Network.loadingFinished", || json!({"encodedDataLength": size}));
            }
            Err(error) => {
                let (text, canceled) = (error_text(error), error.kind == ErrorKind::Cancelled);
                if !canceled {
                    self.log(&text);
                }
                self.emit(
                    "Network.loadingFailed",
                    || json!({"type": self.kind, "errorText": text, "canceled": canceled}),
                );
            }
        }
        lock(&self.target.traffic).count(-1);
        self.target.thread.send(Job::Wake);
    }
}
