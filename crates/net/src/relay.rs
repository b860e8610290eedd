//! An HTTP proxy on loopback, through which a real browser's traffic meets our address policy and proxy settings.
//! Plain requests are passed on one by one. Everything else, WebSockets included, is a tunnel.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use http::{HeaderMap, Method};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use url::Url;

use crate::fetch::Context;
use crate::transport::Outgoing;
use crate::{AddressSpace, Error, ErrorKind, io_thread};

/// <https://www.rfc-editor.org/rfc/rfc9110#section-7.6.1>
const HOP_BY_HOP: [&str; 7] = [
    "connection",
    "keep-alive",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
];
const MAX_REMEMBERED_HOSTS: usize = 4096;

type Request = http::Request<Incoming>;
type Response = http::Response<reqwest::Body>;

/// On whose behalf the browser's requests are made. A proxy cannot tell one page's from another's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trust {
    /// That of the most public page that is open.
    pub source: AddressSpace,
    /// The hosts and ports of these count as named by the user.
    pub named: Vec<Url>,
}

/// Dropping it closes its port and all its connections.
pub struct Relay {
    address: SocketAddr,
    trust: watch::Sender<Trust>,
    shared: Arc<Shared>,
}

struct Shared {
    context: Arc<Context>,
    trust: watch::Receiver<Trust>,
    /// How the latest attempt to reach each host and port went.
    outcomes: Mutex<HashMap<String, Result<AddressSpace, Error>>>,
}

fn authority(url: &Url) -> String {
    format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default())
}

impl Trust {
    fn source_of(&self, url: &Url) -> Option<AddressSpace> {
        self.named.iter().all(|named| authority(named) != authority(url)).then_some(self.source)
    }
}

impl Relay {
    pub(crate) fn start(context: Arc<Context>) -> io::Result<Relay> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let _runtime = io_thread::handle().enter();
        let (address, trust) = (listener.local_addr()?, watch::Sender::default());
        let listener = TcpListener::from_std(listener)?;
        let shared = Arc::new(Shared { context, trust: trust.subscribe(), outcomes: Mutex::default() });
        let acceptor = shared.clone();
        shared.spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => acceptor.spawn(acceptor.clone().serve(stream)),
                    // Out of descriptors, most likely.
                    Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
                }
            }
        });
        Ok(Relay { address, trust, shared })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Tunnels that it puts out of reach are closed.
    pub fn set_trust(&self, trust: Trust) {
        self.trust.send_replace(trust);
    }

    /// Where the host of `url` was last found, or why it was not reached.
    pub fn outcome(&self, url: &Url) -> Option<Result<AddressSpace, Error>> {
        self.shared.outcomes().get(&authority(url)).cloned()
    }
}

impl Shared {
    fn outcomes(&self) -> MutexGuard<'_, HashMap<String, Result<AddressSpace, Error>>> {
        self.outcomes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work` for as long as the relay lasts.
    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        let mut trust = self.trust.clone();
        io_thread::handle().spawn(async move {
            tokio::select! {
                () = work => {}
                _ = trust.wait_for(|_| false) => {}
            }
        });
    }

    async fn serve(self: Arc<Self>, stream: TcpStream) {
        let _ = stream.set_nodelay(true);
        let service = service_fn(|request| async { Ok::<_, Infallible>(self.answer(request).await) });
        let mut server = http1::Builder::new();
        let _ = server
            .auto_date_header(false)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades()
            .await;
    }

    async fn answer(&self, request: Request) -> Response {
        let is_tunnel = request.method() == Method::CONNECT;
        let target = format!("{}{}", if is_tunnel { "https://" } else { "" }, request.uri());
        let Some(url) = Url::parse(&target).ok().filter(Url::has_host) else { return failure() };
        let source = self.trust.borrow().source_of(&url);
        let answer = match self.context.transport.gate.admit(&url, source) {
            Err(refusal) => Err(refusal),
            Ok(()) if is_tunnel => self.tunnel(request, &url, source).await,
            Ok(()) => self.pass_on(request, &url, source).await,
        };
        let mut outcomes = self.outcomes();
        if outcomes.len() == MAX_REMEMBERED_HOSTS {
            outcomes.clear();
        }
        outcomes.insert(authority(&url), answer.as_ref().map(|(_, space)| *space).map_err(Error::clone));
        answer.map_or_else(|_| failure(), |(response, _)| response)
    }

    async fn tunnel(
        &self,
        request: Request,
        url: &Url,
        source: Option<AddressSpace>,
    ) -> Result<(Response, AddressSpace), Error> {
        let (server, space) = self.context.transport.connect(url, source).await?;
        let (context, mut trust, url) = (self.context.clone(), self.trust.clone(), url.clone());
        io_thread::handle().spawn(async move {
            let Ok(browser) = hyper::upgrade::on(request).await else { return };
            let (mut browser, mut server) = (TokioIo::new(browser), TokioIo::new(server));
            // A public page must not inherit a connection that a private one made.
            let is_out_of_reach = |trust: &Trust| space > context.transport.gate.reach(trust.source_of(&url));
            tokio::select! {
                _ = tokio::io::copy_bidirectional(&mut browser, &mut server) => {}
                _ = trust.wait_for(is_out_of_reach) => {}
            }
        });
        Ok((Response::default(), space))
    }

    async fn pass_on(
        &self,
        request: Request,
        url: &Url,
        source: Option<AddressSpace>,
    ) -> Result<(Response, AddressSpace), Error> {
        let (http::request::Parts { method, mut headers, .. }, body) = request.into_parts();
        remove_hop_by_hop(&mut headers);
        // Room for the largest upload, and the rest of its form.
        let body = Limited::new(body, self.context.config.max_body.saturating_mul(2)).collect().await;
        let body = body.map_err(|cause| Error::at(ErrorKind::TooLarge, url, cause))?.to_bytes();
        let body = Some(body).filter(|body| !body.is_empty());
        let outgoing = Outgoing { url, method, headers, body, source, urgent: true, upgrade: false };
        let (response, space) = self.context.transport.send(outgoing).await?;
        let mut response = Response::from(response);
        *response.version_mut() = http::Version::HTTP_11;
        remove_hop_by_hop(response.headers_mut());
        Ok((response, space))
    }
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    HOP_BY_HOP.into_iter().for_each(|name| drop(headers.remove(name)));
}

/// What a browser takes for a network error: an answer with two addresses. A page could read a plain 502, and
/// hanging up would make the browser send its request again.
fn failure() -> Response {
    let answer = http::Response::builder().status(502).header("location", "/").header("location", "/failed");
    answer.body(reqwest::Body::default()).expect("the headers are valid")
}
