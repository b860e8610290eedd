//! `wait_for`, and why a wait failed.

use std::time::Duration;

use dom::{Edge, Ref, Selector};
use reader::Presence;
use reader::find::{self, Search};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tab::{Mode, Page};

use super::params::{number, selector};
use super::{Act, Effects, Handler, Tool};
use crate::actions::{Acted, Failure, Needs, act};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::strings::shorten;

const MAX_CAUSE_CHARS: usize = 240;

pub(super) const WAIT_FOR: Tool = Tool {
    name: "wait_for",
    title: "Wait for",
    group: "interaction",
    summary: "Wait until text or a selector is in the page.",
    details: "Lets the page's scripts run until the visible text, the selector, or the text inside the \
        selector is there, in the page or its frames. Gives ok: false, and why, when the time is up, and at \
        once on a page without running scripts.",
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

enum Awaited<'a> {
    Text(Search<'a>),
    Element(&'a Selector),
}

impl Awaited<'_> {
    /// Where it is. Text in a closed tab or accordion has not appeared, unless nothing could make it.
    fn place(&self, page: &Page) -> Option<Ref> {
        let counts = |presence| presence == Presence::Shown || page.mode() == Mode::Static;
        let place = |view: &reader::Page| match self {
            Self::Text(search) => {
                find::holders(view, *search).into_iter().find(|&node| counts(view.presence(node)))
            }
            Self::Element(selector) => view.dom.select_first(view.document, selector),
        };
        page.read_each(|view| Some(view.dom.reference(place(view)?))).into_iter().flatten().next()
    }

    /// Where the text is out of sight.
    fn hiding_place(&self, page: &Page) -> Option<String> {
        let Self::Text(search) = self else { return None };
        let place = |view: &reader::Page| {
            let node = *find::holders(&view.with_hidden(true), *search).first()?;
            let how = if view.presence(node) == Presence::Collapsed { "in a closed part" } else { "hidden" };
            Some(format!("the text is at {}, but {how}", view.dom.reference(node)))
        };
        page.read_each(place).into_iter().flatten().next()
    }
}

impl Act for WaitFor {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        let within = self.selector.as_deref().map(selector).transpose()?;
        let awaited = match (self.text.as_deref().filter(|text| !text.trim().is_empty()), within.as_ref()) {
            (Some(text), within) => Awaited::Text(Search { text, within, exact: false }),
            (None, Some(selector)) => Awaited::Element(selector),
            (None, None) => return Err(Error::invalid_params("wait_for: give `text` or `selector`")),
        };
        let mut holds = |page: &Page| awaited.place(page).is_some() != self.gone;
        act(cx, Needs::Scripts, |actor| {
            actor.page().load_frames();
            let limit = Duration::from_millis(self.timeout_ms as u64);
            match actor.cx.drive(|driver| driver.wait_until(limit, &mut holds))? {
                true => Ok(()),
                false => Err(Failure::Refused(why_not(actor.cx, &awaited, self.timeout_ms))),
            }
        })
    }
}

/// What a page shows of why it did not change as awaited.
fn why_not(cx: &Context, awaited: &Awaited, timeout_ms: usize) -> String {
    let page = cx.page();
    let place = awaited.place(page).map(|place| format!("it is still at {place}"));
    let place = place.or_else(|| awaited.hiding_place(page));
    if page.mode() == Mode::Static {
        return format!(
            "{}, and without scripts the page cannot change",
            place.unwrap_or("it is not there".into())
        );
    }
    let (report, pending, log) = (page.report(), page.pending_requests(), cx.records.log.borrow());
    let refused = log.latest_failed_request(page.id()).or(report.fetch_errors.last().map(String::as_str));
    let causes = [
        alert(page).map(|text| format!("the page says {text:?}")),
        report.limits_hit.last().map(ToString::to_string),
        report.errors.last().map(|error| format!("the latest script error is {error}")),
        refused.map(|request| format!("the latest failed request is {request}")),
        log.latest_console_error(page.id()).map(|message| format!("the console has {message}")),
        (pending > 0).then(|| format!("requests still unanswered: {pending}")),
    ];
    let mut causes: Vec<_> = causes.into_iter().flatten().collect();
    if causes.is_empty() {
        causes.push("the page is at rest, with no error".into());
    }
    let causes: Vec<_> = place.iter().chain(&causes).map(|cause| shorten(cause, MAX_CAUSE_CHARS)).collect();
    format!("that did not happen within {timeout_ms} ms; {}", causes.join("; "))
}

/// The text of the last alert that is on show.
fn alert(page: &Page) -> Option<String> {
    let last = |view: &reader::Page| {
        let alerts = view.walk(view.body()).filter_map(|edge| match edge {
            Edge::Open(node) if view.dom.attr(node, "role") == Some("alert") => Some(node),
            _ => None,
        });
        let shown = alerts.filter(|&node| view.presence(node) == Presence::Shown);
        shown.map(|node| view.text_up_to(node, MAX_CAUSE_CHARS / 2)).filter(|text| !text.is_empty()).last()
    };
    page.read_each(last).into_iter().flatten().next()
}
