//! Routes from the document, its forms and its captured traffic, merged into one list.

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use url::Url;

use super::{FormRoute, LinkRoute, Route, form_routes, link_routes};
use crate::Page;
use crate::network::{Capture, CaptureError, CaptureSummary, objects_in, ranked};
use crate::shared::goal::Goal;
use crate::shared::provenance::Provenance;
use crate::shared::text_tree::TextTree;

#[derive(Clone, Copy)]
pub struct DiscoverOptions<'a> {
    pub goal: Option<&'a str>,
    pub same_origin: bool,
    /// For each list.
    pub limit: usize,
    /// If scripts ran, the HTML as it was served: links that are not in it are theirs.
    pub source_before_scripts: Option<&'a str>,
}

/// The lists in the result of `discover`.
#[derive(Debug, Serialize)]
pub struct Discovered {
    pub routes: Vec<SourcedRoute>,
    pub forms: Vec<FormRoute>,
    pub api_endpoints: Vec<ApiEndpoint>,
    pub network_sources: Vec<CaptureSummary>,
    pub errors: Vec<CaptureError>,
}

#[derive(Debug, Serialize)]
pub struct SourcedRoute {
    #[serde(flatten)]
    pub route: Route,
    pub source: RouteSource,
    pub sources: Vec<RouteSource>,
    pub confidence: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RouteSource {
    StaticDom,
    JsDom,
    FormInference,
    NetworkJson,
}

#[derive(Debug, Serialize)]
pub struct ApiEndpoint {
    pub url: String,
    pub method: String,
    pub source: RouteSource,
    pub confidence: f64,
    pub provenance: Vec<Provenance>,
}

pub fn discover(page: &Page, captures: &[&Capture], options: DiscoverOptions) -> Discovered {
    let (goal, origin) = (Goal::new(options.goal), page.dom.info(page.document).url.origin());
    let is_wanted =
        |url: &str| !options.same_origin || Url::parse(url).is_ok_and(|url| url.origin() == origin);
    let links = link_routes(page, &TextTree::of_page(page), &goal, usize::MAX).into_iter();
    let links = links.filter(|link| is_wanted(&link.route.url)).take(options.limit);
    let forms = form_routes(page, options.goal).into_iter();
    let forms: Vec<_> = forms.filter(|form| is_wanted(&form.action)).take(options.limit).collect();
    let (objects, errors) = objects_in(captures, &goal);

    let from_links = links.map(|link| (link_source(page, &link, options), link.route));
    let from_forms =
        forms.iter().filter_map(|form| Some((RouteSource::FormInference, form.inferred.clone()?.route)));
    let from_network = objects.into_iter().filter_map(|object| {
        let url = object.url.filter(|url| is_wanted(url))?;
        let route = Route {
            label: object.title.unwrap_or_else(|| url.clone()),
            url,
            kind: object.kind.as_str(),
            page_owned: true,
            matched_terms: object.matched_terms,
            score: object.score,
            provenance: object.provenance,
        };
        Some((RouteSource::NetworkJson, route))
    });
    let routes = merge(from_links.chain(from_forms).chain(from_network), options.limit);

    let captures: Vec<_> =
        captures.iter().copied().filter(|capture| is_wanted(capture.summary.url.as_str())).collect();
    let captures = ranked(&captures, options.limit);
    let mut seen = FxHashSet::default();
    let distinct = captures.iter().filter(|capture| seen.insert((&capture.method, &capture.summary.url)));
    Discovered {
        routes,
        forms,
        api_endpoints: distinct.map(|capture| endpoint(capture)).collect(),
        network_sources: captures.iter().map(|capture| capture.summary.clone()).collect(),
        errors,
    }
}

fn link_source(page: &Page, link: &LinkRoute, options: DiscoverOptions) -> RouteSource {
    let Some(source) = options.source_before_scripts else { return RouteSource::StaticDom };
    let href = page.dom.resolve(link.r#ref).and_then(|node| page.dom.attr(node, "href")).unwrap_or_default();
    // From an ampersand on, the source may spell the address differently.
    let start = href.split('&').next().unwrap_or_default();
    let is_served = memmem::find_iter(source.as_bytes(), start).any(|at| {
        let before = source[..source.floor_char_boundary(at)].trim_end_matches(['"', '\'']);
        before.ends_with("href=") || before.ends_with("HREF=")
    });
    if is_served { RouteSource::StaticDom } else { RouteSource::JsDom }
}

/// One route for each URL, best first.
fn merge(found: impl Iterator<Item = (RouteSource, Route)>, limit: usize) -> Vec<SourcedRoute> {
    let (mut routes, mut by_url) = (Vec::<SourcedRoute>::new(), FxHashMap::default());
    for (source, route) in found {
        let index = *by_url.entry(route.url.clone()).or_insert(routes.len());
        match routes.get_mut(index) {
            Some(known) if known.sources.contains(&source) => {}
            Some(known) => {
                known.sources.push(source);
                known.route.score = known.route.score.max(route.score);
                known.route.provenance.extend(route.provenance);
            }
            None => {
                let is_link = matches!(source, RouteSource::StaticDom | RouteSource::JsDom);
                routes.push(SourcedRoute {
                    route,
                    source,
                    sources: vec![source],
                    confidence: if is_link { 0.95 } else { 0.7 },
                });
            }
        }
    }
    routes.sort_by(|a, b| b.route.score.total_cmp(&a.route.score));
    routes.truncate(limit);
    routes
}

fn endpoint(capture: &Capture) -> ApiEndpoint {
    let CaptureSummary { capture_id, kind, score, ref url, .. } = capture.summary;
    ApiEndpoint {
        url: url.to_string(),
        method: capture.method.clone(),
        source: RouteSource::NetworkJson,
        confidence: score,
        provenance: vec![Provenance::Network {
            capture_id,
            url: url.to_string(),
            path: "$".to_owned(),
            kind,
        }],
    }
}
