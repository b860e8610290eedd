//! One URL on its way to a row.

use std::borrow::Cow;
use std::net::Ipv4Addr;
use std::sync::Arc;

use net::AddressSpace;
use sha2::{Digest, Sha256};
use url::{Host, Url};

use super::Failure;

pub struct Job {
    /// As the row will show it.
    pub url: String,
    pub place: Place,
    /// What to request next: the URL, or where it has redirected to.
    pub target: Result<Url, Failure>,
    /// The URLs that have redirected so far.
    pub hops: Vec<Url>,
    /// Who led to the target, for the address policy. `None` is the user.
    pub source: Option<AddressSpace>,
    pub tries: u32,
}

/// Where a URL was found.
#[derive(Clone)]
pub enum Place {
    Line(u64),
    Link { depth: u32, from: Option<Arc<str>> },
}

impl Job {
    pub fn new(url: &str, place: Place, source: Option<AddressSpace>) -> Self {
        let target = parse_url(url).map_err(|why| Failure::new("invalid_url", why.to_owned()));
        Self { url: without_login(url).into(), place, target, hops: Vec::new(), source, tries: 0 }
    }

    /// The name that the limit per host goes by.
    pub fn host(&self) -> &str {
        self.target.as_ref().ok().and_then(Url::host_str).unwrap_or_default()
    }

    pub fn redirect(&mut self, to: Url, source: Option<AddressSpace>) {
        let target = match to.scheme() {
            "http" | "https" => Ok(to),
            other => Err(Failure::new("invalid_url", format!("it redirects to a {other}: URL"))),
        };
        self.hops.extend(std::mem::replace(&mut self.target, target));
        self.source = source;
    }
}

/// A URL, or a host name with an optional port and path. The scheme is then https, unless the host is an
/// address or `localhost`, which seldom have a certificate.
pub fn parse_url(text: &str) -> Result<Url, &'static str> {
    // A URL parser would drop a tab or encode a space, and so take a second column for part of the path.
    if text.contains(char::is_whitespace) {
        return Err("it holds white space; write a space in a URL as %20");
    }
    let whole = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    whole.or_else(|| with_scheme(text)).ok_or("neither a host name nor a URL with http:// or https://")
}

fn with_scheme(text: &str) -> Option<Url> {
    let authority =
        text.split(['/', '?', '#']).next().filter(|part| !part.is_empty() && !part.contains('@'))?;
    let is_label =
        |label: &str| label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let plain = Url::parse(&format!("http://{text}")).ok()?;
    match plain.host()? {
        // The URL standard would take 12 and 1.5 for addresses.
        Host::Ipv4(_) => authority.split(':').next()?.parse::<Ipv4Addr>().is_ok().then_some(plain),
        Host::Ipv6(_) => Some(plain),
        Host::Domain(name) if name.rsplit('.').next() == Some("localhost") => Some(plain),
        Host::Domain(name) => {
            let (_, suffix) = name.trim_end_matches('.').rsplit_once('.')?;
            let is_name = suffix.len() > 1 && name.split('.').all(is_label);
            Url::parse(&format!("https://{text}")).ok().filter(|_| is_name)
        }
    }
}

/// A row never shows a password.
pub fn without_login(text: &str) -> Cow<'_, str> {
    match text.contains('@').then(|| Url::parse(text)) {
        Some(Ok(mut url)) if url.password().is_some() => {
            let _ = (url.set_password(None), url.set_username(""));
            String::from(url).into()
        }
        _ => text.into(),
    }
}

/// Stands for a URL in a set, at a fixed size. Nobody can make two collide.
pub fn fingerprint(url: &str) -> u128 {
    Sha256::digest(url)[..16].iter().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

#[cfg(test)]
mod tests {
    use super::parse_url;

    #[test]
    fn a_bare_host_gets_its_scheme() {
        for (text, url) in [
            ("Example.com", "https://example.com/"),
            ("www.example.com:8443/a?b", "https://www.example.com:8443/a?b"),
            ("bücher.example", "https://xn--bcher-kva.example/"),
            ("localhost:3000/a", "http://localhost:3000/a"),
            ("127.0.0.1:8000", "http://127.0.0.1:8000/"),
        ] {
            assert_eq!(parse_url(text).unwrap().as_str(), url);
        }
        for text in
            ["URL", "12", "1.5", "Inc.", "e.g.", "ann@example.com", "ftp://a.test/", "/a.html", "a.test,b"]
        {
            assert!(parse_url(text).is_err(), "{text}");
        }
    }
}
