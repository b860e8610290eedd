//! An open WebSocket. tungstenite reads and writes frames in memory; this moves the bytes and keeps the limits.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig, WebSocketContext};
use url::Url;

use super::{Close, Event, Message, Unread};
use crate::body::SizeLimit;
use crate::intake::{Intake, QUEUE_OVERHEAD};
use crate::{Error, ErrorKind, Tally};

const READ_BYTES: usize = 16 << 10;
/// How long the server has to answer a closing frame, as in Chromium.
const CLOSING_TIME: Duration = Duration::from_secs(20);
/// How long the last frames have to leave.
const PARTING_TIME: Duration = Duration::from_secs(2);

pub(super) enum Command {
    Send(Message),
    Close(Option<Close>),
}

pub(crate) struct Connection {
    pub(super) url: Url,
    /// For one message, for those not yet read, and for those not yet sent.
    pub(super) limit: SizeLimit,
    pub(super) intake: Intake,
    pub(super) commands: mpsc::UnboundedReceiver<Command>,
    pub(super) unsent: Arc<AtomicUsize>,
    pub(super) unread: Tally,
}

impl Connection {
    pub async fn run(
        mut self,
        handshake: impl Future<Output = Result<(reqwest::Upgraded, String), Error>>,
        mut report: impl FnMut(Event),
    ) {
        let opened = tokio::select! {
            biased;
            _ = self.commands.recv() => Err(Error::at(ErrorKind::Cancelled, &self.url, "closed before it was open")),
            opened = handshake => opened,
        };
        let (mut stream, protocol) = match opened {
            Ok(opened) => opened,
            Err(error) => return report(Event::Closed(Err(error))),
        };
        report(Event::Open { protocol });
        let mut codec = Codec::new(self.limit.bytes as usize);
        let outcome = self.exchange(&mut stream, &mut codec, &mut report).await;
        if let Err(error) = &outcome {
            let code = if error.kind == ErrorKind::TooLarge { CloseCode::Size } else { CloseCode::Protocol };
            codec.close(Some(CloseFrame { code, reason: "".into() }));
        }
        report(Event::Closed(outcome));
        let parting = async {
            stream.write_all_buf(&mut codec.wire.outgoing).await?;
            stream.shutdown().await
        };
        drop(timeout(PARTING_TIME, parting).await);
    }

    /// Returns at the server's closing frame.
    async fn exchange(
        &mut self,
        stream: &mut reqwest::Upgraded,
        codec: &mut Codec,
        report: &mut impl FnMut(Event),
    ) -> Result<Close, Error> {
        let (mut reader, mut writer) = tokio::io::split(stream);
        let mut received = vec![0; READ_BYTES];
        let (mut closing_until, mut queued, mut flushed) = (None, 0, true);
        // The codec's buffer grows to the largest message, and stays so.
        let mut buffer = self.intake.claim(READ_BYTES, &self.url)?;
        loop {
            if codec.wire.outgoing.len() > self.limit.bytes as usize + QUEUE_OVERHEAD {
                return Err(self.too_large("the messages that wait to be sent are"));
            }
            flushed &= codec.wire.outgoing.is_empty();
            tokio::select! {
                count = reader.read(&mut received) => {
                    let count = count.map_err(|error| self.broken(error))?;
                    if count == 0 {
                        return Err(self.broken("the server hung up without a closing frame"));
                    }
                    codec.wire.incoming.extend(&received[..count]);
                    codec.unfinished += count;
                    self.intake.raise(&mut buffer, codec.unfinished, &self.url)?;
                    if let Some(close) = self.deliver(codec, report)? {
                        return Ok(close);
                    }
                }
                done = write_some(&mut writer, &mut codec.wire.outgoing), if !flushed => {
                    flushed = done.map_err(|error| self.broken(error))?;
                    if flushed {
                        self.unsent.fetch_sub(std::mem::take(&mut queued), Ordering::Relaxed);
                    }
                }
                command = self.commands.recv(), if closing_until.is_none() => {
                    let frame = match command {
                        Some(Command::Send(message)) => {
                            queued += message.as_bytes().len();
                            codec.send(message).map_err(|error| self.broken(error))?;
                            continue;
                        }
                        Some(Command::Close(close)) => {
                            close.map(|close| CloseFrame { code: close.code.into(), reason: close.reason.into() })
                        }
                        None => Some(CloseFrame { code: CloseCode::Away, reason: "".into() }),
                    };
                    codec.close(frame);
                    closing_until = Some(Instant::now() + CLOSING_TIME);
                }
                () = sleep_until(closing_until.unwrap_or_else(Instant::now)), if closing_until.is_some() => {
                    return Err(self.broken("the server did not answer the closing frame"));
                }
            }
        }
    }

