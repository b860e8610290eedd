//! The text of small PDFs.

use std::time::{Duration, Instant};

use lopdf::{Document, Object, Stream, dictionary};
use unbrowser_reader::pdf::{PdfError, pages};

/// A file with a page for each content stream, whose font `F` is Helvetica.
fn file(contents: &[&str]) -> Vec<u8> {
    let mut document = Document::with_version("1.5");
    let tree = document.new_object_id();
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica", "Encoding" => "WinAnsiEncoding",
    };
    let resources = dictionary! { "Font" => dictionary! { "F" => document.add_object(font) } };
    let page = |content: &&str| {
        let content = document.add_object(Stream::new(dictionary! {}, content.as_bytes().to_vec()));
        document.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }).into()
    };
    let kids: Vec<Object> = contents.iter().map(page).collect();
    let count = kids.len() as i64;
    document.set_object(
        tree,
        dictionary! { "Type" => "Pages", "Kids" => kids, "Count" => count, "Resources" => resources },
    );
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

fn read(bytes: &[u8]) -> Result<Vec<String>, PdfError> {
    pages(bytes, Instant::now() + Duration::from_secs(60))
}

#[test]
fn positions_make_words_lines_and_paragraphs() {
    let first = r"BT /F 10 Tf [(Caf) 20 (\351) -300 (hours)] TJ 0 -12 Td (Daily) Tj 0 -30 Td (Closed) Tj ET";
    assert_eq!(
        read(&file(&[first, "BT /F 10 Tf (Two) Tj ET"])).unwrap(),
        ["Café hours\nDaily\n\nClosed", "Two"]
    );
}

#[test]
fn a_file_that_gives_no_text_says_why() {
    assert_eq!(read(&file(&["0 0 9 9 re f"])), Err(PdfError::NoText));
    assert!(matches!(read(b"%PDF-1.5\nbroken"), Err(PdfError::Damaged(_))));
}
