//! Turns a script's request into the network's, and the response back.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use ::url::Position;
use net::{
    Credentials, Destination, ErrorKind, HeaderName, HeaderValue, Mode, Progress, Redirect, ReferrerPolicy,
    Request, Response, Tainting,
};

use crate::bindings::*;
use crate::event_loop::RequestId;
use crate::idl::{from_handle, to_handle};

/// More would overflow the header map; servers refuse far fewer.
const MAX_HEADERS: usize = 1000;
/// <https://fetch.spec.whatwg.org/#forbidden-request-header>, and `user-agent`, as in Chromium.
const FORBIDDEN_HEADERS: &[&str] = &[
    "accept-charset",
    "accept-encoding",
    "access-control-request-headers",
    "access-control-request-method",
    "connection",
    "content-length",
    "cookie",
    "cookie2",
    "date",
    "dnt",
    "expect",
    "host",
    "keep-alive",
    "origin",
    "referer",
    "set-cookie",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "user-agent",
    "via",
];

pub(super) static NETWORK: Library = library!("fetch/network.js").natives(&[
    method("resolveUrl", 1, |c| c.ret(c.parse_url(&c.text(0)?).map(String::from))),
    method("isForbiddenHeader", 1, |c| c.ret(is_forbidden_header(&c.text(0)?))),
    method("isSafelistedHeader", 2, |c| {
        c.ret(net::is_safelisted_request_header(&c.text(0)?, c.text(1)?.as_bytes()))
    }),
    method("sendRequest", 2, send),
    method("sendRequestAndWait", 1, send_and_wait),
    method("abortRequest", 1, |c| {
        let exchange = from_handle::<Exchange>(&c.value(0))?;
        exchange.stopped.set(true);
        c.abort_request(exchange.id);
        c.ret(())
    }),
]);

struct Exchange {
    id: RequestId,
    stopped: Rc<Cell<bool>>,
}

fn is_forbidden_header(name: &str) -> bool {
    FORBIDDEN_HEADERS.contains(&name) || name.starts_with("proxy-") || name.starts_with("sec-")
}

/// `sendRequest(request, { head, chunk, end })`. `end` gets null, "timeout" or "error".
fn send(c: &Call) -> Result {
    let (request, listener) = (build_request(c)?, c.value(1));
    let manual = request.redirect == Redirect::Manual;
    let mut readable = true;
    let stopped = Rc::new(Cell::new(false));
    let is_stopped = stopped.clone();
    let id = c.stream(request, move |cx, progress| {
        let (name, argument) = match progress {
            // It had already been queued.
            _ if is_stopped.get() => return Ok(()),
            Progress::Head(response) => {
                readable = !is_opaque(&response, manual);
                ("head", describe_response(cx, &response, manual)?)
            }
            Progress::Chunk(..) if !readable => return Ok(()),
            Progress::Chunk(bytes, _) => ("chunk", cx.uint8_array(&bytes)?),
            Progress::End(outcome) => {
                let failure = outcome
                    .err()
                    .map(|error| if error.kind == ErrorKind::Timeout { "timeout" } else { "error" });
                ("end", cx.ret(failure)?)
            }
        };
        cx.call_method(&listener, name, &[argument]).map(drop)
    });
    if c.dictionary(0)?.flag("background")? {
        c.background_request(id);
    }
    Ok(to_handle(c, Exchange { id, stopped }))
}

/// The response's description, with its `body`.
fn send_and_wait(c: &Call) -> Result {
    let response = c.fetch_now(build_request(c)?).map_err(|error| match error.kind {
        ErrorKind::Timeout => dom_error("TimeoutError", "The request timed out."),
        _ => dom_error("NetworkError", "The request failed."),
    })?;
    let description = describe_response(c, &response, false)?;
    let body = if is_opaque(&response, false) { &[][..] } else { &response.body };
    c.define(&description, "body", c.uint8_array(body)?, Flags::PLAIN)?;
    Ok(description)
}

