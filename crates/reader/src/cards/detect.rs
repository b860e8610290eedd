//! Finds cards: elements with a title and somewhere to go or a price, of which the page has several alike.

use rustc_hash::{FxHashMap, FxHashSet};

use super::parts::{Inventory, TitleKind};
use crate::shared::element::class_mentions;

/// More than this is a section of the page, not a summary of something.
const MAX_CARD_BYTES: usize = 2500;
const MAX_CARD_LINKS: usize = 40;
/// A bare link is an item of a listing, rather than of a menu, if it is this long or has this much beside it.
const HEADLINE_BYTES: usize = 30;
const REMARK_BYTES: usize = 8;
/// Text beside the title from this length on is a description.
const DESCRIPTION_BYTES: usize = 40;
/// Plain links make a listing only in these numbers; other cards need only come in pairs.
const MIN_PLAIN_LINKS: usize = 3;
/// A heading over this many links and nothing else is a menu.
const MENU_LINKS: usize = 4;
/// An element that leads nowhere is a card only if its class says so.
const CARD_CLASSES: &[&str] = &["card", "tile", "product", "result", "listing"];
/// Titles that each come this often are the labels of a toolbar.
const MAX_REPEATS: usize = 4;
/// From this richness on, an element is more than a link with a remark.
const RICH: f64 = 0.5;
/// How far up from two like cards the element that holds both is looked for.
const MAX_WRAPPERS: usize = 8;
/// A listing's weight grows with its size, up to this many cards.
const FULL_LISTING: usize = 30;
/// A listing is left out if its score is under this share of the best one's.
const MIN_SHARE_OF_BEST: f64 = 0.6;

#[derive(Clone, Copy)]
pub struct Found {
    pub entry: usize,
    pub score: f64,
}

/// The cards in each listing among `allowed` entries, best listing first.
pub fn listings(inventory: &Inventory, allowed: impl Fn(usize) -> bool) -> Vec<Vec<Found>> {
    let entries = &inventory.tree.entries;
    let groups = repeated(inventory, allowed);
    let mut group_of = vec![None; entries.len()];
    for (group, members) in groups.iter().enumerate() {
        members.iter().for_each(|&member| group_of[member] = Some(group));
    }
    let is_container = containers(inventory, &groups);
    let mut listings = vec![Vec::new(); groups.len()];
    let mut index = 0;
    while index < entries.len() {
        match group_of[index].filter(|_| !is_container[index]) {
            Some(group) => {
                listings[group].push(Found { entry: index, score: richness(inventory, index) });
                index = entries[index].end;
            }
            None => index += 1,
        }
    }
    listings.retain(|cards| cards.len() > 1);
    listings
}

/// Orders listings by how rich their cards are and how many, and drops the poor relations.
pub fn rank(inventory: &Inventory, listings: Vec<Vec<Found>>) -> Vec<Found> {
    let mean = |cards: &[Found]| cards.iter().map(|card| card.score).sum::<f64>() / cards.len() as f64;
    // A carousel's copies do not make it longer.
    let length = |cards: &[Found]| {
        cards.iter().map(|card| inventory.tree.text_of(card.entry)).collect::<FxHashSet<_>>().len()
    };
    let weight = |cards: &[Found]| mean(cards) * (1.0 + length(cards).min(FULL_LISTING) as f64).ln();
    let mut weighed: Vec<_> =
        listings.into_iter().map(|cards| (weight(&cards), mean(&cards), cards)).collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best_weight, best_mean) = weighed.first().map_or((0.0, 0.0), |best| (best.0, best.1));
    weighed.retain(|(weight, mean, _)| {
        *mean >= best_mean * MIN_SHARE_OF_BEST || *weight >= best_weight * MIN_SHARE_OF_BEST
    });
    weighed.into_iter().flat_map(|(_, _, cards)| cards).collect()
}

/// Groups of candidates that are alike: at one depth, under like parents, with one tag and one kind of title.
fn repeated(inventory: &Inventory, allowed: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let (dom, entries) = (inventory.dom, &inventory.tree.entries);
    let mut depths = Vec::<usize>::with_capacity(entries.len());
    let (mut numbers, mut groups) = (FxHashMap::default(), Vec::<Vec<usize>>::new());
    for (index, entry) in entries.iter().enumerate() {
        depths.push(entry.parent.map_or(0, |parent| depths[parent] + 1));
        let Some((parent, title)) = entry.parent.zip(inventory.parts[index].title) else { continue };
        if !allowed(index) || !is_candidate(inventory, index) {
            continue;
        }
        let parent = entries[parent].node;
        let class = dom.attr(parent, "class").and_then(|class| class.split_ascii_whitespace().next());
        let class = class.map(|class| class.trim_end_matches(|c: char| c.is_ascii_digit()));
        let tags = [parent, entry.node, entries[title.entry].node].map(|node| dom.local_name(node));
        let number = *numbers.entry((depths[index], class, tags, title.kind)).or_insert(groups.len());
        groups.resize(groups.len().max(number + 1), Vec::new());
        groups[number].push(index);
    }
    groups.retain(|members| is_listing(inventory, members));
    groups
}

