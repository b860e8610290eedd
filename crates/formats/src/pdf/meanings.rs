//! What a font's codes mean (ISO 32000-1, 9.10.2): its `ToUnicode` map comes first, then its encoding.
//!
//! `lopdf` has a decoder, but one glyph name that it does not know makes it drop a whole encoding in silence.

use std::borrow::Cow;

use encoding_rs::{MACINTOSH, WINDOWS_1252};
use hayro_cmap::{BfString, CMap, CMapName, CidFamily, WritingMode, load_embedded};
use lopdf::{Dictionary, Document, Object};
use memchr::memmem;
use read_fonts::ps::PredefinedEncoding;
use read_fonts::ps::agl::name_to_chars;
use read_fonts::ps::cff::CffFontRef;

use super::MAX_STREAM_BYTES;
use super::objects::Lookup;
use crate::Error;

const TEX_SIZES: &[&str] = &["big", "Big", "bigg", "Bigg", "text", "display", "wide", "wider", "widest"];
const TEX_NAMES: &[(&str, &str)] = &[
    ("angbracketleft", "⟨"),
    ("angbracketright", "⟩"),
    ("bardbl", "‖"),
    ("ceilingleft", "⌈"),
    ("ceilingright", "⌉"),
    ("epsilon1", "ϵ"),
    ("floorleft", "⌊"),
    ("floorright", "⌋"),
    ("greatermuch", "≫"),
    ("hat", "^"),
    ("lessmuch", "≪"),
    ("lscript", "ℓ"),
    ("mapsto", "|"),
    ("negationslash", "¬"),
    ("prime", "′"),
    ("similarequal", "≃"),
    ("vextenddouble", "‖"),
    ("vextendsingle", "|"),
];

pub(super) struct Meanings {
    to_unicode: Option<CMap>,
    encoding: Encoding,
    /// For a font of symbols, whose map may only send them to the private use area.
    symbols: Option<&'static pdf_encoding::ForwardMap>,
}

enum Encoding {
    /// A simple font's text for each byte, where it is known.
    Bytes(Vec<Option<String>>),
    /// A composite font's map from codes to glyphs, and that of its character collection from glyphs to text.
    Glyphs { codes: Box<CMap>, collection: Option<Box<CMap>> },
}

/// One code of a string.
pub(super) struct Code<'a> {
    /// In bytes.
    pub len: usize,
    /// What the font's widths are listed by.
    pub glyph: u32,
    pub text: Cow<'a, str>,
}

impl Meanings {
    /// `None` when the file does not say. `glyphs` is a composite font's descendant; `name` is in lower case.
    pub fn of(
        document: &Document,
        font: &Dictionary,
        glyphs: Option<&Dictionary>,
        name: &str,
    ) -> Result<Option<Self>, Error> {
        let to_unicode = embedded_map(document, font, b"ToUnicode")?;
        let symbols = match name.rsplit('+').next().unwrap_or(name) {
            name if name.starts_with("symbol") || name.starts_with("standardsym") => {
                Some(&pdf_encoding::SYMBOL)
            }
            name if name.contains("dingbats") => Some(&pdf_encoding::ZDINGBAT),
            _ => None,
        };
        let encoding = match glyphs {
            None => Encoding::Bytes(byte_table(document, font, symbols)),
            Some(glyphs) => {
                let codes = embedded_map(document, font, b"Encoding")?
                    .or_else(|| predefined_map(CMapName::from_bytes(document.name(font, b"Encoding"))))
                    .unwrap_or_else(CMap::identity_h);
                let collection =
                    to_unicode.is_none().then(|| collection_map(document, glyphs, &codes)).flatten();
                Encoding::Glyphs { codes: Box::new(codes), collection: collection.map(Box::new) }
            }
        };
        let is_known = match &encoding {
            Encoding::Bytes(table) => table.iter().any(Option::is_some),
            Encoding::Glyphs { collection, .. } => collection.is_some(),
        };
        Ok((is_known || to_unicode.is_some()).then_some(Self { to_unicode, encoding, symbols }))
    }

    pub fn is_vertical(&self) -> bool {
        matches!(&self.encoding, Encoding::Glyphs { codes, .. } if codes.metadata().writing_mode == Some(WritingMode::Vertical))
    }

    /// The code that the bytes start with. There must be one.
    pub fn first_code(&self, bytes: &[u8]) -> Code<'_> {
        let len = match &self.encoding {
            Encoding::Bytes(_) => 1,
            Encoding::Glyphs { codes, .. } => code_len(codes, bytes).min(bytes.len()),
        };
        let value = number(&bytes[..len]);
        let (glyph, implied) = match &self.encoding {
            Encoding::Bytes(table) => (value, table[value as usize].as_deref().map(Cow::Borrowed)),
            Encoding::Glyphs { codes, collection } => {
                let glyph = codes.lookup_cid_code(value, len as u8).unwrap_or(0);
                let text = match &codes.metadata().name {
                    // The code is the character, whose glyph may stand for others too.
                    Some(name) if name.starts_with(b"Uni") && len == 2 => {
                        char::from_u32(value).map(String::from)
                    }
                    _ => collection.as_ref().and_then(|map| lookup(map, glyph)),
                };
                (glyph, text.map(Cow::Owned))
            }
        };
        let stated = self.to_unicode.as_ref().and_then(|map| lookup(map, value)).map(Cow::Owned);
        let text = stated.or(implied).unwrap_or("\u{fffd}".into());
        let private = text.chars().next().and_then(|c| u8::try_from(u32::from(c).checked_sub(0xf000)?).ok());
        let symbol = self.symbols.zip(private).and_then(|(symbols, code)| symbol(symbols, code));
        Code { len, glyph, text: symbol.map_or(text, Cow::Owned) }
    }
}

