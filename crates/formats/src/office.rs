//! Word, Excel and PowerPoint files, old and new, through `office_oxide`.

use std::io::Cursor;

use memchr::memmem;
use office_oxide::format::DocumentFormat;
use office_oxide::ir::{Element, InlineContent, Paragraph, Section, TextSpan};
use office_oxide::options::ParseOptions;
use office_oxide::{Document, OfficeError};

use crate::html::{Html, Properties};
use crate::{Converted, Error, MAX_TEXT_BYTES};

/// What a package and one of its parts may inflate to. The library has no deadline, so these bound its time too.
const MAX_PACKAGE_BYTES: u64 = 96 << 20;
const MAX_PART_BYTES: u64 = 48 << 20;
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(DocumentFormat);

impl Kind {
    /// The kind of Office file that the bytes are, by the names of their parts: servers label them anyhow.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        use DocumentFormat::{Doc, Docx, Ppt, Pptx, Xls, Xlsx};
        let format = if bytes.starts_with(ZIP) {
            // An archive lists its parts last, after those of any file that it embeds.
            let parts = [("word/document", Docx), ("xl/workbook", Xlsx), ("ppt/presentation", Pptx)];
            let found = parts
                .into_iter()
                .filter_map(|(name, format)| Some((memmem::rfind(bytes, name.as_bytes())?, format)));
            let directory =
                memmem::rfind(bytes, b"PK\x05\x06").and_then(|end| bytes.get(end + 16..)?.first_chunk());
            let directory = directory.map_or(0, |offset| u32::from_le_bytes(*offset) as usize);
            found.filter(|&(at, _)| at >= directory).max_by_key(|&(at, _)| at)?.1
        } else if bytes.starts_with(COMPOUND_FILE) {
            let streams = [
                ("EncryptedPackage", Docx),
                ("WordDocument", Doc),
                ("PowerPoint Document", Ppt),
                ("Workbook", Xls),
            ];
            let utf16 = |name: &str| name.bytes().flat_map(|byte| [byte, 0]).collect::<Vec<_>>();
            streams.into_iter().find(|(name, _)| memmem::find(bytes, &utf16(name)).is_some())?.1
        } else {
            return None;
        };
        Some(Self(format))
    }

    pub fn content_type(self) -> &'static str {
        self.0.mime_type()
    }
}

pub fn convert(bytes: &[u8], kind: Kind) -> Result<Converted, Error> {
    crate::contained(|| read(bytes, kind.0))
}

fn read(bytes: &[u8], format: DocumentFormat) -> Result<Converted, Error> {
    let mut options = ParseOptions::default();
    options.limits = office_oxide::limits::Limits::strict();
    (options.limits.package_bytes, options.limits.part_bytes) = (MAX_PACKAGE_BYTES, MAX_PART_BYTES);
    let document = Document::from_reader_with(Cursor::new(bytes.to_vec()), format, &options)?;
    let missing = document.damage().into_iter().find(|damage| damage.is_loss());
    let mut whole = document.to_ir();
    if whole.plain_text().trim().is_empty() {
        return Err(missing.map_or(Error::NoText, |damage| Error::Damaged(damage.to_string())));
    }

    let stated = &mut whole.metadata;
    let mut missing = missing.map(|damage| damage.to_string());
    let mut html = Html::new(Properties {
        title: stated.title.take(),
        author: stated.author.take(),
        description: stated.description.take().or(stated.subject.take()),
        created: stated.created.take(),
        modified: stated.modified.take(),
        language: None,
    });
    let has_slides = matches!(format, DocumentFormat::Pptx | DocumentFormat::Ppt);
    for (number, mut section) in (1..).zip(std::mem::take(&mut whole.sections)) {
        if matches!(format, DocumentFormat::Xlsx | DocumentFormat::Xls) {
            missing = missing
                .into_iter()
                .chain(take_row_notice(&mut section))
                .reduce(|all, next| format!("{all}; {next}"));
            section = as_on_screen(section);
        }
        if has_slides {
            html.open_page(number, None);
        }
        html.markup(if section.hidden { "<div hidden>" } else { "<div>" });
        whole.sections = vec![section];
        // A table in a document is one of data, however few its rows.
        html.markup(&without_spans(&whole.to_html()).replace("<table>", "<table role=table>"));
        html.close_block("div");
        if has_slides {
            html.close_page();
        }
        if html.len() > 2 * MAX_TEXT_BYTES {
            return Err(Error::TooLarge);
        }
    }
    Ok(Converted {
        html: html.finish(),
        missing: missing.map(|damage| format!("part of the file is missing: {damage}")),
    })
}

/// The library tells of rows past its limit only in a paragraph, which is none of the file's words.
fn take_row_notice(sheet: &mut Section) -> Option<String> {
    let notice = |element: &Element| match element {
        Element::Paragraph(Paragraph { content, .. }) if let [InlineContent::Text(span)] = &content[..] => {
            Some(span.text.strip_prefix('[')?.split_once(" rows not shown")?.0.to_owned())
        }
        _ => None,
    };
    let (at, rows) =
        sheet.elements.iter().enumerate().rev().find_map(|(at, element)| Some((at, notice(element)?)))?;
    sheet.elements.remove(at);
    Some(format!(
        "the last {rows} rows of the sheet {:?}; download it for those",
        sheet.title.as_deref().unwrap_or("")
    ))
}

/// Without what is only printed, and with its formulas if their values were never computed.
fn as_on_screen(Section { title, mut elements, hidden, .. }: Section) -> Section {
    let rows = elements.iter_mut().flat_map(|element| match element {
        Element::Table(table) => &mut table.rows[..],
        _ => &mut [],
    });
    let is_blank = |element: &Element| matches!(element, Element::Paragraph(text) if text.content.is_empty());
    let formulas: Vec<_> =
        rows.flat_map(|row| &mut row.cells).filter(|cell| cell.formula.is_some()).collect();
    // One formula may well come to nothing. When all do, a program wrote them and none has computed them.
    if formulas.iter().all(|cell| cell.content.iter().all(is_blank)) {
        for cell in formulas {
            let formula = TextSpan::plain(format!("={}", cell.formula.take().unwrap_or_default()));
            let content = vec![InlineContent::Text(formula)];
            cell.content = vec![Element::Paragraph(Paragraph { content, ..Paragraph::default() })];
        }
    }
    Section { title, elements, hidden, ..Section::default() }
}

/// Spans carry only fonts and colours. They cut words anywhere, and would be read as fields set side by side.
fn without_spans(html: &str) -> String {
    let mut parts = html.split("<span");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once('>').map_or(part, |(_, after)| after));
    [first].into_iter().chain(rest).collect::<String>().replace("</span>", "")
}

impl From<OfficeError> for Error {
    /// The library tells these apart only in words.
    fn from(error: OfficeError) -> Self {
        let message = error.to_string();
        match () {
            _ if message.contains("password") || message.contains("encrypted") => Self::Encrypted,
            _ if message.contains("limit") => Self::TooLarge,
            _ => Self::Damaged(message),
        }
    }
}