fn is_candidate(inventory: &Inventory, index: usize) -> bool {
    let (tree, parts) = (inventory.tree, inventory.parts[index]);
    let Some(title) = parts.title else { return false };
    let (text, title_bytes) = (tree.text_of(index), tree.text_of(title.entry).len());
    if text.len() > MAX_CARD_BYTES || parts.links > MAX_CARD_LINKS {
        return false;
    }
    if inventory.shown_prices(index).next().is_some() {
        return true;
    }
    let (dom, node) = (inventory.dom, tree.entries[index].node);
    // Each link is taken to come with a separator.
    let plain_bytes = text.len().saturating_sub(parts.link_bytes + 2 * parts.links);
    let has_more = parts.image.is_some() || plain_bytes >= REMARK_BYTES;
    let is_menu = !has_more && parts.links >= MENU_LINKS && title_bytes < HEADLINE_BYTES;

    match title.kind {
        TitleKind::LinkedHeading => !is_menu,
        TitleKind::LinkedName => has_more || title_bytes >= HEADLINE_BYTES,
        TitleKind::Heading | TitleKind::Named => {
            inventory.own_link(index).is_some()
                || (plain_bytes >= title_bytes + REMARK_BYTES && is_called_card(inventory, index))
        }
        TitleKind::Link => {
            let is_alone = parts.links == 1 && (title_bytes >= HEADLINE_BYTES || text.contains('\n'));
            dom.tag(node) != "p" && (has_more || is_alone)
        }
    }
}

fn is_called_card(inventory: &Inventory, index: usize) -> bool {
    let (dom, node) = (inventory.dom, inventory.tree.entries[index].node);
    matches!(dom.tag(node), "article" | "dd") || class_mentions(dom, node, CARD_CLASSES)
}

/// A search may have one result. With nothing to compare it to, it must be called a card and have a
/// linked title.
pub fn lone_card(inventory: &Inventory, allowed: impl Fn(usize) -> bool) -> Option<Found> {
    let is_linked =
        |index: usize| inventory.parts[index].title.is_some_and(|title| title.kind >= TitleKind::LinkedName);
    let mut linked = (0..inventory.parts.len()).filter(|&index| is_linked(index) && allowed(index));
    let entry = linked.find(|&index| is_called_card(inventory, index) && is_candidate(inventory, index))?;
    Some(Found { entry, score: richness(inventory, entry) }).filter(|card| card.score >= RICH)
}

/// Cards differ in their titles, as the rows of bylines in a thread do not.
fn is_listing(inventory: &Inventory, members: &[usize]) -> bool {
    let titles = || members.iter().filter_map(|&member| inventory.parts[member].title);
    let distinct = titles().map(|title| inventory.tree.text_of(title.entry)).collect::<FxHashSet<_>>().len();
    let first = members[0];
    let is_plain = titles().all(|title| title.kind == TitleKind::Link) && richness(inventory, first) < RICH;
    let is_priced = inventory.shown_prices(first).next().is_some();
    match members.len() {
        count if is_priced => count > 1,
        count => distinct >= if is_plain { MIN_PLAIN_LINKS } else { 2 } && distinct * MAX_REPEATS > count,
    }
}

/// For each entry, whether it is a row or a section of cards rather than a card. It is if its own title
/// is one of theirs, or if they are most of it and as rich as real cards.
fn containers(inventory: &Inventory, groups: &[Vec<usize>]) -> Vec<bool> {
    let tree = inventory.tree;
    let mut is_container = vec![false; tree.entries.len()];
    let title_of = |index: usize| inventory.parts[index].title.map(|title| title.entry);
    for members in groups {
        for pair in members.windows(2) {
            let holds_both = |&outer: &usize| tree.entries[outer].end > pair[1];
            let Some(holder) = tree.lineage(pair[0]).take(MAX_WRAPPERS).find(holds_both) else { continue };
            let are_rich = pair.iter().all(|&member| richness(inventory, member) >= RICH);
            let small = |&outer: &usize| tree.text_of(outer).len() <= MAX_CARD_BYTES;
            for outer in tree.lineage(holder).take_while(small) {
                let has_their_title = pair.iter().any(|&member| title_of(member) == title_of(outer));
                let is_unlinked = inventory.parts[outer].title.is_some_and(|title| title.link.is_none());
                let is_priced_itself = inventory.prices_in(outer).len() > inventory.prices_in(holder).len();
                is_container[outer] |= has_their_title || are_rich || (is_unlinked && !is_priced_itself);
            }
        }
    }
    is_container
}

/// From 0 to 1: how much of what a card can have this one has.
pub fn richness(inventory: &Inventory, index: usize) -> f64 {
    let (tree, parts) = (inventory.tree, inventory.parts[index]);
    let title_bytes =
        parts.title.map_or(0, |title| tree.text_of(title.entry).lines().next().map_or(0, str::len));
    let features = [
        (true, 0.15),
        (parts.title.is_some_and(|title| title.kind > TitleKind::Link), 0.15),
        (parts.link.is_some(), 0.1),
        (parts.image.is_some(), 0.15),
        (inventory.shown_prices(index).next().is_some(), 0.2),
        (tree.text_of(index).len() >= title_bytes + DESCRIPTION_BYTES, 0.15),
        (parts.time.is_some() || title_bytes >= HEADLINE_BYTES, 0.1),
    ];
    features.into_iter().filter(|&(has, _)| has).map(|(_, worth)| worth).sum()
}
