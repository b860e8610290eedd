//! `crawl`: `batch` with a frontier. It goes one depth at a time, so a row's depth is its least distance from
//! the start, and an endless corner of a site cannot crowd out the rest.

mod frontier;
mod scope;

use std::sync::Arc;

use clap::value_parser;
use net::AddressSpace;
use session::Config;
use url::Url;

use self::frontier::{Bounds, Frontier};
use self::scope::Scope;
use crate::batch::{self, Format, Run, Sitemaps};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
#[group(id = "crawl")]
pub struct Command {
    /// Where to start
    url: String,
    /// Follow at most this many links in a row [default: no limit]
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Stop when the output has this many rows
    #[arg(long, default_value_t = 1_000, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_pages: u64,
    /// Fetch only what matches: '/blog/*', '*.html' or 'https://*.example.com/*'; repeat it for more
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Never fetch what matches; repeat it for more
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Also start from the pages in the site's sitemaps, or in the one that is named
    #[arg(long, value_name = "URL", num_args = 0..=1, require_equals = true)]
    sitemap: Option<Option<String>>,
    #[command(flatten)]
    options: batch::Options,
}

impl Command {
    pub fn run(self, config: Config) -> Outcome {
        let start =
            batch::parse_url(self.url.trim()).map_err(|cause| format!("invalid start URL: {cause}"))?;
        let scope = Scope::new(&start, &self.include, &self.exclude);
        let bounds = Bounds { depth: self.depth.unwrap_or(u32::MAX), pages: self.max_pages };
        let frontier = Arc::new(Frontier::new(start, scope, bounds));
        let run = Run::open(self.options, Format::Document, config, |row| frontier.resume(row))?;
        let feed = {
            let frontier = frontier.clone();
            move |run: &Run| feed(run, &frontier, self.sitemap)
        };
        terminal::note(&run.complete(&*frontier, feed)?);
        frontier.left_out().iter().for_each(|line| terminal::note(line));
        Ok(())
    }
}

fn feed(run: &Run, frontier: &Frontier, sitemap: Option<Option<String>>) -> Outcome {
    run.progress.set_length(frontier.rows());
    run.skip(frontier.rows());
    // The start goes alone, since where it redirects to settles the scope.
    fetch_all(run, frontier);
    if let Some(named) = sitemap {
        let (home, source) = frontier.home();
        read_sitemaps(run, frontier, &home, source, named);
    }
    // A page that has not changed shows no links, so the earlier crawl's are followed too.
    run.since.iter().try_for_each(|since| since.for_each(|row| frontier.recall(row)))?;
    while frontier.advance() {
        fetch_all(run, frontier);
    }
    Ok(())
}

/// Works off the current depth.
fn fetch_all(run: &Run, frontier: &Frontier) {
    run.progress.set_length(frontier.expected_rows());
    // A duplicate gives its share of --max-pages back, so there may be more to do once the queue is empty.
    while let Some(first) = frontier.next() {
        std::iter::successors(Some(first), |_| frontier.next()).for_each(|job| run.queue.push(job));
        run.queue.drain();
    }
}

fn read_sitemaps(
    run: &Run,
    frontier: &Frontier,
    home: &Url,
    source: Option<AddressSpace>,
    named: Option<String>,
) {
    let mut sitemaps = match named {
        Some(url) => Sitemaps::new(run, vec![home.join(&url).map_or(url, String::from)], None),
        None => Sitemaps::of_site(run, home, source),
    };
    while !frontier.has_enough() {
        match sitemaps.next() {
            Some(Ok(listing)) => frontier.seed(listing.url.as_str(), listing.space, listing.pages),
            Some(Err(cause)) => run.warn(&cause),
            None => break,
        }
    }
}
