//! Tools that find what a page offers: objects, routes, and the data that its scripts fetched.

use browsing::ScriptMode;
use reader::model::{self, Limitation, ModelOptions, PageModel};
use reader::network;
use reader::routes::{self, DiscoverOptions, Discovered};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::notes::read_visible;
use super::params::{number, within};
use super::{Call, Effects, Handler, Tool, to_json};
use crate::context::Context;
use crate::error::Result;
use crate::nav::{Nav, assess, describe};
use crate::urls::absolute_url;

pub(super) const PAGE_MODEL: Tool = Tool {
    name: "page_model",
    title: "Page model",
    group: "discovery",
    summary: "Forms, cards, tables and links, ranked for a goal.",
    details: "Each object has its fields, its actions and where it came from. `limitations` says what the \
        page lacks.",
    example: r#"{"goal":"return policy","types":["link","answer_block"]}"#,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<Model>(),
};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Model {
    /// Words to rank by.
    pub goal: Option<String>,
    /// Only these kinds of object.
    pub types: Option<Vec<String>>,
    /// The most objects.
    #[serde(default = "number::<50>")]
    pub limit: usize,
}

impl Model {
    pub(super) fn build(self, cx: &mut Context, nav: Option<&Nav>) -> PageModel {
        let types = self.types.unwrap_or_default();
        let options = ModelOptions { goal: self.goal.as_deref(), types: &types, limit: self.limit };
        let kept = cx.records.captures.borrow();
        let captures = kept.of(&cx.page().id().to_string());
        cx.page().read(|page| {
            model::page_model(page, &captures, nav.map(limitations).unwrap_or_default(), options)
        })
    }
}

impl Call for Model {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let nav = assess(cx).ok();
        Ok(self.build(cx, nav.as_ref()))
    }
}

/// What the page lacks, in the terms of `browser_route` where that has any.
fn limitations(nav: &Nav) -> Vec<Limitation> {
    let name = |reason: Result<Value>| {
        reason.ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
    };
    let Some(escalation) = &nav.advice.escalation else { return Vec::new() };
    let (reason, evidence) = match &nav.browser_route {
        Some(route) => (name(to_json(route.reason)), route.evidence.clone()),
        None => {
            let evidence = escalation.evidence.iter().map(|(name, value)| format!("{name}: {value}"));
            (name(to_json(escalation.reason)), evidence.collect())
        }
    };
    vec![Limitation { reason, evidence, confidence: escalation.confidence, hint: escalation.hint.into() }]
}

pub(super) const ROUTE_DISCOVER: Tool = Tool {
    name: "route_discover",
    title: "Discover routes",
    group: "discovery",
    summary: "Links and search URLs, ranked for a goal.",
    details: "A search form gives a `query_url` with the goal filled in. Nothing is requested.",
    example: r#"{"goal":"pricing"}"#,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<RouteDiscover>(),
};

#[derive(Deserialize, JsonSchema)]
struct RouteDiscover {
    /// Words to rank by.
    goal: Option<String>,
    /// For each list.
    #[serde(default = "number::<30>")]
    limit: usize,
}

impl Call for RouteDiscover {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        Ok(read_visible(cx, false, |page| routes::route_discover(page, self.goal.as_deref(), self.limit)))
    }
}

pub(super) const DISCOVER: Tool = Tool {
    name: "discover",
    title: "Discover",
    group: "discovery",
    summary: "Routes, forms and API endpoints of a page.",
    details: "Merges what the document and its captured traffic offer. Without `url` it reads the open \
        page.",
    example: r#"{"url":"https://example.com/","goal":"opening hours"}"#,
    effects: Effects::FETCHES_PAGE,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<Discover>(),
};

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Discover {
    /// Load this page first.
    pub url: Option<String>,
    /// Words to rank by.
    pub goal: Option<String>,
    /// With `url`: run the page's scripts.
    pub exec_scripts: bool,
    /// Only routes of this origin.
    pub same_origin: bool,
    /// Look in captured responses too.
    pub include_network: bool,
    /// For each list, 1 to 200.
    pub limit: usize,
    /// Add the results that this one is made from.
    pub debug: bool,
}

