//! Reads one card's fields out of its element.

use url::Url;

use super::parts::{Inventory, TitleKind, is_call_to_action};
use super::price::prices;
use super::{Card, Found};
use crate::shared::element::{filled_attr, link_target};
use crate::shared::strings::{excerpt, filled, fold, head, rounded};

const TITLE_CHARS: usize = 200;
/// The bounds of a line that may be the title, and how many lines from the top it may be.
const MIN_TITLE_LINE_BYTES: usize = 12;
const MAX_TITLE_LINE_BYTES: usize = 160;
const TITLE_LINES: usize = 6;
const SNIPPET_CHARS: usize = 300;
/// A line this long is a description; shorter ones are facts, such as a date, an author or a rating.
const MIN_SNIPPET_BYTES: usize = 40;
const MIN_SNIPPET_WORDS: usize = 5;
/// The first line of this length is the description; if none is so long, the longest is.
const AMPLE_SNIPPET_BYTES: usize = 80;
/// A longer line is prose, whatever amounts it names.
const PRICE_LINE_BYTES: usize = 120;
const META_CHARS: usize = 80;
const MAX_META: usize = 6;
/// How far into a card that the user chose its fields are looked for.
const MAX_LINES: usize = 200;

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
/// These count only as a whole line, or after "Condition:".
const ORDINARY_WORDS: &[&str] = &["damaged", "for parts", "renewed", "used"];
const CONDITIONS: &[(&str, &[&str])] = &[
    ("refurbished", &["refurbished", "renewed"]),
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
        let lines: Vec<&str> = tree.text_of(entry).lines().take(MAX_LINES).collect();
        let image_alt = parts.image.and_then(|image| filled(dom.attr(node(image), "alt")?, TITLE_CHARS));
        let link = self.link(entry);
        let url = link.and_then(|link| link_target(dom, node(link)));
        let echoes = [image_alt.as_deref().unwrap_or_default(), url.as_ref().map_or("", Url::path)];
        let title = self.title(entry, &lines, &echoes.join(" ")).or_else(|| image_alt.clone())?;
        let price = self.price(entry);
        let (snippet, meta) = remarks(&lines, &title, price.is_some());
        let date = |time| filled_attr(dom, node(time), "datetime").unwrap_or(tree.text_of(time));
        Some(Card {
            node: node(entry),
            r#ref: dom.reference(node(link.unwrap_or(entry))),
            url: url.map(String::from),
            availability: availability(&lines, price.is_some()),
            condition: lines.iter().find_map(|line| condition(line, price.is_some())),
            date: parts.time.and_then(|time| filled(date(time), META_CHARS)),
            score: rounded(score),
            title,
            price,
            snippet,
            image_alt,
            meta,
        })
    }

    /// Failing a link of its own, a card has the one around it, or that of the term it describes.
    fn link(&self, entry: usize) -> Option<usize> {
        let tree = self.tree;
        let is = |index: usize, tag| self.dom.tag(tree.entries[index].node) == tag;
        let term = || tree.lineage(entry.checked_sub(1)?).find(|&before| is(before, "dt") && is(entry, "dd"));
        self.own_link(entry)
            .or_else(|| tree.lineage(entry).find(|&outer| self.href(outer).is_some()))
            .or_else(|| self.parts[term()?].link)
            .or(self.parts[entry].link.filter(|_| !self.parts[entry].has_several_targets))
    }

    /// The text of the title element, unless the card's image and address, in `echoes`, repeat another
    /// line and not that one: then the element was a badge or a category.
    fn title(&self, entry: usize, lines: &[&str], echoes: &str) -> Option<String> {
        let title = self.parts[entry].title;
        let text = self.tree.text_of(title.map_or(entry, |title| title.entry));
        let could_be = |line: &&str| {
            line.len() < MAX_TITLE_LINE_BYTES && prices(line).is_empty() && !is_call_to_action(line)
        };
        // A link may wrap the whole card. Then the title is its first line that could be one.
        let marked = match title {
            Some(title) if title.kind > TitleKind::Link && title.link != Some(title.entry) => text,
            _ => text
                .lines()
                .take(3)
                .filter(could_be)
                .find(|line| line.len() >= MIN_TITLE_LINE_BYTES)
                .or(text.lines().next())?,
        };
        let echoes = fold(echoes);
        let echoed = |line: &str| {
            let line = fold(head(line, TITLE_CHARS));
            let words: Vec<_> =
                line.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2).collect();
            let count = words.iter().filter(|word| echoes.contains(*word)).count();
            if count * 2 > words.len() { count } else { 0 }
        };
        let is_certain =
            title.is_some_and(|title| title.kind == TitleKind::LinkedHeading) || echoed(marked) > 0;
        let mut others = lines.iter().copied().take(TITLE_LINES).filter(|_| !is_certain).filter(could_be);
        filled(others.find(|line| echoed(line) > 1).unwrap_or(marked), TITLE_CHARS)
    }
}

