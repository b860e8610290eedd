//! The author and the dates that a page shows, near its title.

use dom::{Dom, Edge, NodeId};

use super::{dates, names};
use crate::Page;
use crate::shared::element::{Zone, filled_attr};
use crate::shared::strings::mentions;
use crate::text::words;

/// A byline lies within this much text after the title, or this much before it. One that is marked as the
/// author's may be anywhere after.
const REACH_AFTER: usize = 1200;
const REACH_BEFORE: usize = 200;
const MAX_LINE_CHARS: usize = 160;
/// Longer text that no word introduces is a biography or a sentence.
const MAX_BARE_WORDS: usize = 6;
const AUTHOR_NAMES: &[&str] = &["author", "authors", "autor", "auteur", "byline", "writer"];
const DATE_NAMES: &[&str] = &["date", "dateline", "posted", "pubdate", "published", "timestamp", "updated"];
/// Parts whose authors and dates are not the page's.
const OTHERS: &[&str] =
    &["comment", "comments", "related", "recommended", "review", "reviews", "sidebar", "testimonial"];
const UPDATES: &[&str] = &["updated", "modified", "edited", "aktualisiert", "mis à jour", "actualizado"];

#[derive(Default)]
pub(super) struct Byline {
    pub authors: Vec<String>,
    pub published: Option<String>,
    pub modified: Option<String>,
}

/// An element that may be part of the byline, and how much text comes before it.
struct Candidate {
    node: NodeId,
    at: usize,
    /// Its markup says that it names the author.
    is_marked: bool,
}

impl Byline {
    pub fn of(page: &Page, heading: Option<NodeId>) -> Self {
        let dom = page.dom;
        let (candidates, title_at) = candidates(page, heading);
        let is_near =
            |at: usize| (title_at.saturating_sub(REACH_BEFORE)..=title_at + REACH_AFTER).contains(&at);
        let mut byline = Self::default();
        // Those after the title come first.
        let (before, after) = candidates.split_at(candidates.partition_point(|found| found.at < title_at));
        let near = after.iter().chain(before).filter(|found| is_near(found.at));
        let far = after.iter().filter(|found| found.is_marked && !is_near(found.at));
        for Candidate { node, at, is_marked } in near.chain(far) {
            let line = page.text_up_to(*node, MAX_LINE_CHARS + 1);
            if line.chars().count() > MAX_LINE_CHARS {
                continue;
            }
            let authors = authors(page, *node, &line, *is_marked);
            // "By the end of 4 May" starts as a byline does.
            if authors.is_empty() && !is_marked && names::after_credit(&line).is_some() {
                continue;
            }
            if byline.authors.is_empty() {
                byline.authors = authors;
            }
            if let Some(date) = is_near(*at)
                .then(|| dates::iso(filled_attr(dom, *node, "datetime").unwrap_or(&line)))
                .flatten()
            {
                let before =
                    dom.previous_sibling(*node).map(|before| page.text_up_to(before, MAX_LINE_CHARS));
                let class = dom.attr(*node, "class").filter(|class| !class.contains("published"));
                let start = &line[..dates::start_in(&line).unwrap_or(0)];
                let is_update = [before.as_deref(), class, Some(start)]
                    .into_iter()
                    .flatten()
                    .any(|text| mentions(text, UPDATES));
                if is_update { &mut byline.modified } else { &mut byline.published }.get_or_insert(date);
            }
        }
        byline
    }
}

