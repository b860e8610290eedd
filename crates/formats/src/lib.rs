//! PDF and Office files as HTML, so that every reader of pages reads them too.
//!
//! A page or a slide is a `<section data-page=N>`, with `data-missing` if part of it could not be read.

mod html;
pub mod office;
pub mod pdf;

use std::io::Read;
use std::panic::{UnwindSafe, catch_unwind};

/// The most text that one file may give.
const MAX_TEXT_BYTES: usize = 32 << 20;

#[derive(Debug)]
pub struct Converted {
    pub html: String,
    /// Why part of the file is not in it.
    pub missing: Option<String>,
}

/// Why a file could not be read. Each completes the words "the file".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("is damaged ({0}); download it to try another reader")]
    Damaged(String),
    #[error("needs a password; download it to open it elsewhere")]
    Encrypted,
    #[error("has no text; if it is a scan, download it for character recognition")]
    NoText,
    #[error("has a font that does not say what its glyphs mean; download it for character recognition")]
    UnknownGlyphs,
    #[error("inflates to more than can be read safely; download it instead")]
    TooLarge,
    #[error("took too long to read; raise --timeout-ms, or download it")]
    Deadline,
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b\x08")
}

/// The contents of a gzip file, which may be no larger than `max_bytes`.
pub fn gunzip(bytes: &[u8], max_bytes: usize) -> Result<Vec<u8>, Error> {
    let mut contents = Vec::new();
    let mut decoder = flate2::read::MultiGzDecoder::new(bytes).take(max_bytes as u64 + 1);
    decoder.read_to_end(&mut contents).map_err(|cause| Error::Damaged(cause.to_string()))?;
    if contents.len() > max_bytes { Err(Error::TooLarge) } else { Ok(contents) }
}

/// A parser's panic is a fault of the one file.
fn contained(convert: impl FnOnce() -> Result<Converted, Error> + UnwindSafe) -> Result<Converted, Error> {
    catch_unwind(convert).unwrap_or_else(|_| Err(Error::Damaged("its parser failed".into())))
}
