//! Tools that load a page.

use std::collections::BTreeMap;

use http::header::{HeaderMap, HeaderName, HeaderValue};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, DONE, Effects, Handler, Tool};
use crate::actions::{Acted, Failure};
use crate::browser::Browser;
use crate::error::{Error, Result};
use crate::navigation::{NEEDS_RESUBMIT, ScriptMode, Visit, absolute_url};

pub(super) const NAVIGATE: Tool = Tool {
    name: "navigate",
    title: "Navigate",
    group: "core",
    summary: "Load a URL: page map with refs, verdict and next step.",
    details: "Any HTTP status is a result. Scripts are off unless asked for; auto_scripts runs them only \
        if the page turns out to be an empty shell. Links and forms keep that choice. When \
        `escalation` is set, the page is blocked or incomplete.",
    example: r#"{"url":"https://example.com/","auto_scripts":true}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &["url"],
    handler: Handler::of::<Navigate>(),
};

#[derive(Deserialize, JsonSchema)]
struct Navigate {
    /// An absolute http or https URL.
    url: String,
    /// Run the page's scripts.
    #[serde(default)]
    exec_scripts: bool,
    /// Add an outline for people, as `blockmap.ascii`.
    #[serde(default)]
    include_ascii: bool,
    /// Run scripts only if the page is empty without them.
    #[serde(default)]
    auto_scripts: bool,
    /// Extra headers for this request.
    headers: Option<BTreeMap<String, String>>,
}

impl Call for Navigate {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        let mut visit =
            Visit::to(absolute_url(&self.url)?, ScriptMode::new(self.exec_scripts, self.auto_scripts));
        visit.headers = header_map(self.headers.unwrap_or_default())?;
        browser.go(visit)?;
        browser.describe(self.include_ascii)
    }
}

fn header_map(headers: BTreeMap<String, String>) -> Result<HeaderMap> {
    let parse = |(name, value): (String, String)| {
        let refuse = |why| Error::invalid_params(format!("the header {name:?} {why}"));
        let parsed = HeaderName::try_from(name.trim()).map_err(|_| refuse("has an invalid name"))?;
        if matches!(parsed.as_str(), "content-length" | "transfer-encoding" | "connection" | "upgrade") {
            return Err(refuse("belongs to the connection, and cannot be set"));
        }
        Ok((
            parsed,
            HeaderValue::try_from(value.trim())
                .map_err(|_| refuse("has a control character in its value"))?,
        ))
    };
    headers.into_iter().map(parse).collect()
}

pub(super) const BACK: Tool = Tool {
    name: "back",
    title: "Back",
    group: "interaction",
    summary: "Go to the previous page.",
    details: "The page is fetched again and has new refs. The answer to a POST is shown from memory; only \
        if that is gone does it take resubmit.",
    example: "{}",
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<Traverse<-1>>(),
};

pub(super) const FORWARD: Tool = Tool {
    name: "forward",
    title: "Forward",
    group: "interaction",
    summary: "Go to the next page, after back.",
    details: "As back, in the other direction.",
    example: "{}",
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<Traverse<1>>(),
};

#[derive(Deserialize, JsonSchema)]
struct Traverse<const DELTA: isize> {
    /// Send a form again if that is the only way to show the page.
    #[serde(default)]
    resubmit: bool,
}

impl<const DELTA: isize> Call for Traverse<DELTA> {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<DELTA>> {
        let acted = browser.act(|browser| {
            browser.traverse(DELTA, self.resubmit)?.map_err(|why| Failure::Refused(why.into()))
        })?;
        with_page(browser, acted)
    }
}

/// Adds the page to the result of a move that stayed within one document.
pub(super) fn with_page<Detail>(browser: &mut Browser, mut acted: Acted<Detail>) -> Result<Acted<Detail>> {
    if acted.ok && acted.nav.is_none() && browser.page.source.is_some() {
        acted.nav = Some(browser.describe(false)?);
    }
    Ok(acted)
}

pub(super) const RELOAD: Tool = Tool {
    name: "reload",
    title: "Reload",
    group: "interaction",
    summary: "Load the page again.",
    details: "A page that answered a POST is asked for again only with resubmit. Without it, exec_scripts \
        shows the same answer with its scripts run.",
    example: r#"{"exec_scripts":true}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<Reload>(),
};

#[derive(Deserialize, JsonSchema)]
struct Reload {
    /// Turn the page's scripts on or off; by default they stay as they were.
    exec_scripts: Option<bool>,
    /// Send the form again that led to this page.
    #[serde(default)]
    resubmit: bool,
}

impl Call for Reload {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        browser.page.source()?;
        browser.act(|browser| {
            let fresh =
                browser.history.reload(browser.page.url()).filter(|visit| visit.is_safe() || self.resubmit);
            let remembered =
                || browser.history.revisit(0).filter(|visit| visit.is_safe() && self.exec_scripts.is_some());
            let mut visit =
                fresh.or_else(remembered).ok_or_else(|| Failure::Refused(NEEDS_RESUBMIT.into()))?;
            visit.scripts = self.exec_scripts.map_or(visit.scripts, |on| ScriptMode::new(on, false));
            Ok(browser.go(visit)?)
        })
    }
}

pub(super) const REPORT_OUTCOME: Tool = Tool {
    name: "report_outcome",
    title: "Report outcome",
    group: "session",
    summary: "Log how a navigation served its task.",
    details: "Writes an `outcome_reported` event to the log on standard error. Nothing is stored or sent.",
    example: r#"{"navigation_id":"nav_1","success":true}"#,
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<ReportOutcome>(),
};

#[derive(Serialize, Deserialize, JsonSchema)]
struct ReportOutcome {
    /// From the navigation's result.
    navigation_id: String,
    success: bool,
    /// From 0 to 1.
    quality: Option<f64>,
    error: Option<String>,
    task_id: Option<String>,
    task_class: Option<TaskClass>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum TaskClass {
    Extract,
    Query,
    Click,
    Form,
    Visual,
}

impl Call for ReportOutcome {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        if !browser.durable.issued_navigation_id(&self.navigation_id) {
            return Err(Error::invalid_params(format!(
                "no navigation of this session is {:?}",
                self.navigation_id
            )));
        }
        browser.log("outcome_reported", super::to_json(self)?);
        Ok(DONE)
    }
}
