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

/// `None` for addresses, public suffixes and single labels. A trailing dot stays, as the URL standard has it.
pub(crate) fn registrable_domain(host: &str) -> Option<&str> {
    let domain = psl2::lookup(host).filter(|_| !is_ip_address(host))?.registrable_domain()?;
    Some(&host[host.len() - domain.len() - usize::from(host.ends_with('.'))..])
}

/// The registrable domain of a host, or the host itself when it has none.
pub(crate) fn site_of(host: &str) -> &str {
    registrable_domain(host).unwrap_or(host)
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

#[cfg(test)]
mod tests {
    use super::registrable_domain;

    #[test]
    fn a_site_is_one_label_more_than_its_public_suffix() {
        for (host, site) in [
            ("a.b.example.co.uk", Some("example.co.uk")),
            ("my_app.ann.github.io", Some("ann.github.io")),
            ("www.example.com.", Some("example.com.")),
            ("a.b.xn--55qx5d.cn", Some("b.xn--55qx5d.cn")),
            ("a.www.ck", Some("www.ck")),
            ("any.ck", None),
            ("co.uk", None),
            ("localhost", None),
            ("10.0.0.1", None),
        ] {
            assert_eq!(registrable_domain(host), site, "{host}");
        }
    }
}
