//! One worker's session, and what it makes of one request.

use net::{AddressSpace, Crawler};
use serde_json::{Map, Value};
use session::Session;
use sha2::{Digest, Sha256};
use url::Url;

use super::retry::Setback;
use super::{Failure, Format, Job, Row, Run, links, without_login};
use crate::Outcome;

/// A row's field, the response header that it keeps, and the request header that asks by it.
const VALIDATORS: [(&str, &str, &str); 2] =
    [("etag", "etag", "If-None-Match"), ("last_modified", "last-modified", "If-Modified-Since")];

pub struct Fetcher<'a> {
    run: &'a Run,
    session: Session,
    crawler: Crawler,
    login_warning: Option<String>,
}

pub enum Fetched {
    Row(Box<Row>, Option<Setback>),
    /// Where to, and who has led there.
    Redirect(Url, Option<AddressSpace>),
}

impl<'a> Fetcher<'a> {
    pub fn new(run: &'a Run, crawler: Crawler) -> Outcome<Self> {
        let mut config = run.config.clone();
        config.crawler = Some(crawler.clone());
        // Every worker starts from the login, and none saves it: they would overwrite each other.
        let state = config.state.take();
        let session = Session::new(config)?;
        let skipped = state.map(|path| session.start_from(&path)).transpose()?.flatten();
        let login_warning = skipped.map(|report| format!("--state: {report}"));
        Ok(Self { run, session, crawler, login_warning })
    }

    /// What of `--state` could not be used.
    pub fn login_warning(&self) -> Option<&str> {
        self.login_warning.as_deref()
    }

    pub fn fetch(&mut self, job: &Job, url: &Url, with_links: bool) -> Fetched {
        let since = self.run.since.as_ref();
        let old = since.and_then(|since| since.row(url.as_str()).or_else(|| since.row(&job.url)));
        let mut params = self.run.options.scripts.navigation(url.as_str());
        let conditions = old.as_ref().map(|old| self.conditions(old, url)).unwrap_or_default();
        let is_conditional = !conditions.is_empty();
        params["headers"] = conditions.into();

        self.crawler.begin(job.source);
        let navigation = self.session.call("navigate", params);
        let step = self.crawler.end();
        if let Some(onward) = step.onward {
            return Fetched::Redirect(onward, step.source);
        }
        let mut row = Box::new(Row::new(job, &self.run.shape));
        row.private = with_links && step.source > Some(AddressSpace::Public);
        row.unchanged = since.map(|_| false);
        let navigation = match navigation {
            Ok(reply) => reply.value,
            Err(error) => {
                let setback = Setback::of_error(&error);
                row.error = Some(error.into());
                return Fetched::Row(row, setback);
            }
        };
        let status = navigation["status"].as_u64().unwrap_or_default() as u16;
        let setback = Setback::of_status(status, navigation["headers"]["retry-after"].as_str());
        match old {
            Some(old) if is_conditional && status == 304 => {
                (row.page, row.found, row.unchanged) = (old.page, old.found, Some(true));
            }
            old => {
                row.error = self.read(navigation, &mut row, with_links).err();
                if let Some(old) = old.filter(|_| row.error.is_none()) {
                    row.unchanged = Some(old.page.get("content") == row.page.get("content"));
                }
            }
        }
        if self.run.shape.format == Format::Document {
            row.page.insert("fetched_at".into(), format!("{:.0}", jiff::Timestamp::now()).into());
        }
        Fetched::Row(row, setback)
    }

    /// A page that scripts build can change while its source does not, so it is compared by content.
    fn conditions(&self, old: &Row, url: &Url) -> Map<String, Value> {
        let was_whole = old.page.get("escalation").is_none_or(Value::is_null);
        let is_same_page = old.text("final_url") == Some(&without_login(url.as_str()));
        let applies = was_whole && is_same_page && !self.run.options.scripts.exec_scripts;
        let condition =
            |&(field, _, header): &(&str, &str, &str)| Some((header.into(), old.text(field)?.into()));
        VALIDATORS.iter().filter(|_| applies).filter_map(condition).collect()
    }

    /// A page that is not the one that was asked for is a failure, but its row still has the content.
    fn read(&mut self, mut navigation: Value, row: &mut Row, with_links: bool) -> Result<(), Failure> {
        let failure = failure_of(&navigation);
        let mut set = |field: &str, value: Value| row.page.insert(field.into(), value);
        set("final_url", navigation["url"].clone());
        set("status", navigation["status"].clone());
        set("title", navigation["blockmap"]["title"].clone());
        set("escalation", navigation["escalation"].take());
        for (field, header, _) in VALIDATORS.into_iter().filter(|_| navigation["scripts"].is_null()) {
            navigation["headers"].get(header).map(|value| set(field, value.clone()));
        }
        if with_links && failure.is_none() {
            row.found = links::to_follow(&mut self.session, &navigation, &self.run.product)?;
        }
        let content = self.content(&mut navigation);
        match (failure, content.map(|fields| row.page.extend(fields))) {
            (Some(failure), _) => Err(failure),
            (None, read) => Ok(read?),
        }
    }

    fn content(&mut self, navigation: &mut Value) -> Result<Map<String, Value>, session::Error> {
        let params = Value::from(self.run.shape.read.clone());
        let content = match self.run.shape.format {
            // Unlike `read`'s text, it has none of the runtime's notes.
            Format::Markdown => self.session.call("document", params)?.value["content"].take(),
            Format::Blockmap => navigation["blockmap"].take(),
            Format::Extract => self.session.call("extract", Value::Null)?.value,
            Format::Document => {
                let record = self.session.call("document", params)?.value;
                let hash = Sha256::digest(record["content"].as_str().unwrap_or_default());
                let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
                let mut fields = if let Value::Object(fields) = record { fields } else { Map::new() };
                // The row's own `url` is the one that was asked for.
                fields.shift_remove("url");
                fields.insert("content_hash".into(), hash.into());
                return Ok(fields);
            }
        };
        Ok(Map::from_iter([("content".into(), content)]))
    }
}

fn failure_of(navigation: &Value) -> Option<Failure> {
    let escalation = &navigation["escalation"];
    let status = navigation["status"].as_u64().unwrap_or_default();
    (status >= 400 || navigation["challenge"].is_object()).then(|| {
        let hint = escalation["hint"].as_str().unwrap_or_default();
        Failure::new(escalation["reason"].as_str().unwrap_or("http_error"), format!("HTTP {status}. {hint}"))
    })
}
