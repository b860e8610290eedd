//! An upgrade of plain HTTP through an HTTP proxy. A proxy drops `Upgrade` from a request that it relays, so
//! it is asked for a tunnel, as for https: <https://www.rfc-editor.org/rfc/rfc6455#section-4.1>

use std::error::Error as StdError;

use http::header::{HOST, PROXY_AUTHORIZATION, USER_AGENT};
use http::{HeaderMap, HeaderValue, Method};
use hyper::body::Incoming;
use hyper::client::conn::http1;
use hyper::rt::{Read, Write};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use url::{Position, Url};

use super::failure;
use super::proxy::Proxy;
use crate::headers::set_default;
use crate::{Error, ErrorKind};

type Cause = Box<dyn StdError + Send + Sync>;

pub(super) async fn upgrade(
    proxy: &Proxy,
    url: &Url,
    mut headers: HeaderMap,
    user_agent: &HeaderValue,
) -> Result<reqwest::Response, Error> {
    let tunnel = open(proxy, url, user_agent)
        .await
        .map_err(|cause| failure::of_proxy(url, proxy, &cause.to_string()))?;
    set_default(&mut headers, HOST, &url[Position::BeforeHost..Position::AfterPort]);
    headers.entry(USER_AGENT).or_insert(user_agent.clone());
    let target = &url[Position::BeforePath..Position::AfterQuery];
    let response = ask(Box::new(tunnel), Method::GET, target, headers).await.map_err(|cause| {
        Error::at(ErrorKind::Connect, url, format!("the server sent no valid HTTP response ({cause})"))
    })?;
    Ok(response.map(reqwest::Body::wrap).into())
}

async fn open(proxy: &Proxy, url: &Url, user_agent: &HeaderValue) -> Result<Upgraded, Cause> {
    let address = &proxy.address;
    let stream = TcpStream::connect(format!(
        "{}:{}",
        address.host().unwrap_or_default(),
        address.port_u16().unwrap_or(80)
    ))
    .await?;
    stream.set_nodelay(true)?;
    let target = format!("{}:{}", url.host_str().unwrap_or_default(), url.port().unwrap_or(80));
    let mut headers = HeaderMap::from_iter([(USER_AGENT, user_agent.clone())]);
    set_default(&mut headers, HOST, &target);
    headers.extend(proxy.http_login.clone().map(|login| (PROXY_AUTHORIZATION, login)));
    let answer = ask(Box::new(TokioIo::new(stream)), Method::CONNECT, &target, headers).await?;
    if !answer.status().is_success() {
        return Err(format!("it refused a tunnel (status {})", answer.status().as_u16()).into());
    }
    Ok(hyper::upgrade::on(answer).await?)
}

/// Boxed, so that the HTTP client is compiled once for both kinds of connection.
trait Connection: Read + Write + Send + Unpin {}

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
