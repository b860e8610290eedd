//! The `Network` domain: what a page's requests are sent with, and what is kept of them.

mod event_stream;
pub mod fetch;
mod sockets;
pub mod streams;
mod tap;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use net::{Bytes, HeaderMap, HeaderName, HeaderValue};
use serde_json::{Map, Value, json};

pub use self::fetch::Interception;
pub use self::tap::{Watcher, error_text};
use crate::call::{Call, Result, done, invalid, unknown, unsupported};
use crate::lock;
use crate::session::{Topic, switch};
use crate::target::Target;

/// Of one page's bodies, the oldest are forgotten beyond this much, or this many.
const MAX_KEPT_BYTES: usize = 64 << 20;
const MAX_KEPT_BODIES: usize = 2_000;
/// How many requests may be in flight for each of the lifecycle events that say "idle".
pub const IDLE_LEVELS: [(&str, usize); 2] = [("networkAlmostIdle", 2), ("networkIdle", 0)];
const LOAD_RESOURCE_TIME: Duration = Duration::from_secs(30);

/// What one session has asked of its page's requests.
#[derive(Clone, Default)]
pub struct Conditions {
    extra_headers: HeaderMap,
    blocked_urls: Vec<String>,
    bypasses_cache: bool,
    pub is_offline: bool,
    latency: Duration,
}

#[derive(Default)]
pub struct Traffic {
    /// The loader of each frame's document, and of the one on its way, by [`net::Requester::frame`].
    pub loaders: HashMap<u32, String>,
    pub next_loaders: HashMap<u32, String>,
    in_flight: usize,
    /// Since when each of [`IDLE_LEVELS`] has held.
    pub quiet_since: [Option<Instant>; 2],
    kept: VecDeque<Kept>,
    kept_bytes: usize,
    /// The bodies that are to be kept, while they arrive.
    arriving: net::Tally,
}

struct Kept {
    request_id: String,
    loader_id: String,
    url: String,
    kind: &'static str,
    mime: String,
    sent: Option<Bytes>,
    /// `None` until it is whole.
    received: Option<Bytes>,
}

impl Kept {
    fn bytes(&self) -> usize {
        self.sent.iter().chain(&self.received).map(Bytes::len).sum()
    }
}

impl Traffic {
    pub fn count(&mut self, change: isize) {
        self.in_flight = self.in_flight.saturating_add_signed(change);
        for ((_, most), since) in IDLE_LEVELS.iter().zip(&mut self.quiet_since) {
            *since = (self.in_flight <= *most).then(|| since.unwrap_or_else(Instant::now));
        }
    }

    /// Forgets the bodies of earlier documents, as Chrome does.
    pub fn start_document(&mut self, loader_id: &str) {
        self.kept.retain(|kept| kept.loader_id == loader_id);
        self.kept_bytes = self.kept.iter().map(Kept::bytes).sum();
        self.quiet_since = [None; 2];
        self.count(0);
    }

    fn keep(&mut self, kept: Kept) {
        if let Some(index) = self.kept.iter().rposition(|earlier| earlier.request_id == kept.request_id) {
            self.kept_bytes -= self.kept.remove(index).map_or(0, |earlier| earlier.bytes());
        }
        self.kept_bytes += kept.bytes();
        self.kept.push_back(kept);
        while self.kept_bytes > MAX_KEPT_BYTES || self.kept.len() > MAX_KEPT_BODIES {
            self.kept_bytes -= self.kept.pop_front().map_or(0, |oldest| oldest.bytes());
        }
    }

    fn find(&self, request_id: &str) -> Result<&Kept> {
        let found = self.kept.iter().rfind(|kept| kept.request_id == request_id);
        found.ok_or_else(|| "No resource with given identifier found".into())
    }

    /// The protocol's `FrameResource`s of one document.
    pub fn resources(&self, loader_id: &str) -> Value {
        let own = self.kept.iter().filter(|kept| kept.loader_id == loader_id && kept.kind != "Document");
        own.map(|kept| json!({"url": kept.url, "type": kept.kind, "mimeType": kept.mime})).collect()
    }

    /// The latest body that came from `url`, if it was kept.
    pub fn body_of(&self, url: &str) -> Option<Bytes> {
        self.kept.iter().rfind(|kept| kept.url == url)?.received.clone()
    }
}

