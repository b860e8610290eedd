//! Everything needed to load a document, and to load it again from history.

use std::time::Instant;

use net::{Bytes, Destination, HeaderMap, Initiator, Method, Response};
use url::{Position, Url};

/// When a page's scripts run. Links and forms keep the mode of the page that they are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScriptMode {
    #[default]
    Off,
    /// From their first need.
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
pub enum Landing {
    Push,
    Replace,
    At(usize),
}

#[derive(Clone)]
pub struct Visit {
    pub url: Url,
    /// The caller's own.
    pub headers: HeaderMap,
    /// The content type and the body, which make this a POST.
    pub post: Option<(String, Bytes)>,
    /// `None` when the caller named the URL.
    pub initiator: Option<Initiator>,
    pub scripts: ScriptMode,
    pub landing: Landing,
    /// Whether an action of the user's led to it.
    pub by_user: bool,
    /// The name that a `download` attribute suggests, which may be empty.
    pub download: Option<String>,
    /// An answer that is already at hand, and is shown in place of a request.
    pub answer: Option<Response>,
    /// Whether another engine runs the page, of which the tab then holds a copy.
    pub mirrored: bool,
}

pub fn without_fragment(url: &Url) -> &str {
    &url[..Position::AfterQuery]
}

/// Whether going to `url` only moves within the document at `current`.
pub fn is_fragment_of(url: &Url, current: &Url) -> bool {
    url.fragment().is_some() && without_fragment(url) == without_fragment(current)
}

impl Visit {
    /// A URL that the caller named.
    pub fn to(url: Url, scripts: ScriptMode) -> Self {
        Self {
            url,
            headers: HeaderMap::new(),
            post: None,
            initiator: None,
            scripts,
            landing: Landing::Push,
            by_user: true,
            download: None,
            answer: None,
            mirrored: false,
        }
    }

    /// The same, with its markup given.
    pub fn showing(self, html: String) -> Self {
        Self { answer: Some(Response::local(self.url.clone(), "text/html; charset=utf-8", html)), ..self }
    }

    pub fn method(&self) -> Method {
        if self.post.is_some() { Method::POST } else { Method::GET }
    }

    /// Whether making it sends no form.
    pub fn is_safe(&self) -> bool {
        self.post.is_none() || self.answer.is_some()
    }

    pub fn request(&self, destination: Destination, deadline: Instant) -> Result<net::Request, net::Error> {
        let mut request = net::Request::get(self.url.clone(), destination, deadline);
        request.headers.extend(self.headers.clone());
        request.initiator = self.initiator.clone();
        match &self.post {
            Some((content_type, body)) => request.posting(content_type, body.clone()),
            None => Ok(request),
        }
    }

    /// The visit that shows `response` again. Only what cannot be asked for again is kept.
    pub(crate) fn remembering(mut self, response: &Response) -> Self {
        if response.url.origin() != self.url.origin() {
            // They were meant for the origin that the caller named.
            self.headers.clear();
        }
        self.post.take_if(|_| response.method != Method::POST);
        let is_unrepeatable = self.post.is_some() || self.answer.is_some() || !response.url.has_host();
        Self { url: response.url.clone(), answer: is_unrepeatable.then(|| response.clone()), ..self }
    }
}
