//! One sitemap: XML or plain text, gzipped or not. <https://www.sitemaps.org/protocol.html>

use std::io::Read;

use flate2::read::MultiGzDecoder;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

/// The protocol's limit on a sitemap once it is unpacked.
pub const MAX_BYTES: u64 = 50 << 20;
const GZIP_START: &[u8] = b"\x1f\x8b";

#[derive(Debug, Default, PartialEq)]
pub struct Sitemap {
    pub pages: Vec<String>,
    pub sitemaps: Vec<String>,
}

/// Whether a file that starts like this is XML or gzip.
pub fn is_markup(start: &[u8]) -> bool {
    let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start();
    start.starts_with(GZIP_START) || text.starts_with(b"<") && !text.starts_with(b"<http")
}

impl Sitemap {
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        let mut unpacked = Vec::new();
        if file.starts_with(GZIP_START) {
            let read = MultiGzDecoder::new(file).take(MAX_BYTES + 1).read_to_end(&mut unpacked);
            read.map_err(|cause| format!("its gzip is broken ({cause})"))?;
        }
        let bytes = if file.starts_with(GZIP_START) { &unpacked } else { file };
        if bytes.len() as u64 > MAX_BYTES {
            return Err("it is over a sitemap's limit of 50 MiB".into());
        }
        let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8")?.trim_start_matches('\u{feff}');
        if is_markup(bytes) {
            return Self::from_xml(text);
        }
        let pages = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
        Ok(Self { pages, sitemaps: Vec::new() })
    }

    fn from_xml(text: &str) -> Result<Self, String> {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().allow_dangling_amp = true;
        let (mut addresses, mut is_index, mut depth, mut address) = (Vec::new(), false, 0, None::<String>);
        loop {
            let event = reader.read_event().map_err(|cause| {
                let before = text.bytes().take(reader.error_position() as usize);
                format!("line {} is not XML ({cause})", 1 + before.filter(|&byte| byte == b'\n').count())
            })?;
            match (event, &mut address) {
                (Event::Start(tag), _) => {
                    depth += 1;
                    match (depth, tag.local_name().into_inner()) {
                        (1, root @ ("urlset" | "sitemapindex")) => is_index = root == "sitemapindex",
                        (1, root) => {
                            return Err(format!(
                                "it starts with <{root:.20}>, not <urlset> or <sitemapindex>"
                            ));
                        }
                        // An image's or a video's `loc` lies deeper.
                        (3, "loc") => address = Some(String::new()),
                        _ => {}
                    }
                }
                (Event::End(_), _) => {
                    depth -= 1;
                    addresses.extend(
                        address.take().map(|url| url.trim().to_owned()).filter(|url| !url.is_empty()),
                    );
                }
                (Event::Text(text), Some(address)) => address.push_str(&text),
                (Event::CData(text), Some(address)) => address.push_str(&text),
                (Event::GeneralRef(name), Some(address)) => match name.resolve_char_ref() {
                    Ok(Some(character)) => address.push(character),
                    _ => address.push_str(resolve_xml_entity(&name).unwrap_or(&format!("&{};", &*name))),
                },
                (Event::Eof, _) if depth > 0 => return Err("its XML is cut short".into()),
                (Event::Eof, _) if is_index => return Ok(Self { sitemaps: addresses, pages: Vec::new() }),
                (Event::Eof, _) => return Ok(Self { pages: addresses, sitemaps: Vec::new() }),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const XML: &str = "\u{feff}<?xml version='1.0'?>\n<s:urlset><s:url><s:loc>\n http://a/?x=1&amp;y=&#50;&z=3 </s:loc>\
        <image:image><image:loc>http://a/i.png</image:loc></image:image></s:url>\
        <!-- <url><loc>http://no/</loc></url> --><url><loc><![CDATA[http://b/?a&b]]></loc></url></s:urlset>";

    #[test]
    fn only_the_pages_addresses_are_read() {
        assert_eq!(Sitemap::parse(XML.as_bytes()).unwrap().pages, ["http://a/?x=1&y=2&z=3", "http://b/?a&b"]);
        assert_eq!(Sitemap::parse(b"http://a/\r\n\r\nhttp://b/").unwrap().pages, ["http://a/", "http://b/"]);
    }

    #[test]
    fn what_is_no_whole_sitemap_says_why() {
        for (file, cause) in [
            (&b"<!doctype html><html><body>"[..], "<html>"),
            (b"<urlset><url><loc>http://a/</loc>", "cut short"),
            (b"<urlset>\n<url></urlset>", "line 2"),
            (b"\x1f\x8b\x08", "gzip"),
        ] {
            assert!(Sitemap::parse(file).unwrap_err().contains(cause), "{cause}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_damaged_sitemap_never_gives_more_pages(at in 4..XML.len(), cut in 0..9usize, put in "[<>/&;#!]{0,3}") {
            let (before, after) = XML.as_bytes().split_at(at);
            let damaged = [before, put.as_bytes(), after.get(cut..).unwrap_or_default()].concat();
            prop_assert!(Sitemap::parse(&damaged).map_or(0, |sitemap| sitemap.pages.len()) <= 3);
        }
    }
}
