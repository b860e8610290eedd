//! The server's end of a WebSocket.

use std::fmt;
use std::net::TcpStream;
use std::sync::Arc;

use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::Role;

use crate::{Reply, Request};

pub type Socket = tungstenite::WebSocket<TcpStream>;

/// What takes over the connection after the reply.
#[derive(Clone)]
pub(crate) struct Takeover(pub Arc<dyn Fn(TcpStream) + Send + Sync>);

impl fmt::Debug for Takeover {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Takeover")
    }
}

impl Reply {
    /// Accepts the handshake in `request`, and lets `talk` have the socket. It hangs up when that returns.
    pub fn socket(
        request: &Request,
        talk: impl Fn(&mut Socket) -> tungstenite::Result<()> + Send + Sync + 'static,
    ) -> Reply {
        let key = request.header("sec-websocket-key").unwrap_or_default();
        Reply::status(101)
            .header("Upgrade", "websocket")
            .header("Connection", "Upgrade")
            .header("Sec-WebSocket-Accept", &derive_accept_key(key.as_bytes()))
            .then(move |stream| drop(talk(&mut Socket::from_raw_socket(stream, Role::Server, None))))
    }

    /// A socket that sends every message back.
    pub fn echo_socket(request: &Request) -> Reply {
        Reply::socket(request, |socket| {
            loop {
                let message = socket.read()?;
                if message.is_text() || message.is_binary() {
                    socket.send(message)?;
                }
            }
        })
    }
}
