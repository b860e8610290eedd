//! Any bytes as a sitemap, plain and gzipped. Both must give the same addresses.

#![no_main]

use std::io::Write;

#[path = "../../crates/adapters/src/batch/sitemap/parse.rs"]
mod parse;

use parse::Sitemap;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(plain) = Sitemap::parse(file) else { return };
    assert!(plain.pages.iter().chain(&plain.sitemaps).all(|url| !url.is_empty() && url == url.trim()));
    if !file.starts_with(b"\x1f\x8b") {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
        packer.write_all(file).unwrap();
        assert_eq!(Sitemap::parse(&packer.finish().unwrap()), Ok(plain));
    }
});
