//! A top-level document's way into Chrome. Each hop is judged by the policy, and we hold the answer before Chrome
//! does: readers want its source, an attachment is a file, and a failure leaves the page as it was.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use browsing::{Body, File, Happening, Problem, Stage, without_fragment};
use net::{AddressSpace, Bytes, ErrorKind, HeaderMap, HeaderName, HeaderValue, Method, Response};
use reader::signals::{self, Served};
use serde_json::{Value, json};
use url::Url;

use super::{Notice, Phase, State, Target, Watcher};
use crate::connection::{Channel, Wait, items, text};

/// The longest that any call may take.
const MAX_BODY_TIME: Duration = Duration::from_secs(600);
const CHUNK_BYTES: usize = 1 << 20;
/// Answers to POSTs, kept so that going back need not send them again.
const MAX_SAVED_BYTES: usize = 16 << 20;

/// What the caller wants of the next navigation.
#[derive(Default)]
pub(crate) struct Errand {
    /// `None` for a move through history.
    pub url: Option<Url>,
    /// The space of the page that leads there, if the user did not name it.
    pub source: Option<AddressSpace>,
    pub headers: HeaderMap,
    pub post: Option<(String, Bytes)>,
    pub answer: Option<Response>,
    /// The page to close once there is an answer, so that the new one is not held to the old one's reach.
    pub replaces: Option<String>,
}

#[derive(Default)]
pub(super) struct Navigation {
    errand: Option<Errand>,
    /// What the user named, until it has answered.
    pub named: Option<Url>,
    /// The interception that is under way.
    request_id: String,
    redirects: usize,
    /// Where the page was before, in case it stays.
    earlier: Option<Option<(AddressSpace, Url)>>,
    /// The answer that is about to be committed.
    pub incoming: Option<Response>,
    /// The form that the latest request sent.
    post: Option<(String, Bytes)>,
    saved: Vec<Response>,
}

pub(super) fn request_url(request: &Value) -> Option<Url> {
    Url::parse(&format!("{}{}", text(&request["url"]), text(&request["urlFragment"]))).ok()
}

pub(super) fn header_map<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> HeaderMap {
    let lines = pairs.flat_map(|(name, values)| values.split('\n').map(move |value| (name, value)));
    let parse = |(name, value): (&str, &str)| {
        Some((HeaderName::try_from(name).ok()?, HeaderValue::from_bytes(value.as_bytes()).ok()?))
    };
    lines.filter_map(parse).collect()
}

pub(super) fn pairs(object: &Value) -> impl Iterator<Item = (&str, &str)> {
    object.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), text(value)))
}

fn header_list(headers: &HeaderMap) -> Vec<Value> {
    let entry = |(name, value): (&HeaderName, &HeaderValue)| json!({"name": name.as_str(), "value": String::from_utf8_lossy(value.as_bytes())});
    headers.iter().map(entry).collect()
}

fn posted(request: &Value) -> Option<(String, Bytes)> {
    let body: Vec<_> = items(&request["postDataEntries"])
        .iter()
        .flat_map(|part| crate::from_base64(&part["bytes"]))
        .collect();
    (request["method"] == "POST").then(|| (text(&request["headers"]["Content-Type"]).to_owned(), body.into()))
}

fn failure(kind: ErrorKind, url: &Url, cause: &str) -> net::Error {
    net::Error::new(kind, format!("{}: {cause}", net::describe_url(url)))
}

impl Watcher {
    pub(super) fn intercept(
        self: &Arc<Self>,
        state: &mut State,
        owner: &str,
        from: &Channel,
        event: &str,
        params: &Value,
    ) {
        let request_id = &params["requestId"];
        if event == "authRequired" {
            // The 401 then is the page, as it is natively.
            let answer =
                json!({"requestId": request_id, "authChallengeResponse": {"response": "CancelAuth"}});
            return from.send("Fetch.continueWithAuth", answer);
        }
        let go_on = || from.send("Fetch.continueRequest", json!({"requestId": request_id}));
        let (Some(target), Some(url)) = (state.targets.get_mut(owner), request_url(&params["request"]))
        else {
            return go_on();
        };
        let is_answered = !params["responseStatusCode"].is_null() || !params["responseErrorReason"].is_null();
        if params["resourceType"] != "Document" || params["frameId"] != *owner {
            return match self.client.admit(&url, Some(target.source())) {
                Err(refusal) if !is_answered => {
                    target.note(Problem::Fetch(refusal.message));
                    from.send(
                        "Fetch.failRequest",
                        json!({"requestId": request_id, "errorReason": "BlockedByClient"}),
                    );
                }
                _ => go_on(),
            };
        }
        target.navigation.request_id = text(request_id).to_owned();
        let command = if is_answered {
            self.answered(target, url, params)
        } else {
            self.requested(target, url, params)
        };
        let command = command.unwrap_or_else(|error| Some(target.stay(Some(error))));
        self.before_going_on(state, owner);
        command.into_iter().for_each(|(method, params)| from.send(method, params));
    }

