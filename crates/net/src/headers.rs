//! Reading list-valued headers, and the headers that describe a request to the server.

use std::time::{Duration, SystemTime};

use http::header::{ACCEPT, ACCEPT_ENCODING, ACCEPT_LANGUAGE, RANGE, UPGRADE_INSECURE_REQUESTS};
use http::{HeaderMap, HeaderName, HeaderValue};
use url::Url;

use crate::site::{is_same_site, is_trustworthy};
use crate::{Destination, Initiator, Mode, Request, decode};

/// The comma-separated items of every header of this name. Commas in quotes do not separate.
pub(crate) fn list<'a>(headers: &'a HeaderMap, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let values = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    let items = values.flat_map(|value| {
        let mut quoted = false;
        value.split(move |character| {
            quoted ^= character == '"';
            character == ',' && !quoted
        })
    });
    items.map(str::trim).filter(|item| !item.is_empty())
}

/// The wait that a `Retry-After` asks for, in whole seconds: <https://www.rfc-editor.org/rfc/rfc9110#name-retry-after>
pub fn retry_after(value: &str, now: SystemTime) -> Option<Duration> {
    let seconds = value.trim().parse().ok().or_else(|| {
        let wait = httpdate::parse_http_date(value.trim()).ok()?.duration_since(now).unwrap_or_default();
        Some(wait.as_secs_f64().ceil() as u64)
    });
    seconds.map(Duration::from_secs)
}

/// Sets a header that the caller has not set.
pub(crate) fn set_default(headers: &mut HeaderMap, name: HeaderName, value: &str) {
    if let Ok(value) = HeaderValue::from_str(value) {
        headers.entry(name).or_insert(value);
    }
}

/// How far a request has strayed from its initiator, over all its hops.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Distance {
    SameOrigin,
    SameSite,
    CrossSite,
}

impl Distance {
    pub fn between(initiator: &Initiator, url: &Url) -> Distance {
        if initiator.origin == url.origin() {
            Distance::SameOrigin
        } else if initiator.origin.is_tuple() && is_same_site(&initiator.url, url) {
            Distance::SameSite
        } else {
            Distance::CrossSite
        }
    }
}

/// Says what the request is for: `Accept`, and <https://w3c.github.io/webappsec-fetch-metadata/>.
pub(crate) fn describe_purpose(headers: &mut HeaderMap, request: &Request, distance: Distance) {
    const HTML: &str = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";
    let (accept, destination) = match request.destination {
        Destination::Document => (HTML, "document"),
        Destination::Frame => (HTML, "iframe"),
        Destination::Script => ("*/*", "script"),
        Destination::Style => ("text/css,*/*;q=0.1", "style"),
        Destination::Image => ("image/avif,image/webp,image/svg+xml,image/*,*/*;q=0.8", "image"),
        Destination::Font => ("*/*", "font"),
        Destination::Data | Destination::Download => ("*/*", "empty"),
    };
    set_default(headers, ACCEPT, accept);
    set_default(headers, ACCEPT_LANGUAGE, "en-US,en;q=0.9");
    // A range of compressed bytes could not be decoded.
    set_default(
        headers,
        ACCEPT_ENCODING,
        if headers.contains_key(RANGE) { "identity" } else { decode::ACCEPTED },
    );
    if request.mode == Mode::Navigate {
        set_default(headers, UPGRADE_INSECURE_REQUESTS, "1");
    }
    if !is_trustworthy(&request.url) {
        return;
    }
    let site = match distance {
        _ if request.initiator.is_none() => "none",
        Distance::SameOrigin => "same-origin",
        Distance::SameSite => "same-site",
        Distance::CrossSite => "cross-site",
    };
    let mode = match request.mode {
        Mode::Navigate => "navigate",
        Mode::NoCors => "no-cors",
        Mode::Cors => "cors",
        Mode::SameOrigin => "same-origin",
        Mode::WebSocket => "websocket",
    };
    for (name, value) in [("sec-fetch-site", site), ("sec-fetch-mode", mode), ("sec-fetch-dest", destination)]
    {
        set_default(headers, HeaderName::from_static(name), value);
    }
}
