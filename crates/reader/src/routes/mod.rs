//! `route_discover` and `discover`: where to go next, ranked for a goal.

mod discover;
mod forms;
mod links;

use dom::Ref;
use serde::Serialize;

pub use self::discover::{ApiEndpoint, DiscoverOptions, Discovered, RouteSource, SourcedRoute, discover};
pub(crate) use self::forms::form_routes;
pub use self::forms::{FormRoute, InferredUrl};
pub(crate) use self::links::link_routes;
use crate::Page;
use crate::blockmap::title;
use crate::shared::goal::Goal;
use crate::shared::provenance::Provenance;
use crate::shared::text_tree::TextTree;

#[derive(Clone, Debug, Serialize)]
pub struct Route {
    pub url: String,
    pub label: String,
    pub kind: &'static str,
    /// The page itself offers this URL, as opposed to our having put it together.
    pub page_owned: bool,
    pub matched_terms: Vec<String>,
    pub score: f64,
    pub provenance: Vec<Provenance>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LinkRoute {
    #[serde(flatten)]
    pub route: Route,
    pub r#ref: Ref,
    pub nearby_heading: Option<String>,
    #[serde(skip)]
    pub(crate) in_chrome: bool,
}

#[derive(Debug, Serialize)]
pub struct Routes {
    pub url: String,
    pub title: String,
    pub goal: Option<String>,
    pub routes: Vec<LinkRoute>,
    pub forms: Vec<FormRoute>,
    pub inferred_urls: Vec<InferredUrl>,
    pub summary: RouteCounts,
}

#[derive(Debug, Serialize)]
pub struct RouteCounts {
    pub routes: usize,
    pub forms: usize,
    pub inferred_urls: usize,
}

/// Each list holds at most `limit`. A URL is inferred only from a search form that the page has.
pub fn route_discover(page: &Page, goal: Option<&str>, limit: usize) -> Routes {
    let routes = link_routes(page, &TextTree::of_page(page), &Goal::new(goal), limit);
    let mut forms = form_routes(page, goal);
    forms.truncate(limit);
    let inferred_urls: Vec<_> = forms.iter().filter_map(|form| form.inferred.clone()).collect();
    Routes {
        url: page.dom.info(page.document).url.to_string(),
        title: title(page),
        goal: goal.map(str::to_owned),
        summary: RouteCounts { routes: routes.len(), forms: forms.len(), inferred_urls: inferred_urls.len() },
        routes,
        forms,
        inferred_urls,
    }
}

#[cfg(test)]
mod tests;
