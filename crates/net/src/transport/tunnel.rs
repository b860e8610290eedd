//! An upgrade of plain HTTP through an HTTP proxy. A proxy drops `Upgrade` from a request that it relays, so
//! it is asked for a tunnel, as for https: <https://www.rfc-editor.org/rfc/rfc6455#section-4.1>

use std::error::Error as StdError;
use std::sync::Arc;

use http::header::{HOST, PROXY_AUTHORIZATION, USER_AGENT};
use http::{HeaderMap, Method};
use hyper::body::Incoming;
use hyper::client::conn::http1;
use hyper::rt::{Read, Write};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use url::{Position, Url};

use super::proxy::Proxy;
use super::{Transport, failure};
use crate::headers::set_default;
use crate::{Error, ErrorKind};

pub(super) type Cause = Box<dyn StdError + Send + Sync>;

pub(super) async fn upgrade(
    proxy: &Proxy,
    url: &Url,
    mut headers: HeaderMap,
    transport: &Transport,
) -> Result<reqwest::Response, Error> {
    let tunnel = open(proxy, url, transport)
        .await
        .map_err(|cause| failure::of_proxy(url, proxy, &cause.to_string()))?;
    set_default(&mut headers, HOST, &url[Position::BeforeHost..Position::AfterPort]);
    headers.entry(USER_AGENT).or_insert(transport.user_agent.clone());
    let target = &url[Position::BeforePath..Position::AfterQuery];
    let response = ask(Box::new(tunnel), Method::GET, target, headers).await.map_err(|cause| {
        Error::at(ErrorKind::Connect, url, format!("the server sent no valid HTTP response ({cause})"))
    })?;
    Ok(response.map(reqwest::Body::wrap).into())
}

/// Asks an http or https proxy for a connection to the host of `url`.
pub(super) async fn open(proxy: &Proxy, url: &Url, transport: &Transport) -> Result<Upgraded, Cause> {
    let (host, is_secure) =
        (proxy.address.host().unwrap_or_default(), proxy.address.scheme_str() == Some("https"));
    let port = proxy.address.port_u16().unwrap_or(if is_secure { 443 } else { 80 });
    let stream = TcpStream::connect(format!("{host}:{port}")).await?;
    stream.set_nodelay(true)?;
    let connection: Box<dyn Connection> = if is_secure {
        let name = host.trim_matches(['[', ']']).to_owned().try_into()?;
        let tls = TlsConnector::from(Arc::new(transport.tls.client_config(&Default::default(), false)));
        Box::new(TokioIo::new(tls.connect(name, stream).await?))
    } else {
        Box::new(TokioIo::new(stream))
    };
    let target =
        format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or(80));
    let mut headers = HeaderMap::from_iter([(USER_AGENT, transport.user_agent.clone())]);
    set_default(&mut headers, HOST, &target);
    headers.extend(proxy.http_login.clone().map(|login| (PROXY_AUTHORIZATION, login)));
    let answer = ask(connection, Method::CONNECT, &target, headers).await?;
    if !answer.status().is_success() {
        return Err(format!("it refused a tunnel (status {})", answer.status().as_u16()).into());
    }
    Ok(hyper::upgrade::on(answer).await?)
}

/// Boxed, so that the HTTP client is compiled once for both kinds of connection.
pub(crate) trait Connection: Read + Write + Send + Unpin {}

impl<T: Read + Write + Send + Unpin> Connection for T {}

async fn ask(
    connection: Box<dyn Connection>,
    method: Method,
    target: &str,
    headers: HeaderMap,
) -> Result<http::Response<Incoming>, Cause> {
    let (mut sender, driver) = http1::Builder::new().title_case_headers(true).handshake(connection).await?;
    tokio::spawn(driver.with_upgrades());
    let mut request = http::Request::builder().method(method).uri(target).body(reqwest::Body::default())?;
    *request.headers_mut() = headers;
    Ok(sender.send_request(request).await?)
}
