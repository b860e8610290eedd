//! What the threads of one `batch` or `crawl` share, and its course from start to summary.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use net::{AddressSpace, Destination, Request};
use session::{Config, FileAccess};
use url::Url;

use super::fetch::Fetcher;
use super::options::Shape;
use super::output::{Counts, Output};
use super::queue::Queue;
use super::robots::{Robots, product_token};
use super::since::Since;
use super::{EarlierRow, Failure, Format, Job, Options, Row, worker};
use crate::{Outcome, containment, terminal};

/// A command's say in what is fetched. By default every job is, and gets a row.
pub trait Plan: Sync {
    fn follows_links(&self) -> bool {
        false
    }

    /// Whether the job may go where it has been redirected to.
    fn admit(&self, _job: &Job) -> Result<(), Failure> {
        Ok(())
    }

    /// Reserves the job's target until it is released or recorded. False drops the job, as a duplicate.
    fn claim(&self, _job: &Job) -> bool {
        true
    }

    /// The target gave no row: it redirects, or is to be tried again.
    fn release(&self, _job: &Job) {}

    /// `row.found` holds all of the page's links.
    fn record(&self, _job: &Job, row: Row, write: &dyn Fn(&Row) -> Outcome) -> Outcome {
        write(&row)
    }
}

pub struct Run {
    pub options: Options,
    pub queue: Queue,
    pub progress: ProgressBar,
    pub since: Option<Since>,
    pub(super) shape: Shape,
    pub(super) config: Config,
    pub(super) output: Output,
    pub(super) robots: Robots,
    /// The word of the `User-Agent` that robots.txt addresses.
    pub product: String,
    /// For robots.txt and sitemaps.
    client: net::Client,
    skipped: AtomicU64,
}

impl Run {
    /// Shows `earlier` the rows that the output already has. Its error goes on "line N".
    pub fn open(
        options: Options,
        default_format: Format,
        config: Config,
        earlier: impl FnMut(EarlierRow) -> Outcome,
    ) -> Outcome<Self> {
        let (shape, mut config) = (options.shape(default_format)?, containment::with_page_processes(config)?);
        config.file_access = FileAccess::Never;
        crate::http::allow_many_descriptors();
        let client = net::Client::new(config.net()).map_err(session::Error::network)?;
        let real = |path: &Option<std::path::PathBuf>| path.as_ref()?.canonicalize().ok();
        if real(&options.since).is_some_and(|since| Some(since) == real(&options.output)) {
            return Err("--since and --output are the same file; write to a new one".into());
        }
        let since = options.since.as_deref().map(|path| Since::open(path, &shape)).transpose()?;
        let output = match &options.output {
            Some(path) => Output::open(path, &shape, options.retry_failed, earlier)?,
            None => Output::standard(),
        };
        // The bar draws only on a terminal, and must not draw over rows that are printed to one.
        let progress = if output.is_terminal() { ProgressBar::hidden() } else { ProgressBar::new(0) };
        progress.set_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} pages, {eta} left")?);
        Ok(Self {
            queue: Queue::new(&options),
            product: product_token(&client.config().user_agent).to_owned(),
            robots: Robots::default(),
            skipped: AtomicU64::new(0),
            options,
            progress,
            since,
            shape,
            config,
            output,
            client,
        })
    }

    /// Works off the jobs that `feed` pushes, and returns the summary.
    pub fn complete(
        self,
        plan: &dyn Plan,
        feed: impl FnOnce(&Run) -> Outcome + Send + 'static,
    ) -> Outcome<String> {
        let (run, cache) = (Arc::new(self), Arc::new(net::Cache::new(net::Config::default().cache_bytes)));
        let fetchers =
            (0..run.options.concurrency).map(|_| Fetcher::new(&run, net::Crawler::new(cache.clone())));
        let fetchers = fetchers.collect::<Outcome<Vec<_>>>()?;
        fetchers.first().and_then(Fetcher::login_warning).inspect(|warning| run.warn(warning));

        // Not scoped: when output fails, the end must not wait for a list that is still being typed.
        let feeder = thread::spawn({
            let run = run.clone();
            move || {
                let _closing = OnDrop(|| run.queue.close());
                feed(&run)
            }
        });
        let worked = thread::scope(|scope| {
            let spawn = |fetcher| {
                scope.spawn(|| {
                    // However one worker ends, the others have nothing left to do.
                    let _ending = OnDrop(|| run.queue.abort());
                    worker::work(&run, plan, fetcher)
                })
            };
            let workers: Vec<_> = fetchers.into_iter().map(spawn).collect();
            workers.into_iter().try_for_each(|worker| worker.join().map_err(|_| BUG)?)
        });
        run.progress.finish_and_clear();
        worked?;
        feeder.join().map_err(|_| BUG)??;
        Ok(run.summary())
    }

    /// Counts URLs that an earlier run has finished.
    pub fn skip(&self, count: u64) {
        self.skipped.fetch_add(count, Ordering::Relaxed);
        self.progress.inc(count);
        self.progress.reset_eta();
    }

    pub fn warn(&self, message: &str) {
        self.progress.suspend(|| terminal::note(&format!("Warning: {message}")));
    }

    /// Fetches a file that is no page.
    pub(super) fn get(
        &self,
        url: Url,
        source: Option<AddressSpace>,
    ) -> Result<net::Response, session::Error> {
        let mut request = Request::get(url, Destination::Download, Instant::now() + self.config.timeout());
        request.source = source;
        self.client.fetch(request).map_err(session::Error::network)
    }

    fn summary(&self) -> String {
        let Counts { written, failed, unchanged } = self.output.counts();
        let mut summary = format!("{written} rows written, {failed} of them errors");
        if self.since.is_some() {
            let _ = write!(summary, " and {unchanged} unchanged");
        }
        if let skipped @ 1.. = self.skipped.load(Ordering::Relaxed) {
            let _ = write!(summary, "; {skipped} were already in the output");
        }
        summary
    }
}

const BUG: &str = "a thread met a bug in unbrowser";

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
