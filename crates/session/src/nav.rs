//! `Nav`: the result of every call that loads a page.

use std::collections::BTreeMap;
use std::time::SystemTime;

use browsing::Report;
use reader::blockmap::BlockMap;
use reader::network::{self, Overview};
use reader::signals::{BrowserRoute, Challenge, RouteReason};
use serde::Serialize;
use serde_json::json;
use tab::{Mode, Refresh};

use crate::config::Engine;
use crate::context::Context;
use crate::error::{Result, from_tab};
use crate::reply::to_json;
use crate::verdict::{self, Advice, Content, Facts, RateLimit, ScriptFacts, Shell, Wall};

#[derive(Serialize)]
pub(crate) struct Nav {
    pub status: u16,
    pub url: String,
    bytes: usize,
    pub navigation_id: String,
    engine: Engine,
    #[serde(flatten)]
    pub advice: Advice,
    pub challenge: Option<Challenge>,
    pub rate_limit: Option<RateLimit>,
    pub browser_route: Option<BrowserRoute>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refresh: Option<Refresh>,
    /// What the page asked for and did not get, such as a window that no action opened.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<String>,
    headers: BTreeMap<String, String>,
    pub blockmap: BlockMap,
    extract: Option<reader::data::Extract>,
    scripts: Option<ScriptRun>,
    pub network_stores: Overview,
}

#[derive(Serialize)]
struct ScriptRun {
    inline_count: usize,
    external_count: usize,
    async_count: usize,
    executed: usize,
    interrupted: usize,
    errors_count: usize,
    errors: Vec<String>,
    fetch_errors_count: usize,
    fetch_errors: Vec<String>,
    budget_exhausted: bool,
}

const MAX_REFUSALS: usize = 3;

/// The open page as a result, logged as a navigation.
pub(crate) fn describe(cx: &mut Context, with_outline: bool) -> Result<Nav> {
    let mut nav = assess(cx)?;
    nav.blockmap.ascii = with_outline.then(|| nav.blockmap.outline());
    let data = json!({
        "url": nav.url,
        "status": nav.status,
        "bytes": nav.bytes,
        "elapsed_ms": cx.call.started.elapsed().as_millis() as u64,
        "exec_scripts": nav.scripts.is_some(),
        "rate_limit": nav.rate_limit,
        "browser_route": nav.browser_route,
    });
    cx.log("navigate", data);
    if let Some(challenge) = &nav.challenge {
        cx.log("challenge", to_json(challenge)?);
    }
    Ok(nav)
}

/// Judges the open page as it is now, and remembers the verdict for readers to pass on.
pub(crate) fn assess(cx: &mut Context) -> Result<Nav> {
    let (page, source) = (cx.page(), cx.page().source().map_err(from_tab)?);
    let response = &source.response;
    let (blockmap, browser_route) = page.survey();
    let report = (page.mode() == Mode::Scripted).then(|| page.report());
    let rate_limit = RateLimit::of(response.status, response.header("retry-after"), SystemTime::now());
    let extract = page.peek(reader::data::inline);
    let is_doubtful = browser_route.is_some() || page.challenge.is_some() || report.is_some();
    let facts = Facts {
        chrome: if is_doubtful { cx.chrome_offer() } else { Default::default() },
        url: page.url().into(),
        status: response.status,
        from_post: response.method == http::Method::POST,
        challenge: page.challenge.as_ref().map(wall),
        rate_limited: rate_limit.is_some(),
        retry_after_seconds: rate_limit.as_ref().and_then(|limit| limit.retry_after_seconds),
        shell: browser_route.as_ref().map(shell),
        cut_short: page.cut_short.clone(),
        scripts: report.as_ref().map(script_facts),
        refresh: page
            .refresh
            .as_ref()
            .map(|refresh| refresh.url.to_string())
            .filter(|url| *url != response.url.as_str()),
        content: content(&blockmap, source.body.is_opaque(), extract.is_some()),
    };
    let nav = Nav {
        status: response.status,
        bytes: source.byte_count,
        navigation_id: page.id().to_string(),
        engine: if page.is_mirrored() { Engine::Chrome } else { Engine::Native },
        advice: verdict::advise(&facts),
        url: facts.url,
        challenge: page.challenge.clone(),
        refresh: page.refresh.clone(),
        refused: page.report().refusals.iter().take(MAX_REFUSALS).map(ToString::to_string).collect(),
        headers: headers(response),
        scripts: report.map(script_run),
        network_stores: network::overview(&cx.records.captures.borrow().of(&page.id().to_string())),
        rate_limit,
        browser_route,
        blockmap,
        extract,
    };
    cx.warning = (cx.page().id(), nav.advice.escalation.as_ref().map(verdict::Escalation::warning));
    Ok(nav)
}

/// Cookies are credentials, and appear only in the results that exist to return them.
fn headers(response: &net::Response) -> BTreeMap<String, String> {
    let joined = |name| {
        let values =
            response.headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
        values.collect::<Vec<_>>().join(", ")
    };
    let names = response.headers.keys().filter(|name| !name.as_str().starts_with("set-cookie"));
    names.map(|name| (name.to_string(), joined(name))).collect()
}

fn wall(challenge: &Challenge) -> Wall {
    Wall {
        provider: challenge.provider.into(),
        confidence: challenge.confidence,
        matched: challenge.matched.clone(),
        clearance_cookie: challenge.clearance_cookie.map(str::to_owned),
    }
}

fn shell(route: &BrowserRoute) -> Shell {
    Shell {
        confidence: route.confidence,
        evidence: route.evidence.clone(),
        pixels: matches!(route.reason, RouteReason::CanvasOrMapUi),
    }
}

fn script_facts(report: &Report) -> ScriptFacts {
    let mut limits_hit: Vec<_> = report.limits_hit.iter().map(ToString::to_string).collect();
    if limits_hit.is_empty() && (report.budget_exhausted || report.interrupted > 0) {
        limits_hit.push("scripts ran out of time (--script-eval-budget-ms, --timeout-ms)".into());
    }
    ScriptFacts {
        errors: report.errors.clone(),
        fetch_errors: report.fetch_errors.clone(),
        missing_apis: report.missing_apis.clone(),
        needs_pixels: report.needs_pixels.clone(),
        limits_hit,
    }
}

fn script_run(report: Report) -> ScriptRun {
    ScriptRun {
        inline_count: report.inline_count,
        external_count: report.external_count,
        async_count: report.async_count,
        executed: report.executed,
        interrupted: report.interrupted,
        errors_count: report.errors.len(),
        errors: report.errors,
        fetch_errors_count: report.fetch_errors.len(),
        fetch_errors: report.fetch_errors,
        budget_exhausted: report.budget_exhausted,
    }
}

fn content(map: &BlockMap, binary: bool, has_embedded_data: bool) -> Content {
    let (controls, density) = (&map.interactives, &map.density);
    let fields = || controls.inputs.iter().filter(|input| input.r#type != "hidden");
    Content {
        binary,
        has_embedded_data,
        text_chars: density.body_text_chars,
        links: controls.links,
        forms: controls.forms.len(),
        controls: fields().count(),
        has_password_field: fields().any(|input| input.r#type == "password"),
        tables: density.tables.as_ref().map_or(0, |tables| tables.total),
        filled_cells: density.td.as_ref().map_or(0, |cells| cells.filled),
        first_frame_url: map
            .frames
            .iter()
            .map(|frame| &frame.url)
            .find(|url| url.starts_with("http"))
            .cloned(),
    }
}
