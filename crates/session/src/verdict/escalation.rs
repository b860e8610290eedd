//! The closed set of reasons for which a page is not good as it is, and the rule that picks one.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Chrome, Facts, NextTool, REAL_BROWSER, ScriptFacts, Shell};
use crate::strings::shorten;

/// Below this, a guess at a challenge yields to what an error status says.
const SURE_CHALLENGE: f64 = 0.7;
const MAX_EVIDENCE_ITEMS: usize = 3;
const MAX_EVIDENCE_CHARS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    Challenge,
    AuthRequired,
    NotFound,
    RateLimited,
    ServerError,
    HttpError,
    ThinShell,
    UnsupportedJsFeature,
    PartialResult,
    NeedsRealBrowser,
}

#[derive(Debug, Serialize)]
pub(crate) struct Escalation {
    pub reason: Reason,
    category: Category,
    severity: &'static str,
    retryable: bool,
    pub confidence: f64,
    pub evidence: Map<String, Value>,
    pub hint: &'static str,
    pub options: Vec<Choice>,
    pub next_tools: Vec<NextTool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Category {
    ExternalCapability,
    Terminal,
    Retry,
    Continuation,
}

#[derive(Debug, Serialize)]
pub(crate) struct Choice {
    action: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    params: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    external_action: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    requires_user_confirmation: bool,
}

impl Choice {
    fn named(action: &'static str) -> Self {
        Self { action, tool: None, params: None, external_action: None, requires_user_confirmation: false }
    }

    fn call(action: &'static str, tool: &'static str, params: Option<Value>) -> Self {
        Self { tool: Some(tool), params, ..Self::named(action) }
    }

    fn real_browser(url: &str) -> Self {
        Self {
            params: Some(json!({ "url": url })),
            external_action: Some(REAL_BROWSER),
            requires_user_confirmation: true,
            ..Self::named("external_action")
        }
    }
}

impl Escalation {
    /// The hint with its evidence, for a reply that has no field for either.
    pub fn warning(&self) -> String {
        let facts = self.evidence.iter().filter(|(name, _)| !matches!(name.as_str(), "url" | "status"));
        let facts: Vec<_> = facts.map(|(name, value)| format!("{name} {value}")).collect();
        match facts.is_empty() {
            true => self.hint.into(),
            false => format!("{} Evidence: {}.", self.hint, shorten(&facts.join(", "), MAX_EVIDENCE_CHARS)),
        }
    }