impl Default for Discover {
    fn default() -> Self {
        Self {
            url: None,
            goal: None,
            exec_scripts: false,
            same_origin: false,
            include_network: true,
            limit: 50,
            debug: false,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Discovery {
    url: String,
    title: String,
    status: u16,
    goal: Option<String>,
    navigation_id: String,
    escalations: Vec<Shortfall>,
    summary: Value,
    #[serde(flatten)]
    found: Discovered,
    navigate_summary: Option<Value>,
    #[serde(flatten)]
    debug: Option<Sources>,
}

#[derive(Serialize)]
struct Shortfall {
    reason: String,
    confidence: f64,
    evidence: Vec<String>,
    hint: String,
    recommended_tool: &'static str,
}

#[derive(Serialize)]
struct Sources {
    navigate: Nav,
    route_discover: routes::Routes,
    network_extract: network::NetworkExtract,
}

impl Discover {
    pub(super) fn survey(&self, cx: &mut Context, nav: &Nav) -> Discovery {
        let (page, kept) = (cx.page(), cx.records.captures.borrow());
        let captures = if self.include_network { kept.of(&nav.navigation_id) } else { Vec::new() };
        let options = DiscoverOptions {
            goal: self.goal.as_deref(),
            same_origin: self.same_origin,
            limit: self.limit,
            source_before_scripts: page
                .source
                .as_ref()
                .filter(|_| page.mode() == tab::Mode::Scripted)
                .map(|source| &*source.body.text),
        };
        let found = page.read(|page| routes::discover(page, &captures, options));

        let mut lacks = limitations(nav);
        if lacks.is_empty() && found.routes.is_empty() && found.forms.is_empty() {
            let hint = "The page has no links or forms.".into();
            lacks.push(Limitation {
                reason: "no_routes_found".into(),
                confidence: 1.0,
                evidence: Vec::new(),
                hint,
            });
        }
        let scripts_may_help = page.has_idle_scripts() && page.challenge.is_none();
        let recommended_tool = if scripts_may_help { "discover_exec_scripts" } else { "chrome" };
        let shortfall = |Limitation { reason, confidence, evidence, hint }| Shortfall {
            reason,
            confidence,
            evidence,
            hint,
            recommended_tool,
        };
        let escalations: Vec<_> = lacks.into_iter().map(shortfall).collect();
        Discovery {
            url: nav.url.clone(),
            title: nav.blockmap.title.clone(),
            status: nav.status,
            goal: self.goal.clone(),
            navigation_id: nav.navigation_id.clone(),
            summary: json!({
                "routes": found.routes.len(),
                "forms": found.forms.len(),
                "api_endpoints": found.api_endpoints.len(),
                "network_sources": found.network_sources.len(),
                "escalations": escalations.len(),
            }),
            navigate_summary: self.url.is_some().then(|| summarise(nav)),
            debug: None,
            escalations,
            found,
        }
    }
}

impl Call for Discover {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        within("limit", self.limit, 1, 200)?;
        if let Some(url) = &self.url {
            cx.go(cx.visit(absolute_url(url)?, ScriptMode::new(self.exec_scripts, false)))?;
        }
        let nav = if self.url.is_some() { describe(cx, false) } else { assess(cx) }?;
        let mut discovery = self.survey(cx, &nav);
        let goal = self.goal.as_deref();
        discovery.debug = self.debug.then(|| Sources {
            route_discover: cx.page().peek(|page| routes::route_discover(page, goal, self.limit)),
            network_extract: network::network_extract(
                &cx.records.captures.borrow().of(&nav.navigation_id),
                goal,
                &[],
                self.limit,
            ),
            navigate: nav,
        });
        Ok(discovery)
    }
}

fn summarise(nav: &Nav) -> Value {
    json!({
        "url": nav.url,
        "status": nav.status,
        "navigation_id": nav.navigation_id,
        "density": nav.blockmap.density,
        "challenge": nav.challenge,
        "rate_limit": nav.rate_limit,
        "browser_route": nav.browser_route,
        "network_stores": nav.network_stores,
        "tool_recommendations": nav.advice.tool_recommendations,
        "escalation": nav.advice.escalation,
        "next_tools": nav.advice.next_tools,
        "avoid": nav.advice.avoid,
    })
}
