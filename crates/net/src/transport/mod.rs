//! One message to one server, directly or through a proxy.
//!
//! Each reach has connection pools of its own, whose resolver drops the addresses beyond it. So the address
//! that is judged is the one connected to, and a public page never inherits a connection to a private one.

mod connect;
pub(crate) mod failure;
mod issuers;
mod proxy;
mod proxy_variables;
mod resolve;
mod tls;
mod tunnel;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, Method, StatusCode};
use tokio::sync::Semaphore;
use url::{Origin, Url};

use self::proxy::{Proxies, Proxy};
use self::resolve::GuardedResolver;
use self::tls::{MissingIssuer, Terms, Tls};
use crate::policy::Gate;
use crate::{AddressSpace, Config, Error, ErrorKind, Resolver};

/// Subresource requests that may await one origin's answer at once; a flood queues behind them.
const MAX_WAITING_PER_ORIGIN: usize = 16;
/// The default of 100 is too few for sites that set many cookies.
const MAX_RESPONSE_HEADERS: usize = 1000;
/// As in Chromium. The default of 16 KB is too little for a long content security policy.
const MAX_HTTP2_HEADER_BYTES: u32 = 256 << 10;
/// Apache, Node.js and Uvicorn close a connection that has been idle for five seconds. A request that crosses that
/// on its way would be lost, and none is sent twice, so a connection is given up first.
const IDLE_CONNECTION_TIME: Duration = Duration::from_secs(4);
/// How many certificates of one chain may be fetched.
const MAX_MISSING_ISSUERS: usize = 3;

pub(crate) struct Transport {
    pub gate: Gate,
    proxies: Proxies,
    tls: Tls,
    resolver: Resolver,
    user_agent: HeaderValue,
    pools: Mutex<HashMap<Pool, reqwest::Client>>,
    queues: Mutex<HashMap<Origin, Weak<Semaphore>>>,
}

#[derive(Clone)]
pub(crate) struct Outgoing<'a> {
    pub url: &'a Url,
    pub method: Method,
    pub headers: HeaderMap,
    pub body: Option<Bytes>,
    /// Who led the request here; see [`Gate::reach`].
    pub source: Option<AddressSpace>,
    /// A navigation does not queue behind a page's requests.
    pub urgent: bool,
    /// It asks to leave HTTP for another protocol.
    pub upgrade: bool,
}

struct Failed {
    error: Error,
    /// Where to find the certificate that the server's chain lacks.
    issuer_urls: Vec<Url>,
}

