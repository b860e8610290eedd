//! The text of small PDFs.

use std::time::{Duration, Instant};

use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use unbrowser_reader::pdf::{PdfError, pages};

/// A file with a page for each content stream, whose font `F` is Helvetica.
fn file(contents: &[&str]) -> Vec<u8> {
    file_in(dictionary! { "BaseFont" => "Helvetica", "Encoding" => "WinAnsiEncoding" }, None, contents)
}

fn file_in(mut font: Dictionary, to_unicode: Option<&str>, contents: &[&str]) -> Vec<u8> {
    let mut document = Document::with_version("1.5");
    let tree = document.new_object_id();
    if let Some(map) = to_unicode {
        font.set("ToUnicode", document.add_object(Stream::new(dictionary! {}, map.into())));
    }
    if let Ok(Object::Dictionary(descriptor)) = font.get_mut(b"FontDescriptor")
        && let Some(program) = descriptor.remove(b"FontFile")
    {
        descriptor.set("FontFile", document.add_object(program));
    }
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

fn shown(font: Dictionary, to_unicode: Option<&str>, codes: &str) -> Result<String, PdfError> {
    read(&file_in(font, to_unicode, &[&format!("BT /F 10 Tf {codes} Tj ET")])).map(|pages| pages.concat())
}

/// A simple font that names the glyphs of its codes from `first` on.
fn naming(first: i64, names: &[&str]) -> Dictionary {
    let names = names.iter().map(|&name| Object::from(name));
    let differences: Vec<Object> = [first.into()].into_iter().chain(names).collect();
    dictionary! { "Encoding" => dictionary! { "Differences" => differences } }
}

fn composite(encoding: &str) -> Dictionary {
    dictionary! { "Encoding" => encoding, "DescendantFonts" => vec![dictionary! {}.into()] }
}

#[test]
fn an_unknown_glyph_name_spoils_only_its_own_code() {
    let font = naming(65, &["eacute", ".notdef", "f_f_i", "uni0416", "g7", "a.sc"]);
    assert_eq!(shown(font, None, "(ACDEFz)").unwrap(), "éffiЖ\u{fffd}az");
    assert_eq!(shown(naming(65, &["a65", "a66"]), None, "(AB)").unwrap(), "AB");
    assert_eq!(shown(naming(65, &["g1", "g2"]), None, "(AB)"), Err(PdfError::UnknownGlyphs));
}

#[test]
fn a_font_that_names_no_encoding_has_that_of_its_program() {
    let program =
        "/Encoding 256 array\ndup 15 /bullet put\ndup 102/braceleft put\nreadonly def currentfile eexec";
    let descriptor = dictionary! { "FontFile" => Stream::new(dictionary! {}, program.into()) };
    assert_eq!(shown(dictionary! { "FontDescriptor" => descriptor }, None, "<0F66>").unwrap(), "•{");
}

#[test]
fn a_unicode_map_comes_before_the_encoding() {
    let map = "1 beginbfchar <41> <00660069> endbfchar 1 beginbfrange <42> <43> <0416> endbfrange";
    let font = dictionary! { "Encoding" => "MacRomanEncoding" };
    assert_eq!(shown(font, Some(map), "<4142438E>").unwrap(), "fiЖЗé");
}

#[test]
fn composite_fonts_have_codes_of_two_bytes_or_of_either_length() {
    let map = "2 begincodespacerange <00> <80> <8140> <9FFC> endcodespacerange \
        2 beginbfchar <41> <0041> <82A0> <3042> endbfchar";
    assert_eq!(shown(composite("90ms-RKSJ-H"), Some(map), "<4182A0>").unwrap(), "Aあ");
    assert_eq!(shown(composite("Identity-H"), Some(map), "<004182A0>").unwrap(), "Aあ");
    assert_eq!(shown(composite("UniJIS-UTF16-H"), None, "<3042>").unwrap(), "あ");
    assert_eq!(shown(composite("Identity-H"), None, "<0041>"), Err(PdfError::UnknownGlyphs));
}
