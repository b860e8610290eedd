//! `page_model`: the page as a ranked list of the things on it, and what can be done with them.

mod object;
mod sources;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;

pub(crate) use self::object::best_objects;
pub use self::object::{Action, Fields, Object, ObjectKind};
use crate::Page;
use crate::blockmap::title;
use crate::cards::{CardOptions, cards_in};
use crate::network::{Capture, objects_in};
use crate::routes::{form_routes, link_routes};
use crate::shared::goal::Goal;
use crate::shared::text_tree::TextTree;

/// How many cards are weighed against the goal.
const MAX_CARDS: usize = 1000;
/// A card's snippet covers this much text. A longer one, such as a post, has passages of its own.
const SHORT_CARD_BYTES: usize = 500;
/// The page's actions repeat those of its objects, so only the first few are listed.
const MAX_ACTIONS: usize = 10;

#[derive(Clone, Copy)]
pub struct ModelOptions<'a> {
    pub goal: Option<&'a str>,
    /// The kinds wanted; empty for all. `card`, `form` and `link` include their sorts.
    pub types: &'a [String],
    pub limit: usize,
}

#[derive(Debug, Serialize)]
pub struct PageModel {
    pub url: String,
    pub title: String,
    pub goal: Option<String>,
    pub limitations: Vec<Limitation>,
    pub summary: Summary,
    pub objects: Vec<Object>,
    pub actions: Vec<Action>,
    pub network_objects: Vec<Object>,
}

/// A reason that the model may be incomplete, from the verdict on the page.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename = "limitation")]
pub struct Limitation {
    pub reason: String,
    pub confidence: f64,
    pub evidence: Vec<String>,
    pub hint: String,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub primary_objects: usize,
    pub search_forms: usize,
    pub cards: usize,
    pub tables: usize,
    pub limitations: usize,
    pub network_captures: usize,
    pub network_objects: usize,
    pub object_kinds: BTreeMap<&'static str, usize>,
}

pub fn page_model(
    page: &Page,
    captures: &[&Capture],
    limitations: Vec<Limitation>,
    options: ModelOptions,
) -> PageModel {
    let goal = Goal::new(options.goal);
    let objects = best_objects(document_objects(page, &goal, options), options.types, options.limit);
    let network_objects = best_objects(objects_in(captures, &goal).0, options.types, options.limit);
    let count = |name| objects.iter().filter(|object| object.kind.is(name)).count();
    let mut object_kinds = BTreeMap::new();
    objects.iter().for_each(|object| *object_kinds.entry(object.kind.as_str()).or_default() += 1);
    PageModel {
        url: page.dom.info(page.document).url.to_string(),
        title: title(page),
        goal: options.goal.map(str::to_owned),
        summary: Summary {
            primary_objects: objects.len() - count("link"),
            search_forms: count("search_form"),
            cards: count("card"),
            tables: count("table"),
            limitations: limitations.len(),
            network_captures: captures.len(),
            network_objects: network_objects.len(),
            object_kinds,
        },
        limitations,
        actions: objects.iter().flat_map(actions_of).take(MAX_ACTIONS).collect(),
        objects,
        network_objects,
    }
}

fn document_objects(page: &Page, goal: &Goal, options: ModelOptions) -> Vec<Object> {
    let tree = TextTree::of_page(page);
    let cards = cards_in(page, &tree, CardOptions { selector: None, kind: None, limit: MAX_CARDS });
    let card_nodes: FxHashSet<_> = cards.iter().map(|card| card.node).collect();
    let mut in_card = Vec::with_capacity(tree.entries.len());
    for entry in &tree.entries {
        let is_short_card = entry.span.len() <= SHORT_CARD_BYTES && card_nodes.contains(&entry.node);
        in_card.push(is_short_card || entry.parent.is_some_and(|parent| in_card[parent]));
    }
    // A card's link is the card, unless cards were not asked for.
    let wants_cards = options.types.is_empty() || options.types.iter().any(|name| name.ends_with("card"));
    let card_urls: FxHashSet<_> =
        cards.iter().filter(|_| wants_cards).filter_map(|card| card.url.clone()).collect();
    let links = link_routes(page, &tree, goal, usize::MAX)
        .into_iter()
        .filter(|link| !card_urls.contains(&link.route.url));
    let card_confidence = cards.first().map_or(0.0, |best| 0.15 + 0.75 * best.score);

    let mut objects: Vec<_> =
        form_routes(page, options.goal).into_iter().map(|form| sources::form(form, goal)).collect();
    objects.extend(sources::tables(page, &tree, goal));
    objects.extend(cards.into_iter().map(|card| sources::card(page, card, card_confidence, goal)));
    objects.extend(sources::passages(page, &tree, goal, &in_card));
    objects.extend(links.map(|link| sources::link(link, goal)));
    objects
}

fn actions_of(object: &Object) -> impl Iterator<Item = Action> {
    let label = object.title.as_ref().or(object.label.as_ref());
    object.actions.iter().map(move |action| Action {
        object_id: Some(object.id.clone()),
        label: label.cloned(),
        ..action.clone()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shared::testing::with_page;

    const SHOP: &str = "<nav><a href=/help>Help</a></nav><form><input type=search name=q></form>
        <div><h3><a href=/1>Kettle</a></h3><b>$5</b></div><div><h3><a href=/2>Toaster</a></h3><b>$7</b></div>
        <h2>Stock</h2><table><tr><th>Name<th>Qty<tr><td>Bolt<td>1</table><p>Returns are free for thirty days.";

    fn kinds(goal: Option<&str>, types: &[&str]) -> Vec<&'static str> {
        let types: Vec<_> = types.iter().map(|&name| name.to_owned()).collect();
        let model = with_page(SHOP, |page| {
            page_model(page, &[], Vec::new(), ModelOptions { goal, types: &types, limit: 50 })
        });
        model.objects.iter().map(|object| object.kind.as_str()).collect()
    }

    #[test]
    fn each_thing_is_listed_once() {
        assert_eq!(kinds(None, &[]), ["search_form", "table", "product_card", "product_card", "nav_link"]);
        assert_eq!(kinds(None, &["card"]), ["product_card"; 2]);
    }

    #[test]
    fn the_goal_brings_its_answer_to_the_top() {
        assert_eq!(kinds(Some("free returns"), &[])[0], "answer_block");
        assert_eq!(kinds(Some("toaster"), &[])[0], "product_card");
    }
}
