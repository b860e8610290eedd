//! Reads one card's fields out of its element.

use std::ops::Range;

use super::parts::{Inventory, is_call_to_action};
use super::{Card, Found};
use crate::shared::element::{class_mentions, filled_attr, link_target};
use crate::shared::strings::{excerpt, filled, mentions, rounded};

const TITLE_CHARS: usize = 200;
const SNIPPET_CHARS: usize = 300;
/// A line this long is a description; shorter ones are facts, such as a date, an author or a rating.
const MIN_SNIPPET_BYTES: usize = 40;
const META_CHARS: usize = 80;
const MAX_META: usize = 6;
/// How far into a card that the user chose its fields are looked for.
const MAX_LINES: usize = 200;

const FORMER_PRICE_CLASSES: &[&str] = &[
    "compare",
    "strike",
    "line-through",
    "price-old",
    "old-price",
    "oldprice",
    "price--old",
    "was-price",
    "price-was",
    "original",
    "list-price",
    "listprice",
    "msrp",
    "rrp",
    "saving",
];
const FORMER_PRICE_LABELS: &[&str] =
    &["save", "was", "rrp", "msrp", "uvp", "statt", "list price", "original price"];
/// Negations come first, since they contain what they negate.
const AVAILABILITY: &[(&str, &[&str])] = &[
    (
        "out_of_stock",
        &[
            "out of stock",
            "sold out",
            "not in stock",
            "currently unavailable",
            "ausverkauft",
            "nicht auf lager",
            "agotado",
            "rupture de stock",
            "esaurito",
        ],
    ),
    ("preorder", &["pre-order", "preorder", "pre order", "vorbestell"]),
    ("backorder", &["backorder", "back-order", "back order"]),
    ("in_stock", &["in stock", "auf lager", "en stock", "op voorraad"]),
];
/// These must be a whole line, or follow "Condition:", since they are ordinary words too.
const CONDITIONS: &[(&str, &[&str])] = &[
    ("refurbished", &["refurbished", "renewed", "certified refurbished"]),
    ("open_box", &["open box", "open-box"]),
    ("damaged", &["damaged", "for parts", "parts only"]),
    ("used", &["used", "pre-owned", "second-hand", "second hand"]),
    ("new", &["brand new", "new with tags", "new in box"]),
];