pub fn handle(target: &Arc<Target>, call: &Arc<Call>) -> Result {
    let change = |apply: &mut dyn FnMut(&mut Conditions)| {
        apply(&mut call.session.state().conditions);
        done()
    };
    match call.name() {
        "enable" | "disable" => switch(call, Topic::Network),
        "setExtraHTTPHeaders" => {
            let headers = parse_headers(call.get::<BTreeMap<String, String>>("headers")?)?;
            change(&mut |conditions| conditions.extra_headers = headers.clone())
        }
        "setCacheDisabled" => {
            let disabled = call.get("cacheDisabled")?;
            change(&mut |conditions| conditions.bypasses_cache = disabled)
        }
        "setBlockedURLs" => {
            let patterns: Vec<String> = call.get("urls")?;
            change(&mut |conditions| conditions.blocked_urls = patterns.clone())
        }
        "emulateNetworkConditions" => {
            if call.get::<f64>("downloadThroughput")? > 0.0 || call.get::<f64>("uploadThroughput")? > 0.0 {
                return unsupported(call, "a limit on throughput");
            }
            let latency =
                Duration::try_from_secs_f64(call.get::<f64>("latency")? / 1000.0).unwrap_or_default();
            let is_offline = call.get("offline")?;
            change(&mut |conditions| (conditions.is_offline, conditions.latency) = (is_offline, latency))
        }
        "clearBrowserCache" => {
            target.context.profile.client.clear_cache();
            done()
        }
        // There are no service workers, so every request bypasses them.
        "setBypassServiceWorker" => call.get::<bool>("bypass").and_then(|_| done()),
        "getResponseBody" => {
            let body = lock(&target.traffic).find(call.get("requestId")?)?.received.clone();
            Ok(describe_body(&body.ok_or("No data found for resource with given identifier")?, "body"))
        }
        "getRequestPostData" => {
            let body = lock(&target.traffic).find(call.get("requestId")?)?.sent.clone();
            Ok(describe_body(&body.ok_or("No post data available for the request")?, "postData"))
        }
        "loadNetworkResource" => load_resource(target, call),
        _ => unknown(call),
    }
}

fn load_resource(target: &Target, call: &Arc<Call>) -> Result {
    let mut request =
        net::Request::get(call.get("url")?, net::Destination::Download, Instant::now() + LOAD_RESOURCE_TIME);
    if call.params["options"]["includeCredentials"] != true {
        request.credentials = net::Credentials::Omit;
    }
    let call = call.defer();
    target.context.profile.client.start(request, move |fetched| {
        let resource = match fetched {
            Ok(response) => json!({
                "success": response.is_success(),
                "httpStatusCode": response.status,
                "headers": describe_headers(&response.headers),
                "stream": streams::open(&call.session, response.body),
            }),
            Err(error) => json!({"success": false, "netErrorName": error_text(&error)}),
        };
        call.answer(Ok(json!({"resource": resource})));
    });
    done()
}

/// Text as it is, and anything else in Base64.
pub fn describe_body(bytes: &[u8], field: &str) -> Value {
    match str::from_utf8(bytes) {
        Ok(text) => json!({field: text, "base64Encoded": false}),
        Err(_) => json!({field: STANDARD.encode(bytes), "base64Encoded": true}),
    }
}

fn parse_headers(pairs: impl IntoIterator<Item = (String, String)>) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    for (name, values) in pairs {
        let problem = || invalid(format!("Invalid header: {name:.100}"));
        let name = HeaderName::try_from(&name).map_err(|_| problem())?;
        // The protocol joins the values of a repeated header with line breaks.
        for value in values.split('\n') {
            let value = HeaderValue::from_bytes(value.as_bytes()).map_err(|_| problem())?;
            headers.try_append(&name, value).map_err(|_| problem())?;
        }
    }
    Ok(headers)
}

fn describe_headers(headers: &HeaderMap) -> Map<String, Value> {
    let joined = |name| {
        let values = headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
        values.collect::<Vec<_>>().join("\n")
    };
    headers.keys().map(|name| (name.to_string(), joined(name).into())).collect()
}

/// In a pattern, `*` is any text, `?` is one byte, and a backslash escapes either.
fn matches_pattern(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    let (mut p, mut t, mut last_star) = (0, 0, None);
    while t < text.len() {
        match (pattern.get(p), last_star) {
            (Some(b'*'), _) => (p, last_star) = (p + 1, Some((p + 1, t))),
            (Some(b'\\'), _) if pattern.get(p + 1) == Some(&text[t]) => (p, t) = (p + 2, t + 1),
            (Some(&byte), _) if byte == b'?' || (byte == text[t] && byte != b'\\') => (p, t) = (p + 1, t + 1),
            (_, Some((after, start))) => (p, t, last_star) = (after, start + 1, Some((after, start + 1))),
            (_, None) => return false,
        }
    }
    pattern[p..].iter().all(|&byte| byte == b'*')
}

#[cfg(test)]
mod tests {
    use super::matches_pattern;

    #[test]
    fn patterns_have_wildcards_and_escapes() {
        for (pattern, text, expected) in [
            ("*", "", true),
            ("*/api/*", "http://a.test/api/items?x=1", true),
            ("*.png", "http://a.test/a.png.html", false),
            ("*a?c", "abxabc", true),
            (r"*\?x", "/p?x", true),
            (r"*\?x", "/pyx", false),
            ("/api", "/api/items", false),
        ] {
            assert_eq!(matches_pattern(pattern, text), expected, "{pattern} {text}");
        }
    }
}
