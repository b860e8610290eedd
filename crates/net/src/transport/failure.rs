//! Turns the HTTP library's errors into ours. Its own text holds the whole URL, so only causes are quoted.

use std::error::Error as StdError;
use std::{io, iter};

use url::Url;

use super::Transport;
use super::proxy::Proxy;
use super::resolve::OutOfReach;
use crate::{Error, ErrorKind};

pub(super) fn of_request(
    url: &Url,
    error: &reqwest::Error,
    proxy: Option<&Proxy>,
    transport: &Transport,
) -> Error {
    if let Some(OutOfReach(space)) = find(error) {
        return transport.gate.refusal(url, *space);
    }
    let cause = root_cause(error);
    let (kind, explanation) = match (find::<rustls::Error>(error), proxy) {
        (Some(tls), _) if url.scheme() == "https" => (ErrorKind::Tls, transport.tls.explain(url, tls)),
        (_, Some(proxy)) if error.is_connect() => return of_proxy(url, proxy, &cause),
        _ if error.is_builder() => (ErrorKind::InvalidUrl, format!("this URL cannot be requested ({cause})")),
        _ if error.is_dns() => return of_lookup(url, &cause),
        _ if error.is_timeout() => (ErrorKind::Timeout, format!("the server did not answer ({cause})")),
        _ if error.is_connect() => return of_connecting(url, &cause),
        _ => (ErrorKind::Connect, format!("the server sent no valid HTTP response ({cause})")),
    };
    Error::at(kind, url, explanation)
}

pub(super) fn of_lookup(url: &Url, cause: &str) -> Error {
    Error::at(ErrorKind::Dns, url, format!("the host name cannot be resolved ({cause}); check its spelling"))
}

pub(super) fn of_connecting(url: &Url, cause: &str) -> Error {
    Error::at(
        ErrorKind::Connect,
        url,
        format!("cannot connect ({cause}); check the port and that the server is up"),
    )
}

pub(super) fn of_proxy(url: &Url, proxy: &Proxy, cause: &str) -> Error {
    let settings = "check --proxy, or HTTP_PROXY, HTTPS_PROXY and NO_PROXY";
    Error::at(ErrorKind::Proxy, url, format!("the proxy {} failed: {cause}; {settings}", proxy.address))
}

pub(crate) fn of_body(url: &Url, cause: &str, received: u64) -> Error {
    let explanation = format!("the body is cut short or corrupt after {received} bytes ({cause}); try again");
    Error::at(ErrorKind::Connect, url, explanation)
}

/// Whether the server closed a TLS connection without close_notify.
pub(crate) fn is_unannounced_close(error: &reqwest::Error) -> bool {
    find::<io::Error>(error).is_some_and(|cause| cause.kind() == io::ErrorKind::UnexpectedEof)
}

/// The causes, outermost first. `io::Error::source` skips the error it wraps, so that one is asked for.
fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn StdError + 'static)> {
    iter::successors(error.source(), |&error| match error.downcast_ref::<io::Error>() {
        Some(error) => error.get_ref().map(|inner| inner as _),
        None => error.source(),
    })
}

pub(super) fn find<E: StdError + 'static>(error: &reqwest::Error) -> Option<&E> {
    causes(error).find_map(|cause| cause.downcast_ref())
}

pub(crate) fn root_cause(error: &reqwest::Error) -> String {
    causes(error).last().map_or("no cause given".to_owned(), ToString::to_string)
}
