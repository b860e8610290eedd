//! Reads a `Set-Cookie` value.

use url::{Host, Url};

use super::cookie::domain_matches;
use super::{Cookie, Partition, Refusal, SameSite, date, now};
use crate::site::site_of;

/// A longer attribute is ignored.
const MAX_ATTRIBUTE_BYTES: usize = 1024;
const MAX_LIFETIME_SECONDS: i64 = 400 * 24 * 60 * 60;

impl Cookie {
    /// The cookie that `url` sets with this `Set-Cookie` value. Its writer's clock is `lead` seconds ahead.
    pub(crate) fn parse(text: &str, url: &Url, lead: i64) -> Result<Cookie, Refusal> {
        let host =
            url.host_str().filter(|_| matches!(url.scheme(), "http" | "https")).ok_or(Refusal::NotHttp)?;
        let mut parts = text.split(';');
        let pair = parts.next().unwrap_or_default();
        let (name, value) = pair.split_once('=').unwrap_or(("", pair));
        let mut cookie =
            Cookie { name: trim(name).to_owned(), value: trim(value).to_owned(), ..Cookie::default() };
        let (mut domain, mut path, mut max_age) = ("", "", None);
        for part in parts {
            let (name, value) = part.split_once('=').unwrap_or((part, ""));
            let value = trim(value);
            match trim(name).to_ascii_lowercase().as_str() {
                _ if value.len() > MAX_ATTRIBUTE_BYTES => {}
                "expires" => cookie.expires = date::parse(value).or(cookie.expires),
                "max-age" => max_age = parse_seconds(value).or(max_age),
                "domain" => domain = value.strip_prefix('.').unwrap_or(value),
                "path" => path = value,
                // The jar knows which.
                "partitioned" => cookie.partition = Some(Partition::default()),
                "secure" => cookie.secure = true,
                "httponly" => cookie.http_only = true,
                "samesite" => cookie.same_site = SameSite::parse(value).unwrap_or_default(),
                _ => {}
            }
        }
        let now = now();
        let expires = max_age
            .map(|seconds: i64| now.saturating_add(seconds))
            .or(cookie.expires.map(|date| date - lead));
        cookie.expires = expires.map(|expires| expires.min(now + MAX_LIFETIME_SECONDS));
        cookie.path = if path.starts_with('/') { path } else { default_path(url) }.to_owned();
        (cookie.domain, cookie.host_only) = scope(domain, host)?;
        cookie.validate()?;
        Ok(cookie)
    }
}

impl SameSite {
    pub(crate) fn parse(keyword: &str) -> Option<SameSite> {
        match keyword.to_ascii_lowercase().as_str() {
            "none" => Some(SameSite::None),
            "lax" => Some(SameSite::Lax),
            "strict" => Some(SameSite::Strict),
            _ => None,
        }
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches([' ', '\t'])
}

fn parse_seconds(text: &str) -> Option<i64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| if digits == text { digits.parse().unwrap_or(i64::MAX) } else { 0 })
}

fn default_path(url: &Url) -> &str {
    url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty()).unwrap_or("/")
}

/// The cookie's domain, and whether it is host-only.
fn scope(attribute: &str, host: &str) -> Result<(String, bool), Refusal> {
    if attribute.is_empty() {
        return Ok((host.to_owned(), true));
    }
    let domain = Host::parse(attribute).map_err(|_| Refusal::ForeignDomain)?.to_string();
    if domain == host {
        Ok((domain, !Cookie::can_cover_subdomains(host)))
    } else if !domain_matches(host, &domain) {
        Err(Refusal::ForeignDomain)
    } else if !domain_matches(&domain, site_of(host)) {
        Err(Refusal::PublicSuffix)
    } else {
        Ok((domain, false))
    }
}
