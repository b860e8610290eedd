//! <https://websockets.spec.whatwg.org/#concept-websocket-establish>

use tungstenite::handshake::client::generate_key;
use tungstenite::handshake::derive_accept_key;

use crate::body::{SizeLimit, Source};
use crate::fetch::{Context, fetch};
use crate::headers::list;
use crate::{Credentials, Error, ErrorKind, Mode, Redirect, Request, Response};

/// Returns the connection, and the subprotocol that the server chose.
pub(crate) async fn handshake(
    context: &Context,
    request: Request,
    protocols: Vec<String>,
    limit: SizeLimit,
) -> Result<(reqwest::Upgraded, String), Error> {
    let url = request.url.clone();
    let mut request = Request {
        mode: Mode::WebSocket,
        credentials: Credentials::Include,
        redirect: Redirect::Manual,
        cache: false,
        ..request
    };
    let scheme = match url.scheme() {
        "ws" => Ok("http"),
        "wss" => Ok("https"),
        _ => Err(()),
    };
    scheme
        .and_then(|scheme| request.url.set_scheme(scheme))
        .map_err(|()| Error::at(ErrorKind::InvalidUrl, &url, "a WebSocket needs a ws or wss URL"))?;
    let key = generate_key();
    for (name, value) in [
        ("connection", "Upgrade"),
        ("upgrade", "websocket"),
        ("sec-websocket-version", "13"),
        ("sec-websocket-key", &key),
        ("cache-control", "no-cache"),
        ("pragma", "no-cache"),
    ] {
        request.set_header(name, value)?;
    }
    if !protocols.is_empty() {
        request.set_header("sec-websocket-protocol", &protocols.join(", "))?;
    }

    let (response, body) = fetch(context, request, limit).await?;
    let failed =
        |cause| Error::at(ErrorKind::Connect, &url, format!("the WebSocket handshake failed: {cause}"));
    let protocol = check(&response, &key, &protocols).map_err(failed)?;
    let Source::Network(network) = body.source else { return Err(failed("no connection".to_owned())) };
    let connection =
        network.0.response.upgrade().await.map_err(|error| failed(error.without_url().to_string()))?;
    Ok((connection, protocol))
}

/// The subprotocol, or what is wrong with the server's answer.
fn check(response: &Response, key: &str, offered: &[String]) -> Result<String, String> {
    let lists = |name, token| list(&response.headers, name).any(|item| item.eq_ignore_ascii_case(token));
    if response.status != 101 {
        return Err(format!("the server answered with status {}", response.status));
    }
    if !lists("upgrade", "websocket") || !lists("connection", "upgrade") {
        return Err("the server switched to another protocol".to_owned());
    }
    if response.header("sec-websocket-accept") != Some(&derive_accept_key(key.as_bytes())) {
        return Err("Sec-WebSocket-Accept does not answer the key".to_owned());
    }
    if list(&response.headers, "sec-websocket-extensions").next().is_some() {
        return Err("the server chose an extension that was not offered".to_owned());
    }
    match response.header("sec-websocket-protocol") {
        None if offered.is_empty() => Ok(String::new()),
        Some(chosen) if offered.iter().any(|protocol| protocol == chosen) => Ok(chosen.to_owned()),
        _ => Err("the server chose none of the subprotocols that were offered".to_owned()),
    }
}
