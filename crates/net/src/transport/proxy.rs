//! Which proxy, if any, a URL goes through. A proxy setting that makes no sense is an error, never a bypass.

use http::{HeaderValue, Uri};
use hyper_util::client::proxy::matcher::Matcher;
use url::{Position, Url};

use super::proxy_variables::{read, tidy};
use crate::{Error, ErrorKind};

const SAMPLE: &str = "http://host.invalid/";

pub(super) struct Proxies {
    matcher: Matcher,
    /// For `http` and for `https`, what is wrong with the variable that applies.
    problems: [Option<Error>; 2],
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Proxy {
    /// Without credentials.
    pub(super) address: Uri,
    pub(super) http_login: Option<HeaderValue>,
    pub(super) socks_login: Option<(String, String)>,
}

impl Proxies {
    pub fn new(flag: Option<&str>) -> Result<Proxies, Error> {
        let sound = |matcher| Ok(Proxies { matcher, problems: [None, None] });
        // The flag is the user's last word: it has no exemptions.
        match flag {
            Some("") => return sound(Matcher::builder().build()),
            Some(proxy) => return sound(Matcher::builder().all(validate("--proxy", proxy)?).build()),
            None => {}
        }
        let exempt = read("no_proxy").map(|(_, list)| list.replace(' ', ",")).unwrap_or_default();
        // The matcher's own `*` leaves out IP addresses.
        if exempt == "*" {
            return sound(Matcher::builder().build());
        }
        let variables = ["http_proxy", "https_proxy"].map(|name| read(name).or_else(|| read("all_proxy")));
        if variables == [None, None] {
            return sound(Matcher::from_system());
        }
        let checked = variables.map(|variable| variable.map(|(name, proxy)| validate(&name, &proxy)));
        // A bad one still has to match, so that `no_proxy` decides which requests fail.
        let [http, https] = checked.clone().map(|proxy| proxy.map(|proxy| proxy.unwrap_or(SAMPLE.into())));
        let matcher = Matcher::builder().http(http.unwrap_or_default()).https(https.unwrap_or_default());
        Ok(Proxies { matcher: matcher.no(exempt).build(), problems: checked.map(|proxy| proxy?.err()) })
    }

    pub fn for_url(&self, url: &Url) -> Result<Option<Proxy>, Error> {
        let origin = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]);
        let origin = origin.parse().map_err(|error| Error::at(ErrorKind::InvalidUrl, url, error))?;
        let Some(found) = self.matcher.intercept(&origin) else { return Ok(None) };
        if let Some(problem) = &self.problems[usize::from(url.scheme() == "https")] {
            return Err(problem.clone());
        }
        Ok(Some(Proxy {
            address: found.uri().clone(),
            http_login: found.basic_auth().cloned(),
            socks_login: found.raw_auth().map(|(user, password)| (user.to_owned(), password.to_owned())),
        }))
    }
}

/// The proxy in the matcher's spelling.
fn validate(setting: &str, value: &str) -> Result<String, Error> {
    let proxy = tidy(value.trim());
    if Matcher::builder().all(&proxy).build().intercept(&Uri::from_static(SAMPLE)).is_some() {
        return Ok(proxy);
    }
    let forms =
        "write http://host:port, https://host:port or socks5://host:port, with user:password@ if needed";
    Err(Error::new(ErrorKind::Proxy, format!("{setting} is not a proxy URL; {forms}")))
}

impl Proxy {
    /// Whether a request for `url` would be read and passed on by a proxy that speaks plain HTTP.
    pub(super) fn would_relay(&self, url: &Url) -> bool {
        url.scheme() == "http" && self.address.scheme_str() == Some("http")
    }

    pub(super) fn to_reqwest(&self) -> reqwest::Result<reqwest::Proxy> {
        // These variants leave names for the proxy to resolve.
        let address = self.address.to_string().replace("socks5:", "socks5h:").replace("socks4:", "socks4a:");
        let proxy = reqwest::Proxy::all(address)?;
        Ok(match (&self.http_login, &self.socks_login) {
            (Some(login), _) => proxy.custom_http_auth(login.clone()),
            (_, Some((user, password))) => proxy.basic_auth(user, password),
            _ => proxy,
        })
    }
}
