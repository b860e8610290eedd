//! Which tools are worth calling next on a page, and which are not.

use serde_json::{Value, json};

use super::{Avoid, Content, Facts, NextTool, Reason};

const MAX_STEPS: usize = 4;
/// With less text than this, a page is about its form, frame or refresh rather than its prose.
const SHORT_PAGE_CHARS: usize = 600;
/// A table with this many filled cells is data.
const DATA_TABLE_CELLS: usize = 8;
/// With this many links, a page probably lists things.
const LISTING_LINKS: usize = 30;

pub(super) struct Step {
    pub next: NextTool,
    /// Complete parameters, if the call needs nothing that only the caller knows.
    pub params: Option<Value>,
}

fn step(tool: &'static str, when: &'static str, confidence: f64) -> Step {
    Step { next: NextTool { tool, when, confidence }, params: None }
}

impl Step {
    fn with(self, params: Value) -> Self {
        Self { params: Some(params), ..self }
    }
}

/// Best first.
pub(super) fn worthwhile(facts: &Facts, reason: Option<Reason>) -> Vec<Step> {
    let mut steps = reason.map_or_else(|| for_content(facts), |reason| for_escalation(facts, reason));
    steps.sort_by(|a, b| b.next.confidence.total_cmp(&a.next.confidence));
    steps.truncate(MAX_STEPS);
    steps
}

/// The call that runs the page's scripts, from the response that is already held.
pub(super) fn with_scripts() -> (&'static str, Value) {
    ("reload", json!({ "exec_scripts": true }))
}

/// The call that moves the page to Chrome, which is given the response that is already held.
pub(super) fn in_chrome() -> (&'static str, Value) {
    ("reload", json!({ "engine": "chrome" }))
}

fn for_escalation(facts: &Facts, reason: Reason) -> Vec<Step> {
    let read = |when| step("read", when, 0.6).with(json!({}));
    let hand_off = step("state_export", "to continue in a real browser", 0.7);
    let mut steps = match reason {
        Reason::Challenge => vec![step("state_import", "with cookies from a real browser", 0.7)],
        Reason::AuthRequired if facts.content.has_password_field => vec![step("fill", "to log in", 0.8)],
        Reason::AuthRequired => {
            vec![step("state_import", "with a saved login", 0.7), read("for the site's reason")]
        }
        Reason::NotFound => vec![step("search", "to find the page", 0.6), step("back", "to return", 0.5)],
        Reason::RateLimited | Reason::ServerError => vec![step("reload", "after a wait", 0.7)],
        Reason::HttpError => vec![read("for what to correct")],
        Reason::ThinShell if facts.scripts.is_none() => {
            let (tool, params) = with_scripts();
            vec![step(tool, "to run the page's scripts", 0.9).with(params)]
        }
        Reason::ThinShell => vec![step("wait_for", "if the content comes late", 0.75), hand_off],
        Reason::PartialResult => vec![read("for the part that loaded")],
        Reason::UnsupportedJsFeature | Reason::NeedsRealBrowser => vec![hand_off],
    };
    if super::escalation::is_for_chrome(facts, reason) {
        let (tool, params) = in_chrome();
        steps.retain(|step| step.next.tool != "state_export");
        steps.push(step(tool, "to run the page in Chrome", 0.74).with(params));
    }
    if facts.shell.is_some() && facts.content.has_embedded_data {
        steps.push(step("extract", "for the data embedded in the page", 0.8).with(json!({})));
    }
    steps
}

fn for_content(facts: &Facts) -> Vec<Step> {
    let content = &facts.content;
    if content.binary {
        return vec![step("download", "to save the file", 0.9).with(json!({}))];
    }
    let short = content.text_chars < SHORT_PAGE_CHARS;
    let mut steps = vec![step("read", "for the main content", 0.8).with(json!({}))];
    let elsewhere = match (&facts.refresh, &content.first_frame_url) {
        (Some(url), _) => Some((url, "the page moves on to this URL")),
        (None, Some(url)) if content.controls == 0 => Some((url, "the content may be in this frame")),
        _ => None,
    };
    if let Some((url, when)) = elsewhere.filter(|_| short) {
        steps.push(step("navigate", when, 0.9).with(json!({ "url": url })));
    }
    if content.controls > 0 {
        let confidence = if short { 0.85 } else { 0.5 };
        steps.push(
            step("snapshot", "for controls and their refs", confidence).with(json!({ "interactive": true })),
        );
        steps.push(step("fill", "to complete a form", confidence - 0.1));
    }
    if content.filled_cells >= DATA_TABLE_CELLS {
        steps.push(step("table_to_json", "for a table's rows", 0.7).with(json!({})));
    }
    if content.links >= LISTING_LINKS {
        steps.push(step("extract_cards", "for repeated items", 0.55).with(json!({})));
    }
    steps.push(step("query", "for elements by selector", 0.3));
    steps
}

pub(super) fn pointless(facts: &Facts, reason: Option<Reason>) -> Vec<Avoid> {
    let Content { has_embedded_data, tables, forms, .. } = facts.content;
    [
        (reason == Some(Reason::Challenge), "query", "this is the challenge, not the page"),
        (!has_embedded_data, "extract", "no embedded data"),
        (tables == 0, "extract_table", "no table"),
        (forms == 0, "submit", "no form"),
    ]
    .into_iter()
    .filter_map(|(applies, tool, reason)| applies.then_some(Avoid { tool, reason }))
    .collect()
}
