//! What each element holds that a card is made of, gathered from the leaves up in one pass.

use std::ops::Range;

use dom::Dom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::price::prices;
use crate::shared::element::{filled_attr, heading_level, is_link, leaves_page};
use crate::shared::text_tree::TextTree;
use crate::text::words;

const MAX_TITLE_BYTES: usize = 400;
const CATEGORY_BYTES: usize = 25;
/// A link with less text than this is an icon, a count or a tag.
const MIN_LINK_TITLE_CHARS: usize = 4;
/// A link's text that leads to this many places is a label, such as "Reply", in whatever language.
const LABEL_TARGETS: usize = 3;

/// Words in the class of an element that is the title of its card, and of one that is some other title.
const TITLE_WORDS: &[&str] = &["title", "titleline", "name", "headline", "heading", "subject"];
const OTHER_TITLE_WORDS: &[&str] = &[
    "author",
    "badge",
    "brand",
    "cat",
    "category",
    "label",
    "manufacturer",
    "price",
    "section",
    "site",
    "source",
    "sub",
    "tag",
    "user",
    "vendor",
];

/// Link and button texts that say what to do with a card rather than what it is.
const CALLS_TO_ACTION: &[&str] = &[
    "add to bag",
    "add to basket",
    "add to cart",
    "add to wishlist",
    "buy now",
    "choose options",
    "compare",
    "continue reading",
    "details",
    "learn more",
    "mehr erfahren",
    "more info",
    "more",
    "quick add",
    "quick shop",
    "quick view",
    "read article",
    "read more",
    "see details",
    "see more",
    "select options",
    "shop now",
    "view details",
    "view more",
    "view options",
    "view product",
    "weiterlesen",
];

pub fn is_call_to_action(text: &str) -> bool {
    let mut rest = text.trim_matches(|c: char| !c.is_alphanumeric());
    let starts =
        |text: &str, call: &str| text.get(..call.len()).is_some_and(|start| start.eq_ignore_ascii_case(call));
    while let Some(call) = CALLS_TO_ACTION.iter().find(|call| starts(rest, call)) {
        rest = rest[call.len()..].trim_start();
        if rest.is_empty() {
            return true;
        }
    }
    false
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
    pub link_bytes: usize,
    /// The first link around an image.
    pub image_link: Option<usize>,
    pub image: Option<usize>,
    pub time: Option<usize>,
}

pub struct Inventory<'a> {
    pub dom: &'a Dom,
    pub tree: &'a TextTree,
    pub parts: Vec<Parts>,
    prices: Vec<Range<usize>>,
    /// Where the links with each text lead.
    targets: FxHashMap<&'a str, FxHashSet<&'a str>>,
}

impl<'a> Inventory<'a> {
    pub fn of(dom: &'a Dom, tree: &'a TextTree) -> Self {
        let count = tree.entries.len();
        let mut inventory = Inventory {
            dom,
            tree,
            parts: vec![Parts::default(); count],
            prices: prices(&tree.text),
            targets: FxHashMap::default(),
        };
        let mut link_around: Vec<Option<usize>> = Vec::with_capacity(count);
        for (index, entry) in tree.entries.iter().enumerate() {
            let href = inventory.href(index);
            link_around.push(href.map(|_| index).or_else(|| link_around[entry.parent?]));
            if let Some(href) = href.filter(|_| entry.span.len() < MAX_TITLE_BYTES) {
                inventory.targets.entry(tree.text_of(index)).or_default().insert(href);
            }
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

    /// The link that stands for the whole element. The section of an article has a heading and links
    /// too, but they lie in sentences and lead to many places.
    pub fn own_link(&self, index: usize) -> Option<usize> {
        let parts = self.parts[index];
        let stands_alone = |&link: &usize| {
            let text = self.tree.text_of(link);
            is_call_to_action(text)
                || (!parts.has_several_targets && (text.is_empty() || self.tree.starts_line(link)))
        };
        parts.title.and_then(|title| title.link).or(parts.image_link).or(parts.link.filter(stands_alone))
    }

    fn add_own(&mut self, index: usize, link_around: Option<usize>) {
        let tag = self.dom.tag(self.tree.entries[index].node);
        let is_link = link_around == Some(index);
        let own = Parts {
            title: self.as_title(index, link_around),
            link: is_link.then_some(index),
            has_several_targets: false,
            links: usize::from(is_link),
            link_bytes: if is_link { self.tree.text_of(index).len() } else { 0 },
            image_link: link_around.filter(|_| tag == "img"),
            image: (tag == "img").then_some(index),
            time: (tag == "time").then_some(index),
        };
        let inner = self.parts[index];
        self.parts[index] = self.joined(own, inner);
        // Of a title in a title, the inner one has less around it, unless it is only a part of a short name.
        let is_short_name = self.tree.text_of(index).len() < 2 * CATEGORY_BYTES && inner.links == 0;
        if let Some((outer, inner)) = own.title.zip(inner.title)
            && inner.kind >= outer.kind.min(TitleKind::LinkedName)
            && !(is_short_name && inner.kind == outer.kind && !is_link)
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
        let is_category = |a, b| length(a) < CATEGORY_BYTES && length(b) > 2 * length(a);
        let is_label = |title: Title| {
            let targets = || self.targets.get(self.tree.text_of(title.entry));
            title.kind == TitleKind::Link
                && length(title) < CATEGORY_BYTES
                && targets().is_some_and(|targets| targets.len() >= LABEL_TARGETS)
        };
        let title = match first.title.zip(second.title) {
            Some((a, b)) if is_label(a) != is_label(b) => Some(if is_label(a) { b } else { a }),
            Some((a, b)) if b.kind > a.kind || (b.kind == a.kind && is_category(a, b)) => Some(b),
            _ => first.title.or(second.title),
        };
        let differ = first.link.zip(second.link).is_some_and(|(a, b)| self.href(a) != self.href(b));
        Parts {
            title,
            link: first.link.or(second.link),
            has_several_targets: first.has_several_targets || second.has_several_targets || differ,
            links: first.links + second.links,
            link_bytes: first.link_bytes + second.link_bytes,
            image_link: first.image_link.or(second.image_link),
            image: first.image.or(second.image),
            time: first.time.or(second.time),
        }
    }
}
