//! Whether another origin agrees to be called and read: <https://fetch.spec.whatwg.org/#http-cors-protocol>

use http::header::{ACCESS_CONTROL_REQUEST_HEADERS, ACCESS_CONTROL_REQUEST_METHOD};
use http::{HeaderMap, HeaderName, HeaderValue, Method};

use crate::headers::{list, set_default};
use crate::{Credentials, Error, ErrorKind, Mime, Request, Response, Tainting};

const MAX_SAFELISTED_VALUE_BYTES: usize = 128;
const FORM_TYPES: [&str; 3] = ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"];
const SAFELISTED_RESPONSE_HEADERS: [&str; 7] = [
    "cache-control",
    "content-language",
    "content-length",
    "content-type",
    "expires",
    "last-modified",
    "pragma",
];

/// <https://fetch.spec.whatwg.org/#cors-safelisted-request-header>; `name` is in lower case.
pub fn is_safelisted_request_header(name: &str, value: &[u8]) -> bool {
    let plain = !value.iter().any(|byte| b"\"():<>?@[\\]{}\x7f".contains(byte));
    value.len() <= MAX_SAFELISTED_VALUE_BYTES
        && match name {
            "accept" => plain,
            "accept-language" | "content-language" => {
                value.iter().all(|byte| byte.is_ascii_alphanumeric() || b" *,-.;=".contains(byte))
            }
            "content-type" => {
                let mime = Mime::parse(&String::from_utf8_lossy(value));
                plain && mime.is_some_and(|mime| FORM_TYPES.contains(&mime.essence.as_str()))
            }
            "range" => value.strip_prefix(b"bytes=").is_some_and(|range| {
                range.first().is_some_and(u8::is_ascii_digit)
                    && range.iter().filter(|byte| !byte.is_ascii_digit()).eq(b"-")
            }),
            _ => false,
        }
}

fn is_safelisted_method(method: &Method) -> bool {
    [Method::GET, Method::HEAD, Method::POST].contains(method)
}

fn unsafe_header_names(request: &Request) -> Vec<&str> {
    let headers = request.headers.iter().map(|(name, value)| (name.as_str(), value.as_bytes()));
    let mut names: Vec<_> = headers
        .filter(|(name, value)| !is_safelisted_request_header(name, value))
        .map(|(name, _)| name)
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The question to ask before `request` may be sent; `None` when a form could have sent it anyway.
pub(crate) fn preflight_headers(request: &Request) -> Option<HeaderMap> {
    let names = unsafe_header_names(request);
    if names.is_empty() && is_safelisted_method(&request.method) {
        return None;
    }
    let mut headers = HeaderMap::new();
    set_default(&mut headers, ACCESS_CONTROL_REQUEST_METHOD, request.method.as_str());
    if !names.is_empty() {
        set_default(&mut headers, ACCESS_CONTROL_REQUEST_HEADERS, &names.join(","));
    }
    Some(headers)
}

/// <https://fetch.spec.whatwg.org/#cors-preflight-fetch>
pub(crate) fn check_preflight(
    request: &Request,
    origin: &str,
    status: u16,
    answer: &HeaderMap,
) -> Result<(), Error> {
    if !(200..300).contains(&status) {
        return Err(refusal(request, &format!("the preflight request was answered with status {status}")));
    }
    check(request, origin, answer)?;
    let wildcard = |item: &str| item == "*" && request.credentials != Credentials::Include;
    let method = &request.method;
    let mut methods = list(answer, "access-control-allow-methods");
    if !is_safelisted_method(method) && !methods.any(|item| item == method.as_str() || wildcard(item)) {
        return Err(refusal(request, &format!("Access-Control-Allow-Methods does not list {method}")));
    }
    // As in Chromium, and unlike the standard, `*` covers `Authorization` too.
    let allowed = |name: &str| {
        list(answer, "access-control-allow-headers")
            .any(|item| item.eq_ignore_ascii_case(name) || wildcard(item))
    };
    match unsafe_header_names(request).into_iter().find(|name| !allowed(name)) {
        Some(name) => Err(refusal(request, &format!("Access-Control-Allow-Headers does not list {name}"))),
        None => Ok(()),
    }
}

/// <https://fetch.spec.whatwg.org/#cors-check>
pub(crate) fn check(request: &Request, origin: &str, answer: &HeaderMap) -> Result<(), Error> {
    let is = |name, expected: &str| answer.get_all(name).iter().eq([expected]);
    let credentials = request.credentials == Credentials::Include;
    if is("access-control-allow-origin", "*") && !credentials {
        Ok(())
    } else if !is("access-control-allow-origin", origin) {
        Err(refusal(request, &format!("Access-Control-Allow-Origin does not name {origin}")))
    } else if credentials && !is("access-control-allow-credentials", "true") {
        Err(refusal(request, "Access-Control-Allow-Credentials is not true"))
    } else {
        Ok(())
    }
}

fn refusal(request: &Request, cause: &str) -> Error {
    Error::at(ErrorKind::Blocked, &request.url, format!("blocked by CORS: {cause}"))
}

impl Response {
    /// The headers that the initiator's scripts may read.
    pub fn exposed_headers(&self) -> impl Iterator<Item = (&HeaderName, &HeaderValue)> {
        self.headers.iter().filter(|(name, _)| match self.tainting {
            _ if matches!(name.as_str(), "set-cookie" | "set-cookie2") => false,
            Tainting::Basic => true,
            Tainting::Opaque => false,
            Tainting::Cors { credentials } => {
                SAFELISTED_RESPONSE_HEADERS.contains(&name.as_str())
                    || list(&self.headers, "access-control-expose-headers")
                        .any(|item| item.eq_ignore_ascii_case(name.as_str()) || item == "*" && !credentials)
            }
        })
    }
}
