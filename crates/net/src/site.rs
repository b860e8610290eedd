//! Sites and secure contexts: how URLs relate beyond their origin.

use std::net::IpAddr;

use url::{Host, Url};

pub(crate) fn is_ip_address(host: &str) -> bool {
    host.starts_with('[') || host.parse::<IpAddr>().is_ok()
}

/// Names that always mean this machine (RFC 6761).
pub(crate) fn is_localhost(name: &str) -> bool {
    let name = name.trim_end_matches('.');
    name == "localhost" || name.ends_with(".localhost")
}

/// The registrable domain of a host, or the host itself when it has none.
pub(crate) fn site_of(host: &str) -> &str {
    if is_ip_address(host) { host } else { psl::domain_str(host).unwrap_or(host) }
}

/// <https://html.spec.whatwg.org/multipage/browsers.html#same-site>
pub fn is_same_site(a: &Url, b: &Url) -> bool {
    a.scheme() == b.scheme() && a.host_str().zip(b.host_str()).is_some_and(|(a, b)| site_of(a) == site_of(b))
}

/// <https://w3c.github.io/webappsec-secure-contexts/#is-origin-trustworthy>
pub fn is_trustworthy(url: &Url) -> bool {
    url.scheme() == "https"
        || url.host().is_some_and(|host| match host {
            Host::Domain(name) => is_localhost(name),
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        })
}