    fn before_going_on(&self, state: &mut State, owner: &str) {
        let navigation = state.targets.get_mut(owner).map(|target| &mut target.navigation);
        let answered = navigation.filter(|navigation| navigation.incoming.is_some());
        if let Some(old) = answered.and_then(|navigation| navigation.errand.as_mut()?.replaces.take()) {
            self.dismiss(state, &old);
        }
        self.update_trust(state);
    }

    fn requested(
        &self,
        target: &mut Target,
        url: Url,
        params: &Value,
    ) -> Result<Option<Command>, net::Error> {
        let (request, is_first) = (&params["request"], params["redirectedRequestId"].is_null());
        let mut source = Some(target.source());
        if is_first {
            target.begin_navigation(&url);
            source = target.navigation.errand.as_ref().map_or(source, |errand| errand.source);
        }
        let navigation = &mut target.navigation;
        navigation.post = posted(request);
        let errand = navigation.errand.as_mut();
        let is_traversal = errand.as_ref().is_some_and(|errand| errand.url.is_none());
        let mut answer = errand.and_then(|errand| errand.answer.take());
        if is_traversal && is_first {
            answer = navigation
                .saved
                .iter()
                .rfind(|saved| saved.url == url && saved.method == text(&request["method"]))
                .cloned();
            if answer.is_none() && request["method"] == "POST" {
                return Err(failure(
                    ErrorKind::Blocked,
                    &url,
                    "that page answered a form, which is not sent again",
                ));
            }
        }
        if let Some(answer) = answer {
            navigation.save(&answer);
            return Ok(Some(self.deliver(target, answer)));
        }
        if let Some(crawler) = self.client.config().crawler.as_ref().filter(|_| request["method"] == "GET") {
            source = crawler.admit(&url)?;
        }
        self.client.admit(&url, source)?;
        // The page that leads there may be gone, or may be another tab's, so the proxy cannot judge by those that are open.
        let is_vouched_for = is_first && navigation.errand.is_some() && source != Some(AddressSpace::Public);
        navigation.named = (source.is_none() || is_vouched_for).then(|| url.clone());

        let mut go_on = json!({"requestId": navigation.request_id});
        // The caller's headers were meant for the origin that it named.
        let is_meant =
            |errand: &&mut Errand| errand.url.as_ref().is_some_and(|named| named.origin() == url.origin());
        if let Some(errand) = navigation.errand.as_mut().filter(is_meant) {
            let mut added = errand.headers.clone();
            if let Some((content_type, body)) = errand.post.take() {
                added.extend(header_map([("content-type", &*content_type)].into_iter()));
                (go_on["method"], go_on["postData"]) = ("POST".into(), BASE64_STANDARD.encode(body).into());
            }
            if !added.is_empty() {
                let mut headers = header_map(pairs(&request["headers"]));
                headers.extend(added);
                go_on["headers"] = header_list(&headers).into();
            }
        }
        Ok(Some(("Fetch.continueRequest", go_on)))
    }

    fn answered(
        self: &Arc<Self>,
        target: &mut Target,
        url: Url,
        params: &Value,
    ) -> Result<Option<Command>, net::Error> {
        let outcome = self.relay.as_ref().and_then(|relay| relay.outcome(&url));
        if let Some(reason) = params["responseErrorReason"].as_str() {
            return Err(outcome.and_then(Result::err).unwrap_or_else(|| unreachable_by(reason, &url)));
        }
        let (request, navigation) = (&params["request"], &mut target.navigation);
        let headers =
            items(&params["responseHeaders"]).iter().map(|pair| (text(&pair["name"]), text(&pair["value"])));
        let mut response = Response {
            status: params["responseStatusCode"].as_u64().unwrap_or_default() as u16,
            headers: header_map(headers),
            redirected: navigation.redirects > 0,
            method: text(&request["method"]).parse().unwrap_or_default(),
            referrer: Url::parse(text(&request["headers"]["Referer"])).ok(),
            ..Response::local(url.clone(), "", "")
        };
        response.space = outcome.and_then(Result::ok).unwrap_or(response.space);
        self.client.config().crawler.iter().for_each(|crawler| crawler.answered_from(response.space));
        if response.is_redirect() && response.headers.contains_key("location") {
            navigation.redirects += 1;
            if navigation.redirects > self.client.config().max_redirects.min(19) {
                return Err(failure(
                    ErrorKind::TooManyRedirects,
                    &url,
                    "too many redirects (--max-redirects)",
                ));
            }
            (navigation.named, target.space) = (None, Some((response.space, url)));
            return Ok(Some(("Fetch.continueRequest", json!({"requestId": params["requestId"]}))));
        }
        let (watcher, owner, channel) = (self.clone(), target.id.clone(), target.channel.clone());
        let request_id = navigation.request_id.clone();
        let receive = move || watcher.receive(&owner, &channel, &request_id, response);
        let started = std::thread::Builder::new().name("chrome-body".into()).spawn(receive);
        started.map(|_| None).map_err(|error| failure(ErrorKind::Connect, &url, &error.to_string()))
    }

