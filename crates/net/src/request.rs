//! What to fetch, and on whose behalf.

use std::time::Instant;

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Method};
use url::{Origin, Url};

use crate::{AddressSpace, Error, ErrorKind, ReferrerPolicy, Tally};

#[derive(Clone, Debug)]
pub struct Request {
    pub url: Url,
    pub method: Method,
    /// These win over the defaults. `Cookie` is sent along with the jar's.
    pub headers: HeaderMap,
    pub body: Option<Bytes>,
    pub destination: Destination,
    /// `None` when the user named the URL.
    pub initiator: Option<Initiator>,
    /// Without an initiator: the space of whatever named the URL in the user's place, such as a sitemap.
    pub source: Option<AddressSpace>,
    pub mode: Mode,
    pub credentials: Credentials,
    pub redirect: Redirect,
    /// For the whole exchange, the body included.
    pub deadline: Instant,
    /// Whether the HTTP cache takes part.
    pub cache: bool,
    pub requester: crate::Requester,
    /// Whether an `XMLHttpRequest` made it. Only an observer reads it.
    pub is_xhr: bool,
    /// Set by the client, from its observer.
    pub tap: Option<std::sync::Arc<dyn crate::Tap>>,
}

/// What the response is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Document,
    Frame,
    Script,
    Style,
    Image,
    Font,
    Data,
    Download,
}

/// The document that makes a request.
#[derive(Clone, Debug)]
pub struct Initiator {
    /// Gives the request its referrer.
    pub url: Url,
    /// That of `url`, unless a sandbox or a `data:` URL has made it opaque.
    pub origin: Origin,
    /// Where the document came from.
    pub space: AddressSpace,
    /// The URL of the top-level document.
    pub top: Url,
    pub referrer_policy: ReferrerPolicy,
    /// Its content security policy has `upgrade-insecure-requests`.
    pub upgrades: bool,
    /// What its page, frames and workers included, holds of responses and messages.
    pub received: Tally,
}

/// <https://fetch.spec.whatwg.org/#concept-request-mode>
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Navigate,
    NoCors,
    Cors,
    SameOrigin,
    /// An opening handshake, which only [`Client::open_socket`](crate::Client::open_socket) makes.
    WebSocket,
}

/// When cookies are sent and stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credentials {
    Omit,
    SameOrigin,
    Include,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirect {
    Follow,
    Error,
    /// The redirect itself is the response.
    Manual,
}

impl Request {
    /// A GET with the mode, credentials and caching that a browser gives this destination.
    pub fn get(url: Url, destination: Destination, deadline: Instant) -> Request {
        let (mode, credentials) = match destination {
            Destination::Script | Destination::Style | Destination::Image => {
                (Mode::NoCors, Credentials::Include)
            }
            Destination::Font => (Mode::Cors, Credentials::SameOrigin),
            Destination::Data => (Mode::Cors, Credentials::SameOrigin),
            _ => (Mode::Navigate, Credentials::Include),
        };
        Request {
            url,
            method: Method::GET,
            headers: HeaderMap::new(),
            body: None,
            destination,
            initiator: None,
            source: None,
            mode,
            credentials,
            redirect: Redirect::Follow,
            deadline,
            cache: mode != Mode::Navigate,
            requester: Default::default(),
            is_xhr: false,
            tap: None,
        }
    }

    /// Makes it a page's request.
    pub fn initiated_by(self, initiator: Initiator) -> Request {
        Request { initiator: Some(initiator), ..self }
    }

    /// Makes it a POST.
    pub fn posting(mut self, content_type: &str, body: impl Into<Bytes>) -> Result<Request, Error> {
        self.set_header("content-type", content_type)?;
        Ok(Request { method: Method::POST, body: Some(body.into()), ..self })
    }

    /// A link to another host stays as it is, since that host may have no `https`.
    /// <https://w3c.github.io/webappsec-upgrade-insecure-requests/#upgrade-request>
    pub(crate) fn upgrade_if_asked(&mut self) {
        let Some(initiator) = self.initiator.as_ref().filter(|initiator| initiator.upgrades) else { return };
        let is_link = self.destination.is_top_level() && self.method == Method::GET;
        let leaves = is_link && self.url.host() != initiator.url.host();
        if self.url.scheme() == "http" && !leaves && !crate::is_trustworthy(&self.url) {
            let _ = self.url.set_scheme("https");
        }
    }

    pub fn set_header(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let invalid = |problem| Error::new(ErrorKind::InvalidUrl, format!("the header {name:?} {problem}"));
        let name = HeaderName::try_from(name).map_err(|_| invalid("has an invalid name"))?;
        let value = HeaderValue::try_from(value).map_err(|_| invalid("holds a control character"))?;
        self.headers.try_insert(name, value).map_err(|_| invalid("is one too many"))?;
        Ok(())
    }
}

impl Initiator {
    /// A top-level document at `url`.
    pub fn new(url: Url, space: AddressSpace) -> Initiator {
        let (origin, top) = (url.origin(), url.clone());
        let (referrer_policy, received) = Default::default();
        Initiator { origin, top, url, space, referrer_policy, upgrades: false, received }
    }
}

impl Destination {
    pub(crate) fn is_top_level(self) -> bool {
        matches!(self, Destination::Document | Destination::Download)
    }
}
