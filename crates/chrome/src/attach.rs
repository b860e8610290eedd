//! Reaching a Chrome that someone else runs, over its WebSocket.

use std::sync::{Arc, mpsc};
use std::thread;

use net::websocket::{Event, Message};
use net::{Client, Destination, Policy, Request};
use serde_json::Value;
use url::Url;

use crate::connection::{Connection, Wait};
use crate::{Error, Result};

/// A large page's snapshot is one message.
const MAX_MESSAGE_BYTES: usize = 512 << 20;

fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::Unavailable(format!("cannot attach to --chrome-url: {cause}"))
}

/// `address` is a WebSocket's URL, or that of the HTTP server which names it.
pub(crate) fn connect(address: &str, pages: &Client, wait: &Wait) -> Result<Arc<Connection>> {
    // The user chose this address. The policy is for where pages lead.
    let config =
        net::Config { policy: Policy::default(), max_body: MAX_MESSAGE_BYTES, ..pages.config().clone() };
    let client = Client::new(config)?;
    let request = Request::get(socket_url(address.trim(), &client, wait)?, Destination::Data, wait.deadline);
    let (sender, events) = mpsc::channel();
    let socket = client.open_socket(request, Vec::new(), move |event| drop(sender.send(event)));
    match events.recv() {
        Ok(Event::Open { .. }) => {}
        Ok(Event::Closed(Err(error))) => return Err(unavailable(error)),
        _ => return Err(unavailable("it closed the connection")),
    }
    let connection = Arc::new(Connection::default());
    connection.open(move |message| socket.send(Message::Text(message)));
    let inbox = connection.clone();
    let read = move || {
        while let Ok(Event::Message(message, _)) = events.recv() {
            inbox.receive(message.as_bytes().to_vec());
        }
        inbox.close();
    };
    thread::Builder::new().name("chrome-in".into()).spawn(read).map_err(unavailable)?;
    Ok(connection)
}

fn socket_url(address: &str, client: &Client, wait: &Wait) -> Result<Url> {
    let forms = || unavailable("write http://host:port, or the ws:// or wss:// URL of a browser");
    let scheme = if address.contains("://") { "" } else { "http://" };
    let mut url = Url::parse(&format!("{scheme}{address}")).map_err(|_| forms())?;
    let socket_scheme = match url.scheme() {
        "ws" | "wss" => return Ok(url),
        "http" => "ws",
        "https" => "wss",
        _ => return Err(forms()),
    };
    url.set_path(&format!("{}/json/version", url.path().trim_end_matches('/')));
    let response =
        client.fetch(Request::get(url.clone(), Destination::Download, wait.deadline)).map_err(unavailable)?;
    let version: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let named = version["webSocketDebuggerUrl"]
        .as_str()
        .and_then(|named| Url::parse(named).ok())
        .ok_or_else(|| {
            let (place, status) = (net::describe_url(&url), response.status);
            unavailable(format!(
                "{place} (status {status}) names no browser; start Chrome with --remote-debugging-port"
            ))
        })?;
    // Behind a tunnel or in a container, Chrome does not know the host that we reach it by.
    let query = named.query().or(url.query()).map(str::to_owned);
    url.set_scheme(socket_scheme).map_err(|()| forms())?;
    url.set_path(named.path());
    url.set_query(query.as_deref());
    Ok(url)
}
