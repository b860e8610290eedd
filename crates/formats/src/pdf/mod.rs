//! A PDF as HTML. `lopdf` reads the file; we decode its fonts, follow the text's position and find its structure.

mod annotations;
mod bookmarks;
mod font;
mod geometry;
mod interpreter;
mod layout;
mod load;
mod meanings;
mod objects;
mod spans;
mod write;

use std::time::Instant;

use lopdf::Document;

use self::interpreter::Interpreter;
use self::layout::Block;
use self::objects::Lookup;
use crate::html::Properties;
use crate::{Converted, Error, MAX_TEXT_BYTES};

/// The most that one stream may inflate to.
const MAX_STREAM_BYTES: usize = 8 << 20;
/// A file is taken for partly scanned when one page in this many is only an image. Fewer are its covers and plates.
const SCANNED_SHARE: usize = 4;

/// What programs write for a property that nobody set.
const PLACEHOLDERS: &[&str] = &["anonymous", "unknown", "unspecified", "untitled"];

struct Page {
    blocks: Vec<Block>,
    fault: Option<Error>,
}

impl From<lopdf::Error> for Error {
    fn from(error: lopdf::Error) -> Self {
        match error {
            lopdf::Error::Decompress(lopdf::DecompressError::MemoryLimitExceeded { .. }) => Self::TooLarge,
            lopdf::Error::InvalidPassword | lopdf::Error::Decryption(_) => Self::Encrypted,
            other => Self::Damaged(other.to_string()),
        }
    }
}

pub fn convert(bytes: &[u8], deadline: Instant) -> Result<Converted, Error> {
    crate::contained(|| {
        let document = load::document(bytes, deadline)?;
        let (mut pages, count) = read_pages(&document, deadline)?;
        layout::rank_headings(pages.iter_mut().flat_map(|page| &mut page.blocks).collect());
        Ok(Converted { missing: missing(&pages, count), html: write::html(properties(&document), &pages) })
    })
}

/// The pages that there was time for, and how many there are.
fn read_pages(document: &Document, deadline: Instant) -> Result<(Vec<Page>, usize), Error> {
    let ids: Vec<_> = document.page_iter().collect();
    let mut bookmarks = bookmarks::by_page(document, &ids);
    let mut interpreter = Interpreter::new(document, deadline);
    let (mut pages, mut size) = (Vec::new(), 0);
    for id in &ids {
        let (mut drawing, outcome) = interpreter.read_page(*id);
        annotations::apply(document, *id, &mut drawing.spans);
        size += drawing.spans.iter().map(spans::Span::len).sum::<usize>();
        if size > MAX_TEXT_BYTES {
            return Err(Error::TooLarge);
        }
        let is_scan = drawing.spans.is_empty() && drawing.has_images;
        let fault = outcome.err().or(is_scan.then_some(Error::NoText));
        let is_late = fault == Some(Error::Deadline);
        pages
            .push(Page { blocks: layout::blocks(drawing, &bookmarks.remove(id).unwrap_or_default()), fault });
        if is_late {
            break;
        }
    }
    let mut faults = pages.iter().filter_map(|page| page.fault.clone());
    match faults.find(|fault| *fault != Error::NoText) {
        _ if size > 0 => Ok((pages, ids.len())),
        Some(fault) => Err(fault),
        None if pages.is_empty() => Err(Error::Damaged("it has no pages".into())),
        None => Err(Error::NoText),
    }
}

fn missing(pages: &[Page], count: usize) -> Option<String> {
    let faults = || (1..).zip(pages).filter_map(|(number, page)| Some((number, page.fault.as_ref()?)));
    let scans = faults().filter(|(_, fault)| **fault == Error::NoText).count();
    let is_loss = |fault: &Error| *fault != Error::NoText || scans * SCANNED_SHARE >= count;
    let late = faults().find(|(_, fault)| **fault == Error::Deadline);
    Some(match late.or_else(|| faults().find(|(_, fault)| is_loss(fault)))? {
        (number, fault @ Error::Deadline) => {
            format!("pages {number} to {count} are missing: the PDF {fault}")
        }
        (number, fault) => match faults().filter(|(_, fault)| is_loss(fault)).count() - 1 {
            0 => format!("page {number} of the PDF {fault}"),
            more => format!("{} pages of the PDF are incomplete. Page {number} {fault}", more + 1),
        },
    })
}

/// ISO 32000-1, 14.3.3.
fn properties(document: &Document) -> Properties {
    let info = document.dictionary(&document.trailer, b"Info");
    let text = |key: &[u8]| {
        document
            .text(info?, key)
            .filter(|text| !PLACEHOLDERS.contains(&text.trim_matches(['(', ')']).to_lowercase().as_str()))
    };
    Properties {
        title: text(b"Title"),
        author: text(b"Author"),
        description: text(b"Subject"),
        created: text(b"CreationDate").and_then(|date| iso_date(&date)),
        modified: text(b"ModDate").and_then(|date| iso_date(&date)),
        language: document.catalog().ok().and_then(|catalog| document.text(catalog, b"Lang")),
    }
}

/// From `D:YYYYMMDDHHmmSS+HH'mm'`, which may end after any field (7.9.4).
fn iso_date(date: &str) -> Option<String> {
    let date = date.strip_prefix("D:").unwrap_or(date);
    let (digits, zone) = date.split_at(date.bytes().take_while(u8::is_ascii_digit).count());
    let mut iso = digits.get(..4)?.to_owned();
    for (separator, at) in ["-", "-", "T", ":", ":"].into_iter().zip((4..).step_by(2)) {
        iso.extend(digits.get(at..at + 2).map(|field| format!("{separator}{field}")));
    }
    if iso.contains('T') {
        iso.push_str(&if zone.starts_with('Z') {
            "Z".into()
        } else {
            zone.trim_end_matches('\'').replace('\'', ":")
        });
    }
    Some(iso)
}