    /// On a thread of its own, since it waits.
    fn receive(&self, owner: &str, channel: &Channel, request_id: &str, response: Response) {
        let body = self.read_body(channel, request_id, &response);
        let state = &mut *self.state();
        let is_current = |target: &&mut Target| target.navigation.request_id == request_id;
        let Some(target) = state.targets.get_mut(owner).filter(is_current) else { return };
        let (method, params) = match body {
            Ok(body) => {
                let response = Response { body, ..response };
                if response.method == Method::POST {
                    target.navigation.save(&response);
                }
                self.deliver(target, response)
            }
            Err(error) => target.stay(Some(error)),
        };
        self.before_going_on(state, owner);
        channel.send(method, params);
    }

    fn read_body(
        &self,
        channel: &Channel,
        request_id: &str,
        response: &Response,
    ) -> Result<Bytes, net::Error> {
        let (wait, limit, url) = (Wait::at_most(MAX_BODY_TIME), self.client.config().max_body, &response.url);
        let broken = |_| failure(ErrorKind::Connect, url, "the body is cut short or corrupt; try again");
        let taken = channel.call("Fetch.takeResponseBodyAsStream", json!({"requestId": request_id}), &wait);
        let (handle, mut body) = (taken.map_err(broken)?["stream"].take(), Vec::new());
        let outcome = loop {
            match channel.call("IO.read", json!({"handle": handle, "size": CHUNK_BYTES}), &wait) {
                Err(error) => break Err(broken(error)),
                Ok(chunk) => {
                    body.extend(crate::decode(&chunk, "data"));
                    if body.len() > limit {
                        let cause = format!(
                            "the body is over {limit} bytes; raise --max-body-bytes, or use download"
                        );
                        break Err(failure(ErrorKind::TooLarge, url, &cause));
                    } else if chunk["eof"] == true {
                        break Ok(body.into());
                    }
                }
            }
        };
        channel.send("IO.close", json!({"handle": handle}));
        outcome
    }

    /// The command that gives Chrome a whole answer, or keeps it from leaving its page.
    fn deliver(&self, target: &mut Target, response: Response) -> Command {
        let body = Body::decode(&response);
        let is_attachment = net::is_attachment(response.status, &response.headers)
            || (response.is_success() && body.is_download);
        if target.navigation.errand.is_none() && (is_attachment || net::is_no_content(response.status)) {
            if is_attachment {
                target.note(Happening::File(File { response, suggested_name: None }));
            }
            return target.stay(None);
        }
        let (mut headers, mut bytes) = (response.headers.clone(), &response.body[..]);
        // The cookies are stored already, and the body is decoded.
        for name in
            ["set-cookie", "content-length", "content-encoding", "transfer-encoding", "content-disposition"]
        {
            headers.remove(name);
        }
        if !body.can_have_scripts() && !body.content_type.starts_with("image/") {
            // Chrome would save some of these, and show others in viewers of its own. We read them ourselves.
            headers.insert("content-type", HeaderValue::from_static("text/plain; charset=utf-8"));
            headers.insert("x-content-type-options", HeaderValue::from_static("nosniff"));
            bytes = body.text.as_bytes();
        } else if !self.options.headed && is_challenge(&response, &body) {
            // A challenge is for a person, and there is none.
            headers.append("content-security-policy", HeaderValue::from_static("sandbox allow-same-origin"));
        }
        // For no content, or an error without a body, Chrome would not commit the answer.
        let status = if matches!(response.status, 204 | 205 | 304) { 200 } else { response.status };
        let body = BASE64_STANDARD.encode(if bytes.is_empty() { b"\n" } else { bytes });
        let mut fulfilment = json!({"requestId": target.navigation.request_id, "responseCode": status,
            "responsePhrase": "-", "responseHeaders": header_list(&headers)});
        fulfilment["body"] = body.into();
        (target.navigation.named, target.space) = (None, Some((response.space, response.url.clone())));
        target.navigation.incoming = Some(response);
        ("Fetch.fulfillRequest", fulfilment)
    }
}