fn number(code: &[u8]) -> u32 {
    code.iter().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// 9.7.6.2.
fn code_len(codes: &CMap, bytes: &[u8]) -> usize {
    let mut ranges = std::iter::successors(Some(codes), |map| map.base()).flat_map(CMap::codespace_ranges);
    let holds = |range: &&hayro_cmap::CodespaceRange| {
        let len = usize::from(range.byte_len()).clamp(1, 4);
        let (low, high) = (range.low().to_be_bytes(), range.high().to_be_bytes());
        let bounds = low[4 - len..].iter().zip(&high[4 - len..]);
        bytes.len() >= len && bounds.zip(bytes).all(|((low, high), byte)| (low..=high).contains(&byte))
    };
    ranges.find(holds).map_or(2, |range| usize::from(range.byte_len()).clamp(1, 4))
}

fn lookup(map: &CMap, code: u32) -> Option<String> {
    Some(match map.lookup_bf_string(code)? {
        BfString::Char(character) => character.into(),
        BfString::String(characters) => characters,
    })
}

fn embedded_map(document: &Document, font: &Dictionary, key: &[u8]) -> Result<Option<CMap>, Error> {
    let Some(Object::Stream(stream)) = document.entry(font, key) else { return Ok(None) };
    match stream.get_plain_content_with_limit(MAX_STREAM_BYTES).map_err(Error::from) {
        Err(Error::TooLarge) => Err(Error::TooLarge),
        // What a map inherits from an unknown one is left out.
        content => Ok(content
            .ok()
            .and_then(|content| CMap::parse(&content, |base| load_embedded(base).or(Some(b""))))),
    }
}

fn predefined_map(name: CMapName) -> Option<CMap> {
    match name {
        CMapName::IdentityH => Some(CMap::identity_h()),
        CMapName::IdentityV => Some(CMap::identity_v()),
        _ => CMap::parse(load_embedded(name)?, load_embedded),
    }
}

/// Adobe's collections for Chinese, Japanese and Korean number their glyphs alike in every font.
fn collection_map(document: &Document, glyphs: &Dictionary, codes: &CMap) -> Option<CMap> {
    let of_codes =
        codes.metadata().character_collection.as_ref().and_then(|collection| collection.family.ucs2_cmap());
    predefined_map(of_codes.or_else(|| {
        let ordering = document.text(document.dictionary(glyphs, b"CIDSystemInfo")?, b"Ordering")?;
        CidFamily::from_registry_ordering(b"Adobe", ordering.as_bytes()).ucs2_cmap()
    })?)
}

/// The Symbol font's table gives signs of physics for three of its Greek letters.
fn symbol(symbols: &pdf_encoding::ForwardMap, code: u8) -> Option<String> {
    let character = match symbols.get(code)? {
        '\u{b5}' => 'μ',
        '\u{2206}' => 'Δ',
        '\u{2126}' => 'Ω',
        other => other,
    };
    Some(character.into())
}

/// A base encoding, with the font's `Differences` from it (9.6.6).
fn byte_table(
    document: &Document,
    font: &Dictionary,
    symbols: Option<&pdf_encoding::ForwardMap>,
) -> Vec<Option<String>> {
    let custom = document.dictionary(font, b"Encoding");
    let base = match custom {
        Some(custom) => document.name(custom, b"BaseEncoding"),
        None => document.name(font, b"Encoding"),
    };
    let descriptor =
        document.dictionary(font, b"FontDescriptor").filter(|_| base.is_empty() && symbols.is_none());
    let built_in = descriptor.and_then(|descriptor| {
        type1_table(document, descriptor).or_else(|| compact_table(document, descriptor))
    });
    let standard = |code| symbols.map_or_else(|| base_text(base, code), |symbols| symbol(symbols, code));
    let mut table = built_in.unwrap_or_else(|| (0..=u8::MAX).map(standard).collect());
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
fn type1_table(document: &Document, descriptor: &Dictionary) -> Option<Vec<Option<String>>> {
    let program = program(document, descriptor, b"FontFile")?;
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

/// The encoding in an embedded CFF program.
fn compact_table(document: &Document, descriptor: &Dictionary) -> Option<Vec<Option<String>>> {
    let program = program(document, descriptor, b"FontFile3")?;
    let font = CffFontRef::new(&program, 0, None).ok()?;
    let encoding = font.encoding().filter(|encoding| encoding.predefined().is_none())?;
    let text = |code| {
        let name = font.string(encoding.charset().string_id(encoding.map(code)?)?)?;
        glyph_text(str::from_utf8(name).ok()?)
    };
    Some((0..=u8::MAX).map(text).collect()).filter(|table: &Vec<_>| table.iter().any(Option::is_some))
}

fn program(document: &Document, descriptor: &Dictionary, key: &[u8]) -> Option<Vec<u8>> {
    document.entry(descriptor, key)?.as_stream().ok()?.get_plain_content_with_limit(MAX_STREAM_BYTES).ok()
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
    let listed = |name: &str| Some(name_to_chars(name).collect()).filter(|text: &String| !text.is_empty());
    // TeX's fonts name a sign once for each size, and have some that Adobe's list lacks.
    let stem = || TEX_SIZES.iter().find_map(|size| name.strip_suffix(size)).unwrap_or(name);
    let own = || TEX_NAMES.iter().find(|(known, _)| *known == stem()).map(|(_, text)| (*text).to_owned());
    listed(name).or_else(own).or_else(|| listed(stem()))
}
