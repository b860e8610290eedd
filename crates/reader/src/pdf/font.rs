//! A font, as far as text needs it: what its codes mean and how wide they are (ISO 32000-1, 9.6 and 9.7).

use lopdf::{Dictionary, Document, Object};

use super::PdfError;
use super::meanings::{Meanings, code_number, name_at};

/// In thousandths of an em, for the standard fonts, whose widths a file need not give.
const TYPICAL_WIDTH: f32 = 500.0;
const COURIER_WIDTH: f32 = 600.0;
/// No font has more codes than this.
const MAX_RUNS: usize = 1 << 16;

pub(super) struct Font {
    /// `None` when the file does not say what the codes mean.
    meanings: Option<Meanings>,
    /// Bytes to a code.
    pub code_len: usize,
    /// Runs of codes (first, last) with their width, sorted.
    widths: Vec<(u32, u32, f32)>,
    default_width: f32,
    /// From the font's own units to ems.
    scale: f32,
}

impl Font {
    pub fn new<'a>(document: &'a Document, font: &'a Dictionary) -> Result<Self, PdfError> {
        let get = |dictionary: &'a Dictionary, key: &[u8]| dictionary.get_deref(key, document).ok();
        let array = |dictionary, key: &[u8]| resolved(document, get(dictionary, key));
        let number = |dictionary, key: &[u8]| get(dictionary, key)?.as_float().ok();

        if let Some(glyphs) = array(font, b"DescendantFonts").first().and_then(|glyphs| glyphs.as_dict().ok())
        {
            return Ok(Self {
                meanings: Meanings::of(document, font, true)?,
                code_len: 2,
                widths: composite_widths(document, &array(glyphs, b"W")),
                default_width: number(glyphs, b"DW").unwrap_or(1000.0),
                scale: 0.001,
            });
        }
        let first = number(font, b"FirstChar").unwrap_or(0.0) as u32;
        Ok(Self {
            meanings: Meanings::of(document, font, false)?,
            code_len: 1,
            widths: listed_widths(first, &array(font, b"Widths")).collect(),
            default_width: if name_at(document, font, b"BaseFont").starts_with(b"Courier") {
                COURIER_WIDTH
            } else {
                TYPICAL_WIDTH
            },
            scale: array(font, b"FontMatrix")
                .first()
                .and_then(|scale| scale.as_float().ok())
                .unwrap_or(0.001),
        })
    }

    pub fn decode(&self, codes: &[u8]) -> Option<String> {
        Some(self.meanings.as_ref()?.decode(codes))
    }

    /// In ems.
    pub fn width(&self, code: &[u8]) -> f32 {
        let code = code_number(code);
        let run = self.widths[..self.widths.partition_point(|&(first, ..)| first <= code)].last();
        run.filter(|&&(_, last, _)| code <= last).map_or(self.default_width, |&(.., width)| width)
            * self.scale
    }
}

/// The items of an array, with references followed.
fn resolved<'a>(document: &'a Document, array: Option<&'a Object>) -> Vec<&'a Object> {
    let items = array.and_then(|array| array.as_array().ok()).into_iter().flatten().take(MAX_RUNS);
    items.filter_map(|item| Some(document.dereference(item).ok()?.1)).collect()
}

fn listed_widths(first: u32, widths: &[&Object]) -> impl Iterator<Item = (u32, u32, f32)> {
    (first..=u32::MAX).zip(widths).map(|(code, width)| (code, code, width.as_float().unwrap_or(0.0)))
}

/// `W` holds `first [width …]` and `first last width`.
fn composite_widths(document: &Document, mut items: &[&Object]) -> Vec<(u32, u32, f32)> {
    let number = |item: &Object| item.as_float().unwrap_or(0.0);
    let mut widths = Vec::new();
    while widths.len() < MAX_RUNS {
        items = match *items {
            [first, list @ Object::Array(_), ref rest @ ..] => {
                widths.extend(listed_widths(number(first) as u32, &resolved(document, Some(list))));
                rest
            }
            [first, last, width, ref rest @ ..] => {
                widths.push((number(first) as u32, number(last) as u32, number(width)));
                rest
            }
            _ => break,
        };
    }
    widths.sort_by_key(|&(first, ..)| first);
    widths
}
