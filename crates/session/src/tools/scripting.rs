//! Tools that run code, or let a page's code run on.

use std::time::Duration;

use reader::find::{self, Search};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tab::{Mode, Page, Settled};

use super::params::{number, selector};
use super::{Act, Call, Effects, Handler, Tool};
use crate::actions::{Acted, Failure, Needs, act};
use crate::context::Context;
use crate::error::{Error, Result, from_tab};
use crate::nav::describe;

pub(super) const EVAL: Tool = Tool {
    name: "eval",
    title: "Evaluate JavaScript",
    group: "interaction",
    summary: "Run JavaScript in the page; returns the last value.",
    details: "Promises are awaited and nodes are described. Globals last as long as the page. It works on \
        a page loaded without scripts too, and then runs none of the page's own; with auto_scripts, they start first.",
    example: r#"{"code":"document.links.length"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["code..."],
    handler: Handler::of::<Eval>(),
};

#[derive(Deserialize, JsonSchema)]
struct Eval {
    /// JavaScript.
    #[serde(alias = "script", alias = "expression")]
    code: String,
}

impl Call for Eval {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        cx.sent_form = None;
        noting_new_page(cx, |tabs| tabs.eval(&self.code))
    }

    fn tell(self, cx: &mut Context) -> Result<String> {
        Ok(super::to_json(self.run(cx)?)?.to_string())
    }
}

/// For scripts that run outside an action, and so have no receipt.
fn noting_new_page<T>(
    cx: &mut Context,
    run: impl FnOnce(&mut tab::Tabs) -> std::result::Result<T, tab::Error>,
) -> Result<T> {
    let (tab, page) = (cx.page().tab().id, cx.page().id());
    cx.need_scripts()?;
    let result = run(&mut cx.tabs).map_err(from_tab)?;
    if cx.page().id() != page && cx.page().source.is_some() {
        describe(cx, false)?;
        cx.advise(match cx.page().tab().id {
            now if now == tab => "A script loaded another page, so earlier refs are stale.".into(),
            now => format!("A script opened or closed a window, so the tab {now} is current."),
        });
    }
    Ok(result)
}

pub(super) const SETTLE: Tool = Tool {
    name: "settle",
    title: "Settle",
    group: "interaction",
    summary: "Let pending timers and requests finish.",
    details: "Page time is virtual, so waiting on timers costs nothing. navigate and the actions already \
        settle; this is for work started by eval or still pending.",
    example: r#"{"max_ms":5000}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<Settle>(),
};

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settle {
    /// Page time to allow.
    max_ms: u64,
    /// Turns of the event loop to allow.
    max_iters: usize,
}

impl Default for Settle {
    fn default() -> Self {
        Self { max_ms: 2000, max_iters: 50 }
    }
}

impl Settle {
    pub(super) fn settle(self, cx: &mut Context) -> Result<Settled> {
        noting_new_page(cx, |tabs| tabs.settle(Duration::from_millis(self.max_ms), self.max_iters))
    }
}

impl Call for Settle {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        self.settle(cx)
    }
}

pub(super) const WAIT_FOR: Tool = Tool {
    name: "wait_for",
    title: "Wait for",
    group: "interaction",
    summary: "Wait until text or a selector is in the page.",
    details: "Lets the page's scripts run until the visible text, the selector, or the text inside the \
        selector is there, in the page or its frames. Gives ok: false, and why, when the time is up, and at once on a page without \
        running scripts.",
    example: r#"{"text":"Order confirmed","timeout_ms":10000}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &["text..."],
    handler: Handler::of_action::<WaitFor>(),
};

#[derive(Deserialize, JsonSchema)]
struct WaitFor {
    /// Visible text, in any case.
    text: Option<String>,
    /// A CSS selector.
    selector: Option<String>,
    /// Wait until it is gone instead.
    #[serde(default)]
    gone: bool,
    /// Page time to allow.
    #[serde(default = "number::<10_000>")]
    timeout_ms: usize,
}

impl Act for WaitFor {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        let within = self.selector.as_deref().map(selector).transpose()?;
        let text = self.text.as_deref().filter(|text| !text.trim().is_empty());
        if text.is_none() && within.is_none() {
            return Err(Error::invalid_params("wait_for: give `text` or `selector`"));
        }
        let is_there = |page: &reader::Page| match (text, within.as_ref()) {
            (Some(text), within) => {
                !find::find_text(page, Search { text, within, exact: false }, 1, 0).is_empty()
            }
            (None, within) => {
                within.is_some_and(|within| page.dom.select_first(page.document, within).is_some())
            }
        };
        let mut holds = |page: &Page| page.read_each(is_there).contains(&true) != self.gone;
        act(cx, Needs::Scripts, |actor| {
            actor.page().load_frames();
            match actor.cx.tabs.wait_until(Duration::from_millis(self.timeout_ms as u64), &mut holds)? {
                true => Ok(()),
                false => Err(Failure::Refused(why_not(actor.page(), self.timeout_ms))),
            }
        })
    }
}

/// What a page shows of why it did not change as awaited.
fn why_not(page: &Page, timeout_ms: usize) -> String {
    if page.mode() == Mode::Static {
        return "it is not so, and without scripts the page cannot change".into();
    }
    let (report, pending) = (page.report(), page.pending_requests());
    let causes = [
        report.limits_hit.last().map(ToString::to_string),
        report.errors.last().map(|error| format!("the latest script error is {error}")),
        report.fetch_errors.last().map(|error| format!("the latest failed request is {error}")),
        (pending > 0).then(|| format!("{pending} requests are still unanswered")),
    ];
    let causes: Vec<_> = causes.into_iter().flatten().collect();
    let causes =
        if causes.is_empty() { "the page is at rest, with no error".into() } else { causes.join("; ") };
    format!("that did not happen within {timeout_ms} ms; {causes}")
}
