//! A bare connection to a server, for another program to speak on: directly, or through the proxy.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV4, SocksV5};
use hyper_util::rt::TokioIo;
use reqwest::dns::Resolve;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tower_service::Service;
use url::{Host, Url};

use super::proxy::Proxy;
use super::resolve::{GuardedResolver, OutOfReach};
use super::tunnel::{self, Cause, Connection};
use super::{Transport, failure};
use crate::{AddressSpace, Error};

/// How long an address that stays silent keeps the next one waiting.
const PATIENCE_PER_ADDRESS: Duration = Duration::from_secs(3);

impl Transport {
    /// Returns the connection, and the space that it leads to.
    pub async fn connect(
        &self,
        url: &Url,
        source: Option<AddressSpace>,
    ) -> Result<(Box<dyn Connection>, AddressSpace), Error> {
        if let Some(proxy) = self.proxies.for_url(url)? {
            let connection = self.connect_through(&proxy, url).await;
            let connection =
                connection.map_err(|cause| failure::of_proxy(url, &proxy, &cause.to_string()))?;
            return Ok((connection, AddressSpace::of_host(url).unwrap_or_default()));
        }
        let (addresses, mut cause) = (self.addresses(url, source).await?, String::new());
        for (number, &address) in (1..).zip(&addresses) {
            let patience = if number == addresses.len() { Duration::MAX } else { PATIENCE_PER_ADDRESS };
            let target = SocketAddr::new(address, url.port_or_known_default().unwrap_or_default());
            let connected =
                timeout(patience, TcpStream::connect(target)).await.unwrap_or_else(|late| Err(late.into()));
            match connected.and_then(|stream| stream.set_nodelay(true).map(|()| stream)) {
                Ok(stream) => return Ok((Box::new(TokioIo::new(stream)), AddressSpace::of(address))),
                Err(error) => cause = error.to_string(),
            }
        }
        Err(failure::of_connecting(url, &cause))
    }

    async fn addresses(&self, url: &Url, source: Option<AddressSpace>) -> Result<Vec<IpAddr>, Error> {
        let name = match url.host() {
            Some(Host::Ipv4(address)) => return Ok(vec![address.into()]),
            Some(Host::Ipv6(address)) => return Ok(vec![address.into()]),
            _ => url
                .host_str()
                .unwrap_or_default()
                .parse()
                .map_err(|_| failure::of_lookup(url, "it is invalid"))?,
        };
        match (GuardedResolver { resolver: self.resolver.clone(), reach: self.gate.reach(source) })
            .resolve(name)
            .await
        {
            Ok(found) => Ok(found.map(|address| address.ip()).collect()),
            Err(cause) => Err(match cause.downcast_ref() {
                Some(&OutOfReach(space)) => self.gate.refusal(url, space),
                None => failure::of_lookup(url, &cause.to_string()),
            }),
        }
    }

    async fn connect_through(&self, proxy: &Proxy, url: &Url) -> Result<Box<dyn Connection>, Cause> {
        let (address, target) = (proxy.address.clone(), url.origin().ascii_serialization().parse()?);
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        Ok(match (proxy.address.scheme_str(), proxy.socks_login.clone()) {
            (Some("socks4" | "socks4a"), _) => Box::new(SocksV4::new(address, tcp).call(target).await?),
            (Some("socks5" | "socks5h"), None) => Box::new(SocksV5::new(address, tcp).call(target).await?),
            (Some("socks5" | "socks5h"), Some((user, password))) => {
                Box::new(SocksV5::new(address, tcp).with_auth(user, password).call(target).await?)
            }
            _ => Box::new(tunnel::open(proxy, url, self).await?),
        })
    }
}
