//! The codecs behind `CompressionStream` and `DecompressionStream`.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::rc::Rc;

use flate2::{Compression, bufread};

use crate::bindings::*;
use crate::idl::{from_handle, to_handle};

/// Output comes a piece at a time, so that a bomb meets the script heap's limit rather than the machine's.
const PIECE_BYTES: usize = 64 << 10;

pub(super) static NATIVES: &[Member] = &[
    method("createCodec", 2, create),
    method("feedCodec", 2, |c| {
        let codec = from_handle::<Codec>(&c.value(0))?;
        let chunk = if c.flag(2) { None } else { Some(c.to_bytes(&c.value(1))?) };
        codec.feed(chunk);
        c.ret(())
    }),
    method("readCodec", 1, |c| c.uint8_array(&from_handle::<Codec>(&c.value(0))?.read()?)),
];

struct Codec {
    input: Rc<RefCell<Input>>,
    output: RefCell<Box<dyn Read>>,
}

#[derive(Default)]
struct Input {
    bytes: VecDeque<u8>,
    ended: bool,
}

/// Would block when it runs dry before the end, which flate2's readers can resume from.
struct Tap(Rc<RefCell<Input>>);

impl Read for Tap {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut input = self.0.borrow_mut();
        if input.bytes.is_empty() && !input.ended {
            Err(io::ErrorKind::WouldBlock.into())
        } else {
            input.bytes.read(buffer)
        }
    }
}

fn create(c: &Call) -> Result {
    let (input, level) = (Rc::<RefCell<Input>>::default(), Compression::default());
    let tap: Box<dyn BufRead> = Box::new(io::BufReader::new(Tap(input.clone())));
    let output: Box<dyn Read> = match (c.text(0)?.as_str(), c.flag(1)) {
        ("gzip", true) => Box::new(bufread::GzEncoder::new(tap, level)),
        ("gzip", false) => Box::new(bufread::GzDecoder::new(tap)),
        ("deflate", true) => Box::new(bufread::ZlibEncoder::new(tap, level)),
        ("deflate", false) => Box::new(bufread::ZlibDecoder::new(tap)),
        ("deflate-raw", true) => Box::new(bufread::DeflateEncoder::new(tap, level)),
        ("deflate-raw", false) => Box::new(bufread::DeflateDecoder::new(tap)),
        (format, _) => return Err(type_error(format!("Unsupported compression format: '{format}'"))),
    };
    Ok(to_handle(c, Codec { input, output: RefCell::new(output) }))
}

impl Codec {
    /// `None` ends the input.
    fn feed(&self, chunk: Option<Vec<u8>>) {
        let mut input = self.input.borrow_mut();
        input.ended = chunk.is_none();
        input.bytes.extend(chunk.unwrap_or_default());
    }

    /// Empty when there is no more for now.
    fn read(&self) -> Result<Vec<u8>> {
        let mut piece = vec![0; PIECE_BYTES];
        match self.output.borrow_mut().read(&mut piece) {
            Ok(0) if !self.input.borrow().bytes.is_empty() => {
                return Err(type_error("Junk found after end of compressed data."));
            }
            Ok(size) => piece.truncate(size),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => piece.clear(),
            Err(error) => return Err(type_error(format!("The compressed data was not valid: {error}."))),
        }
        Ok(piece)
    }
}
