//! Fetching sitemaps, through their indexes.

mod parse;

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::thread;

use net::AddressSpace;
use url::Url;

pub use self::parse::{MAX_BYTES, Sitemap, is_markup};
use super::Run;
use super::retry::Setback;
use super::robots::{Rules, Unknown};
use crate::Outcome;

/// The protocol's limit on the sitemaps of an index.
const MAX_SITEMAPS: usize = 50_000;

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
