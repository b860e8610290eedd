//! What the server answers, well-behaved or not.

use std::io::{self, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use crate::websocket::Takeover;

#[derive(Clone, Debug)]
pub struct Reply {
    status: u16,
    headers: Vec<(String, String)>,
    body: Body,
    delay: Duration,
    pub(crate) ending: Ending,
}

#[derive(Clone, Debug)]
enum Body {
    Whole(Vec<u8>),
    Chunks(Vec<Vec<u8>>, Duration),
    /// Stands for the status line and the headers too.
    Raw(Vec<u8>),
}

/// What happens to the connection after the reply.
#[derive(Clone, Debug)]
pub(crate) enum Ending {
    KeepAlive,
    Close,
    Reset,
    Takeover(Takeover),
}

impl Reply {
    /// A reply with no body.
    pub fn status(status: u16) -> Reply {
        let body = Body::Whole(Vec::new());
        Reply { status, headers: Vec::new(), body, delay: Duration::ZERO, ending: Ending::KeepAlive }
    }

    pub fn new(content_type: &str, body: impl Into<Vec<u8>>) -> Reply {
        Reply { body: Body::Whole(body.into()), ..Reply::status(200) }.header("Content-Type", content_type)
    }

    pub fn html(body: impl Into<Vec<u8>>) -> Reply {
        Reply::new("text/html; charset=utf-8", body)
    }

    pub fn text(body: impl Into<Vec<u8>>) -> Reply {
        Reply::new("text/plain; charset=utf-8", body)
    }

    pub fn json(body: impl Into<Vec<u8>>) -> Reply {
        Reply::new("application/json", body)
    }

    pub fn script(body: impl Into<Vec<u8>>) -> Reply {
        Reply::new("text/javascript", body)
    }

    pub fn css(body: impl Into<Vec<u8>>) -> Reply {
        Reply::new("text/css", body)
    }

    pub fn redirect(status: u16, location: &str) -> Reply {
        Reply::status(status).header("Location", location)
    }

    /// A chunked body, with a pause after each chunk.
    pub fn drip<C: Into<Vec<u8>>>(
        content_type: &str,
        chunks: impl IntoIterator<Item = C>,
        pause: Duration,
    ) -> Reply {
        let body = Body::Chunks(chunks.into_iter().map(Into::into).collect(), pause);
        Reply { body, ..Reply::new(content_type, "") }
    }

    /// Exactly these bytes, then the connection is closed.
    pub fn raw(bytes: impl Into<Vec<u8>>) -> Reply {
        Reply { body: Body::Raw(bytes.into()), ending: Ending::Close, ..Reply::status(200) }
    }

    /// Exactly these bytes, then the connection is reset.
    pub fn reset_after(bytes: impl Into<Vec<u8>>) -> Reply {
        Reply { ending: Ending::Reset, ..Reply::raw(bytes) }
    }

    /// No answer for as long as the server lives.
    pub fn never() -> Reply {
        Reply::raw("").after(Duration::from_secs(3600))
    }

    pub fn with_status(self, status: u16) -> Reply {
        Reply { status, ..self }
    }

    /// Adds a header; a name may repeat.
    pub fn header(mut self, name: &str, value: &str) -> Reply {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Waits this long before the first byte.
    pub fn after(self, delay: Duration) -> Reply {
        Reply { delay, ..self }
    }

    /// Hands the connection to `take` once the reply is sent.
    pub fn then(self, take: impl Fn(TcpStream) + Send + Sync + 'static) -> Reply {
        Reply { ending: Ending::Takeover(Takeover(Arc::new(take))), ..self }
    }

    pub(crate) fn write(
        &self,
        output: &mut impl Write,
        head_only: bool,
        wait: impl Fn(Duration) -> io::Result<()>,
    ) -> io::Result<()> {
        wait(self.delay)?;
        match &self.body {
            Body::Raw(bytes) => output.write_all(bytes),
            Body::Whole(bytes) => {
                output.write_all(self.head(&format!("Content-Length: {}", bytes.len())).as_bytes())?;
                output.write_all(if head_only { &[] } else { bytes })
            }
            Body::Chunks(chunks, pause) => {
                output.write_all(self.head("Transfer-Encoding: chunked").as_bytes())?;
                for chunk in chunks {
                    output
                        .write_all(&[format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat())?;
                    wait(*pause)?;
                }
                output.write_all(b"0\r\n\r\n")
            }
        }
    }

    fn head(&self, framing: &str) -> String {
        let lines: Vec<_> = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let reason = if self.status == 200 { "OK" } else { "Other" };
        format!("HTTP/1.1 {} {reason}\r\n{}{framing}\r\n\r\n", self.status, lines.concat())
    }
}
