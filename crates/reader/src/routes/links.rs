//! A page's links as routes.

use dom::NodeId;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use url::{Position, Url};

use super::{LinkRoute, Route};
use crate::Page;
use crate::shared::element::{Zone, heading_level, is_link, link_target};
use crate::shared::goal::Goal;
use crate::shared::provenance::Provenance;
use crate::shared::strings::{excerpt, filled, head, rounded};
use crate::shared::text_tree::TextTree;
use crate::snapshot::Names;

const LABEL_CHARS: usize = 120;
const MATCHED_URL_CHARS: usize = 300;
/// What the goal's terms are worth in a link's label, its address, and the heading above it.
const TERM_WORTH: [f64; 3] = [0.4, 0.15, 0.05];
const SEARCH_PARAMETERS: &[&str] = &["q", "query", "search", "s", "keyword", "keywords"];

struct Link {
    node: NodeId,
    url: Url,
    label: String,
    heading: Option<String>,
    zone: Option<Zone>,
    score: f64,
    matched_terms: Vec<String>,
}

/// The best link to each URL, best first. Links in closed menus count, since they lead somewhere all
/// the same, but only when they match the goal.
pub(crate) fn link_routes(page: &Page, tree: &TextTree, goal: &Goal, limit: usize) -> Vec<LinkRoute> {
    let (dom, names) = (page.dom, Names::new(page));
    let here = &dom.info(page.document).url;
    let mut links = Vec::<Link>::new();
    let mut by_url = FxHashMap::<Url, usize>::default();
    for (node, zone, heading) in placed_links(page, tree, !goal.is_empty()) {
        let Some(url) = link_target(dom, node).filter(|url| url != here) else { continue };
        let label = names.caption(node, LABEL_CHARS);
        let heading = heading.and_then(|heading| filled(tree.text_of(heading), LABEL_CHARS));
        let address =
            percent_decode_str(head(&url[Position::BeforePath..], MATCHED_URL_CHARS)).decode_utf8_lossy();
        let places = [label.as_str(), &address, heading.as_deref().unwrap_or_default()];
        let matched_terms = goal.matched(&places[..2]);
        if zone.is_none() && matched_terms.is_empty() {
            continue;
        }
        let relevance: f64 = places
            .iter()
            .zip(TERM_WORTH)
            .map(|(place, worth)| worth * goal.coverage(&goal.matched(&[place])))
            .sum();
        let is_headline = heading.as_ref() == Some(&label);
        let standing = standing(zone, is_headline, &label, url.host() == here.host());
        // With a goal, any match outranks any standing.
        let score = if goal.is_empty() {
            standing
        } else {
            relevance + 0.2 * (standing + f64::from(!matched_terms.is_empty()))
        };
        let link = Link { node, url, label, heading, zone, score, matched_terms };
        match by_url.get(&link.url) {
            Some(&index) if links[index].score >= score => {}
            Some(&index) => links[index] = link,
            None => {
                by_url.insert(link.url.clone(), links.len());
                links.push(link);
            }
        }
    }
    links.sort_by(|a, b| b.score.total_cmp(&a.score));
    links.into_iter().take(limit).map(|link| route(page, link)).collect()
}

/// Each link with its zone (none if it is concealed) and the heading that it is in or under.
fn placed_links(
    page: &Page,
    tree: &TextTree,
    with_concealed: bool,
) -> Vec<(NodeId, Option<Zone>, Option<usize>)> {
    let dom = page.dom;
    let (mut links, mut heading) = (Vec::new(), None);
    for (index, entry) in tree.entries.iter().enumerate() {
        let is_heading = |index: &usize| heading_level(dom, tree.entries[*index].node).is_some();
        heading = Some(index).filter(is_heading).or(heading);
        if is_link(dom, entry.node) {
            let is_near = |&above: &usize| tree.entries[above].zone.is_chrome() == entry.zone.is_chrome();
            let inner = tree.subtree(index).take(16).find(is_heading);
            links.push((entry.node, Some(entry.zone), inner.or(heading.filter(is_near))));
        }
    }
    if with_concealed {
        let concealed =
            dom.descendants(page.body()).filter(|&node| is_link(dom, node) && !page.is_readable(node));
        links.extend(concealed.map(|node| (node, None, None)));
    }
    links
}

/// From 0 to 1: how likely a link is to matter when nothing is known of the goal.
fn standing(zone: Option<Zone>, is_headline: bool, label: &str, is_same_host: bool) -> f64 {
    let place = match zone {
        Some(Zone::Content) => 0.4,
        Some(Zone::Body) => 0.3,
        Some(Zone::Chrome) => 0.2,
        None => 0.0,
    };
    place
        + 0.2 * (f64::from(is_headline) + f64::from(is_same_host) + f64::from(label.chars().nth(2).is_some()))
}

fn route(page: &Page, link: Link) -> LinkRoute {
    let is_search = link.url.query_pairs().any(|(name, _)| SEARCH_PARAMETERS.contains(&&*name));
    LinkRoute {
        r#ref: page.dom.reference(link.node),
        nearby_heading: link.heading,
        in_chrome: link.zone.is_none_or(Zone::is_chrome),
        route: Route {
            label: if link.label.is_empty() { excerpt(link.url.path(), LABEL_CHARS) } else { link.label },
            url: link.url.into(),
            kind: if is_search { "search_route" } else { "link_route" },
            page_owned: true,
            matched_terms: link.matched_terms,
            score: rounded(link.score),
            provenance: Provenance::of_element(page.dom, link.node),
        },
    }
}
