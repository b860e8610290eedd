//! The fields that every export format has, in the spellings that exporters use.

use url::Url;

use crate::cookies::date;
use crate::site::is_ip_address;
use crate::{Cookie, SameSite};

/// The end of the year 9999, which is also the latest expiry that Playwright accepts.
const LATEST_EXPIRY: f64 = 253_402_300_799.0;

pub(super) fn flag(field: &str, text: &str) -> Result<bool, String> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" => Ok(true),
        "false" | "0" | "no" | "" => Ok(false),
        _ => Err(format!("{field} must be true or false")),
    }
}

/// Seconds since 1970; `None` for a session cookie.
pub(super) fn expiry(text: &str) -> Result<Option<i64>, String> {
    let text = text.trim();
    if text.is_empty() || text.eq_ignore_ascii_case("session") {
        return Ok(None);
    }
    match text.parse::<f64>() {
        Ok(number) if number <= 0.0 => Ok(None),
        Ok(number) if number.is_finite() => {
            // Too late for seconds: Firefox keeps milliseconds, and they leak into exports.
            let seconds = if number > LATEST_EXPIRY + 1.0 { number / 1000.0 } else { number };
            Ok(Some(seconds.min(LATEST_EXPIRY) as i64))
        }
        _ => (text.parse().ok().map(jiff::Timestamp::as_second).or_else(|| date::parse(text)).map(Some))
            .ok_or_else(|| "the expiry must be seconds since 1970, or a date with its time".to_owned()),
    }
}

/// The host in a domain field, which may have a leading dot or a port.
pub(super) fn domain(text: &str) -> Result<String, String> {
    let text = text.trim().trim_start_matches('.');
    let is_bare_ipv6 = text.parse::<std::net::Ipv6Addr>().is_ok();
    let url = if is_bare_ipv6 { format!("http://[{text}]") } else { format!("http://{text}") };
    let url = Url::parse(&url).ok().filter(|url| url.path() == "/" && url.username().is_empty());
    let host = url.as_ref().and_then(Url::host_str).filter(|host| !host.contains(['"', '\'', ',', ';', '=']));
    host.map(str::to_owned).ok_or_else(|| "the domain must be a host name, such as example.com".to_owned())
}

/// With a leading dot if the cookie covers subdomains.
pub fn dotted_domain(cookie: &Cookie) -> String {
    format!("{}{}", if cookie.host_only { "" } else { "." }, cookie.domain)
}

/// Settles what exporters leave loose, and checks the rest as the jar will.
pub(super) fn finish(mut cookie: Cookie) -> Result<Cookie, String> {
    cookie.host_only |= is_ip_address(&cookie.domain) || !cookie.domain.contains('.');
    if cookie.path.is_empty() {
        cookie.path.push('/');
    }
    if !cookie.path.starts_with('/') {
        return Err("the path must start with /".to_owned());
    }
    // Firefox and WebKit say "None" for a cookie that never had the attribute.
    if cookie.same_site == SameSite::None && !cookie.secure {
        cookie.same_site = SameSite::Unspecified;
    }
    cookie.validate().map_err(|refusal| format!("the cookie {:.40?} is refused: {refusal}", cookie.name))?;
    Ok(cookie)
}