    pub(super) fn needs_outside_help(&self) -> bool {
        self.category == Category::ExternalCapability && self.reason != Reason::AuthRequired
    }
}

pub(super) fn judge(facts: &Facts) -> Option<Escalation> {
    let reason = pick(facts)?;
    let (category, severity) = match reason {
        Reason::Challenge
        | Reason::AuthRequired
        | Reason::UnsupportedJsFeature
        | Reason::NeedsRealBrowser => (Category::ExternalCapability, "high"),
        Reason::NotFound => (Category::Terminal, "low"),
        Reason::RateLimited | Reason::ServerError | Reason::HttpError => (Category::Retry, "medium"),
        Reason::ThinShell => (Category::Continuation, "medium"),
        Reason::PartialResult => (Category::Continuation, "low"),
    };
    let confidence = match reason {
        Reason::Challenge => facts.challenge.as_ref().map(|wall| wall.confidence),
        Reason::ThinShell | Reason::UnsupportedJsFeature | Reason::NeedsRealBrowser => {
            facts.shell.as_ref().map(|shell| shell.confidence)
        }
        _ => None,
    };
    let in_chrome = is_for_chrome(facts, reason).then(|| {
        let (tool, params) = super::steps::in_chrome();
        Choice::call("use_chrome", tool, Some(params))
    });
    Some(Escalation {
        reason,
        category,
        severity,
        retryable: matches!(category, Category::Retry | Category::Continuation),
        confidence: confidence.unwrap_or(1.0),
        evidence: evidence(facts, reason),
        hint: hint_with_chrome(facts, reason).unwrap_or_else(|| hint(facts, reason)),
        options: in_chrome.into_iter().chain(options(facts, reason)).collect(),
        next_tools: Vec::new(),
    })
}

/// The first that fits: a wall, the status, then what is missing from a page that was served.
fn pick(facts: &Facts) -> Option<Reason> {
    if facts.challenge.as_ref().is_some_and(|wall| wall.confidence >= SURE_CHALLENGE || facts.status < 400) {
        return Some(Reason::Challenge);
    }
    match facts.status {
        401 | 403 => return Some(Reason::AuthRequired),
        404 | 410 => return Some(Reason::NotFound),
        _ if facts.rate_limited => return Some(Reason::RateLimited),
        500.. => return Some(Reason::ServerError),
        400.. => return Some(Reason::HttpError),
        _ => {}
    }
    if facts.cut_short.is_some()
        || facts.scripts.as_ref().is_some_and(|scripts| !scripts.limits_hit.is_empty())
    {
        return Some(Reason::PartialResult);
    }
    let shell = facts.shell.as_ref()?;
    match (&facts.scripts, facts.chrome) {
        (None, _) => Some(Reason::ThinShell),
        // The pixels are there, for a screenshot, and no feature is missing.
        (Some(_), Chrome::InUse { .. }) if shell.pixels => None,
        (Some(scripts), Chrome::InUse { .. }) if scripts.fetch_errors.is_empty() => Some(Reason::ThinShell),
        (Some(scripts), _) => Some(why_unfinished(shell, scripts)),
    }
}

/// Whether moving the page to Chrome is a step to offer. For a challenge, it is only with a person at the window.
pub(super) fn is_for_chrome(facts: &Facts, reason: Reason) -> bool {
    let Chrome::AtHand { headed } = facts.chrome else { return false };
    match reason {
        Reason::Challenge => headed,
        Reason::UnsupportedJsFeature | Reason::NeedsRealBrowser => true,
        Reason::ThinShell => facts.scripts.is_some(),
        Reason::PartialResult => facts.scripts.is_some() && facts.cut_short.is_none(),
        _ => false,
    }
}

fn hint_with_chrome(facts: &Facts, reason: Reason) -> Option<&'static str> {
    let is_offered = is_for_chrome(facts, reason);
    Some(match (reason, facts.chrome) {
        (Reason::Challenge, Chrome::InUse { headed: true }) => {
            "A bot check stands before this page, and unbrowser does not solve those. If the user may access the \
             site, ask them to pass it in Chrome's window, then go on."
        }
        (Reason::Challenge, _) if is_offered => {
            "A bot check stands before this page, and unbrowser does not solve those. If the user may access the \
             site, reload with engine: \"chrome\", and ask them to pass it in the window."
        }
        (Reason::ThinShell, Chrome::InUse { .. }) => {
            "The content is missing in Chrome too; evidence names any error. Wait for it, or take a screenshot."
        }
        (Reason::ThinShell, _) if is_offered => {
            "Scripts ran without an error, yet the content is still missing. Wait for it, or reload with \
             engine: \"chrome\"."
        }
        (Reason::UnsupportedJsFeature, _) if is_offered => {
            "A script failed before the page was finished; evidence names the cause. Reload with engine: \"chrome\"."
        }
        (Reason::NeedsRealBrowser, _) if is_offered => {
            "The content needs pixels. Reload with engine: \"chrome\"."
        }
        _ => return None,
    })
}

fn why_unfinished(shell: &Shell, scripts: &ScriptFacts) -> Reason {
    if shell.pixels || scripts.needs_pixels.is_some() {
        Reason::NeedsRealBrowser
    } else if !scripts.fetch_errors.is_empty() {
        // Errors that follow a failed request are its effect, not a missing feature.
        Reason::PartialResult
    } else if !scripts.missing_apis.is_empty() || !scripts.errors.is_empty() {
        Reason::UnsupportedJsFeature
    } else {
        Reason::ThinShell
    }
}

