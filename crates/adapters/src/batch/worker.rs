//! Takes a job through its redirects. Each request is subject to its own host's robots.txt and limits.

use std::time::Duration;

use url::Url;

use super::fetch::{Fetched, Fetcher};
use super::queue::Slot;
use super::retry::Setback;
use super::robots::Unknown;
use super::{Failure, Job, Plan, Row, Run};
use crate::Outcome;

enum Step {
    Row(Box<Row>),
    Redirected,
    /// The host has been paused, and the job is to wait in the queue.
    Later,
    Duplicate,
}

pub fn work(run: &Run, plan: &dyn Plan, mut fetcher: Fetcher) -> Outcome {
    while let Some((mut job, mut slot)) = run.queue.next() {
        loop {
            match step(run, plan, &mut fetcher, &mut job, &mut slot) {
                Step::Row(row) => {
                    plan.record(&job, *row, &|row| run.output.write(row))?;
                    run.progress.inc(1);
                    break run.queue.finish();
                }
                Step::Duplicate => {
                    run.progress.dec_length(1);
                    break run.queue.finish();
                }
                Step::Later => break run.queue.put_back(job),
                Step::Redirected if job.host() == slot.host() => {}
                // Staying with this worker keeps the cookies that were set on the way.
                Step::Redirected => {
                    drop(slot);
                    match run.queue.cut_in(job.host()) {
                        Some(next) => slot = next,
                        None => break run.queue.put_back(job),
                    }
                }
            }
        }
    }
    Ok(())
}

fn step(run: &Run, plan: &dyn Plan, fetcher: &mut Fetcher, job: &mut Job, slot: &mut Slot) -> Step {
    let failed = |job: &Job, failure| {
        let mut row = Row::new(job, &run.shape);
        row.error = Some(failure);
        Step::Row(row.into())
    };
    let url = match job.target.clone().and_then(|url| plan.admit(job).map(|()| url)) {
        Ok(url) => url,
        Err(failure) => return failed(job, failure),
    };
    if !plan.claim(job) {
        return Step::Duplicate;
    }
    match permission(run, job, &url, slot) {
        Ok(Some(delay)) => slot.pace(delay),
        Ok(None) => {
            plan.release(job);
            return Step::Later;
        }
        Err(failure) => return failed(job, failure),
    }
    match fetcher.fetch(job, &url, plan.follows_links()) {
        Fetched::Redirect(..) if job.hops.len() >= run.config.max_redirects => {
            let message = format!("still redirecting after {} hops (--max-redirects)", job.hops.len());
            failed(job, Failure::new(session::ErrorKind::TooManyRedirects.as_str(), message))
        }
        Fetched::Redirect(to, source) => {
            plan.release(job);
            job.redirect(to, source);
            Step::Redirected
        }
        Fetched::Row(_, Some(setback)) if backs_off(run, job, slot, setback) => {
            plan.release(job);
            job.tries += 1;
            Step::Later
        }
        Fetched::Row(row, setback) => {
            slot.report(!matches!(setback, Some(Setback::Fault)));
            Step::Row(row)
        }
    }
}

/// The host's `Crawl-delay`, if the URL may be fetched; `None` if that is not known yet.
fn permission(run: &Run, job: &Job, url: &Url, slot: &Slot) -> Result<Option<Duration>, Failure> {
    let too_long = |what: &str, wait: Duration| {
        Failure::new("rate_limited", format!("not requested: {what} {} s (--max-wait-ms)", wait.as_secs()))
    };
    if let Some(left) = slot.closed_for() {
        return Err(too_long("the host asked to be left alone for another", left));
    }
    if run.options.ignore_robots {
        return Ok(Some(Duration::ZERO));
    }
    match run.robots.rules(run, url, job.source) {
        Ok(rules) if !rules.allows(url) => {
            let what = if job.hops.is_empty() {
                "this".to_owned()
            } else {
                net::describe_url(url) + ", where it redirects"
            };
            Err(Failure::new("robots", format!("robots.txt does not allow {} to fetch {what}", run.product)))
        }
        Ok(rules) if rules.delay() > run.queue.max_wait => {
            Err(too_long("robots.txt has a Crawl-delay of", rules.delay()))
        }
        Ok(rules) => Ok(Some(rules.delay())),
        Err(Unknown { pause, failure }) => {
            slot.pause(pause);
            failure.map_or(Ok(None), Err)
        }
    }
}

/// Pauses the host as the setback calls for, and says whether the job gets another try.
fn backs_off(run: &Run, job: &Job, slot: &Slot, setback: Setback) -> bool {
    let (pause, throttled) =
        (setback.pause(job.tries, run.queue.max_wait), matches!(setback, Setback::Throttled(_)));
    let again =
        job.tries < run.options.retries && pause <= run.queue.max_wait && (throttled || !slot.host_is_down());
    if again || throttled {
        slot.pause(pause);
    }
    again
}
