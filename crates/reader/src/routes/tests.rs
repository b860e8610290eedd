//! Routes from links, forms and captures.

use super::*;
use crate::network::tests::capture;
use crate::shared::testing::with_page;

const SITE: &str = "<nav><a href=/plans>Our prices</a><div hidden><a href=/jobs>Jobs</a></div></nav>
    <main><a href=/story><img></a><h2><a href=/story>Story</a></h2><a href=https://other.test/>Elsewhere</a>
    <a href=#top>Top</a><a href=mailto:a@b>Mail</a>
    <form action='/find?old=1'><input name=q><input type=hidden name=in value=all></form>
    <form method=post><input name=search><input type=password name=p></form></main>";

fn labels(goal: Option<&str>) -> Vec<String> {
    with_page(SITE, |page| route_discover(page, goal, 30))
        .routes
        .into_iter()
        .map(|link| link.route.label)
        .collect()
}

#[test]
fn each_url_comes_once_and_the_goal_decides_the_order() {
    assert_eq!(labels(None), ["Story", "Our prices", "Elsewhere"]);
    assert_eq!(labels(Some("what is the pricing"))[0], "Our prices");
    assert_eq!(labels(Some("jobs"))[0], "Jobs");
}

#[test]
fn only_a_search_form_gets_the_goal_filled_in() {
    let found = with_page(SITE, |page| route_discover(page, Some("é & b"), 30));
    let urls: Vec<_> = found.forms.iter().map(|form| (form.kind, form.query_url.as_deref())).collect();
    assert_eq!(
        urls,
        [("search_form_route", Some("https://site.test/find?q=%C3%A9+%26+b&in=all")), ("form_route", None)]
    );
    assert_eq!(found.summary.inferred_urls, 1);
}

#[test]
fn discover_merges_its_sources() {
    let api = capture("/api", "application/json", r#"[{"title": "Story", "url": "/story"}]"#).unwrap();
    let options = DiscoverOptions {
        goal: None,
        same_origin: true,
        limit: 9,
        source_before_scripts: Some("<a href=\"/plans\">"),
    };
    let found = with_page(SITE, |page| discover(page, &[&api, &api], options));
    let sources: Vec<_> = found.routes.iter().map(|route| route.sources.as_slice()).collect();
    assert_eq!(sources, [&[RouteSource::JsDom, RouteSource::NetworkJson][..], &[RouteSource::StaticDom]]);
    assert_eq!(found.api_endpoints.len(), 1);
}
