//! Tools that load a page.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use browsing::{PageId, ScriptMode};
use http::header::{HeaderMap, HeaderName, HeaderValue};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Act, Call, DONE, Effects, Handler, Tool};
use crate::actions::{Acted, Needs, act};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::nav::{Nav, describe};
use crate::plain;
use crate::urls::absolute_url;

pub(super) const NAVIGATE: Tool = Tool {
    name: "navigate",
    title: "Navigate",
    group: "core",
    summary: "Load a URL: what is there, with refs, and any fault.",
    details: "Any HTTP status is a result. Scripts are off unless asked for; with auto_scripts they start \
        when the page is empty without them, or at the first action, snapshot or wait. Links and forms keep that choice. When \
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
    /// Run scripts from their first need.
    auto_scripts: Option<bool>,
    /// Extra headers for this request.
    headers: Option<BTreeMap<String, String>>,
    /// The source, to show as if `url` had served it.
    html: Option<String>,
    /// Show the passages that answer this, in a text reply.
    query: Option<String>,
    /// Set by the command line, for a source that need not be text.
    #[schemars(skip)]
    file: Option<LocalFile>,
}

#[derive(Deserialize)]
struct LocalFile {
    name: String,
    base64: String,
}

impl LocalFile {
    /// As if `url` had served it. That may be the file's own address, since nothing is requested from it.
    fn response(self, url: &str) -> Result<net::Response> {
        let own = Url::parse(url).ok().filter(|url| url.scheme() == "file");
        let url = own.map_or_else(|| absolute_url(url), Ok)?;
        let bytes =
            BASE64_STANDARD.decode(self.base64).map_err(|cause| Error::invalid_params(cause.to_string()))?;
        let content_type = mime_guess::from_path(&self.name).first_raw().unwrap_or_default();
        Ok(net::Response::local(url, content_type, bytes))
    }
}

impl Navigate {
    fn load(self, cx: &mut Context) -> Result<Nav> {
        let on_demand = self.auto_scripts.unwrap_or(cx.call.wants_text);
        let answer = self.file.map(|file| file.response(&self.url)).transpose()?;
        let url = answer.as_ref().map_or_else(|| absolute_url(&self.url), |answer| Ok(answer.url.clone()))?;
        let mut visit = cx.visit(url, ScriptMode::new(self.exec_scripts, on_demand));
        visit.answer = answer;
        visit.headers = header_map(self.headers.unwrap_or_default())?;
        cx.go(self.html.into_iter().fold(visit, browsing::Visit::showing))?;
        describe(cx, self.include_ascii)
    }
}

impl Call for Navigate {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        if self.query.is_some() {
            cx.advise(
                "`query` chooses the content of a reply in text, and this one has none; read takes it too.",
            );
        }
        self.load(cx)
    }

    fn tell(mut self, cx: &mut Context) -> Result<String> {
        let query = self.query.take();
        let nav = self.load(cx)?;
        Ok(plain::view(cx, &nav, query.as_deref(), &[]))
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
    details: "The page is fetched again, with new refs and with what was typed into its forms. The answer to a POST \
        is shown from memory; only if that is gone does it take resubmit. From a window's first page, it leads to \
        the opener.",
    example: "{}",
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of_action::<Traverse<false>>(),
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
    handler: Handler::of_action::<Traverse<true>>(),
};

#[derive(Deserialize, JsonSchema)]
struct Traverse<const FORWARD: bool> {
    /// Send a form again if that is the only way to show the page.
    #[serde(default)]
    resubmit: bool,
}

impl<const FORWARD: bool> Act for Traverse<FORWARD> {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<FORWARD>>> {
        cx.sent_form = None;
        let traversal = act(cx, Needs::Sight, |actor| {
            Ok(actor.watching(|cx, look| cx.traverse(FORWARD, self.resubmit, look))?)
        });
        traversal?.with_page(cx)
    }
}

pub(super) const RELOAD: Tool = Tool {
    name: "reload",
    title: "Reload",
    group: "interaction",
    summary: "Load the page again.",
    details: "A page that answered a POST is asked for again only with resubmit. On a page whose scripts have not \
        run, exec_scripts starts them from the response already held, and refs stay good.",
    example: r#"{"exec_scripts":true}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of_action::<Reload>(),
};

#[derive(Deserialize, JsonSchema)]
struct Reload {
    /// Turn the page's scripts on or off; by default they stay as they were.
    exec_scripts: Option<bool>,
    /// Send the form again that led to this page.
    #[serde(default)]
    resubmit: bool,
}

impl Act for Reload {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        cx.loaded_page()?;
        cx.sent_form = None;
        act(cx, Needs::Nothing, |actor| Ok(actor.cx.reload(self.exec_scripts, self.resubmit)?))?.with_page(cx)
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
    /// Whether the task was done.
    success: bool,
    /// From 0 to 1.
    quality: Option<f64>,
    /// What went wrong.
    error: Option<String>,
    /// Your own name for the task.
    task_id: Option<String>,
    /// Its kind.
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
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let number = self.navigation_id.strip_prefix("nav_").and_then(|number| number.parse().ok());
        if !number.is_some_and(|number| cx.tabs.profile.has_made(PageId(number))) {
            return Err(Error::invalid_params(format!(
                "no navigation of this session is {:?}",
                self.navigation_id
            )));
        }
        cx.log("outcome_reported", super::to_json(self)?);
        Ok(DONE)
    }
}
