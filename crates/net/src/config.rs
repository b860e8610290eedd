//! What a client is created with.

use std::fmt;
use std::io;
use std::net::{IpAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

use crate::{Crawler, Policy};

/// Some servers, WordPress among them, send a reduced page to an agent that does not say "Gecko".
const USER_AGENT: &str =
    concat!("Mozilla/5.0 (compatible; unbrowser/", env!("CARGO_PKG_VERSION"), "; like Gecko)");
const LARGEST_BODIES_HELD: usize = 16;

#[derive(Clone, Debug)]
pub struct Config {
    pub user_agent: String,
    /// Takes the place of `HTTP_PROXY`, `HTTPS_PROXY` and `ALL_PROXY`. An empty string means no proxy.
    pub proxy: Option<String>,
    pub policy: Policy,
    pub tls: TlsConfig,
    /// The largest body, in bytes after decompression.
    pub max_body: usize,
    /// What a page may hold of all its responses, however small `max_body` is.
    pub min_received: usize,
    pub max_redirects: usize,
    pub max_cookies: usize,
    /// The size of the HTTP cache.
    pub cache_bytes: usize,
    pub resolver: Resolver,
    pub crawler: Option<Crawler>,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            user_agent: USER_AGENT.to_owned(),
            proxy: None,
            policy: Policy::default(),
            tls: TlsConfig::default(),
            max_body: 32 << 20,
            min_received: 512 << 20,
            max_redirects: 20,
            max_cookies: 3300,
            cache_bytes: 32 << 20,
            resolver: Resolver::default(),
            crawler: None,
        }
    }
}

impl Config {
    /// How much a page may hold of responses and messages. One that is busy, or between calls, reads none.
    pub(crate) fn max_received(&self) -> usize {
        self.max_body.saturating_mul(LARGEST_BODIES_HELD).max(self.min_received)
    }
}

/// Hosts are written as for [`Policy::allow_hosts`].
#[derive(Clone, Debug, Default)]
pub struct TlsConfig {
    /// Their certificates are not checked.
    pub insecure_hosts: Vec<String>,
    /// A PEM file with the chain, and with the key unless that has its own file.
    pub client_cert: Option<PathBuf>,
    pub client_key: Option<PathBuf>,
    /// When not empty, only these are shown the client certificate.
    pub client_cert_hosts: Vec<String>,
}

type Lookup = dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync;

/// Turns a host name into addresses. The default asks the system.
#[derive(Clone)]
pub struct Resolver(Arc<Lookup>);

impl Resolver {
    /// `lookup` may block: it runs on a thread of its own.
    pub fn new(lookup: impl Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync + 'static) -> Resolver {
        Resolver(Arc::new(lookup))
    }

    pub fn look_up(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        self.0(name)
    }
}

impl Default for Resolver {
    fn default() -> Resolver {
        Resolver::new(|name| Ok((name, 0).to_socket_addrs()?.map(|address| address.ip()).collect()))
    }
}

impl fmt::Debug for Resolver {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Resolver")
    }
}