/// Reads argument 0. The library has checked it, but a page can tamper with the built-ins that libraries use,
/// so whatever protects other origins is enforced here.
fn build_request(c: &Call) -> Result<Request> {
    let init = c.dictionary(0)?;
    let url = c.parse_url(&init.required::<String>("url")?).ok_or_else(|| type_error("Invalid URL"))?;
    let mut request = c.request(url, Destination::Data);
    request.is_xhr = init.flag("xhr")?;
    let method = init.required::<String>("method")?.parse::<net::Method>().ok();
    request.method = method
        .filter(|method| !matches!(method.as_str(), "CONNECT" | "TRACE"))
        .ok_or_else(|| type_error("Invalid method"))?;
    request.mode = match init.choice("mode", &["cors", "no-cors", "same-origin"])? {
        "no-cors" if matches!(request.method.as_str(), "GET" | "HEAD" | "POST") => Mode::NoCors,
        "same-origin" => Mode::SameOrigin,
        _ => Mode::Cors,
    };
    request.credentials = match init.choice("credentials", &["same-origin", "omit", "include"])? {
        "omit" => Credentials::Omit,
        "include" => Credentials::Include,
        _ => Credentials::SameOrigin,
    };
    request.redirect = match init.choice("redirect", &["follow", "error", "manual"])? {
        "error" => Redirect::Error,
        "manual" => Redirect::Manual,
        _ => Redirect::Follow,
    };
    request.cache =
        !matches!(init.get::<String>("cache")?.as_deref(), Some("no-store" | "reload" | "no-cache"));
    let body = init.value("body")?;
    request.body = if body.is_nullish() { None } else { Some(c.to_bytes(&body)?.into()) };
    if let Some(milliseconds @ 1..) = init.get::<u32>("timeout")? {
        request.deadline = request.deadline.min(Instant::now() + Duration::from_millis(milliseconds.into()));
    }
    let policy = match init.get::<String>("referrer")?.as_deref() {
        Some("") => Some(ReferrerPolicy::NoReferrer),
        _ => init.get::<String>("referrerPolicy")?.and_then(|keyword| ReferrerPolicy::parse(&keyword)),
    };
    if let Some((initiator, policy)) = request.initiator.as_mut().zip(policy) {
        initiator.referrer_policy = policy;
    }
    add_headers(&mut request, init.required("headers")?)?;
    Ok(request)
}

fn add_headers(request: &mut Request, pairs: Vec<Vec<String>>) -> Result<()> {
    let invalid = || type_error("The request's headers cannot be sent.");
    for (index, pair) in pairs.iter().enumerate() {
        let ([name, value], ..MAX_HEADERS) = (&pair[..], index) else { return Err(invalid()) };
        let name = HeaderName::try_from(name).map_err(|_| invalid())?;
        let value = encoding_rs::mem::encode_latin1_lossy(
            Some(value).filter(|value| encoding_rs::mem::is_str_latin1(value)).ok_or_else(invalid)?,
        );
        let allowed =
            request.mode != Mode::NoCors || net::is_safelisted_request_header(name.as_str(), &value);
        if allowed && !is_forbidden_header(name.as_str()) {
            request.headers.append(name, HeaderValue::from_bytes(&value).map_err(|_| invalid())?);
        }
    }
    Ok(())
}

fn is_opaque(response: &Response, manual: bool) -> bool {
    response.tainting == Tainting::Opaque || manual && response.is_redirect()
}

/// As much of the response as its page may know. <https://fetch.spec.whatwg.org/#concept-filtered-response>
fn describe_response(cx: &Realm, response: &Response, manual: bool) -> Result {
    let url = cx.string(&response.url[..Position::AfterQuery]);
    let kind = match response.tainting {
        Tainting::Opaque => return hidden_response(cx, "opaque", cx.string("")),
        _ if is_opaque(response, manual) => return hidden_response(cx, "opaqueredirect", url),
        Tainting::Basic => "basic",
        Tainting::Cors { .. } => "cors",
    };
    let pair = |(name, value): (&HeaderName, &HeaderValue)| {
        cx.array(vec![
            cx.string(name.as_str()),
            cx.string(&encoding_rs::mem::decode_latin1(value.as_bytes())),
        ])
    };
    let reason =
        http::StatusCode::from_u16(response.status).ok().and_then(|status| status.canonical_reason());
    let (mime_type, charset) = response.mime().map(|mime| (mime.essence, mime.charset)).unwrap_or_default();
    cx.record(&[
        ("type", cx.string(kind)),
        ("url", url),
        ("redirected", response.redirected.into()),
        ("status", i32::from(response.status).into()),
        ("statusText", cx.string(reason.unwrap_or_default())),
        ("headers", cx.array(response.exposed_headers().map(pair).collect())),
        ("mimeType", cx.string(&mime_type)),
        ("charset", cx.string(&charset.unwrap_or_default())),
    ])
}

fn hidden_response(cx: &Realm, kind: &str, url: Value) -> Result {
    cx.record(&[
        ("type", cx.string(kind)),
        ("url", url),
        ("status", 0.into()),
        ("headers", cx.array(Vec::new())),
    ])
}
