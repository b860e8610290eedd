//! Sitemaps: XML or plain text, gzipped or not, and indexes of them. <https://www.sitemaps.org/protocol.html>

use std::collections::{HashSet, VecDeque};
use std::io::Read;
use std::sync::Arc;
use std::thread;

use flate2::read::MultiGzDecoder;
use net::AddressSpace;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;
use url::Url;

use super::Run;
use super::retry::Setback;
use super::robots::{Rules, Unknown};
use crate::Outcome;

/// The protocol's limits: on one sitemap once it is unpacked, and on the sitemaps of an index.
pub const MAX_BYTES: u64 = 50 << 20;
const MAX_SITEMAPS: usize = 50_000;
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
    pub fn parse(file: &[u8]) -> Outcome<Self> {
        let mut unpacked = Vec::new();
        if file.starts_with(GZIP_START) {
            let read = MultiGzDecoder::new(file).take(MAX_BYTES + 1).read_to_end(&mut unpacked);
            read.map_err(|cause| format!("its gzip is broken ({cause})"))?;
        }
        let bytes = if unpacked.is_empty() { file } else { &unpacked };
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

    fn from_xml(text: &str) -> Outcome<Self> {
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
                            )
                            .into());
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

/// The pages that one sitemap names.
pub struct Listing {
    pub url: Url,
    pub space: AddressSpace,
    pub pages: Vec<String>,
}

/// Fetches sitemaps and those that they name, each once. An error names the one that failed.
pub struct Sitemaps<'a> {
    run: &'a Run,
    /// With who led to each.
    waiting: VecDeque<(String, Option<AddressSpace>)>,
    seen: HashSet<String>,
}

impl<'a> Sitemaps<'a> {
    pub fn new(run: &'a Run, urls: Vec<String>, source: Option<AddressSpace>) -> Self {
        let mut sitemaps = Self { run, waiting: VecDeque::new(), seen: HashSet::new() };
        sitemaps.add(urls, None, source);
        sitemaps
    }

    /// Those that the site's robots.txt names, or else the usual one.
    pub fn of_site(run: &'a Run, page: &Url, source: Option<AddressSpace>) -> Self {
        let mut sitemaps = Self::new(run, Vec::new(), source);
        match rules(run, page, source).filter(|rules| !rules.sitemaps.is_empty()) {
            Some(rules) => sitemaps.add(rules.sitemaps.clone(), Some(page), Some(rules.space)),
            None => sitemaps.add(vec!["/sitemap.xml".into()], Some(page), source),
        }
        sitemaps
    }

    fn add(&mut self, urls: Vec<String>, base: Option<&Url>, source: Option<AddressSpace>) {
        for url in urls {
            let url = base.and_then(|base| base.join(&url).ok()).map_or(url, String::from);
            if self.seen.len() <= MAX_SITEMAPS && self.seen.insert(url.clone()) {
                self.waiting.push_back((url, source));
            }
        }
    }

    fn read(&mut self, url: &Url, source: Option<AddressSpace>) -> Outcome<Listing> {
        let response = self.fetch(url, source)?;
        if !response.is_success() {
            return Err(format!("it answered {}", response.status).into());
        }
        let Sitemap { pages, sitemaps } = Sitemap::parse(&response.body)?;
        self.add(sitemaps, Some(&response.url), Some(response.space));
        Ok(Listing { url: url.clone(), space: response.space, pages })
    }

    /// A sitemap takes a slot of its host as a page does, and is tried as often.
    fn fetch(&self, url: &Url, source: Option<AddressSpace>) -> Outcome<net::Response> {
        let (run, max_wait, mut tries) = (self.run, self.run.queue.max_wait, 0);
        loop {
            let Some(mut slot) = run.queue.cut_in(url.host_str().unwrap_or_default()) else { continue };
            let rules = (!run.options.ignore_robots).then(|| rules(run, url, source)).flatten();
            let delay = rules.map(|rules| rules.delay()).unwrap_or_default();
            if slot.closed_for().is_some() || delay > max_wait {
                return Err("its host asks for a longer pause than --max-wait-ms".into());
            }
            slot.pace(delay);
            let outcome = run.get(url.clone(), source);
            let setback = match &outcome {
                Ok(response) => Setback::of_status(response.status, response.header("retry-after")),
                Err(error) => Setback::of_error(error),
            };
            match setback.filter(|_| tries < run.options.retries) {
                Some(setback) => slot.pause(setback.pause(tries, max_wait)),
                None => return Ok(outcome?),
            }
            tries += 1;
        }
    }
}

fn rules(run: &Run, url: &Url, source: Option<AddressSpace>) -> Option<Arc<Rules>> {
    loop {
        match run.robots.rules(run, url, source) {
            Err(Unknown { pause, failure: None }) => thread::sleep(pause),
            answer => return answer.ok(),
        }
    }
}

impl Iterator for Sitemaps<'_> {
    type Item = Result<Listing, String>;

    fn next(&mut self) -> Option<Self::Item> {
        let (text, source) = self.waiting.pop_front()?;
        let url =
            super::parse_url(&text).map_err(|cause| format!("cannot read the sitemap {text:.200}: {cause}"));
        Some(url.and_then(|url| {
            let listing = self.read(&url, source);
            listing.map_err(|cause| format!("cannot read the sitemap {}: {cause}", net::describe_url(&url)))
        }))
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
            assert!(Sitemap::parse(file).unwrap_err().to_string().contains(cause), "{cause}");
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
