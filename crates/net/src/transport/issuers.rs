//! Fetches a certificate that a server left out of its chain, as browsers do.

use http::{HeaderMap, Method};
use url::Url;

use super::{Outgoing, Transport};
use crate::{AddressSpace, Error, ErrorKind};

const MAX_CERTIFICATE_BYTES: usize = 64 << 10;
/// Of those that one certificate names.
const MAX_URLS: usize = 3;

impl Transport {
    /// The address comes from a certificate that nobody has vouched for, so it may reach no further than a
    /// page of that server could.
    pub(super) async fn fetch_issuer(&self, urls: &[Url], asked: &Outgoing<'_>) -> Result<(), Error> {
        let server = self.space_of(asked.url).await;
        let source = Some(asked.source.map_or(server, |source| source.min(server)));
        let mut outcome = Ok(());
        for url in urls.iter().take(MAX_URLS) {
            outcome = self.fetch_certificate(url, source).await;
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    async fn fetch_certificate(&self, url: &Url, source: Option<AddressSpace>) -> Result<(), Error> {
        self.gate.admit(url, source)?;
        let (method, headers) = (Method::GET, HeaderMap::new());
        let outgoing = Outgoing { url, method, headers, body: None, source, urgent: true, upgrade: false };
        let (mut response, _) = self.send_once(&outgoing).await.map_err(|failed| failed.error)?;
        let mut file = Vec::new();
        while file.len() <= MAX_CERTIFICATE_BYTES
            && let Ok(Some(chunk)) = response.chunk().await
        {
            file.extend_from_slice(&chunk);
        }
        let cause = format!("it answered {} without a certificate", response.status().as_u16());
        if self.tls.intermediates.add(&file) { Ok(()) } else { Err(Error::at(ErrorKind::Tls, url, cause)) }
    }

    /// The most open space that the host may be in.
    async fn space_of(&self, url: &Url) -> AddressSpace {
        if let Some(space) = AddressSpace::of_host(url) {
            return space;
        }
        if !matches!(self.proxies.for_url(url), Ok(None)) {
            return AddressSpace::Public;
        }
        let (resolver, name) = (self.resolver.clone(), url.host_str().unwrap_or_default().to_owned());
        let addresses =
            tokio::task::spawn_blocking(move || resolver.look_up(&name)).await.ok().and_then(Result::ok);
        addresses.into_iter().flatten().map(AddressSpace::of).min().unwrap_or_default()
    }
}
