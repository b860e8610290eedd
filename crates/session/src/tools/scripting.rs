//! Tools that run code, or let a page's code run on.

use std::time::Duration;

use dom::Dom;
use reader::find::{self, Search};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::params::{number, selector};
use super::{Call, Effects, Handler, Tool};
use crate::actions::Failure;
use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result};

pub(super) const EVAL: Tool = Tool {
    name: "eval",
    title: "Evaluate JavaScript",
    group: "interaction",
    summary: "Run JavaScript in the page; returns the last value.",
    details: "Promises are awaited and nodes are described. Globals last as long as the page. It works on \
        a page loaded without scripts too, and then runs none of the page's own.",
    example: r#"{"code":"document.links.length"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["code..."],
    handler: Handler::of::<Eval>(),
};

#[derive(Deserialize, JsonSchema)]
struct Eval {
    #[serde(alias = "script", alias = "expression")]
    code: String,
}

impl Call for Eval {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        browser.sent_form = None;
        // The caller's own code may use the whole call, not only a page's share of it.
        let budget = web::Budget { script_time: browser.config().timeout(), ..browser.budget() };
        let outcome = browser.scripts().eval(&self.code, budget);
        let value = outcome.map_err(|cause| {
            Error::new(
                if cause.timed_out { ErrorKind::Timeout } else { ErrorKind::ScriptError },
                cause.to_string(),
            )
        })?;
        browser.catch_up()?;
        Ok(value)
    }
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
struct Settle {
    /// Page time to allow.
    #[serde(default = "number::<2000>")]
    max_ms: usize,
    /// Turns of the event loop to allow.
    #[serde(default = "number::<50>")]
    max_iters: usize,
}

impl Call for Settle {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        browser.settle(web::SettleOptions { max_ms: self.max_ms as _, max_iters: self.max_iters as _ })
    }
}

pub(super) const WAIT_FOR: Tool = Tool {
    name: "wait_for",
    title: "Wait for",
    group: "interaction",
    summary: "Wait until text or a selector is in the page.",
    details: "Lets the page's scripts run until the visible text, the selector, or the text inside the \
        selector is there. Gives ok: false when the time is up, and at once on a page without \
        running scripts.",
    example: r#"{"text":"Order confirmed","timeout_ms":10000}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &["text..."],
    handler: Handler::of::<WaitFor>(),
};

#[derive(Deserialize, JsonSchema)]
struct WaitFor {
    /// Visible text, in any case.
    text: Option<String>,
    selector: Option<String>,
    /// Wait until it is gone instead.
    #[serde(default)]
    gone: bool,
    /// Page time to allow.
    #[serde(default = "number::<10_000>")]
    timeout_ms: usize,
}

impl Call for WaitFor {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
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
        browser.act(|browser| {
            loop {
                browser.load_sheets();
                let (page, styles) = (browser.page.navigation_id.clone(), browser.page.styles.clone());
                let holds =
                    |dom: &Dom| is_there(&reader::Page::new(dom, &styles, dom.document())) != self.gone;
                let patience = Duration::from_millis(self.timeout_ms as u64);
                let met = match &browser.page.scripts {
                    Some(scripts) => scripts.wait_until(holds, patience, browser.budget()),
                    None => holds(&browser.page.dom.borrow()),
                };
                browser.follow_scripts()?;
                match (met, browser.page.scripts.is_some()) {
                    _ if browser.page.navigation_id != page => {}
                    (true, _) => return Ok(()),
                    (false, true) => {
                        return Err(Failure::Refused(format!(
                            "that did not happen within {} ms",
                            self.timeout_ms
                        )));
                    }
                    (false, false) => {
                        return Err(Failure::Refused(
                            "it is not so, and without scripts the page cannot change".into(),
                        ));
                    }
                }
            }
        })
    }
}
