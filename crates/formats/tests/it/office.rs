//! Word, Excel and PowerPoint files.

use std::io::Cursor;

use office_oxide::create::create_from_markdown_to_writer;
use office_oxide::format::DocumentFormat;
use office_oxide::xlsx::write::{CellData, XlsxWriter};
use unbrowser_formats::office::{Kind, convert};

fn file(format: DocumentFormat, markdown: &str) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    create_from_markdown_to_writer(markdown, format, &mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn each_kind_is_known_by_its_parts_and_keeps_its_table() {
    for format in [DocumentFormat::Docx, DocumentFormat::Xlsx, DocumentFormat::Pptx] {
        let bytes = file(format, "# Dues\n\n| Berth | Rate |\n| --- | --- |\n| North | 18 |");
        let kind = Kind::of(&bytes).unwrap();
        assert_eq!(kind.content_type(), format.mime_type());
        let converted = convert(&bytes, kind).unwrap();
        let html = &converted.html;
        assert!(
            html.contains("<table role=table>") && html.contains(">North<") && !html.contains("<span"),
            "{html}"
        );
        assert_eq!(html.contains("data-page=\"1\""), format == DocumentFormat::Pptx);
        assert_eq!(converted.missing, None);
    }
}

#[test]
fn rows_past_the_limit_are_reported_beside_the_text() {
    let bytes =
        file(DocumentFormat::Xlsx, &format!("| a | b |\n| --- | --- |\n{}", "| 1 | 2 |\n".repeat(10_004)));
    let converted = convert(&bytes, Kind::of(&bytes).unwrap()).unwrap();
    assert!(converted.missing.unwrap().contains("the last 5 of 10005 rows"));
    assert!(!converted.html.contains("not shown"));
}

#[test]
fn a_formula_that_was_never_computed_is_shown() {
    let (mut book, mut bytes) = (XlsxWriter::new(), Cursor::new(Vec::new()));
    let mut sheet = book.add_sheet("Dues");
    sheet.add_row(vec![CellData::String("Rate".into()), CellData::String("Twice".into())]);
    sheet.add_row(vec![CellData::Number(18.0), CellData::Formula("A2*2".into())]);
    book.write_to(&mut bytes).unwrap();
    let bytes = bytes.into_inner();
    assert!(convert(&bytes, Kind::of(&bytes).unwrap()).unwrap().html.contains(">=A2*2<"));
}

#[test]
fn other_archives_are_not_taken_for_them_and_a_broken_one_is_an_error() {
    assert_eq!(Kind::of(b"PK\x03\x04 notes.txt"), None);
    let broken = b"PK\x03\x04 word/document.xml";
    assert!(convert(broken, Kind::of(broken).unwrap()).is_err());
}
