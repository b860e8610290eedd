//! One cookie: what makes it valid, and which URLs it belongs to.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::site::{is_trustworthy, registrable_domain, site_of};

const MAX_PAIR_BYTES: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// In lower case, without a leading dot.
    pub domain: String,
    /// Whether subdomains are left out.
    pub host_only: bool,
    pub path: String,
    /// Seconds since 1970; `None` for a session cookie.
    pub expires: Option<i64>,
    pub secure: bool,
    pub http_only: bool,
    pub same_site: SameSite,
    pub partition: Option<Partition>,
}

/// Where a `Partitioned` cookie was set, and is sent: <https://github.com/privacycg/CHIPS>
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Partition {
    /// The site of the top-level page, as in `https://example.com`.
    pub top_site: String,
    /// Whether another site lay between that page and the request.
    pub cross_site: bool,
}

impl Partition {
    pub(crate) fn new(top: &Url, cross_site: bool) -> Partition {
        let site = site_of(top.host_str().unwrap_or_default());
        Partition { top_site: format!("{}://{site}", top.scheme()), cross_site }
    }

    /// As the DevTools protocol writes it.
    pub fn to_cdp(&self) -> serde_json::Value {
        serde_json::json!({"topLevelSite": self.top_site, "hasCrossSiteAncestor": self.cross_site})
    }

    pub fn from_cdp(key: &serde_json::Value) -> Option<Partition> {
        let top_site = key["topLevelSite"].as_str()?.to_owned();
        Some(Partition { top_site, cross_site: key["hasCrossSiteAncestor"] == true })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SameSite {
    /// Treated as `Lax`, except that a new cookie also goes with a cross-site POST navigation.
    #[default]
    Unspecified,
    None,
    Lax,
    Strict,
}

/// Why a cookie was not stored. The text never holds the cookie's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it has neither name nor value")]
    Empty,
    #[error("its name and value are over {MAX_PAIR_BYTES} bytes")]
    TooLong,
    #[error("it holds a control character, a semicolon, or an equals sign in its name")]
    BadCharacter,
    #[error("cookies belong to http and https URLs only")]
    NotHttp,
    #[error("its domain is a public suffix")]
    PublicSuffix,
    #[error("its domain does not cover the URL's host")]
    ForeignDomain,
    #[error("a Secure cookie can be set or replaced only over https")]
    Insecure,
    #[error("an HttpOnly cookie is out of a script's reach")]
    HttpOnly,
    #[error("only a SameSite=None cookie can be set from another site")]
    CrossSite,
    #[error("SameSite=None and Partitioned need Secure")]
    SameSiteNoneInsecure,
    #[error("a __Secure- cookie needs Secure; a __Host- cookie also needs Path=/ and no Domain")]
    Prefix,
    #[error("the jar holds at most {total} cookies (--max-cookies), and {per_site} for one site")]
    JarFull { total: usize, per_site: usize },
}

impl Cookie {
    /// The rules that hold wherever a cookie comes from.
    pub(crate) fn validate(&self) -> Result<(), Refusal> {
        let is_bad = |character: char| character == ';' || character.is_ascii_control() && character != '\t';
        if self.name.is_empty() && self.value.is_empty() {
            Err(Refusal::Empty)
        } else if self.name.len() + self.value.len() > MAX_PAIR_BYTES {
            Err(Refusal::TooLong)
        } else if self.name.contains(is_bad) || self.name.contains('=') || self.value.contains(is_bad) {
            Err(Refusal::BadCharacter)
        } else if !self.host_only && !Cookie::can_cover_subdomains(&self.domain) {
            Err(Refusal::PublicSuffix)
        } else if (self.same_site == SameSite::None || self.partition.is_some()) && !self.secure {
            Err(Refusal::SameSiteNoneInsecure)
        } else if !self.honours_prefix() {
            Err(Refusal::Prefix)
        } else {
            Ok(())
        }
    }

    /// False for addresses, public suffixes and single labels such as `localhost`.
    pub(crate) fn can_cover_subdomains(domain: &str) -> bool {
        registrable_domain(domain).is_some()
    }

    fn honours_prefix(&self) -> bool {
        // A nameless cookie is sent as its value alone, which must not pass for a prefixed name.
        let (text, named) = if self.name.is_empty() { (&self.value, false) } else { (&self.name, true) };
        let has =
            |prefix: &str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        if has("__Host-") {
            named && self.secure && self.host_only && self.path == "/"
        } else {
            !has("__Secure-") || named && self.secure
        }
    }

    pub(super) fn site(&self) -> &str {
        site_of(&self.domain)
    }

    pub(super) fn is_expired(&self, now: i64) -> bool {
        self.expires.is_some_and(|expires| expires <= now)
    }

    /// What a cookie has in common with the one it replaces.
    pub(crate) fn identity(&self) -> (&str, &str, bool, &str, &Option<Partition>) {
        (&self.name, &self.domain, self.host_only, &self.path, &self.partition)
    }

    pub fn belongs_to(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        (host == self.domain || !self.host_only && domain_matches(host, &self.domain))
            && path_matches(url.path(), &self.path)
            && (!self.secure || is_trustworthy(url))
    }

    /// Whether this cookie would be sent in place of, or ahead of, `other`.
    pub(super) fn shadows(&self, other: &Cookie) -> bool {
        self.name == other.name
            && (domain_matches(&self.domain, &other.domain) || domain_matches(&other.domain, &self.domain))
            && path_matches(&self.path, &other.path)
    }
}

pub(super) fn domain_matches(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|labels| labels.is_empty() || labels.ends_with('.'))
}

fn path_matches(path: &str, cookie_path: &str) -> bool {
    path.strip_prefix(cookie_path)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || cookie_path.ends_with('/'))
}