/// The description and the short facts among a card's lines.
fn remarks(lines: &[&str], title: &str, is_priced: bool) -> (Option<String>, Vec<String>) {
    let remarks: Vec<&str> = lines
        .iter()
        .map(|line| {
            let rest = line
                .strip_prefix(title)
                .and_then(|rest| rest.trim_start().strip_prefix(['-', '–', '—', ':', '|', '·']));
            rest.unwrap_or(line).trim_start()
        })
        .filter(|line| {
            line.contains(char::is_alphanumeric) && !title.contains(line) && !is_call_to_action(line)
        })
        .collect();
    let prices_in =
        |line: &str| if is_priced && line.len() < PRICE_LINE_BYTES { prices(line) } else { Vec::new() };
    let is_prose = |line: &&str| {
        let has_words = line.split(' ').nth(MIN_SNIPPET_WORDS - 1).is_some()
            || !line.contains(|c: char| c.is_ascii_alphabetic());
        line.len() >= MIN_SNIPPET_BYTES
            && has_words
            && (prices_in(line).is_empty()
                || line.ends_with(|c: char| !c.is_numeric()) && prices_in(line).len() == 1)
    };
    let snippet =
        remarks.iter().copied().filter(is_prose).rev().max_by_key(|line| line.len().min(AMPLE_SNIPPET_BYTES));
    // A line with a price is a fact only if it adds a unit or a term: "$9 per month".
    let is_fact = |line: &&&str| match prices_in(line).as_slice() {
        [] => true,
        [price] => line[price.end..].contains(char::is_alphabetic),
        _ => false,
    };
    let mut meta = Vec::new();
    for line in remarks.iter().filter(|&&line| Some(line) != snippet).filter(is_fact) {
        let line = excerpt(
            line.strip_prefix(title).filter(|rest| rest.starts_with(' ')).unwrap_or(line),
            META_CHARS,
        );
        if meta.len() < MAX_META && !meta.contains(&line) {
            meta.push(line);
        }
    }
    (snippet.map(|line| excerpt(line, SNIPPET_CHARS)), meta)
}

/// Without a price, only a short line counts: an article may be about what has sold out.
fn availability(lines: &[&str], is_priced: bool) -> Option<&'static str> {
    // "In Stockholm" is not "in stock", though "backordered" is "backorder".
    let holds = |line: &str, phrase: &str| {
        line.match_indices(phrase).any(|(at, _)| {
            let goes_on =
                phrase.ends_with("stock") && line[at + phrase.len()..].starts_with(char::is_lowercase);
            !goes_on && !line[..at].ends_with(char::is_alphabetic)
        })
    };
    let lines = lines.iter().filter(|line| is_priced || line.len() < MIN_SNIPPET_BYTES);
    let lines: Vec<_> = lines.map(|line| line.to_lowercase()).collect();
    let says = |phrases: &[&str]| lines.iter().any(|line| phrases.iter().any(|phrase| holds(line, phrase)));
    AVAILABILITY.iter().find(|(_, phrases)| says(phrases)).map(|&(name, _)| name)
}

fn condition(line: &str, is_priced: bool) -> Option<&'static str> {
    let line = head(line, TITLE_CHARS).to_lowercase();
    let stated = line.split_once("condition:").map(|(_, rest)| rest);
    let value = stated.unwrap_or(&line).split([',', '.', '(', '·', '|']).next()?.split(" - ").next()?.trim();
    let fits = |phrase: &&str| {
        value == *phrase || (is_priced && !ORDINARY_WORDS.contains(phrase) && line.contains(phrase))
    };
    let named = CONDITIONS.iter().find(|(_, phrases)| phrases.iter().any(fits)).map(|&(name, _)| name);
    // By itself, "New" is a badge for a recent arrival.
    named.or((stated.is_some() && value == "new").then_some("new"))
}
