//! Undoes `Content-Encoding` as a body arrives, and forgives what browsers forgive.

use std::io;

use bytes::{Buf, Bytes};
use compression_codecs::core::util::{PartialBuffer, WriteBuffer};
use compression_codecs::{BrotliDecoder, DecodeV2, DeflateDecoder, GzipDecoder, ZlibDecoder, ZstdDecoder};
use http::header::{CONTENT_ENCODING, CONTENT_LENGTH, TRANSFER_ENCODING};
use http::{HeaderMap, Version};

use crate::headers::list;
use crate::transport::failure;

pub(crate) const ACCEPTED: &str = "gzip, deflate, br, zstd";
const CHUNK_BYTES: usize = 32 << 10;
/// As in curl. Each costs a decoder's memory.
const MAX_CODINGS: usize = 5;

#[derive(Clone, Copy)]
enum Coding {
    Gzip,
    Deflate,
    Brotli,
    Zstd,
}

pub(crate) struct Decoded {
    pub response: reqwest::Response,
    /// The body has no length, so the end of the connection is its end.
    ends_with_connection: bool,
    /// From the network's side to the reader's.
    stages: Vec<Stage>,
}

struct Stage {
    coding: Coding,
    /// `None` between streams.
    decoder: Option<Box<dyn DecodeV2 + Send>>,
    streams: usize,
    input: Bytes,
    /// The last output filled its buffer, so the decoder may hold more.
    has_more: bool,
    /// What comes now is padding after the last stream.
    discards: bool,
}

impl Decoded {
    /// Takes the headers that describe the encoded body out of `headers`.
    pub fn new(response: reqwest::Response, headers: &mut HeaderMap) -> Decoded {
        let has_length = headers.contains_key(CONTENT_LENGTH) || headers.contains_key(TRANSFER_ENCODING);
        let ends_with_connection = !has_length && response.version() < Version::HTTP_2;
        let names = list(headers, "content-encoding").filter(|name| !name.eq_ignore_ascii_case("identity"));
        // Servers name all sorts of things here, such as a charset. Such a body is taken as it is.
        let codings: Vec<_> = names.map(Coding::named).collect::<Option<_>>().unwrap_or_default();
        if !codings.is_empty() {
            headers.remove(CONTENT_ENCODING);
            headers.remove(CONTENT_LENGTH);
        }
        Decoded {
            response,
            ends_with_connection,
            stages: codings.into_iter().rev().map(Stage::new).collect(),
        }
    }

    /// The size that the server announces, if that is the size once decoded.
    pub fn expected_size(&self) -> u64 {
        self.response.content_length().filter(|_| self.stages.is_empty()).unwrap_or(0)
    }

    /// The error is the cause, in words.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, String> {
        if self.stages.len() > MAX_CODINGS {
            return Err(format!("it is compressed more than {MAX_CODINGS} times over"));
        }
        loop {
            // The stage nearest to the reader goes first, so that none holds more than a chunk.
            let busy = self.stages.iter().rposition(Stage::has_work);
            let (chunk, next) = match busy {
                Some(index) => (self.stages[index].decode().map_err(|error| error.to_string())?, index + 1),
                None => match self.receive().await? {
                    Some(chunk) => (chunk, 0),
                    None if self.stages.iter().all(|stage| stage.decoder.is_none()) => return Ok(None),
                    None => return Err("its compressed data ends early".to_owned()),
                },
            };
            match self.stages.get_mut(next) {
                Some(stage) => stage.input = chunk,
                None if !chunk.is_empty() => return Ok(Some(chunk)),
                None => {}
            }
            // A decompressor can work for long without waiting; deadlines and other requests need turns.
            tokio::task::consume_budget().await;
        }
    }

    async fn receive(&mut self) -> Result<Option<Bytes>, String> {
        match self.response.chunk().await {
            // Many servers close without TLS's close_notify, and no browser minds.
            Err(error) if self.ends_with_connection && failure::is_unannounced_close(&error) => Ok(None),
            received => received.map_err(|error| failure::root_cause(&error)),
        }
    }
}

impl Coding {
    fn named(name: &str) -> Option<Coding> {
        match name.to_ascii_lowercase().as_str() {
            "gzip" | "x-gzip" => Some(Coding::Gzip),
            "deflate" => Some(Coding::Deflate),
            "br" => Some(Coding::Brotli),
            "zstd" => Some(Coding::Zstd),
            _ => None,
        }
    }

    fn decoder(self, first_byte: u8) -> Box<dyn DecodeV2 + Send> {
        match self {
            Coding::Gzip => Box::new(GzipDecoder::new()),
            // The name should mean zlib's wrapper, whose first byte no encoder starts raw data with.
            Coding::Deflate if first_byte & 0x8f == 0x08 => Box::new(ZlibDecoder::new()),
            Coding::Deflate => Box::new(DeflateDecoder::new()),
            Coding::Brotli => Box::new(BrotliDecoder::new()),
            Coding::Zstd => Box::new(ZstdDecoder::new()),
        }
    }

    /// Whether this byte, after a whole stream, starts another.
    fn goes_on_with(self, byte: u8) -> bool {
        matches!((self, byte), (Coding::Gzip, 0x1f) | (Coding::Zstd, 0x28 | 0x50..=0x5f))
    }
}

impl Stage {
    fn new(coding: Coding) -> Stage {
        Stage { coding, decoder: None, streams: 0, input: Bytes::new(), has_more: false, discards: false }
    }

    fn has_work(&self) -> bool {
        self.has_more || !self.input.is_empty()
    }

    fn decode(&mut self) -> io::Result<Bytes> {
        if self.decoder.is_none() {
            self.discards |= self.streams > 0 && !self.coding.goes_on_with(self.input[0]);
            self.decoder = (!self.discards).then(|| self.coding.decoder(self.input[0]));
            self.streams += 1;
        }
        let Some(decoder) = &mut self.decoder else {
            self.input.clear();
            return Ok(Bytes::new());
        };
        let mut buffer = vec![0; CHUNK_BYTES];
        let (mut input, mut output) =
            (PartialBuffer::new(&*self.input), WriteBuffer::new_initialized(&mut buffer));
        let ended = match decoder.decode(&mut input, &mut output) {
            // It had nothing more after all.
            Err(_) if self.input.is_empty() => false,
            outcome => outcome?,
        };
        let (read, written) = (input.written_len(), output.written_len());
        self.input.advance(read);
        self.has_more = written == CHUNK_BYTES && !ended;
        self.decoder.take_if(|_| ended);
        buffer.truncate(written);
        Ok(buffer.into())
    }
}
