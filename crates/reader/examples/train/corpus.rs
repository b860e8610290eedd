//! Reads a corpus in the format of `benchmarks/score.py`: `truth.jsonl` and `pages/ID.html.gz`.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use dom::{Dom, ParseLimits, RefCounter, Url};
use flate2::read::GzDecoder;
use serde::Deserialize;
use style::Styles;
use unbrowser_reader::content::main_text;
use unbrowser_reader::content::model::Sample;
use unbrowser_reader::{Page, text};

use crate::Result;
use crate::labels::{Label, Truth};

#[derive(Deserialize)]
struct Entry {
    id: String,
    url: String,
    content_type: String,
    #[serde(flatten)]
    truth: Truth,
}

pub enum Reading {
    /// The main text of a page that is too plain to need the model.
    Plain(String),
    Learned(Box<Example>),
}

pub struct Example {
    pub site: String,
    pub sample: Sample,
    /// One for each block.
    pub labels: Vec<Label>,
}

/// Each page with its id.
pub fn load(corpus: &Path) -> Result<Vec<(String, Reading)>> {
    let read = |line| {
        let entry: Entry = serde_json::from_str(line)?;
        let mut html = Vec::new();
        GzDecoder::new(File::open(corpus.join(format!("pages/{}.html.gz", entry.id)))?)
            .read_to_end(&mut html)?;
        Ok((entry.id.clone(), entry.read(&html)?))
    };
    fs::read_to_string(corpus.join("truth.jsonl"))?.lines().map(read).collect()
}

impl Entry {
    /// Loads the page as the scorer serves it: on loopback, at its own path, with no linked sheets.
    fn read(&self, html: &[u8]) -> Result<Reading> {
        let original = Url::parse(&self.url).ok();
        let mut url = Url::parse("http://127.0.0.1/")?;
        url.set_path(original.as_ref().map_or("", Url::path));
        let charset = self.content_type.split_once("charset=").map(|(_, charset)| charset);
        let (source, _) = dom::decode_html(html, charset, &url);

        let (mut dom, styles) = (Dom::new(RefCounter::default()), Styles::new());
        let document = dom.document();
        dom.info_mut(document).url = url;
        dom.parse_html(document, &source, ParseLimits::default());
        text::splice_streamed(&mut dom, document);
        let page = Page::new(&dom, &styles, document);

        let Some(sample) = Sample::of(&page) else { return Ok(Reading::Plain(main_text(&page))) };
        let site = original.as_ref().and_then(site).unwrap_or(&self.id).to_owned();
        let labels = self.truth.labels(&sample.texts().collect::<Vec<_>>());
        Ok(Reading::Learned(Box::new(Example { site, sample, labels })))
    }
}

/// The registered name without its suffix, so that a site's subdomains and national editions count as one.
fn site(url: &Url) -> Option<&str> {
    psl2::lookup(url.host_str()?)?.registrable_domain()?.split('.').next()
}
