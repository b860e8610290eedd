//! What a font's codes mean (ISO 32000-1, 9.10.2): its `ToUnicode` map comes first, then its encoding.
//!
//! `lopdf` has a decoder, but one glyph name that it does not know makes it drop a whole encoding in silence.

use std::char::REPLACEMENT_CHARACTER;

use encoding_rs::{MACINTOSH, UTF_16BE, WINDOWS_1252};
use hayro_cmap::{BfString, CMap};
use lopdf::{Dictionary, Document, Object};
use memchr::memmem;
use read_fonts::ps::PredefinedEncoding;
use read_fonts::ps::agl::name_to_chars;

use super::{MAX_STREAM_BYTES, PdfError};

pub(super) struct Meanings {
    to_unicode: Option<CMap>,
    encoding: Encoding,
}

enum Encoding {
    /// A simple font's text for each byte, where it is known.
    Bytes(Vec<Option<String>>),
    Utf16,
    /// Glyph numbers, of two bytes each.
    Identity,
    /// Codes of one byte or two.
    Legacy,
}

impl Meanings {
    /// `None` when the file does not say.
    pub fn of(document: &Document, font: &Dictionary, is_composite: bool) -> Result<Option<Self>, PdfError> {
        let stream = font.get_deref(b"ToUnicode", document).and_then(Object::as_stream);
        let content = stream.and_then(|stream| stream.get_plain_content_with_limit(MAX_STREAM_BYTES));
        let to_unicode = match content.map_err(PdfError::from) {
            Err(PdfError::TooLarge) => return Err(PdfError::TooLarge),
            // What a map inherits is left out.
            content => content.ok().and_then(|content| CMap::parse(&content, |_| Some(b""))),
        };
        let name = String::from_utf8_lossy(name_at(document, font, b"Encoding"));
        let encoding = match &name {
            _ if !is_composite => Encoding::Bytes(byte_table(document, font)),
            name if name.contains("-UCS2-") || name.contains("-UTF16-") => Encoding::Utf16,
            name if name.starts_with("Identity-") => Encoding::Identity,
            _ => Encoding::Legacy,
        };
        let is_known = match &encoding {
            Encoding::Bytes(table) => table.iter().any(Option::is_some),
            Encoding::Utf16 => true,
            Encoding::Identity | Encoding::Legacy => false,
        };
        Ok((is_known || to_unicode.is_some()).then_some(Self { to_unicode, encoding }))
    }

    pub fn decode(&self, mut codes: &[u8]) -> String {
        if let Encoding::Utf16 = self.encoding {
            return UTF_16BE.decode(codes).0.into_owned();
        }
        let mut text = String::new();
        while let Some(&first) = codes.first() {
            let code;
            (code, codes) = codes.split_at(self.code_len(first).min(codes.len()));
            let mapped = self.to_unicode.as_ref().and_then(|map| map.lookup_bf_string(code_number(code)));
            match (mapped, &self.encoding) {
                (Some(BfString::Char(character)), _) => text.push(character),
                (Some(BfString::String(characters)), _) => text.push_str(&characters),
                (None, Encoding::Bytes(table)) if let Some(named) = &table[usize::from(first)] => {
                    text.push_str(named);
                }
                (None, _) => text.push(REPLACEMENT_CHARACTER),
            }
        }
        text
    }

    fn code_len(&self, first: u8) -> usize {
        let ranges = self.to_unicode.as_ref().map_or(&[][..], CMap::codespace_ranges);
        let mut single = ranges.iter().filter(|range| range.byte_len() == 1);
        match self.encoding {
            Encoding::Bytes(_) => 1,
            Encoding::Legacy if single.any(|range| (range.low()..=range.high()).contains(&first.into())) => 1,
            _ => 2,
        }
    }
}

pub(super) fn code_number(code: &[u8]) -> u32 {
    code.iter().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

pub(super) fn name_at<'a>(document: &'a Document, dictionary: &'a Dictionary, key: &[u8]) -> &'a [u8] {
    dictionary.get_deref(key, document).and_then(Object::as_name).unwrap_or_default()
}

/// A base encoding, with the font's `Differences` from it (9.6.6).
fn byte_table(document: &Document, font: &Dictionary) -> Vec<Option<String>> {
    let custom = font.get_deref(b"Encoding", document).and_then(Object::as_dict).ok();
    let base = match custom {
        Some(custom) => name_at(document, custom, b"BaseEncoding"),
        None => name_at(document, font, b"Encoding"),
    };
    let built_in = base.is_empty().then(|| built_in_table(document, font)).flatten();
    let mut table = built_in.unwrap_or_else(|| (0..=u8::MAX).map(|code| base_text(base, code)).collect());
    let differences =
        custom.and_then(|custom| custom.get_deref(b"Differences", document).ok()?.as_array().ok());
    let (mut code, mut any_known, mut any_unknown) = (0, false, false);
    for item in differences.into_iter().flatten() {
        match item {
            Object::Integer(next) => code = usize::try_from(*next).unwrap_or(usize::MAX),
            Object::Name(name) if code < table.len() => {
                let name = String::from_utf8_lossy(name);
                // Bitmap fonts name a glyph for its code, as in `a65`.
                if name.trim_start_matches(char::is_alphabetic).parse() != Ok(code) {
                    table[code] = glyph_text(&name);
                    any_unknown |= table[code].is_none() && name != ".notdef";
                }
                any_known |= table[code].is_some();
                code += 1;
            }
            _ => {}
        }
    }
    if any_unknown && !any_known && base.is_empty() {
        table.fill(None);
    }
    table
}

/// The encoding in an embedded Type 1 program, whose clear text lists it as `dup 15 /bullet put`.
fn built_in_table(document: &Document, font: &Dictionary) -> Option<Vec<Option<String>>> {
    let descriptor = font.get_deref(b"FontDescriptor", document).ok()?.as_dict().ok()?;
    let stream = descriptor.get_deref(b"FontFile", document).ok()?.as_stream().ok()?;
    let program = stream.get_plain_content_with_limit(MAX_STREAM_BYTES).ok()?;
    let clear_text = String::from_utf8_lossy(&program[..memmem::find(&program, b"eexec")?]);
    let mut table = vec![None; 256];
    for entry in clear_text.split_once("/Encoding")?.1.split("dup ") {
        if let Some((code, rest)) = entry.split_once('/')
            && let Ok(code) = code.trim().parse::<u8>()
        {
            table[usize::from(code)] = rest.split_whitespace().next().and_then(glyph_text);
        }
    }
    table.iter().any(Option::is_some).then_some(table)
}

fn base_text(base: &[u8], code: u8) -> Option<String> {
    let single_byte = match base {
        b"WinAnsiEncoding" | b"PDFDocEncoding" => WINDOWS_1252,
        b"MacRomanEncoding" => MACINTOSH,
        b"MacExpertEncoding" => return None,
        _ => return glyph_text(PredefinedEncoding::Standard.name(code)),
    };
    Some(single_byte.decode_without_bom_handling(&[code]).0.replace(char::is_control, ""))
}

fn glyph_text(name: &str) -> Option<String> {
    Some(name_to_chars(name).collect()).filter(|text: &String| !text.is_empty())
}
