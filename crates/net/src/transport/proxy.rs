//! Which proxy, if any, a URL goes through. A proxy setting that makes no sense is an error, never a bypass.

use std::env;

use http::{HeaderValue, Uri};
use hyper_util::client::proxy::matcher::Matcher;
use url::{Position, Url};

use crate::{Error, ErrorKind};

const PROXY_VARIABLES: [&str; 6] =
    ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];

pub(super) struct Proxies(Matcher);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Proxy {
    /// Without credentials.
    pub(super) address: Uri,
    pub(super) http_login: Option<HeaderValue>,
    socks_login: Option<(String, String)>,
}

impl Proxies {
    pub fn new(flag: Option<&str>) -> Result<Proxies, Error> {
        let exempt = env::var("NO_PROXY").or_else(|_| env::var("no_proxy")).unwrap_or_default();
        let matcher = match flag {
            // The matcher's own `*` leaves out IP addresses.
            None if exempt.trim() == "*" => Matcher::builder().build(),
            None => {
                for name in PROXY_VARIABLES {
                    validate(name, &env::var(name).unwrap_or_default())?;
                }
                Matcher::from_system()
            }
            // The flag is the user's last word: it has no exemptions.
            Some(proxy) => {
                validate("--proxy", proxy)?;
                Matcher::builder().all(proxy).build()
            }
        };
        Ok(Proxies(matcher))
    }

    pub fn for_url(&self, url: &Url) -> Result<Option<Proxy>, Error> {
        let origin = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]);
        let origin = origin.parse().map_err(|error| Error::at(ErrorKind::InvalidUrl, url, error))?;
        Ok(self.0.intercept(&origin).map(|found| Proxy {
            address: found.uri().clone(),
            http_login: found.basic_auth().cloned(),
            socks_login: found.raw_auth().map(|(user, password)| (user.to_owned(), password.to_owned())),
        }))
    }
}

fn validate(setting: &str, value: &str) -> Result<(), Error> {
    let sample = Uri::from_static("http://host.invalid/");
    if value.is_empty() || Matcher::builder().all(value).build().intercept(&sample).is_some() {
        return Ok(());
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
