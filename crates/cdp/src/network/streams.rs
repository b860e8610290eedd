//! The `IO` domain: bodies that a client reads in pieces.

use net::Bytes;

use super::describe_body;
use crate::call::{Call, Result, done, invalid, unknown};
use crate::new_id;
use crate::session::Session;

/// A session's oldest stream is closed beyond this many.
const MAX_STREAMS: usize = 32;
const DEFAULT_READ_BYTES: usize = 10 << 20;

/// Gives the stream's handle.
pub fn open(session: &Session, bytes: Bytes) -> String {
    let (handle, streams) = (new_id(), &mut session.state().streams);
    streams.push((handle.clone(), bytes));
    streams.drain(..streams.len().saturating_sub(MAX_STREAMS));
    handle
}

pub fn handle(call: &Call) -> Result {
    if !matches!(call.name(), "read" | "close") {
        return unknown(call);
    }
    let (handle, streams) =
        (call.get::<&str>("handle")?.trim_start_matches("blob:"), &mut call.session.state().streams);
    let index = streams
        .iter()
        .position(|stream| stream.0 == handle)
        .ok_or_else(|| invalid("Invalid stream handle"))?;
    if call.name() == "close" {
        streams.remove(index);
        return done();
    }
    if call.get::<Option<u64>>("offset")?.is_some() {
        return Err(invalid("Read offset is specified for a stream that does not support random access"));
    }
    let (size, rest) =
        (call.get::<Option<usize>>("size")?.unwrap_or(DEFAULT_READ_BYTES), &mut streams[index].1);
    let mut piece = describe_body(&rest.split_to(size.min(rest.len())), "data");
    piece["eof"] = rest.is_empty().into();
    Ok(piece)
}
