//! `extract_cards`: the items of a listing, found by their repeated structure.

mod describe;
mod detect;
mod parts;
mod price;

use dom::{NodeId, Ref, Selector};
use rustc_hash::FxHashSet;
use serde::Serialize;

use self::detect::Found;
use self::parts::Inventory;
use crate::Page;
use crate::shared::element::class_mentions;
use crate::shared::strings::mentions;
use crate::shared::text_tree::TextTree;

/// What a card loses for not being of the kind that was asked for.
const OTHER_KIND_FACTOR: f64 = 0.55;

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
        None => {
            let mut listings = detect::listings(&inventory, |index| !tree.entries[index].zone.is_chrome());
            let is_other_kind =
                |card: &&mut Found| options.kind.is_some_and(|kind| !fits(&inventory, card.entry, kind));
            listings
                .iter_mut()
                .flatten()
                .filter(is_other_kind)
                .for_each(|card| card.score *= OTHER_KIND_FACTOR);
            detect::rank(listings)
        }
    };
    // Carousels and mobile layouts repeat their cards.
    let mut seen = FxHashSet::default();
    let cards = found.into_iter().filter_map(|found| inventory.describe(found));
    cards
        .filter(|card| seen.insert((card.title.clone(), card.url.clone(), card.price.clone())))
        .take(options.limit)
        .collect()
}

/// Each match gives the listing that it holds, or else is one card.
fn selected(page: &Page, inventory: &Inventory, selector: &Selector) -> Vec<Found> {
    let (tree, positions) = (inventory.tree, inventory.tree.positions());
    let mut detected: Vec<Found> = detect::listings(inventory, |_| true).into_iter().flatten().collect();
    detected.sort_by_key(|card| card.entry);
    let (mut found, mut covered) = (Vec::new(), 0);
    for &entry in page.dom.select(page.document, selector).iter().filter_map(|node| positions.get(node)) {
        let from = |entry| detected.partition_point(|card| card.entry < entry);
        match &detected[from(entry)..from(tree.entries[entry].end)] {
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
