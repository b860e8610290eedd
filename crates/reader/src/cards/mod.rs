//! `extract_cards`: the items of a listing, found by their repeated structure.

mod describe;
mod detect;
mod offer;
mod parts;
pub(crate) mod price;

use dom::{NodeId, Ref, Selector};
use rustc_hash::FxHashSet;
use serde::Serialize;

use self::detect::Found;
use self::parts::Inventory;
use crate::Page;
use crate::shared::element::{class_mentions, has_role};
use crate::shared::strings::mentions;
use crate::shared::text_tree::TextTree;

/// What is left of a card's score if it lies outside `main`, or is not of the kind that was asked for.
const UNLIKELY_FACTOR: f64 = 0.55;

#[derive(Clone, Debug, Serialize)]
pub struct Card {
    pub title: String,
    pub url: Option<String>,
    pub price: Option<String>,
    pub availability: Option<&'static str>,
    pub condition: Option<&'static str>,
    pub snippet: Option<String>,
    pub image_alt: Option<String>,
    pub meta: Vec<String>,
    pub score: f64,
    /// Its link, or else the card itself.
    pub r#ref: Ref,
    #[serde(skip)]
    pub(crate) date: Option<String>,
    #[serde(skip)]
    pub(crate) node: NodeId,
}

#[derive(Clone, Copy)]
pub struct CardOptions<'a> {
    /// Matches the cards themselves, or the parts of the page to look in.
    pub selector: Option<&'a Selector>,
    /// `product`, `article`, `recipe`, `course` or `listing`. Listings of that kind rank higher.
    pub kind: Option<&'a str>,
    pub limit: usize,
}

/// The richest listing first, each in the page's order. The site's chrome is left out unless selected.
pub fn extract_cards(page: &Page, options: CardOptions) -> Vec<Card> {
    cards_in(page, &TextTree::of_page(page), options)
}

pub(crate) fn cards_in(page: &Page, tree: &TextTree, options: CardOptions) -> Vec<Card> {
    let inventory = Inventory::of(page.dom, tree);
    let found = match options.selector {
        Some(selector) => selected(page, &inventory, selector),
        None => detected(&inventory, options.kind),
    };
    // Carousels and mobile layouts repeat their cards.
    let mut seen = FxHashSet::default();
    let cards = found.into_iter().filter_map(|found| inventory.describe(found));
    cards
        .filter(|card| seen.insert((card.title.clone(), card.url.clone(), card.price.clone())))
        .take(options.limit)
        .collect()
}

fn detected(inventory: &Inventory, kind: Option<&str>) -> Vec<Found> {
    let (dom, entries) = (inventory.dom, &inventory.tree.entries);
    let is_main = |node| dom.tag(node) == "main" || has_role(dom, node, &["main"]);
    let mains = (0..entries.len()).filter(|&index| is_main(entries[index].node));
    let main =
        mains.max_by_key(|&index| entries[index].span.len()).map(|index| inventory.tree.subtree(index));
    let is_content = |index: usize| !entries[index].zone.is_chrome();
    let mut listings = detect::listings(inventory, is_content);
    if listings.is_empty() {
        return detect::lone_card(inventory, is_content).into_iter().collect();
    }
    for card in listings.iter_mut().flatten() {
        let is_outside_main = main.as_ref().is_some_and(|main| !main.contains(&card.entry));
        if is_outside_main || kind.is_some_and(|kind| !fits(inventory, card.entry, kind)) {
            card.score *= UNLIKELY_FACTOR;
        }
    }
    detect::rank(inventory, listings)
}

/// Each match gives the listing that it holds, or else is one card.
fn selected(page: &Page, inventory: &Inventory, selector: &Selector) -> Vec<Found> {
    let (tree, positions) = (inventory.tree, inventory.tree.positions());
    let mut cards: Vec<Found> = detect::listings(inventory, |_| true).into_iter().flatten().collect();
    cards.sort_by_key(|card| card.entry);
    let (mut found, mut covered) = (Vec::new(), 0);
    for &entry in page.dom.select(page.document, selector).iter().filter_map(|node| positions.get(node)) {
        let from = |entry| cards.partition_point(|card| card.entry < entry);
        match &cards[from(entry)..from(tree.entries[entry].end)] {
            _ if entry < covered => continue,
            [] | [_] => found.push(Found { entry, score: detect::richness(inventory, entry) }),
            listing => found.extend(listing),
        }
        covered = tree.entries[entry].end;
    }
    found
}

fn fits(inventory: &Inventory, entry: usize, kind: &str) -> bool {
    let is_priced = inventory.shown_prices(entry).next().is_some();
    let is_called = |word: &str| {
        let href = inventory.parts[entry].link.and_then(|link| inventory.href(link));
        class_mentions(inventory.dom, inventory.tree.entries[entry].node, &[word])
            || href.is_some_and(|href| mentions(href, &[word]))
    };
    match kind {
        "product" => is_priced || is_called(kind),
        "article" => !is_priced,
        "recipe" | "course" => is_called(kind),
        _ => true,
    }
}

#[cfg(test)]
mod tests;
