//! What each element holds that a card is made of, gathered from the leaves up in one pass.

use std::ops::Range;

use dom::Dom;

use super::price::prices;
use crate::shared::element::{filled_attr, heading_level, is_link, leaves_page};
use crate::shared::text_tree::TextTree;
use crate::text::words;

const MAX_TITLE_BYTES: usize = 400;
/// A link with less text than this is an icon, a count or a tag.
const MIN_LINK_TITLE_CHARS: usize = 4;

/// How much may stand beside a price in its own element, or else on its line.
const PRICE_LABEL_BYTES: usize = 12;
const PRICE_LINE_BYTES: usize = 45;
const MAX_PRICES: usize = 8;

/// Words in the class of an element that is the title of its card, and of one that is some other title.
const TITLE_WORDS: &[&str] = &["title", "titleline", "name", "headline", "heading", "subject"];
const OTHER_TITLE_WORDS: &[&str] = &[
    "author", "badge", "brand", "cat", "category", "label", "price", "section", "site", "source", "sub",
    "tag", "user", "vendor",
];

/// Link and button texts that say what to do with a card rather than what it is.
const CALLS_TO_ACTION: &[&str] = &[
    "add to",
    "buy now",
    "choose options",
    "compare",
    "continue reading",
    "details",
    "learn more",
    "more",
    "quick add",
    "quick shop",
    "quick view",
    "read more",
    "read article",
    "see details",
    "see more",
    "select options",
    "shop now",
    "view details",
    "view more",
    "view product",
    "weiterlesen",
    "mehr erfahren",
];

pub fn is_call_to_action(text: &str) -> bool {
    let words = text.trim_matches(|c: char| !c.is_alphanumeric());
    let starts = |call: &str| words.get(..call.len()).is_some_and(|start| start.eq_ignore_ascii_case(call));
    CALLS_TO_ACTION
        .iter()
        .any(|call| starts(call) && (words.len() == call.len() || (*call == "add to" && words.len() < 24)))
}

/// Why an element is taken for a title. A later kind is better evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TitleKind {
    Link,
    Named,
    Heading,
    LinkedName,
    LinkedHeading,
}

#[derive(Clone, Copy)]
pub struct Title {
    pub entry: usize,
    pub kind: TitleKind,
    /// The link that it is, holds or lies in.
    pub link: Option<usize>,
}

/// Entries of the text tree, each the first or the best of its kind in an element.
#[derive(Clone, Copy, Default)]
pub struct Parts {
    pub title: Option<Title>,
    pub link: Option<usize>,
    /// Whether its links lead to more than one place.
    pub has_several_targets: bool,
    pub links: usize,
    pub image: Option<usize>,
    pub time: Option<usize>,
}

pub struct Inventory<'a> {
    pub dom: &'a Dom,
    pub tree: &'a TextTree,
    pub parts: Vec<Parts>,
    prices: Vec<Range<usize>>,
}

impl<'a> Inventory<'a> {
    pub fn of(dom: &'a Dom, tree: &'a TextTree) -> Self {
        let count = tree.entries.len();
        let mut inventory =
            Inventory { dom, tree, parts: vec![Parts::default(); count], prices: prices(&tree.text) };
        let mut link_around: Vec<Option<usize>> = Vec::with_capacity(count);
        for (index, entry) in tree.entries.iter().enumerate() {
            let own = inventory.href(index).map(|_| index);
            link_around.push(own.or_else(|| link_around[entry.parent?]));
        }
        for index in (0..count).rev() {
            inventory.add_own(index, link_around[index]);
            if let Some(parent) = tree.entries[index].parent {
                inventory.parts[parent] = inventory.joined(inventory.parts[index], inventory.parts[parent]);
            }
        }
        inventory
    }