    /// Reports every whole message that has come, up to a closing frame, which it returns.
    fn deliver(&self, codec: &mut Codec, report: &mut impl FnMut(Event)) -> Result<Option<Close>, Error> {
        loop {
            let message = match codec.protocol.read(&mut codec.wire) {
                Ok(tungstenite::Message::Text(text)) => Message::Text(text.as_str().to_owned()),
                Ok(tungstenite::Message::Binary(bytes)) => Message::Binary(bytes),
                Ok(tungstenite::Message::Close(frame)) => {
                    // Writes the answer.
                    codec.close(None);
                    let (code, reason) =
                        frame.map(|frame| (frame.code.into(), frame.reason.to_string())).unzip();
                    return Ok(Some(Close {
                        code: code.unwrap_or(Close::NO_STATUS),
                        reason: reason.unwrap_or_default(),
                    }));
                }
                // The next read writes the answer to a ping.
                Ok(control) => {
                    codec.unfinished = codec.unfinished.saturating_sub(control.len() + 2);
                    continue;
                }
                Err(tungstenite::Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => {
                    return Ok(None);
                }
                Err(tungstenite::Error::Capacity(_)) => return Err(self.too_large("a message is")),
                Err(error) => return Err(self.broken(error)),
            };
            codec.unfinished = 0;
            let (size, mut of_socket) = (message.as_bytes().len() + QUEUE_OVERHEAD, self.unread.claim());
            // Those before it must be within the limit.
            if !of_socket.raise_to(size, (self.limit.bytes as usize).saturating_add(size)) {
                return Err(self.too_large("the messages that wait to be read are"));
            }
            let unread = Unread { _of_socket: of_socket, _of_page: self.intake.claim(size, &self.url)? };
            report(Event::Message(message, unread));
        }
    }

    fn too_large(&self, subject: &str) -> Error {
        let SizeLimit { bytes, flag } = self.limit;
        Error::at(
            ErrorKind::TooLarge,
            &self.url,
            format!("{subject} larger than {bytes} bytes; raise {flag}"),
        )
    }

    fn broken(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(ErrorKind::Connect, &self.url, format!("the WebSocket broke ({cause})"))
    }
}

/// One step towards an empty buffer, which loses nothing if it is cancelled. True once all has left.
async fn write_some(writer: &mut (impl AsyncWrite + Unpin), outgoing: &mut VecDeque<u8>) -> io::Result<bool> {
    if outgoing.is_empty() {
        return writer.flush().await.map(|()| true);
    }
    match writer.write_buf(outgoing).await? {
        0 => Err(io::ErrorKind::WriteZero.into()),
        _ => Ok(false),
    }
}

struct Codec {
    protocol: WebSocketContext,
    wire: Wire,
    /// The bytes that have come since the last whole message, without pings and pongs.
    unfinished: usize,
}

impl Codec {
    fn new(max_message: usize) -> Codec {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(max_message))
            .max_frame_size(Some(max_message));
        Codec {
            protocol: WebSocketContext::new(Role::Client, Some(config)),
            wire: Wire::default(),
            unfinished: 0,
        }
    }

    fn send(&mut self, message: Message) -> tungstenite::Result<()> {
        let message = match message {
            Message::Text(text) => tungstenite::Message::text(text),
            Message::Binary(bytes) => tungstenite::Message::Binary(bytes),
        };
        self.protocol.write(&mut self.wire, message)
    }

    /// Writes a closing frame, unless one has been written.
    fn close(&mut self, frame: Option<CloseFrame>) {
        // Writing to memory cannot fail.
        drop(self.protocol.close(&mut self.wire, frame));
    }
}

/// The connection as tungstenite sees it.
#[derive(Default)]
struct Wire {
    incoming: VecDeque<u8>,
    outgoing: VecDeque<u8>,
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.incoming.is_empty() {
            Err(io::ErrorKind::WouldBlock.into())
        } else {
            self.incoming.read(buffer)
        }
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outgoing.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
