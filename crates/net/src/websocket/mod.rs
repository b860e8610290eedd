//! WebSockets: <https://www.rfc-editor.org/rfc/rfc6455>. The handshake is a request like any other; then the
//! connection lives on the I/O thread, which answers pings whether or not anyone reads its messages.

mod connection;
mod handshake;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use tokio::sync::mpsc;
use url::Url;

use self::connection::{Command, Connection};
pub(crate) use self::handshake::handshake;
use crate::body::SizeLimit;
use crate::intake::Intake;
use crate::{Claim, Error, Tally, Tap};

/// An `Open`, any number of messages, and always one `Closed`, which may come first.
#[derive(Debug)]
pub enum Event {
    /// With the subprotocol that the server chose, or an empty string.
    Open {
        protocol: String,
    },
    Message(Message, Unread),
    /// `Ok` when the server sent a closing frame.
    Closed(Result<Close, Error>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    Text(String),
    Binary(Bytes),
}

impl Message {
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Message::Text(text) => text.as_bytes(),
            Message::Binary(bytes) => bytes,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Close {
    pub code: u16,
    pub reason: String,
}

impl Close {
    /// What a closing frame without a code is reported as. It is never sent.
    pub const NO_STATUS: u16 = 1005;
}

/// Counts a message against its socket's limit and its page's until it is dropped, so that a reader who stands
/// still is not sent more than memory holds.
#[derive(Debug)]
pub struct Unread {
    _of_socket: Claim,
    _of_page: Claim,
}

/// The sending end. Dropping it closes the connection as "going away", after what was already sent.
#[derive(Debug)]
pub struct Socket {
    commands: mpsc::UnboundedSender<Command>,
    unsent: Arc<AtomicUsize>,
    tap: Option<Arc<dyn Tap>>,
}

impl Socket {
    /// Only for an open socket: before that it gives up the handshake, and after that the message is dropped.
    pub fn send(&self, message: Message) {
        self.tap.iter().for_each(|tap| tap.socket_sent(&message));
        self.unsent.fetch_add(message.as_bytes().len(), Ordering::Relaxed);
        drop(self.commands.send(Command::Send(message)));
    }

    /// Starts the closing handshake, or gives up the opening one.
    pub fn close(&self, close: Option<Close>) {
        drop(self.commands.send(Command::Close(close)));
    }

    /// The bytes of messages that have not reached the network.
    pub fn buffered_amount(&self) -> usize {
        self.unsent.load(Ordering::Relaxed)
    }
}

pub(crate) fn pair(
    url: Url,
    limit: SizeLimit,
    intake: Intake,
    tap: Option<Arc<dyn Tap>>,
) -> (Socket, Connection) {
    let (sender, commands) = mpsc::unbounded_channel();
    let unsent = Arc::<AtomicUsize>::default();
    let socket = Socket { commands: sender, unsent: unsent.clone(), tap };
    (socket, Connection { url, limit, intake, commands, unsent, unread: Tally::default() })
}