impl Inventory<'_> {
    /// None if the element has no text to call it by.
    pub fn describe(&self, Found { entry, score }: Found) -> Option<Card> {
        let (dom, tree, parts) = (self.dom, self.tree, self.parts[entry]);
        let node = |index: usize| tree.entries[index].node;
        let image_alt = parts.image.and_then(|image| filled(dom.attr(node(image), "alt")?, TITLE_CHARS));
        let title = self.title_text(entry).or_else(|| image_alt.clone())?;
        let around = || tree.lineage(entry).find(|&outer| self.href(outer).is_some());
        let link = parts.title.and_then(|title| title.link).or(parts.link).or_else(around);
        let price = self.price(entry);
        let lines = || tree.text_of(entry).lines().take(MAX_LINES);
        let is_price_line = |line: &str| {
            price.is_some() && line.len() < MIN_SNIPPET_BYTES && !super::price::prices(line).is_empty()
        };
        let remarks: Vec<&str> = lines()
            .map(|line| {
                line.strip_prefix(title.as_str())
                    .unwrap_or(line)
                    .trim_start_matches([' ', '-', '–', '—', ':', '|', '·'])
            })
            .filter(|line| line.contains(char::is_alphanumeric) && !title.contains(line))
            .filter(|line| !is_call_to_action(line) && !is_price_line(line))
            .collect();
        let snippet = remarks
            .iter()
            .copied()
            .filter(|line| line.len() >= MIN_SNIPPET_BYTES)
            .rev()
            .max_by_key(|line| line.len().min(SNIPPET_CHARS));
        let mut meta = Vec::new();
        for line in
            remarks.iter().filter(|&&line| Some(line) != snippet).map(|line| excerpt(line, META_CHARS))
        {
            if meta.len() < MAX_META && !meta.contains(&line) {
                meta.push(line);
            }
        }
        let stock = |(_, phrases): &&(&str, &[&str])| lines().any(|line| mentions(line, phrases));
        let is_offer = price.is_some()
            || remarks.iter().any(|line| {
                line.len() < MIN_SNIPPET_BYTES
                    && AVAILABILITY.iter().any(|(_, phrases)| mentions(line, phrases))
            });
        Some(Card {
            node: node(entry),
            r#ref: dom.reference(node(link.unwrap_or(entry))),
            url: link.and_then(|link| link_target(dom, node(link))).map(String::from),
            availability: AVAILABILITY.iter().find(stock).filter(|_| is_offer).map(|&(name, _)| name),
            condition: lines().find_map(condition),
            snippet: snippet.map(|line| excerpt(line, SNIPPET_CHARS)),
            date: parts.time.and_then(|time| {
                filled(filled_attr(dom, node(time), "datetime").unwrap_or(tree.text_of(time)), META_CHARS)
            }),
            score: rounded(score),
            title,
            price,
            image_alt,
            meta,
        })
    }

    /// A link may wrap a whole card. Then the title is its first line that could be one.
    fn title_text(&self, entry: usize) -> Option<String> {
        let title = self.parts[entry].title;
        let text = self.tree.text_of(title.map_or(entry, |title| title.entry));
        if title.is_some_and(|title| {
            title.kind >= super::parts::TitleKind::Heading && title.link != Some(title.entry)
        }) {
            return filled(text, TITLE_CHARS);
        }
        let is_title = |line: &&str| {
            line.len() >= 12 && super::price::prices(line).is_empty() && !is_call_to_action(line)
        };
        let is_short = |line: &&str| line.len() < 3 * MIN_SNIPPET_BYTES;
        filled(text.lines().take(3).find(is_title).filter(is_short).or(text.lines().next())?, TITLE_CHARS)
    }

    /// The price to pay now, if the card also shows a former price or a saving.
    fn price(&self, entry: usize) -> Option<String> {
        let current = self.shown_prices(entry).find(|price| !self.is_former(price, entry));
        let price = current.or_else(|| self.shown_prices(entry).next())?;
        let mut text = self.tree.text[price.clone()].to_owned();
        if let Some(at) = self.raised_cents(price) {
            text.insert(at - price.start, '.');
        }
        Some(text)
    }

    fn is_former(&self, price: &Range<usize>, card: usize) -> bool {
        let (dom, tree) = (self.dom, self.tree);
        let label = tree.text[..price.start].trim_end_matches([' ', ':']);
        let is_labelled = FORMER_PRICE_LABELS.iter().any(|word| {
            label
                .get(label.len().saturating_sub(word.len())..)
                .is_some_and(|end| end.eq_ignore_ascii_case(word))
        });
        let is_discount =
            tree.text[price.end..].get(..4).is_some_and(|after| after.eq_ignore_ascii_case(" off"));
        // An element that holds both prices may be named after either.
        let holders = tree.holder(price).into_iter().flat_map(|holder| tree.lineage(holder));
        let mut own = holders.take_while(|&holder| holder > card && self.prices_in(holder).len() <= 1);
        is_labelled
            || is_discount
            || own.any(|holder| {
                let node = tree.entries[holder].node;
                matches!(dom.tag(node), "del" | "s" | "strike")
                    || class_mentions(dom, node, FORMER_PRICE_CLASSES)
            })
    }

    /// Where the cents start in `$19<sup>99</sup>`, which would otherwise read as $1999.
    fn raised_cents(&self, price: &Range<usize>) -> Option<usize> {
        let text = &self.tree.text[price.clone()];
        let end = price.start + text.rfind(|c: char| c.is_ascii_digit())? + 1;
        let start = end.checked_sub(2).filter(|&start| start > price.start)?;
        let follows_digit = self.tree.text.as_bytes()[start - 1..end].iter().all(u8::is_ascii_digit);
        let is_own_element = || {
            self.tree
                .holder(&(start..end))
                .is_some_and(|holder| self.tree.entries[holder].span.start == start)
        };
        (follows_digit && is_own_element()).then_some(start)
    }
}

fn condition(line: &str) -> Option<&'static str> {
    let line = Some(line).filter(|line| line.len() < MIN_SNIPPET_BYTES)?.to_lowercase();
    let stated = line.strip_prefix("condition").map(|rest| rest.trim_start_matches([':', ' ']));
    let value = stated.unwrap_or(&line).split([',', '(', '·', '|']).next()?.split(" - ").next()?.trim();
    let named = CONDITIONS.iter().find(|(_, phrases)| phrases.contains(&value)).map(|&(name, _)| name);
    // By itself, "New" is a badge for a recent arrival.
    named.or((stated.is_some() && value == "new").then_some("new"))
}
