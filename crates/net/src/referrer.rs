//! What a request tells about the page it came from: <https://w3c.github.io/webappsec-referrer-policy/>

use http::HeaderMap;
use url::Url;

use crate::headers::list;
use crate::site::is_trustworthy;

/// A longer referrer is cut down to its origin.
const MAX_REFERRER_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReferrerPolicy {
    NoReferrer,
    NoReferrerWhenDowngrade,
    SameOrigin,
    Origin,
    StrictOrigin,
    OriginWhenCrossOrigin,
    #[default]
    StrictOriginWhenCrossOrigin,
    UnsafeUrl,
}

impl ReferrerPolicy {
    /// A keyword of the header, of `<meta name=referrer>` or of a `referrerpolicy` attribute.
    pub fn parse(keyword: &str) -> Option<ReferrerPolicy> {
        Some(match keyword.trim().to_ascii_lowercase().as_str() {
            "no-referrer" | "never" => Self::NoReferrer,
            "no-referrer-when-downgrade" => Self::NoReferrerWhenDowngrade,
            "same-origin" => Self::SameOrigin,
            "origin" => Self::Origin,
            "strict-origin" => Self::StrictOrigin,
            "origin-when-cross-origin" | "origin-when-crossorigin" => Self::OriginWhenCrossOrigin,
            "strict-origin-when-cross-origin" => Self::StrictOriginWhenCrossOrigin,
            "unsafe-url" | "always" => Self::UnsafeUrl,
            _ => return None,
        })
    }

    pub(crate) fn from_headers(headers: &HeaderMap) -> Option<ReferrerPolicy> {
        list(headers, "referrer-policy").filter_map(Self::parse).last()
    }

    /// The referrer that a request from `source` to `target` carries.
    pub fn referrer(self, source: &Url, target: &Url) -> Option<Url> {
        if !matches!(source.scheme(), "http" | "https") {
            return None;
        }
        let origin = Url::parse(&source.origin().ascii_serialization()).ok()?;
        let mut whole = origin.clone();
        if source.as_str().len() <= MAX_REFERRER_BYTES {
            whole.set_path(source.path());
            whole.set_query(source.query());
        }
        let same_origin = source.origin() == target.origin();
        let stays_secure = !is_downgrade(source, target);
        match self {
            Self::NoReferrer => None,
            Self::UnsafeUrl => Some(whole),
            Self::Origin => Some(origin),
            Self::NoReferrerWhenDowngrade => stays_secure.then_some(whole),
            Self::SameOrigin => same_origin.then_some(whole),
            Self::OriginWhenCrossOrigin | Self::StrictOriginWhenCrossOrigin if same_origin => Some(whole),
            Self::OriginWhenCrossOrigin => Some(origin),
            Self::StrictOrigin | Self::StrictOriginWhenCrossOrigin => stays_secure.then_some(origin),
        }
    }

    /// Whether a request outside CORS says `Origin: null`:
    /// <https://fetch.spec.whatwg.org/#append-a-request-origin-header>
    pub(crate) fn hides_origin(self, source: &Url, target: &Url) -> bool {
        match self {
            Self::NoReferrer => true,
            Self::SameOrigin => source.origin() != target.origin(),
            Self::NoReferrerWhenDowngrade | Self::StrictOrigin | Self::StrictOriginWhenCrossOrigin => {
                is_downgrade(source, target)
            }
            Self::Origin | Self::OriginWhenCrossOrigin | Self::UnsafeUrl => false,
        }
    }
}

pub(crate) fn is_downgrade(source: &Url, target: &Url) -> bool {
    source.scheme() == "https" && !is_trustworthy(target)
}
