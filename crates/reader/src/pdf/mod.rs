//! The text of a PDF. `lopdf` reads the file; we decode its fonts and follow the text's position.

mod font;
mod interpreter;
mod lines;
mod load;
mod meanings;

use std::panic::catch_unwind;
use std::time::Instant;

use self::interpreter::Interpreter;

/// The most that one stream may inflate to, and the most text in all.
const MAX_STREAM_BYTES: usize = 8 << 20;
const MAX_TEXT_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PdfError {
    #[error("the PDF is damaged ({0}); download it to try another reader")]
    Damaged(String),
    #[error("the PDF needs a password; download it to open it elsewhere")]
    Encrypted,
    #[error("the PDF has no text, only images or outlines; download it for character recognition")]
    NoText,
    #[error("a font in the PDF does not say what its glyphs mean; download it for character recognition")]
    UnknownGlyphs,
    #[error("the PDF inflates to more than can be read safely; download it instead")]
    TooLarge,
    #[error("reading the PDF took too long; raise --timeout-ms, or download it")]
    Deadline,
}

impl From<lopdf::Error> for PdfError {
    fn from(error: lopdf::Error) -> Self {
        match error {
            lopdf::Error::Decompress(lopdf::DecompressError::MemoryLimitExceeded { .. }) => Self::TooLarge,
            lopdf::Error::InvalidPassword | lopdf::Error::Decryption(_) => Self::Encrypted,
            other => Self::Damaged(other.to_string()),
        }
    }
}

/// The text of each page, in the order it is drawn. A page that is not read in full says so in brackets.
pub fn pages(bytes: &[u8], deadline: Instant) -> Result<Vec<String>, PdfError> {
    catch_unwind(|| read_pages(bytes, deadline))
        .unwrap_or_else(|_| Err(PdfError::Damaged("its parser failed".into())))
}

fn read_pages(bytes: &[u8], deadline: Instant) -> Result<Vec<String>, PdfError> {
    let document = load::document(bytes, deadline)?;
    let mut interpreter = Interpreter::new(&document, deadline);
    let (mut pages, mut size, mut first_fault) = (Vec::new(), 0, None);
    for page in document.page_iter() {
        let (mut text, outcome) = interpreter.read_page(page);
        size += text.len();
        match outcome {
            _ if size > MAX_TEXT_BYTES => return Err(PdfError::TooLarge),
            Ok(()) => {}
            Err(PdfError::Deadline) if size == 0 => return Err(PdfError::Deadline),
            Err(PdfError::Deadline) => {
                pages.push(format!("{text}\n\n[The rest is missing: {}.]", PdfError::Deadline));
                break;
            }
            Err(fault) => {
                text.push_str(&format!("\n\n[Part of this page is missing: {fault}.]"));
                first_fault.get_or_insert(fault);
            }
        }
        pages.push(text);
    }
    match first_fault {
        _ if size > 0 => Ok(pages),
        Some(fault) => Err(fault),
        None if pages.is_empty() => Err(PdfError::Damaged("it has no pages".into())),
        None => Err(PdfError::NoText),
    }
}
