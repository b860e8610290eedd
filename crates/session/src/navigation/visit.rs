//! Everything needed to load a page, and to load it again from history.

use std::time::Instant;

use bytes::Bytes;
use http::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use url::Url;

use crate::error::{Error, ErrorKind, Result};
use crate::strings::shorten;

/// When a page's scripts run. Links and forms keep the mode of the page that they are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ScriptMode {
    #[default]
    Off,
    /// Only if the page turns out to be a shell.
    Auto,
    On,
}

impl ScriptMode {
    pub fn new(exec_scripts: bool, auto_scripts: bool) -> Self {
        match (exec_scripts, auto_scripts) {
            (true, _) => Self::On,
            (false, true) => Self::Auto,
            (false, false) => Self::Off,
        }
    }
}

/// The place in history that a visit takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Landing {
    Push,
    Replace,
    At(usize),
}

#[derive(Clone)]
pub(crate) struct Visit {
    pub url: Url,
    pub headers: HeaderMap,
    /// The body, which makes this a POST.
    pub post: Option<Bytes>,
    /// `None` when the caller named the URL.
    pub initiator: Option<net::Initiator>,
    pub destination: net::Destination,
    pub scripts: ScriptMode,
    pub landing: Landing,
    /// Query parameters that carry a password.
    pub secret_params: Vec<String>,
    /// The answer to an earlier POST, shown instead of sending it again.
    pub saved: Option<net::Response>,
}

impl Visit {
    /// A URL that the caller named.
    pub fn to(url: Url, scripts: ScriptMode) -> Self {
        Self {
            url,
            headers: HeaderMap::new(),
            post: None,
            initiator: None,
            destination: net::Destination::Document,
            scripts,
            landing: Landing::Push,
            secret_params: Vec::new(),
            saved: None,
        }
    }

    /// A link, form or refresh of a page.
    pub fn following(
        navigation: dom::Navigation,
        mut initiator: net::Initiator,
        scripts: ScriptMode,
    ) -> Result<Self> {
        if navigation.no_referrer {
            initiator.referrer_policy = net::ReferrerPolicy::NoReferrer;
        }
        let mut visit = Self {
            initiator: Some(initiator),
            landing: if navigation.replace { Landing::Replace } else { Landing::Push },
            secret_params: navigation.secret_params,
            ..Self::to(navigation.url, scripts)
        };
        if let Some(body) = navigation.body {
            let content_type = HeaderValue::from_str(&body.content_type);
            visit.headers.insert(
                CONTENT_TYPE,
                content_type.map_err(|cause| Error::new(ErrorKind::Internal, cause.to_string()))?,
            );
            visit.post = Some(body.bytes.into());
        }
        Ok(visit)
    }

    pub fn method(&self) -> http::Method {
        if self.post.is_some() { http::Method::POST } else { http::Method::GET }
    }

    /// Whether making it sends no form.
    pub fn is_safe(&self) -> bool {
        self.post.is_none() || self.saved.is_some()
    }

    pub fn request(&self, deadline: Instant) -> net::Request {
        let mut request = net::Request::get(self.url.clone(), self.destination, deadline);
        request.method = self.method();
        request.headers.extend(self.headers.clone());
        request.body = self.post.clone();
        request.initiator = self.initiator.clone();
        request
    }
}

/// A URL as a caller gives it.
pub(crate) fn absolute_url(text: &str) -> Result<Url> {
    let cause = match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => return Ok(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
            "it must start with http:// or https://".into()
        }
        Err(cause) => cause.to_string(),
    };
    Err(Error::new(ErrorKind::InvalidUrl, format!("invalid URL {:?}: {cause}", shorten(text, 200))))
}
