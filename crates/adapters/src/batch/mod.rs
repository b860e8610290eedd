//! `batch`: a list of URLs to JSON Lines, one row for each, politely and in constant memory.
//!
//! One thread reads the list into a bounded [`Queue`]; workers take from it and write rows.

mod fetch;
mod input;
mod output;
mod queue;
mod robots;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde::{Deserialize, Serialize};
use session::Config;

use self::fetch::{Attempt, Fetcher};
use self::input::List;
use self::output::{Finished, Output};
use self::queue::Queue;
use self::robots::Robots;
use crate::cli::Scripts;
use crate::{Outcome, terminal};

#[derive(clap::Args)]
#[group(id = "batch")]
pub struct Options {
    /// A file with one URL per line [default: standard input]
    list: Option<PathBuf>,
    /// Append rows to this file, skipping the URLs that it already has [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What each row holds
    #[arg(long, value_enum, default_value_t = Format::Markdown)]
    format: Format,
    /// Pages in flight at once
    #[arg(long, default_value_t = 8, value_name = "N", value_parser = value_parser!(u16).range(1..=512))]
    concurrency: u16,
    /// Pages in flight at once on one host
    #[arg(long, default_value_t = 2, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    per_host: u16,
    /// The least time between two pages of one host
    #[arg(long, default_value_t = 0, value_name = "MS")]
    delay_ms: u32,
    /// Further tries for a page that answers 429, or 503 with Retry-After
    #[arg(long, default_value_t = 3, value_name = "N")]
    retries: u32,
    /// The longest Retry-After to wait for; past it, the host's URLs fail without being requested
    #[arg(long, default_value_t = 120_000, value_name = "MS")]
    max_wait_ms: u32,
    /// Do not consult robots.txt; for sites that are yours
    #[arg(long)]
    ignore_robots: bool,
    #[command(flatten)]
    scripts: Scripts,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Markdown,
    Blockmap,
    Extract,
}

/// A URL as the list has it.
pub struct Job {
    url: String,
    line: u64,
    tries: u32,
}

pub fn run(options: &Options, config: Config) -> Outcome {
    let list = List::open(options.list.as_deref())?;
    let robots = Robots::new(&config)?;
    let fetchers = (0..options.concurrency).map(|_| Fetcher::new(options, &config, &robots));
    let fetchers = fetchers.collect::<Outcome<Vec<_>>>()?;
    let (output, finished) = Output::open(options.output.as_deref(), options.format)?;
    let millis = |ms: u32| Duration::from_millis(ms.into());
    let queue =
        Arc::new(Queue::new(options.per_host.into(), millis(options.delay_ms), millis(options.max_wait_ms)));
    let progress = progress_bar(list.len(), output.is_terminal())?;

    // Not scoped: when output fails, the end must not wait for a list that is still being typed.
    let reader = thread::spawn({
        let (queue, progress) = (queue.clone(), progress.clone());
        move || {
            let skipped = enqueue(list, finished, &queue, &progress);
            queue.close();
            skipped
        }
    });
    let worked = thread::scope(|scope| {
        let spawn = |fetcher| {
            scope.spawn(|| work(fetcher, &queue, &output, &progress).inspect_err(|_| queue.abort()))
        };
        let workers: Vec<_> = fetchers.into_iter().map(spawn).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().map_err(|_| "a worker met a bug in unbrowser")?)
    });
    progress.finish_and_clear();
    worked?;
    let skipped = reader.join().map_err(|_| "the list's reader met a bug in unbrowser")??;
    let (written, failed) = output.counts();
    let resumed = if skipped > 0 { format!("; {skipped} were already in the output") } else { String::new() };
    terminal::note(&format!("{written} rows written, {failed} of them errors{resumed}"));
    Ok(())
}

/// Returns how many URLs an earlier run had finished.
fn enqueue(list: List, mut finished: Finished, queue: &Queue, progress: &ProgressBar) -> Outcome<u64> {
    let (counted, mut skipped) = (list.len().is_some(), 0);
    for job in list {
        let job = job?;
        if !counted {
            progress.inc_length(1);
        }
        if finished.claim(&job.url) {
            skipped += 1;
            progress.inc(1);
            progress.reset_eta();
        } else {
            queue.push(job);
        }
    }
    Ok(skipped)
}

fn work(mut fetcher: Fetcher, queue: &Queue, output: &Output, progress: &ProgressBar) -> Outcome {
    while let Some(turn) = queue.next() {
        let Attempt { row, pause, retry } = fetcher.fetch(&turn.job, turn.host_closed_for);
        if !retry {
            output.write(&row)?;
            progress.inc(1);
        }
        queue.finish(turn, pause, retry);
    }
    Ok(())
}

/// Draws only on a terminal, and not over rows that are printed to one.
fn progress_bar(total: Option<u64>, rows_on_terminal: bool) -> Outcome<ProgressBar> {
    let bar = if rows_on_terminal { ProgressBar::hidden() } else { ProgressBar::new(total.unwrap_or(0)) };
    Ok(bar.with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} pages, {eta} left")?))
}