impl From<Error> for Failed {
    fn from(error: Error) -> Failed {
        Failed { error, issuer_urls: Vec::new() }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Pool {
    route: Route,
    tls: Terms,
    /// Only HTTP/1.1 can be upgraded, and only a connection that no other request will want.
    for_upgrades: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Route {
    Direct { reach: AddressSpace },
    Through(Proxy),
}

impl Transport {
    pub fn new(config: &Config, user_agent: HeaderValue) -> Result<Transport, Error> {
        Ok(Transport {
            gate: Gate::new(&config.policy)?,
            proxies: Proxies::new(config.proxy.as_deref())?,
            tls: Tls::new(&config.tls)?,
            resolver: config.resolver.clone(),
            user_agent,
            pools: Mutex::default(),
            queues: Mutex::default(),
        })
    }

    /// Returns the response, its body unread, and the space it came from.
    pub async fn send(&self, outgoing: Outgoing<'_>) -> Result<(reqwest::Response, AddressSpace), Error> {
        let mut fetched = 0;
        loop {
            match self.send_once(&outgoing).await {
                // The handshake failed, so nothing has been sent yet.
                Err(Failed { error, issuer_urls })
                    if !issuer_urls.is_empty() && fetched < MAX_MISSING_ISSUERS =>
                {
                    self.fetch_issuer(&issuer_urls, &outgoing).await.map_err(|cause| {
                        Error::new(
                            error.kind,
                            format!("{error}; the issuer could not be fetched from {cause}"),
                        )
                    })?;
                }
                outcome => return outcome.map_err(|failed| failed.error),
            }
            fetched += 1;
        }
    }

    async fn send_once(&self, outgoing: &Outgoing<'_>) -> Result<(reqwest::Response, AddressSpace), Failed> {
        let Outgoing { url, method, mut headers, body, source, urgent, upgrade } = outgoing.clone();
        let proxy = self.proxies.for_url(url)?;
        let route = proxy.clone().map_or(Route::Direct { reach: self.gate.reach(source) }, Route::Through);
        if let Some(proxy) = proxy.as_ref().filter(|proxy| upgrade && proxy.would_relay(url)) {
            let response = tunnel::upgrade(proxy, url, headers, self).await?;
            return Ok((response, AddressSpace::of_host(url).unwrap_or_default()));
        }
        let needs_length =
            body.as_ref().is_none_or(Bytes::is_empty) && [Method::POST, Method::PUT].contains(&method);
        if needs_length {
            headers.insert(http::header::CONTENT_LENGTH, 0.into());
        }
        let mut message = self
            .pool(Pool { route, tls: self.tls.terms(url), for_upgrades: upgrade })?
            .request(method, url.clone())
            .headers(headers);
        if let Some(body) = body.filter(|_| !needs_length) {
            message = message.body(body);
        }

        let _turn = if urgent { None } else { self.queue(url).acquire_owned().await.ok() };
        let response = message.send().await.map_err(|error| {
            let missing = failure::find(&error).and_then(MissingIssuer::behind);
            let issuer_urls = missing.map(|missing| missing.0.clone()).unwrap_or_default();
            Failed { error: failure::of_request(url, &error, proxy.as_ref(), self), issuer_urls }
        })?;
        self.tls.forget_request();
        let space = match proxy {
            Some(proxy) if response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED => {
                return Err(failure::of_proxy(url, &proxy, "it wants a login (status 407)").into());
            }
            // The proxy resolves names, so what is behind one counts as public.
            Some(_) => AddressSpace::of_host(url),
            None => response.remote_addr().map(|address| AddressSpace::of(address.ip())),
        };
        Ok((response, space.unwrap_or_default()))
    }

    fn pool(&self, key: Pool) -> Result<reqwest::Client, Error> {
        let mut pools = self.pools.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pool) = pools.get(&key) {
            return Ok(pool.clone());
        }
        let pool = self.build_pool(&key).map_err(|error| {
            Error::new(ErrorKind::Connect, format!("cannot set up connections: {}", error.without_url()))
        })?;
        Ok(pools.entry(key).or_insert(pool).clone())
    }

    fn build_pool(&self, Pool { route, tls, for_upgrades }: &Pool) -> reqwest::Result<reqwest::Client> {
        let builder = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .user_agent(self.user_agent.clone())
            .tls_backend_preconfigured(self.tls.client_config(tls, !for_upgrades))
            .pool_idle_timeout(IDLE_CONNECTION_TIME)
            .http2_max_header_list_size(MAX_HTTP2_HEADER_BYTES)
            // Browsers forgive these, so servers get away with them.
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .http1_max_headers(MAX_RESPONSE_HEADERS)
            .http1_title_case_headers();
        let builder = if *for_upgrades { builder.pool_max_idle_per_host(0) } else { builder };
        let (builder, reach) = match route {
            Route::Direct { reach } => (builder, *reach),
            // Only the proxy's own name is resolved, and the user chose that.
            Route::Through(proxy) => (builder.proxy(proxy.to_reqwest()?), AddressSpace::LinkLocal),
        };
        builder.dns_resolver(GuardedResolver { resolver: self.resolver.clone(), reach }).build()
    }

    fn queue(&self, url: &Url) -> Arc<Semaphore> {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        let origin = url.origin();
        queues.get(&origin).and_then(Weak::upgrade).unwrap_or_else(|| {
            queues.retain(|_, queue| queue.strong_count() > 0);
            let queue = Arc::new(Semaphore::new(MAX_WAITING_PER_ORIGIN));
            queues.insert(origin, Arc::downgrade(&queue));
            queue
        })
    }
}
