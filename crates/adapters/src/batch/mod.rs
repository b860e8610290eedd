//! `batch`: a list of URLs to JSON Lines, one row for each, politely and in constant memory.
//!
//! One thread feeds a bounded [`Queue`]; workers take from it and write rows. `crawl` is the same [`Run`]
//! with another feeder and another [`Plan`].

mod fetch;
mod job;
mod links;
mod list;
mod options;
mod output;
mod queue;
mod retry;
mod robots;
mod row;
mod run;
mod since;
mod sitemap;
mod worker;

use std::collections::HashMap;
use std::path::PathBuf;

use session::Config;

pub use self::job::{Job, Place, fingerprint, parse_url, without_login};
use self::list::{Column, List};
pub use self::options::{Format, Options};
pub use self::robots::{matches, normalise};
pub use self::row::{EarlierRow, Failure, Row};
pub use self::run::{Plan, Run};
pub use self::sitemap::Sitemaps;
use crate::{Outcome, terminal};

#[derive(clap::Args)]
#[group(id = "batch")]
pub struct Command {
    /// A file of URLs, one per line or in a CSV column; or a sitemap's file or URL [default: standard input]
    list: Option<PathBuf>,
    /// The column that holds the URLs, by name or from 1; 0 takes each line whole
    #[arg(long, value_name = "NAME|N")]
    column: Option<Column>,
    #[command(flatten)]
    options: Options,
}

/// Every listed URL gets its row, and leads nowhere else.
struct Listed;

impl Plan for Listed {}

impl Command {
    pub fn run(self, config: Config) -> Outcome {
        let list = List::open(self.list.as_deref(), self.column)?;
        // A list may name a URL twice, so its rows are counted.
        let mut finished = HashMap::<u128, u32>::new();
        let run = Run::open(self.options, Format::Markdown, config, |row| {
            if row.depth.is_some() {
                return Err("is a row of a crawl".into());
            }
            *finished.entry(fingerprint(&without_login(&row.url))).or_default() += 1;
            Ok(())
        })?;
        let feed = move |run: &Run| {
            let counted = list.len().inspect(|&len| run.progress.set_length(len)).is_some();
            list.for_each(run, |job| {
                run.progress.inc_length((!counted).into());
                match finished.get_mut(&fingerprint(&job.url)).filter(|rows| **rows > 0) {
                    Some(rows) => {
                        *rows -= 1;
                        run.skip(1);
                    }
                    None => run.queue.push(job),
                }
            })
        };
        terminal::note(&run.complete(&Listed, feed)?);
        Ok(())
    }
}
