//! Messages over a socket, as Chrome's pipe has them: JSON, each followed by a zero byte.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Sender};
use std::thread;

/// Ends when the other side does.
pub(crate) fn messages(socket: UnixStream) -> impl Iterator<Item = Vec<u8>> {
    BufReader::with_capacity(1 << 16, socket).split(0).map_while(Result::ok)
}

/// Writing has its own thread, so that a side that has stopped reading holds up nobody.
pub(crate) fn writer(mut socket: UnixStream) -> io::Result<Sender<String>> {
    let (outbox, outgoing) = mpsc::channel::<String>();
    let write =
        move || outgoing.into_iter().try_for_each(|message| socket.write_all((message + "\0").as_bytes()));
    thread::Builder::new().name("chrome-out".into()).spawn(write)?;
    Ok(outbox)
}
