//! The list of URLs, read as it is needed: lines, a column of a table, or a sitemap.

mod lines;
mod table;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

pub use self::table::Column;
use self::table::Urls;
use super::sitemap::{self, Sitemap, Sitemaps};
use super::{Job, Place, Run};
use crate::Outcome;

pub struct List {
    source: Source,
    len: Option<u64>,
}

enum Source {
    Text(Urls),
    Sitemap(Sitemap),
}

impl List {
    /// No path, or `-`, is standard input.
    pub fn open(path: Option<&Path>, column: Option<Column>) -> Outcome<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self {
                source: Source::new("standard input".into(), io::stdin(), column)?,
                len: None,
            });
        };
        if let Some(url) =
            path.to_str().filter(|text| text.starts_with("http://") || text.starts_with("https://"))
        {
            let index = Sitemap { sitemaps: vec![url.to_owned()], pages: Vec::new() };
            return Ok(Self { source: Source::Sitemap(index), len: None });
        }
        let open = || {
            let file =
                File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
            Source::new(path.display().to_string(), file, column.clone())
        };
        let source = open()?;
        // Counting also finds an unreadable line before any page is fetched. A pipe can be read only once.
        let len = match path.is_file().then(open).transpose()? {
            Some(Source::Text(mut urls)) => Some(urls.try_fold(0, |count, url| url.map(|_| count + 1))?),
            _ => None,
        };
        Ok(Self { source, len })
    }

    /// The number of URLs, where it is known beforehand.
    pub fn len(&self) -> Option<u64> {
        self.len
    }

    pub fn for_each(self, run: &Run, mut each: impl FnMut(Job)) -> Outcome {
        let Sitemap { pages, sitemaps } = match self.source {
            Source::Text(mut urls) => {
                return urls.try_for_each(|url| {
                    url.map(|(line, url)| each(Job::new(&url, Place::Line(line), None)))
                });
            }
            Source::Sitemap(sitemap) => sitemap,
        };
        // A sitemap may be all on one line, so its URLs are numbered instead.
        let mut number = 0;
        let mut add = |pages: Vec<String>, source| {
            for url in pages {
                number += 1;
                each(Job::new(&url, Place::Line(number), source));
            }
        };
        add(pages, None);
        let mut failures = Vec::new();
        for listing in Sitemaps::new(run, sitemaps, None) {
            match listing {
                Ok(listing) => add(listing.pages, Some(listing.space)),
                Err(cause) => failures.push(cause),
            }
        }
        if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
    }
}

impl Source {
    fn new(name: String, file: impl Read + Send + 'static, column: Option<Column>) -> Outcome<Self> {
        let mut file = BufReader::new(file);
        let start = file.fill_buf().map_err(|error| format!("cannot read {name}: {error}"))?;
        if start.starts_with(b"PK\x03\x04") {
            return Err(format!("{name} is a workbook or a zip file; save the sheet as CSV").into());
        }
        if !sitemap::is_markup(start) {
            return Ok(Self::Text(Urls::new(lines::Lines::new(name, file), column)?));
        }
        let mut bytes = Vec::new();
        file.take(sitemap::MAX_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(Self::Sitemap(Sitemap::parse(&bytes).map_err(|cause| format!("{name} is no sitemap: {cause}"))?))
    }
}
