//! Whether a page is what the caller came for and, if not, why and what to do next.
//!
//! All advice comes from [`advise`], so that its parts cannot contradict each other.

mod escalation;
mod rate_limit;
mod steps;

use serde::Serialize;
use serde_json::Value;

pub(crate) use escalation::{Escalation, Reason};
pub(crate) use rate_limit::RateLimit;

/// What is known about a loaded page. Strings here may come from the page, and go only into evidence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub url: String,
    pub status: u16,
    /// The page answered a POST, so `navigate` would not bring it back.
    pub from_post: bool,
    pub challenge: Option<Wall>,
    pub retry_after_seconds: Option<u64>,
    pub rate_limited: bool,
    /// Why the content is missing, if it is.
    pub shell: Option<Shell>,
    /// Why part of the body was not read, if it was not.
    pub cut_short: Option<String>,
    /// Present when the page's scripts ran.
    pub scripts: Option<ScriptFacts>,
    /// Where a refresh that was not followed leads.
    pub refresh: Option<String>,
    pub content: Content,
    pub chrome: Chrome,
}

/// What this session's Chrome can do for the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Chrome {
    #[default]
    Missing,
    /// It could run the page. With `headed`, a person is at its window.
    AtHand { headed: bool },
    /// It runs the page.
    InUse { headed: bool },
}

#[derive(Clone, Debug)]
pub(crate) struct Wall {
    pub provider: String,
    pub confidence: f64,
    pub matched: Vec<String>,
    pub clearance_cookie: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Shell {
    pub confidence: f64,
    pub evidence: Vec<String>,
    /// What is missing is drawn on a canvas.
    pub pixels: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ScriptFacts {
    pub errors: Vec<String>,
    pub fetch_errors: Vec<String>,
    pub missing_apis: Vec<String>,
    /// Budgets and limits that stopped scripts, each naming its flag.
    pub limits_hit: Vec<String>,
    /// What the page asked for that only a real browser has.
    pub needs_pixels: Option<String>,
}

/// What the page offers, as far as the choice of a tool depends on it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Content {
    pub binary: bool,
    pub text_chars: usize,
    pub links: usize,
    pub forms: usize,
    pub controls: usize,
    pub has_password_field: bool,
    pub tables: usize,
    pub filled_cells: usize,
    pub has_embedded_data: bool,
    pub first_frame_url: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Advice {
    pub escalation: Option<Escalation>,
    pub next_tools: Vec<NextTool>,
    pub avoid: Vec<Avoid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub micro_hint: Option<MicroHint>,
    pub tool_recommendations: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct NextTool {
    pub tool: &'static str,
    pub when: &'static str,
    pub confidence: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Avoid {
    pub tool: &'static str,
    pub reason: &'static str,
}

/// A call that can be made as it stands.
#[derive(Debug, Serialize)]
pub(crate) struct MicroHint {
    pub tool: &'static str,
    pub params: Value,
    pub reason: &'static str,
}

/// Not a tool of ours: the recommendation to continue in a real browser.
const REAL_BROWSER: &str = "chrome_escalation";

pub(crate) fn advise(facts: &Facts) -> Advice {
    let mut escalation = escalation::judge(facts);
    let reason = escalation.as_ref().map(|escalation| escalation.reason);
    let avoid = steps::pointless(facts, reason);
    let mut steps = steps::worthwhile(facts, reason);
    steps.retain(|step| avoid.iter().all(|avoided| avoided.tool != step.next.tool));

    let next_tools: Vec<_> = steps.iter().map(|step| step.next.clone()).collect();
    let mut tool_recommendations: Vec<_> = next_tools.iter().map(|next| next.tool).collect();
    if let Some(escalation) = &mut escalation {
        escalation.next_tools.clone_from(&next_tools);
        if escalation.needs_outside_help() && !matches!(facts.chrome, Chrome::InUse { .. }) {
            tool_recommendations.insert(0, REAL_BROWSER);
        }
    }
    let micro_hint = steps.into_iter().next().and_then(|first| {
        Some(MicroHint { tool: first.next.tool, params: first.params?, reason: first.next.when })
    });
    Advice { escalation, next_tools, avoid, micro_hint, tool_recommendations }
}

#[cfg(test)]
mod tests;
