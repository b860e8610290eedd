//! One worker's session, and the row that it makes of a URL.

use std::time::Duration;

use serde_json::{Value, json};
use session::{Config, Session};
use url::Url;

use super::output::{Failure, Page, Row};
use super::robots::Robots;
use super::{Format, Job, Options};
use crate::Outcome;

/// A Retry-After is the server's number, and must not overflow the clock.
const LONGEST_PAUSE_S: u64 = 366 * 24 * 3600;

pub struct Fetcher<'a> {
    session: Session,
    options: &'a Options,
    robots: &'a Robots,
}

pub struct Attempt {
    pub row: Row,
    /// How long the host asked to be left alone.
    pub pause: Duration,
    /// Try again after the pause, in place of writing the row.
    pub retry: bool,
}

impl<'a> Fetcher<'a> {
    pub fn new(options: &'a Options, config: &Config, robots: &'a Robots) -> Outcome<Self> {
        // Every worker starts from the login, and none saves it: they would overwrite each other.
        let mut config = config.clone();
        let state = config.state.take();
        let mut session = Session::new(config)?;
        if let Some(path) = state {
            session.call("state_import", json!({"path": std::path::absolute(path)?}))?;
        }
        Ok(Self { session, options, robots })
    }

    pub fn fetch(&mut self, job: &Job, host_closed_for: Option<Duration>) -> Attempt {
        let row = Row {
            url: job.url.clone(),
            line: job.line,
            format: self.options.format,
            error: None,
            page: None,
        };
        let mut attempt = Attempt { row, pause: Duration::ZERO, retry: false };
        attempt.row.error = match host_closed_for {
            Some(left) => Some(Failure::new(
                "rate_limited",
                format!(
                    "not requested: the host asked for {} s more of peace (--max-wait-ms)",
                    left.as_secs()
                ),
            )),
            None => self.load(job, &mut attempt).err(),
        };
        attempt
    }

    fn load(&mut self, job: &Job, attempt: &mut Attempt) -> Result<(), Failure> {
        let url = parse_url(&job.url)?;
        if !self.options.ignore_robots {
            self.robots.check(&url)?;
        }
        let mut navigation =
            self.session.call("navigate", self.options.scripts.navigation(url.as_str()))?.value;
        if navigation["rate_limit"].is_object() {
            let asked = navigation["rate_limit"]["retry_after_seconds"].as_u64();
            attempt.pause = Duration::from_secs(asked.unwrap_or(1 << job.tries.min(6)).min(LONGEST_PAUSE_S));
            let worth_waiting = attempt.pause.as_millis() <= self.options.max_wait_ms.into();
            attempt.retry = worth_waiting && job.tries < self.options.retries;
        }
        let (title, failure) = (navigation["blockmap"]["title"].clone(), failure_of(&navigation));
        let content = match self.options.format {
            Format::Markdown => self.session.call("read", Value::Null)?.value,
            Format::Blockmap => navigation["blockmap"].take(),
            Format::Extract => self.session.call("extract", Value::Null)?.value,
        };
        let mut take = |key| navigation[key].take();
        let (final_url, status, escalation) = (take("url"), take("status"), take("escalation"));
        attempt.row.page = Some(Page { final_url, status, title, escalation, content });
        failure.map_or(Ok(()), Err)
    }
}

/// A URL parser would drop a tab or encode a space, and so take a second column for part of the path.
fn parse_url(line: &str) -> Result<Url, Failure> {
    let invalid = |why: &str| Failure::new("invalid_url", why.to_owned());
    if line.contains(char::is_whitespace) {
        return Err(invalid("the line holds white space; give one URL per line, with %20 for a space"));
    }
    let url = Url::parse(line).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| invalid("not a URL that starts with http:// or https://"))
}

/// The page was loaded, but is not the one that was asked for. Its row still has the content.
fn failure_of(navigation: &Value) -> Option<Failure> {
    let escalation = &navigation["escalation"];
    let status = navigation["status"].as_u64().unwrap_or_default();
    (status >= 400 || navigation["challenge"].is_object()).then(|| {
        let hint = escalation["hint"].as_str().unwrap_or_default();
        Failure::new(escalation["reason"].as_str().unwrap_or("http_error"), format!("HTTP {status}. {hint}"))
    })
}
