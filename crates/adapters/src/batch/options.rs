//! What `batch` and `crawl` both take.

use std::path::PathBuf;

use clap::value_parser;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::cli::{ReadOptions, Scripts};

#[derive(clap::Args)]
#[group(id = "many-pages")]
pub struct Options {
    /// Append rows to this file, skipping the URLs that it already has [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// What each row holds [default: markdown for batch, document for crawl]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// Take the failed rows out of --output, and fetch them again
    #[arg(long, requires = "output")]
    pub retry_failed: bool,
    /// An earlier output: ask only whether its pages changed, and mark those that did not
    #[arg(long, value_name = "FILE")]
    pub since: Option<PathBuf>,
    /// Pages in flight at once
    #[arg(long, default_value_t = 8, value_name = "N", value_parser = value_parser!(u16).range(1..=512))]
    pub concurrency: u16,
    /// Pages in flight at once on one host
    #[arg(long, default_value_t = 2, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub per_host: u16,
    /// The least time between two pages of one host; a longer Crawl-delay wins
    #[arg(long, default_value_t = 0, value_name = "MS")]
    pub delay_ms: u32,
    /// Further tries after a 429, a 502 to 504, or a broken connection
    #[arg(long, default_value_t = 3, value_name = "N")]
    pub retries: u32,
    /// The longest Retry-After or Crawl-delay to wait for; past it, the host's URLs fail unrequested
    #[arg(long, default_value_t = 120_000, value_name = "MS")]
    pub max_wait_ms: u32,
    /// Do not consult robots.txt; for sites that are yours
    #[arg(long)]
    pub ignore_robots: bool,
    #[command(flatten)]
    pub scripts: Scripts,
    #[command(flatten, next_help_heading = "Reading")]
    read: ReadOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Markdown,
    Document,
    Blockmap,
    Extract,
}

/// What decides a row's content. All rows of a file have the same.
#[derive(Clone)]
pub struct Shape {
    pub format: Format,
    /// The parameters of `read` that were given.
    pub read: Map<String, Value>,
}

impl Options {
    pub fn shape(&self, default_format: Format) -> crate::Outcome<Shape> {
        use clap::{Args, FromArgMatches};

        let unset = ReadOptions::augment_args(clap::Command::new("read")).try_get_matches_from(["read"])?;
        let unset = serde_json::to_value(ReadOptions::from_arg_matches(&unset)?)?;
        let mut read: Map<_, _> = serde_json::from_value(serde_json::to_value(&self.read)?)?;
        read.retain(|name, value| unset[name] != *value);
        let format = self.format.unwrap_or(default_format);
        match read.keys().next() {
            Some(name) if matches!(format, Format::Blockmap | Format::Extract) => {
                Err(format!("the reading option {name} needs --format markdown or document").into())
            }
            _ => Ok(Shape { format, read }),
        }
    }
}
