//! A font, as far as text needs it: what its codes mean and how wide they are (ISO 32000-1, 9.6 and 9.7).

use lopdf::{Dictionary, Document, Object};

use super::geometry::number;
use super::meanings::{Code, Meanings};
use super::objects::{Lookup, MAX_ITEMS};
use crate::Error;

const FIXED_PITCH: u32 = 1;
const MONOSPACE_NAMES: &[&str] =
    &["courier", "mono", "consol", "menlo", "cmtt", "sftt", "typewriter", "nimbusmon"];

pub(super) struct Font {
    /// `None` when the file does not say what the codes mean.
    pub meanings: Option<Meanings>,
    /// Runs of glyphs (first, last) with their width, sorted.
    widths: Vec<(u32, u32, f32)>,
    /// `None` for a standard font, whose widths a file need not give.
    default_width: Option<f32>,
    /// From the font's own units to ems.
    scale: f32,
    /// How tall its letters are, in ems. A Type 3 font's units are its own, so there its widths must tell.
    pub height: f32,
    pub is_monospace: bool,
    is_narrow: bool,
}

impl Font {
    pub fn new(document: &Document, font: &Dictionary) -> Result<Self, Error> {
        let glyphs =
            document.array(font, b"DescendantFonts").first().and_then(|glyphs| glyphs.as_dict().ok());
        let name = String::from_utf8_lossy(document.name(font, b"BaseFont")).to_ascii_lowercase();
        let descriptor = document.dictionary(glyphs.unwrap_or(font), b"FontDescriptor");
        let flags =
            descriptor.and_then(|descriptor| document.number(descriptor, b"Flags")).unwrap_or(0.0) as u32;
        // Fonts for Chinese and Japanese have a fixed pitch too, and are for prose.
        let is_monospace = (flags & FIXED_PITCH != 0 && glyphs.is_none())
            || (MONOSPACE_NAMES.iter().any(|part| name.contains(part)) && !name.contains("monotype"));
        let (widths, default_width) = match glyphs {
            Some(glyphs) => (
                composite_widths(document, &document.array(glyphs, b"W")),
                document.number(glyphs, b"DW").or(Some(1000.0)),
            ),
            None => {
                let first = document.number(font, b"FirstChar").unwrap_or(0.0) as u32;
                (
                    listed_widths(first, &document.array(font, b"Widths")).collect(),
                    is_monospace.then_some(600.0),
                )
            }
        };
        let scale = document.array(font, b"FontMatrix").first().map_or(0.001, |scale| number(scale));
        let drawn = || widths.iter().map(|&(.., width)| width * scale.abs()).filter(|&width| width > 0.0);
        let mean_width = drawn().sum::<f32>() / drawn().count() as f32;
        let is_rescaled =
            font.has(b"FontMatrix") && mean_width.is_normal() && !(0.25..1.25).contains(&mean_width);
        Ok(Self {
            meanings: Meanings::of(document, font, glyphs, &name)?,
            widths,
            default_width,
            scale,
            height: if is_rescaled { 1.8 * mean_width } else { 1.0 },
            is_monospace,
            is_narrow: name.contains("times"),
        })
    }

    /// In ems.
    pub fn width(&self, code: &Code) -> f32 {
        let run = self.widths[..self.widths.partition_point(|&(first, ..)| first <= code.glyph)].last();
        let stated = run.filter(|&&(_, last, _)| code.glyph <= last).map(|&(.., width)| width);
        self.scale * stated.or(self.default_width).unwrap_or_else(|| self.typical_width(&code.text))
    }

    /// Close to Helvetica's, and to Times's when narrowed.
    fn typical_width(&self, text: &str) -> f32 {
        let width = match text.chars().next().unwrap_or(' ') {
            'i' | 'j' | 'l' | '\'' => 222.0,
            ' ' | '.' | ',' | ':' | ';' | '!' | '/' | 'f' | 't' | 'I' => 278.0,
            'r' | '(' | ')' | '-' => 333.0,
            'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' | 'J' => 500.0,
            'm' | 'M' | 'W' | '%' | '@' => 850.0,
            'A'..='Z' | 'w' => 700.0,
            _ => 556.0,
        };
        if self.is_narrow { 0.9 * width } else { width }
    }
}

fn listed_widths(first: u32, widths: &[&Object]) -> impl Iterator<Item = (u32, u32, f32)> {
    (first..=u32::MAX).zip(widths).map(|(code, width)| (code, code, number(width)))
}

/// `W` holds `first [width …]` and `first last width`.
fn composite_widths(document: &Document, mut items: &[&Object]) -> Vec<(u32, u32, f32)> {
    let mut widths = Vec::new();
    while widths.len() < MAX_ITEMS {
        items = match *items {
            [first, list @ Object::Array(_), ref rest @ ..] => {
                widths.extend(listed_widths(number(first) as u32, &document.items(Some(list))));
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