    /// Where an entry leads, as written, if it is a link to another page.
    pub fn href(&self, index: usize) -> Option<&'a str> {
        let node = self.tree.entries[index].node;
        is_link(self.dom, node).then(|| filled_attr(self.dom, node, "href"))?.filter(|href| leaves_page(href))
    }

    pub fn prices_in(&self, index: usize) -> &[Range<usize>] {
        let span = &self.tree.entries[index].span;
        let later = &self.prices[self.prices.partition_point(|price| price.start < span.start)..];
        &later[..later.partition_point(|price| price.end <= span.end)]
    }

    /// The prices that stand on a short line or beside a bare title, and not in a sentence about money.
    pub fn shown_prices(&self, index: usize) -> impl Iterator<Item = &Range<usize>> {
        let text = self.tree.text.as_bytes();
        let is_set_apart = move |price: &&Range<usize>| {
            let before =
                text[..price.start].iter().rev().take(PRICE_LINE_BYTES).take_while(|&&byte| byte != b'\n');
            let after = text[price.end..].iter().take(PRICE_LINE_BYTES).take_while(|&&byte| byte != b'\n');
            let holder = self
                .tree
                .holder(price)
                .map(|holder| (self.tree.entries[holder].node, self.tree.text_of(holder)));
            holder.is_some_and(|(node, text)| {
                let is_headline = heading_level(self.dom, node).is_some() || is_link(self.dom, node);
                text.len() <= price.len() + PRICE_LABEL_BYTES
                    || (!is_headline && before.count() + after.count() < PRICE_LINE_BYTES)
            })
        };
        self.prices_in(index).iter().take(MAX_PRICES).filter(is_set_apart)
    }

    fn add_own(&mut self, index: usize, link_around: Option<usize>) {
        let tag = self.dom.tag(self.tree.entries[index].node);
        let is_link = link_around == Some(index);
        let own = Parts {
            title: self.as_title(index, link_around),
            link: is_link.then_some(index),
            has_several_targets: false,
            links: usize::from(is_link),
            image: (tag == "img").then_some(index),
            time: (tag == "time").then_some(index),
        };
        let inner = self.parts[index];
        self.parts[index] = self.joined(own, inner);
        // Of a title in a title, the inner one has less around it.
        if let Some((outer, inner)) = own.title.zip(inner.title)
            && inner.kind >= outer.kind.min(TitleKind::LinkedName)
        {
            self.parts[index].title = Some(Title { kind: inner.kind.max(outer.kind), ..inner });
        }
    }

    fn as_title(&self, index: usize, link_around: Option<usize>) -> Option<Title> {
        let (node, text) = (self.tree.entries[index].node, self.tree.text_of(index));
        let is_heading = heading_level(self.dom, node).is_some();
        let is_link = link_around == Some(index);
        if text.is_empty() || !(is_heading || is_link || self.is_named_title(index)) {
            return None;
        }
        let price_bytes: usize = self.prices_in(index).iter().take(2).map(Range::len).sum();
        let first_line = text[..text.floor_char_boundary(MAX_TITLE_BYTES)].lines().next()?;
        if first_line.len() >= MAX_TITLE_BYTES - 3
            || price_bytes * 2 > text.len()
            || is_call_to_action(first_line)
        {
            return None;
        }
        let link = link_around.or(self.parts[index].link);
        let kind = match (is_heading, !is_heading && self.is_named_title(index), link.is_some()) {
            (true, _, true) => TitleKind::LinkedHeading,
            (true, _, false) => TitleKind::Heading,
            (_, true, true) => TitleKind::LinkedName,
            (_, true, false) => TitleKind::Named,
            // A link in the middle of a sentence is no title.
            _ if self.tree.starts_line(index) && text.chars().nth(MIN_LINK_TITLE_CHARS - 1).is_some() => {
                TitleKind::Link
            }
            _ => return None,
        };
        Some(Title { entry: index, kind, link })
    }

    fn is_named_title(&self, index: usize) -> bool {
        let node = self.tree.entries[index].node;
        let is_in = |list: &[&str], word: &str| list.iter().any(|listed| listed.eq_ignore_ascii_case(word));
        let names_title = |name: &str| {
            words(name).any(|word| is_in(TITLE_WORDS, word))
                && !words(name).any(|word| is_in(OTHER_TITLE_WORDS, word))
        };
        let values =
            ["class", "itemprop", "data-testid"].into_iter().filter_map(|name| self.dom.attr(node, name));
        values.flat_map(str::split_ascii_whitespace).any(names_title)
    }

    /// The parts of two stretches of the page, of which `first` comes first.
    fn joined(&self, first: Parts, second: Parts) -> Parts {
        // Among links and among headings of a kind, a short first one is usually a category.
        let length = |title: Title| self.tree.entries[title.entry].span.len();
        let title = match first.title.zip(second.title) {
            Some((a, b))
                if b.kind > a.kind || (b.kind == a.kind && length(a) < 25 && length(b) > 2 * length(a)) =>
            {
                Some(b)
            }
            _ => first.title.or(second.title),
        };
        let differ = first.link.zip(second.link).is_some_and(|(a, b)| self.href(a) != self.href(b));
        Parts {
            title,
            link: first.link.or(second.link),
            has_several_targets: first.has_several_targets || second.has_several_targets || differ,
            links: first.links + second.links,
            image: first.image.or(second.image),
            time: first.time.or(second.time),
        }
    }
}
