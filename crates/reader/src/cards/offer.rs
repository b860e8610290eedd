//! Which of the amounts in a card is its price.

use std::ops::Range;

use super::parts::Inventory;
use crate::shared::element::{class_mentions, heading_level, is_link};

/// How much may stand beside a price in its own element, or else on its line.
const PRICE_LABEL_BYTES: usize = 12;
const PRICE_LINE_BYTES: usize = 45;
const MAX_PRICES: usize = 8;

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

impl Inventory<'_> {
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

    /// The price to pay now, if the card also shows a former price or a saving.
    pub fn price(&self, entry: usize) -> Option<String> {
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
        let is_discount = tree.text[price.end..].split_at_checked(4).is_some_and(|(word, rest)| {
            word.eq_ignore_ascii_case(" off") && !rest.starts_with(char::is_alphabetic)
        });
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
