//! The `Fetch` domain: requests that wait for a client's word.
//!
//! A paused request receives the commands that name it, and answers them itself.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use browsing::without_fragment;
use net::{Bytes, HeaderMap, HeaderValue, Hop, HopAnswer, Message};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::tap::{Exchange, describe_request, failure, status_text};
use super::{describe_headers, matches_pattern, parse_headers, streams};
use crate::call::{Call, Result, done, invalid, unknown, unsupported};
use crate::session::Session;

/// A server that refuses this many logins has its refusal shown.
const MAX_LOGINS: usize = 8;

/// Dropping it lets its paused requests go on.
#[derive(Default)]
pub struct Interception {
    patterns: Vec<Pattern>,
    handles_logins: bool,
    paused: HashMap<String, UnboundedSender<Arc<Call>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Pattern {
    url_pattern: Option<String>,
    resource_type: Option<String>,
    request_stage: Stage,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
enum Stage {
    #[default]
    Request,
    Response,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

#[derive(Deserialize)]
#[serde(tag = "response")]
enum ChallengeResponse {
    Default,
    CancelAuth,
    ProvideCredentials {
        #[serde(default)]
        username: String,
        #[serde(default)]
        password: String,
    },
}

pub fn handle(call: &Arc<Call>) -> Result {
    let interception = &mut call.session.state().interception;
    match call.name() {
        "enable" => {
            let patterns = call.get::<Option<_>>("patterns")?.unwrap_or_else(|| vec![Pattern::default()]);
            let handles_logins = call.or_default("handleAuthRequests")?;
            let paused = interception.take().unwrap_or_default().paused;
            *interception = Some(Interception { patterns, handles_logins, paused });
        }
        "disable" => *interception = None,
        "continueRequest"
        | "continueResponse"
        | "continueWithAuth"
        | "failRequest"
        | "fulfillRequest"
        | "getResponseBody"
        | "takeResponseBodyAsStream" => {
            for name in ["interceptResponse", "binaryResponseHeaders"] {
                if !matches!(call.params[name], Value::Null | Value::Bool(false)) {
                    return unsupported(call, name);
                }
            }
            let paused = &interception.as_ref().ok_or("Fetch domain is not enabled")?.paused;
            let sent = paused
                .get(call.get::<&str>("requestId")?)
                .and_then(|request| request.send(call.defer()).ok());
            sent.ok_or_else(|| invalid("Invalid InterceptionId."))?;
        }
        _ => return unknown(call),
    }
    done()
}

/// One request's wait for one session.
struct Pause {
    id: String,
    session: Arc<Session>,
    commands: UnboundedReceiver<Arc<Call>>,
}

impl Drop for Pause {
    fn drop(&mut self) {
        self.session.state().interception.as_mut().map(|interception| interception.paused.remove(&self.id));
    }
}

enum Verdict {
    Continue,
    Answer(HopAnswer),
    Fail(net::Error),
}

impl Exchange {
    fn interceptors(
        &self,
        message: &Message,
        wants: impl Fn(&Interception, &Pattern) -> bool,
    ) -> Vec<Arc<Session>> {
        let fits = |pattern: &Pattern| {
            // Chrome's interceptor calls both `fetch` and `XMLHttpRequest` "XHR".
            pattern
                .resource_type
                .as_deref()
                .is_none_or(|kind| kind == self.kind || (kind, self.kind) == ("XHR", "Fetch"))
                && matches_pattern(
                    pattern.url_pattern.as_deref().unwrap_or("*"),
                    without_fragment(&message.url),
                )
        };
        let mut sessions = self.target.sessions();
        sessions.retain(|session| {
            let state = session.state();
            state
                .interception
                .as_ref()
                .is_some_and(|own| own.patterns.iter().any(|pattern| wants(own, pattern) && fits(pattern)))
        });
        sessions
    }

    fn pause(&self, session: Arc<Session>, event: &str, request: Value, mut params: Value) -> Pause {
        static PAUSES: AtomicU64 = AtomicU64::new(1);
        let (id, (sender, commands)) =
            (format!("job-{}", PAUSES.fetch_add(1, Ordering::Relaxed)), unbounded_channel());
        session
            .state()
            .interception
            .as_mut()
            .map(|interception| interception.paused.insert(id.clone(), sender));
        params["request"] = request;
        for (name, value) in [
            ("requestId", &*id),
            ("frameId", &self.frame_id),
            ("resourceType", self.kind),
            ("networkId", &self.id),
        ] {
            params[name] = value.into();
        }
        session.notify(event, &params);
        Pause { id, session, commands }
    }

    /// Lets clients change the message, or answer it.
    pub(super) async fn pause_request(
        &self,
        hop: &Hop<'_, '_>,
        message: &mut Message,
    ) -> std::result::Result<Option<HopAnswer>, net::Error> {
        for session in self.interceptors(message, |_, pattern| pattern.request_stage == Stage::Request) {
            let mut request = describe_request(message);
            request["headers"] = describe_headers(&hop.wire_headers(message)).into();
            let mut pause = self.pause(session, "Fetch.requestPaused", request, json!({}));
            while let Some(call) = pause.commands.recv().await {
                let verdict = match call.name() {
                    "continueRequest" => change(message, &call).map(|()| Verdict::Continue),
                    _ => decide(hop, &call, Bytes::new()),
                };
                match acknowledge(&call, verdict) {
                    Some(Verdict::Continue) => break,
                    Some(Verdict::Answer(answer)) => return Ok(Some(answer)),
                    Some(Verdict::Fail(error)) => return Err(error),
                    None => {}
                }
            }
        }
        Ok(None)
    }

    /// Sends the message, and again with a client's login if the server asks for a Basic one.
    pub(super) async fn send_with_login(
        &self,
        hop: &mut Hop<'_, '_>,
        message: &mut Message,
    ) -> std::result::Result<HopAnswer, net::Error> {
        let mut answer = hop.send(message.clone()).await?;
        for _ in 0..MAX_LOGINS {
            let Some(realm) = basic_realm(&answer) else { break };
            let Some(login) = self.ask_for_login(message, &realm).await else { break };
            message.headers.insert("authorization", login);
            answer = hop.send(message.clone()).await?;
        }
        Ok(answer)
    }

    async fn ask_for_login(&self, message: &Message, realm: &str) -> Option<HeaderValue> {
        let session = self.interceptors(message, |own, _| own.handles_logins).pop()?;
        let origin = message.url.origin().ascii_serialization();
        let challenge = json!({"authChallenge": {"source": "Server", "origin": origin, "scheme": "basic", "realm": realm}});
        let mut pause = self.pause(session, "Fetch.authRequired", describe_request(message), challenge);
        loop {
            let call = pause.commands.recv().await?;
            if let Some(response) = acknowledge(&call, call.get("authChallengeResponse")) {
                let ChallengeResponse::ProvideCredentials { username, password } = response else {
                    return None;
                };
                return format!("Basic {}", STANDARD.encode(format!("{username}:{password}")))
                    .try_into()
                    .ok();
            }
        }
    }

    /// Lets clients read the answer, or put another in its place.
    pub(super) async fn pause_response(
        &self,
        hop: &Hop<'_, '_>,
        message: &Message,
        mut answer: HopAnswer,
    ) -> std::result::Result<HopAnswer, net::Error> {
        for session in self.interceptors(message, |_, pattern| pattern.request_stage == Stage::Response) {
            let headers = answer.headers.iter();
            let headers = headers.map(|(name, value)| json!({"name": name.as_str(), "value": String::from_utf8_lossy(value.as_bytes())}));
            let params = json!({
                "responseStatusCode": answer.status,
                "responseStatusText": status_text(answer.status),
                "responseHeaders": headers.collect::<Value>(),
            });
            let mut pause = self.pause(session, "Fetch.requestPaused", describe_request(message), params);
            while let Some(call) = pause.commands.recv().await {
                let verdict = match call.name() {
                    "getResponseBody" => {
                        let body = STANDARD.encode(hop.body(&mut answer).await?);
                        call.answer(Ok(json!({"body": body, "base64Encoded": true})));
                        continue;
                    }
                    "takeResponseBodyAsStream" => {
                        call.answer(Ok(
                            json!({"stream": streams::open(&call.session, hop.body(&mut answer).await?)}),
                        ));
                        continue;
                    }
                    "continueRequest" | "continueResponse" => {
                        change_answer(&mut answer, &call).map(|()| Verdict::Continue)
                    }
                    "fulfillRequest" if call.params["body"].is_null() => {
                        decide(hop, &call, hop.body(&mut answer).await?)
                    }
                    _ => decide(hop, &call, Bytes::new()),
                };
                match acknowledge(&call, verdict) {
                    Some(Verdict::Continue) => break,
                    Some(Verdict::Answer(answer)) => return Ok(answer),
                    Some(Verdict::Fail(error)) => return Err(error),
                    None => {}
                }
            }
        }
        Ok(answer)
    }
}

/// The realm of the Basic login that an answer asks for, if it does.
fn basic_realm(answer: &HopAnswer) -> Option<String> {
    let mut challenges =
        answer.headers.get_all("www-authenticate").iter().filter_map(|value| value.to_str().ok());
    let is_basic = |text: &&str| text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("basic"));
    let challenge = challenges.find(is_basic).filter(|_| answer.status == 401)?;
    Some(challenge.split('"').nth(1).unwrap_or_default().into())
}

/// Answers the command. After a faulty one, the request stays paused.
fn acknowledge<T>(call: &Call, outcome: Result<T>) -> Option<T> {
    call.answer(outcome.as_ref().map_or_else(|error| Err(error.clone()), |_| done()));
    outcome.ok()
}

fn headers_of(call: &Call, name: &str) -> Result<Option<HeaderMap>> {
    let headers = call.get::<Option<Vec<Header>>>(name)?;
    headers
        .map(|headers| parse_headers(headers.into_iter().map(|Header { name, value }| (name, value))))
        .transpose()
}

fn bytes_of(call: &Call, name: &str) -> Result<Option<Bytes>> {
    let decode =
        |text| STANDARD.decode(text).map(Bytes::from).map_err(|_| invalid(format!("{name} is not Base64")));
    call.get::<Option<&str>>(name)?.map(decode).transpose()
}

fn change(message: &mut Message, call: &Call) -> Result<()> {
    let method = call.get::<Option<&str>>("method")?.map(str::parse).transpose().map_err(invalid)?;
    let (url, headers, body) =
        (call.get::<Option<url::Url>>("url")?, headers_of(call, "headers")?, bytes_of(call, "postData")?);
    if url.as_ref().is_some_and(|url| !matches!(url.scheme(), "http" | "https")) {
        return Err(invalid("url must be http or https"));
    }
    url.into_iter().for_each(|url| message.url = url);
    method.into_iter().for_each(|method| message.method = method);
    headers.into_iter().for_each(|headers| message.headers = headers);
    message.body = body.or(message.body.take());
    message.headers.remove("content-length");
    Ok(())
}

fn change_answer(answer: &mut HopAnswer, call: &Call) -> Result<()> {
    let (status, headers) = (call.get::<Option<u16>>("responseCode")?, headers_of(call, "responseHeaders")?);
    answer.status = status.unwrap_or(answer.status);
    headers.into_iter().for_each(|headers| answer.headers = headers);
    Ok(())
}

/// The commands that end a request at either stage. `body` stands in for one that the command leaves out.
fn decide(hop: &Hop, call: &Call, body: Bytes) -> Result<Verdict> {
    match call.name() {
        "fulfillRequest" => {
            let status = Some(call.get("responseCode")?).filter(|status| (100..1000).contains(status));
            let status = status.ok_or_else(|| invalid("Invalid http status code or phrase"))?;
            let headers = headers_of(call, "responseHeaders")?.unwrap_or_default();
            Ok(Verdict::Answer(hop.fulfil(status, headers, bytes_of(call, "body")?.unwrap_or(body))))
        }
        "failRequest" => {
            let name = crate::split_camel_case(call.get("errorReason")?, '_').to_ascii_uppercase();
            Ok(Verdict::Fail(failure(&name)))
        }
        _ => Err(format!("{} is not valid at this stage of the request", call.method).into()),
    }
}
