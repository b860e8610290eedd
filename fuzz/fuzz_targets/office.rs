//! Bytes as an Office file, and as the main part of one.

#![no_main]

use std::io::{Cursor, Write};

use formats::office::{Kind, convert};
use zip::write::{SimpleFileOptions, ZipWriter};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const MAIN_PARTS: [(&str, &str); 3] = [
    ("word/document.xml", "wordprocessingml.document"),
    ("xl/workbook.xml", "spreadsheetml.sheet"),
    ("ppt/presentation.xml", "presentationml.presentation"),
];

/// Changed bytes seldom pass an archive's checksums, so the XML within it needs a way of its own.
fn package((name, kind): (&str, &str), xml: &[u8]) -> Vec<u8> {
    let types = format!(
        "<Types xmlns='{SCHEMAS}/package/2006/content-types'><Override PartName='/{name}' \
         ContentType='application/vnd.openxmlformats-officedocument.{kind}.main+xml'/></Types>"
    );
    let relationships = format!(
        "<Relationships xmlns='{SCHEMAS}/package/2006/relationships'><Relationship Id='a' Target='{name}' \
         Type='{SCHEMAS}/officeDocument/2006/relationships/officeDocument'/></Relationships>"
    );
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in
        [("[Content_Types].xml", types.as_bytes()), ("_rels/.rels", relationships.as_bytes()), (name, xml)]
    {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(part).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn read(bytes: &[u8]) {
    let _ = Kind::of(bytes).map(|kind| convert(bytes, kind));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match bytes.starts_with(b"<") {
        true => MAIN_PARTS.into_iter().for_each(|part| read(&package(part, bytes))),
        false => read(bytes),
    }
});