fn is_challenge(response: &Response, body: &Body) -> bool {
    let (mut dom, styles) = (dom::Dom::new(Default::default()), style::Styles::new());
    let document = dom.document();
    *dom.info_mut(document) = body.document_info(response.url.clone());
    body.parse(&mut dom, document, Default::default());
    let header = |name: &str| response.header(name).map(str::to_owned);
    let served = Served { status: response.status, header: &header, source: &body.text };
    signals::challenge(&reader::Page::new(&dom, &styles, document), served).is_some()
}

type Command = (&'static str, Value);

/// For when our proxy knows no better.
fn unreachable_by(reason: &str, url: &Url) -> net::Error {
    let (kind, cause) = match reason {
        "NameNotResolved" => (ErrorKind::Dns, "the host name cannot be resolved; check its spelling"),
        "TimedOut" => (ErrorKind::Timeout, "the server did not answer"),
        "Failed" if url.scheme() == "https" => {
            (ErrorKind::Tls, "Chrome made no secure connection; it trusts its own roots, not SSL_CERT_FILE")
        }
        _ => (ErrorKind::Connect, "Chrome could not load it"),
    };
    failure(kind, url, &format!("{cause} ({reason})"))
}

impl Navigation {
    fn save(&mut self, response: &Response) {
        self.saved.retain(|saved| saved.url != response.url);
        self.saved.push(response.clone());
        while self.saved.len() > 1
            && self.saved.iter().map(|saved| saved.body.len()).sum::<usize>() > MAX_SAVED_BYTES
        {
            self.saved.remove(0);
        }
    }
}

impl Target {
    /// On whose behalf its page asks.
    fn source(&self) -> AddressSpace {
        self.space.as_ref().map(|(space, _)| *space).unwrap_or_default()
    }

    fn begin_navigation(&mut self, url: &Url) {
        let is_for_it = |errand: &mut Errand| {
            errand
                .url
                .as_ref()
                .is_none_or(|wanted| (wanted.origin(), wanted.path()) == (url.origin(), url.path()))
        };
        let navigation = &mut self.navigation;
        navigation.earlier.get_or_insert(self.space.clone());
        (navigation.errand, navigation.redirects, navigation.incoming) =
            (self.errand.take_if(is_for_it), 0, None);
        (self.phase, self.asked_to_leave, self.failure) = (Phase::Requesting, None, None);
        self.note(Happening::Navigation(Stage::Started, url.clone()));
    }

    /// Ends a navigation without a new document.
    pub(super) fn stay(&mut self, failure: Option<net::Error>) -> Command {
        if let Some(space) = self.navigation.earlier.take() {
            (self.phase, self.space) = (Phase::Loaded, space);
        }
        (self.navigation.named, self.navigation.errand) = (None, None);
        self.failure = failure.or(self.failure.take());
        let request_id = std::mem::take(&mut self.navigation.request_id);
        ("Fetch.failRequest", json!({"requestId": request_id, "errorReason": "Aborted"}))
    }

    pub(super) fn commit(&mut self, frame: &Value) {
        let url = request_url(frame).unwrap_or_else(|| dom::DocumentInfo::default().url);
        let navigation = &mut self.navigation;
        let incoming = navigation
            .incoming
            .take()
            .filter(|answer| without_fragment(&answer.url) == without_fragment(&url));
        if let Ok(wanted) = Url::parse(text(&frame["unreachableUrl"])) {
            self.failure = Some(failure(ErrorKind::Connect, &wanted, "Chrome refused to show it"));
        }
        (navigation.earlier, navigation.errand, navigation.named) = (None, None, None);
        (self.phase, self.asked_to_leave, self.requests_made) = (Phase::Parsing, None, 0);
        self.requests.retain(|_, request| request.loader == frame["loaderId"]);
        let response = incoming.unwrap_or_else(|| Response::local(url.clone(), text(&frame["mimeType"]), ""));
        self.notices
            .push(Notice::Committed(Box::new(Response { url, ..response }), self.navigation.post.take()));
    }
}