/// The candidates in order, and how much text comes before the title.
fn candidates(page: &Page, heading: Option<NodeId>) -> (Vec<Candidate>, usize) {
    const MAX_CANDIDATES: usize = 200;
    let dom = page.dom;
    let around_title: Vec<NodeId> = heading.into_iter().flat_map(|heading| dom.ancestors(heading)).collect();
    let (mut found, mut at, mut title_at) = (Vec::new(), 0, 0);
    let mut walk = page.walk(page.body());
    while let Some(edge) = walk.next().filter(|_| found.len() < MAX_CANDIDATES) {
        let Edge::Open(node) = edge else { continue };
        if let Some(text) = dom.text(node) {
            // A line's first words, as in "By Ann Example".
            let is_credit = dom.previous_sibling(node).is_none() && is_credit(text);
            found.extend(dom.parent(node).filter(|_| is_credit).map(|node| Candidate {
                node,
                at,
                is_marked: false,
            }));
            at += text.trim().len();
        } else if Some(node) == heading {
            title_at = at;
            walk.skip_children();
        } else if is_elsewhere(dom, node) && node != page.body() && !around_title.contains(&node) {
            walk.skip_children();
        } else {
            let is_marked = is_named(dom, node, AUTHOR_NAMES);
            if is_marked || dom.tag(node) == "time" || is_named(dom, node, DATE_NAMES) {
                found.push(Candidate { node, at, is_marked });
            }
        }
    }
    (found, title_at)
}

fn is_credit(text: &str) -> bool {
    let start: String =
        text.trim_start().chars().take(16).map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
    names::after_credit(&(start + " ")).is_some()
}

fn is_elsewhere(dom: &Dom, node: NodeId) -> bool {
    let is_chrome = dom.tag(node) != "aside" && Zone::Content.enter(dom, node).is_chrome();
    is_chrome || matches!(dom.tag(node), "figcaption" | "blockquote") || is_named(dom, node, OTHERS)
}

fn is_named(dom: &Dom, node: NodeId, wanted: &[&str]) -> bool {
    let names =
        ["class", "id", "rel", "itemprop", "data-testid"].into_iter().filter_map(|name| dom.attr(node, name));
    names.flat_map(words).any(|word| wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(word)))
}

/// The names in a line: those of its links to authors' pages, else its words.
fn authors(page: &Page, element: NodeId, line: &str, is_marked: bool) -> Vec<String> {
    let dom = page.dom;
    let is_credited = names::after_credit(line).is_some();
    if !is_marked && !is_credited {
        return Vec::new();
    }
    let is_profile = |&node: &NodeId| {
        dom.tag(node) == "a"
            && (is_named(dom, node, AUTHOR_NAMES)
                || dom.attr(node, "href").is_some_and(|href| href.contains("/author")))
    };
    let is_name = |&node: &NodeId| node != element && is_named(dom, node, &["name", "fn"]);
    let texts = |test: &dyn Fn(&NodeId) -> bool| -> Vec<String> {
        let lines = dom.inclusive_descendants(element).filter(test).map(|node| page.text(node));
        lines
            .map(|line| names::in_byline(&line).to_owned())
            .filter(|name| looks_like_names(name, false))
            .collect()
    };
    // What a byline says on its later lines is a title or a date.
    let first_line = crate::shared::text_tree::TextTree::of(page, element).text;
    let first_line =
        first_line.lines().find(|line| names::after_credit(&format!("{line} ")) != Some("")).unwrap_or(line);
    // A `time` may say its date in any language.
    let time = dom.descendants(element).find(|&node| dom.tag(node) == "time").map(|time| page.text(time));
    let time_at = time.and_then(|time| first_line.find(&time)).filter(|&at| at > 0);
    let first_line = &first_line[..time_at.unwrap_or(first_line.len())];
    let whole = Some(names::in_byline(first_line)).filter(|names| looks_like_names(names, is_credited));
    let lists = [
        texts(&is_profile),
        texts(&is_name).into_iter().take(1).collect(),
        whole.map(str::to_owned).into_iter().collect(),
    ];
    lists.into_iter().find(|names| !names.is_empty()).unwrap_or_default()
}

/// Whether most words are capitalised, as in names and not in "By the end of May" or "About the author".
fn looks_like_names(text: &str, is_credited: bool) -> bool {
    let count = text.split_whitespace().count();
    let lower = text.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).count();
    (1..=if is_credited { 3 * MAX_BARE_WORDS } else { MAX_BARE_WORDS }).contains(&count)
        && (count == 1 || (2 * lower < count && !text.starts_with(char::is_lowercase)))
        && !text.starts_with(|c: char| c.is_ascii_digit())
        && !mentions(text, &["author", "follow", "updated", "share"])
}
