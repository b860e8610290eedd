//! What came back.

use std::sync::Arc;

use bytes::Bytes;
use http::{HeaderMap, Method};
use url::Url;

use crate::{AddressSpace, Claim, Initiator, ReferrerPolicy};

#[derive(Clone, Debug)]
pub struct Response {
    /// After redirects, with the fragment.
    pub url: Url,
    pub status: u16,
    pub headers: HeaderMap,
    /// Decompressed. Empty when the body is streamed or downloaded.
    pub body: Bytes,
    /// Counts the body against its page's limit. Whoever keeps something made from the body keeps this too.
    pub claim: Arc<Claim>,
    pub redirected: bool,
    /// The method of the last hop.
    pub method: Method,
    pub space: AddressSpace,
    pub tainting: Tainting,
    /// The `Referer` of the last hop, for `document.referrer`.
    pub referrer: Option<Url>,
}

/// How much of a response its initiator's scripts may see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tainting {
    /// Same origin.
    Basic,
    /// Another origin, which has agreed.
    Cors { credentials: bool },
    /// Another origin, which was not asked.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mime {
    /// `type/subtype`, in lower case.
    pub essence: String,
    pub charset: Option<String>,
}

impl Mime {
    pub fn parse(text: &str) -> Option<Mime> {
        let mime: data_url::mime::Mime = text.parse().ok()?;
        let charset = mime.get_parameter("charset").map(str::to_owned);
        Some(Mime { essence: format!("{}/{}", mime.type_, mime.subtype), charset })
    }
}

pub(crate) fn is_redirect_status(status: u16) -> bool {
    matches!(status, 301 | 302 | 303 | 307 | 308)
}

/// Whether a browser stays on its page when a navigation gets this answer, since it has no content.
pub fn is_no_content(status: u16) -> bool {
    matches!(status, 204 | 205)
}

/// Whether a browser saves this answer to a navigation, whatever its type.
pub fn is_attachment(status: u16, headers: &HeaderMap) -> bool {
    let disposition = headers.get("content-disposition").map(|value| value.as_bytes().to_ascii_lowercase());
    (200..300).contains(&status) && disposition.is_some_and(|value| value.starts_with(b"attachment"))
}

impl Response {
    /// An answer that no server gave, as if one at `url` had.
    pub fn local(url: Url, content_type: &str, body: impl Into<Bytes>) -> Response {
        let mut headers = HeaderMap::new();
        crate::headers::set_default(&mut headers, http::header::CONTENT_TYPE, content_type);
        Response {
            space: AddressSpace::of_host(&url).unwrap_or_default(),
            url,
            status: 200,
            headers,
            body: body.into(),
            claim: Arc::default(),
            redirected: false,
            method: Method::GET,
            tainting: Tainting::Basic,
            referrer: None,
        }
    }

    /// The comma-separated items of every header of this name.
    pub fn header_list(&self, name: &str) -> impl Iterator<Item = &str> {
        crate::headers::list(&self.headers, name)
    }

    /// The first header of this name, if it is UTF-8.
    pub fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn is_redirect(&self) -> bool {
        is_redirect_status(self.status)
    }

    /// <https://fetch.spec.whatwg.org/#concept-header-extract-mime-type>
    pub fn mime(&self) -> Option<Mime> {
        crate::headers::list(&self.headers, "content-type")
            .filter_map(Mime::parse)
            .filter(|mime| mime.essence != "*/*")
            .reduce(|earlier, mut mime| {
                if mime.essence == earlier.essence {
                    mime.charset = mime.charset.or(earlier.charset);
                }
                mime
            })
    }

    /// The initiator of the requests that this response makes as a top-level document.
    pub fn as_initiator(&self) -> Initiator {
        let referrer_policy = ReferrerPolicy::from_headers(&self.headers).unwrap_or_default();
        Initiator { referrer_policy, ..Initiator::new(self.url.clone(), self.space) }
    }
}
