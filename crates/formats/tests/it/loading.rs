//! Files that are unusual, damaged or too large.

use std::io::Write;

use lopdf::{Document, EncryptionState, EncryptionVersion, Permissions};
use unbrowser_formats::{Error, gunzip};

use crate::{FILE, File, at, convert, read, stream};

#[test]
fn a_file_that_gives_no_text_says_why() {
    assert_eq!(File { content: "0 0 9 9 re f", ..FILE }.read(), Err(Error::NoText));
    assert!(matches!(read(b"%PDF-1.5\nbroken"), Err(Error::Damaged(_))));
}

#[test]
fn a_page_that_is_read_in_part_says_so() {
    let content = &(at(0, 0, "known") + "BT /G 9 Tf (lost) Tj ET");
    let converted = convert(File { content, ..FILE }.source().as_bytes()).unwrap();
    assert!(converted.missing.unwrap().starts_with("page 1 of the PDF has a font"));
    assert!(converted.html.contains("data-missing") && converted.html.contains("known"));
}

#[test]
fn shifted_objects_are_found() {
    let source = File { content: &at(0, 0, "here"), ..FILE }.source();
    for shifted in [
        source.replace("4 0 obj", "% a remark\n4 0 obj"),
        format!("junk\n{source}"),
        source.replace("endobj\n", "endobj\r\n"),
    ] {
        assert_eq!(read(shifted.as_bytes()).unwrap(), "<p>here</p>");
    }
}

#[test]
fn a_filter_may_be_named_by_reference() {
    let hex: String = at(0, 0, "here").bytes().map(|byte| format!("{byte:02x}")).collect();
    let more = &[&stream(&(hex + ">"), "/Filter 7 0 R"), "/ASCIIHexDecode"];
    assert_eq!(File { page: "/Contents 6 0 R", more, ..FILE }.read().unwrap(), "<p>here</p>");
}

/// With its `/Encrypt` dictionary in the trailer.
fn encrypted(user_password: &str) -> Vec<u8> {
    let source = File { content: &at(0, 0, "here"), trailer: "/ID[(a)(a)]", ..FILE }.source();
    let mut document = Document::load_mem(source.as_bytes()).unwrap();
    let version = EncryptionVersion::V2 {
        document: &document,
        owner_password: "owner",
        user_password,
        key_length: 128,
        permissions: Permissions::all(),
    };
    document.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
    let inline = document.get_encrypted().unwrap().clone();
    document.trailer.set("Encrypt", inline);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

#[test]
fn an_empty_password_opens_the_file() {
    assert_eq!(read(&encrypted("")).unwrap(), "<p>here</p>");
    assert_eq!(read(&encrypted("kelp")), Err(Error::Encrypted));
}

#[test]
fn gzip_is_inflated_up_to_a_limit() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(b"tides").unwrap();
    let packed = encoder.finish().unwrap();
    assert_eq!(gunzip(&packed, 5).unwrap(), b"tides");
    assert_eq!(gunzip(&packed, 4), Err(Error::TooLarge));
    assert!(matches!(gunzip(&packed[..12], 5), Err(Error::Damaged(_))));
}