fn evidence(facts: &Facts, reason: Reason) -> Map<String, Value> {
    let mut evidence = Map::new();
    let mut add = |name: &str, value: Value| {
        if !value.is_null() {
            evidence.insert(name.into(), value);
        }
    };
    let some =
        |items: &[String]| json!((!items.is_empty()).then(|| &items[..items.len().min(MAX_EVIDENCE_ITEMS)]));
    add("url", json!(facts.url));
    add("status", json!(facts.status));
    add("retry_after_seconds", json!(facts.retry_after_seconds));
    add("cut_short", json!(facts.cut_short));
    match &facts.challenge {
        Some(wall) if reason == Reason::Challenge => {
            add("provider", json!(wall.provider));
            add("matched", some(&wall.matched));
            add("clearance_cookie", json!(wall.clearance_cookie));
        }
        Some(wall) => {
            add("challenge_shadowed", json!({ "provider": wall.provider, "confidence": wall.confidence }))
        }
        None => {}
    }
    if let Some(shell) = &facts.shell {
        add("signs", some(&shell.evidence));
    }
    if let Some(scripts) = &facts.scripts {
        add("limits_hit", some(&scripts.limits_hit));
        add("missing_apis", some(&scripts.missing_apis));
        add("script_errors", some(&scripts.errors));
        add("fetch_errors", some(&scripts.fetch_errors));
        add("needs", json!(scripts.needs_pixels));
    }
    evidence
}

fn hint(facts: &Facts, reason: Reason) -> &'static str {
    match reason {
        Reason::Challenge => {
            "A bot check stands before this page, and unbrowser does not solve those. If you may access the site, \
             pass it in a real browser and bring its cookies here with state_import."
        }
        Reason::AuthRequired => "The server refused access. Log in, or bring a login here with state_import.",
        Reason::NotFound => "There is no page at this URL. Check it, or follow a link from the site.",
        Reason::RateLimited => "The server asks for fewer requests. Wait before trying again.",
        Reason::ServerError => "The server failed. Trying again later may work.",
        Reason::HttpError => "The server rejected the request. The page may say what to correct.",
        Reason::ThinShell if facts.scripts.is_some() => {
            "Scripts ran without an error, yet the content is still missing. Wait for it, or use a real browser."
        }
        Reason::ThinShell => {
            "The content is missing until scripts run. Start them: reload with exec_scripts."
        }
        Reason::UnsupportedJsFeature => {
            "A script failed before the page was finished; evidence names the cause. Use a real browser, \
             handing over the login with state_export."
        }
        Reason::PartialResult => "The page is incomplete; evidence names the limit or the failed request.",
        Reason::NeedsRealBrowser => {
            "The content needs pixels or WebGL. Use a real browser, handing over the login with \
             state_export."
        }
    }
}

fn options(facts: &Facts, reason: Reason) -> Vec<Choice> {
    let real_browser = || Choice::real_browser(&facts.url);
    let help = || Choice::call("try_help", "help", None);
    let again = |action| match facts.from_post {
        true => Choice { requires_user_confirmation: true, ..Choice::call(action, "reload", None) },
        false => Choice::call(action, "navigate", Some(json!({ "url": facts.url }))),
    };
    let other_way = |action| match facts.content.has_embedded_data {
        true => Choice::call(action, "extract", None),
        false => Choice::call("diagnose", "body", None),
    };
    match reason {
        Reason::Challenge => {
            let replay = Choice::call("replay_clearance_cookie", "cookies_set", None);
            vec![Choice { requires_user_confirmation: true, ..replay }, real_browser(), help()]
        }
        Reason::AuthRequired => vec![real_browser(), help()],
        Reason::NotFound | Reason::HttpError => vec![help()],
        Reason::RateLimited => vec![again("retry_backoff"), help()],
        Reason::ServerError => vec![again("retry")],
        Reason::ThinShell if facts.scripts.is_some() => vec![other_way("try_extract"), real_browser()],
        Reason::ThinShell => {
            let (tool, params) = super::steps::with_scripts();
            vec![Choice::call("retry_exec_scripts", tool, Some(params)), other_way("try_extract")]
        }
        Reason::UnsupportedJsFeature => vec![other_way("extract_alternate"), real_browser()],
        Reason::PartialResult => vec![again("retry"), real_browser(), help()],
        Reason::NeedsRealBrowser => vec![real_browser()],
    }
}
