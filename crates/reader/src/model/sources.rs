//! Forms, cards, tables, passages and links, each turned into objects.

use super::{Action, Fields, Object, ObjectKind};
use crate::Page;
use crate::blockmap::entries;
use crate::cards::Card;
use crate::routes::{FormRoute, LinkRoute};
use crate::shared::element::{class_mentions, heading_level};
use crate::shared::goal::Goal;
use crate::shared::provenance::Provenance;
use crate::shared::strings::{excerpt, filled, head, mentions};
use crate::shared::text_tree::TextTree;
use crate::snapshot::Names;
use crate::table::{Grid, column_names, is_layout, is_table};

/// Without a goal these order the kinds: what the page offers, then what it says, then where it leads.
const TABLE_CONFIDENCE: f64 = 0.8;
const PASSAGE_CONFIDENCE: f64 = 0.5;
const LINK_SHARE: f64 = 0.45;

const TITLE_CHARS: usize = 120;
const PASSAGE_CHARS: usize = 500;
const MIN_PASSAGE_BYTES: usize = 80;
/// How many passages stand for the page's text without a goal, and with one.
const OPENING_PASSAGES: usize = 3;
const MATCHING_PASSAGES: usize = 8;
/// How many elements around a line may make it a heading or a label.
const INLINE_LEVELS: usize = 4;
/// How much of a table or a passage is searched for the goal.
const SEARCHED_CHARS: usize = 5000;

pub fn form(route: FormRoute, goal: &Goal) -> Object {
    let kind = if route.is_search { ObjectKind::SearchForm } else { ObjectKind::Form };
    let url = route.query_url.as_ref().unwrap_or(&route.action);
    let submit =
        Action { kind: "submit", method: Some(route.method), ..Action::open(url, Some(route.r#ref)) };
    let serializable_fields = entries(&route.controls);
    Object {
        label: Some(route.label),
        actions: vec![submit],
        fields: Some(Fields::Form {
            action: route.action,
            method: route.method,
            controls: route.controls,
            serializable_fields,
        }),
        ..Object::new(kind, route.standing + 0.2 * f64::from(route.is_search), route.provenance)
            .scored(goal, route.matched_terms)
    }
}

/// `confidence` is that of the card's listing, so that sorting keeps the listing's order.
pub fn card(page: &Page, card: Card, confidence: f64, goal: &Goal) -> Object {
    let is_called = |words: &[&str]| {
        class_mentions(page.dom, card.node, words)
            || card.url.as_ref().is_some_and(|url| mentions(url, words))
    };
    let kind = match () {
        () if is_called(&["course"]) => ObjectKind::CourseCard,
        () if card.price.is_some() || is_called(&["product-card", "product_card"]) => ObjectKind::ProductCard,
        () if is_called(&["model-card", "/models/"]) => ObjectKind::ModelCard,
        () if card.date.is_some()
            || page.dom.tag(card.node) == "article"
            || is_called(&["article", "post", "blog", "news"]) =>
        {
            ObjectKind::ArticleCard
        }
        () => ObjectKind::Card,
    };
    let matched_terms =
        goal.matched(&[&card.title, card.snippet.as_deref().unwrap_or_default(), &card.meta.join(" ")]);
    let Card { title, url, price, availability, condition, snippet, meta: tags, date, node, .. } = card;
    Object {
        title: Some(title),
        actions: url.iter().map(|url| Action::open(url, Some(card.r#ref))).collect(),
        url,
        snippet,
        fields: Some(Fields::Card { price, availability, condition, date, tags }),
        ..Object::new(kind, confidence, Provenance::of_element(page.dom, node)).scored(goal, matched_terms)
    }
}

pub fn link(link: LinkRoute, goal: &Goal) -> Object {
    let (route, kind) = (link.route, if link.in_chrome { ObjectKind::NavLink } else { ObjectKind::Link });
    Object {
        label: Some(route.label),
        actions: vec![Action::open(&route.url, Some(link.r#ref))],
        url: Some(route.url),
        fields: Some(Fields::Link { chrome: link.in_chrome, nearby_heading: link.nearby_heading }),
        ..Object::new(kind, route.score * LINK_SHARE, route.provenance).scored(goal, route.matched_terms)
    }
}

/// The entries outside the site's chrome, each with the last heading before it.
fn under_headings<'a>(
    page: &'a Page,
    tree: &'a TextTree,
) -> impl Iterator<Item = (usize, Option<usize>)> + 'a {
    let content = (0..tree.entries.len()).filter(|&index| !tree.entries[index].zone.is_chrome());
    content.scan(None, |heading, index| {
        *heading = heading_level(page.dom, tree.entries[index].node).map(|_| index).or(*heading);
        Some((index, *heading))
    })
}

pub fn tables(page: &Page, tree: &TextTree, goal: &Goal) -> Vec<Object> {
    let names = Names::new(page);
    let table = |(index, heading): (usize, Option<usize>)| {
        let node = Some(tree.entries[index].node)
            .filter(|&node| is_table(page.dom, node) && !is_layout(page, node))?;
        let grid = Grid::of(page, node);
        let headers = if grid.header_rows() > 0 { column_names(page, &grid) } else { Vec::new() };
        let title =
            filled(&names.name(node), TITLE_CHARS).or_else(|| filled(tree.text_of(heading?), TITLE_CHARS));
        let matched_terms =
            goal.matched(&[title.as_deref().unwrap_or_default(), head(tree.text_of(index), SEARCHED_CHARS)]);
        Some(Object {
            title,
            fields: Some(Fields::Table { headers, row_count: grid.height() - grid.header_rows() }),
            ..Object::new(ObjectKind::Table, TABLE_CONFIDENCE, Provenance::of_element(page.dom, node))
                .scored(goal, matched_terms)
        })
    };
    under_headings(page, tree)
        .filter(|&(index, _)| !tree.text_of(index).is_empty())
        .filter_map(table)
        .collect()
}

/// The paragraphs that best match the goal or, without one, the first. `is_taken` marks those in cards.
pub fn passages(page: &Page, tree: &TextTree, goal: &Goal, is_taken: &[bool]) -> Vec<Object> {
    let least = if goal.is_empty() { MIN_PASSAGE_BYTES } else { MIN_PASSAGE_BYTES / 4 };
    let is_heading = |index: usize| heading_level(page.dom, tree.entries[index].node).is_some();
    let (mut found, mut heading, mut start) = (Vec::new(), "", 0);
    for line in tree.text.split('\n') {
        let range = start..start + line.len();
        start = range.end + 1;
        let Some(holder) = tree.holder(&range).filter(|&holder| !tree.entries[holder].zone.is_chrome())
        else {
            continue;
        };
        let around = || tree.lineage(holder).take(INLINE_LEVELS);
        let is_label = |index: usize| {
            matches!(page.dom.tag(tree.entries[index].node), "a" | "button" | "option" | "pre")
        };
        if around().any(is_heading) {
            heading = head(line, TITLE_CHARS);
        } else if line.len() >= least && !is_taken[holder] && !around().any(is_label) {
            let matched_terms = goal.matched(&[heading, head(line, SEARCHED_CHARS)]);
            found.extend((goal.is_empty() || !matched_terms.is_empty()).then_some((
                holder,
                line,
                heading,
                matched_terms,
            )));
        }
    }
    found.sort_by_key(|(.., matched_terms)| std::cmp::Reverse(matched_terms.len()));
    found.truncate(if goal.is_empty() { OPENING_PASSAGES } else { MATCHING_PASSAGES });
    let passage = |(holder, line, heading, matched_terms): (usize, &str, &str, _)| {
        let provenance = Provenance::of_element(page.dom, tree.entries[holder].node);
        Object {
            title: filled(heading, TITLE_CHARS),
            text: Some(excerpt(line, PASSAGE_CHARS)),
            ..Object::new(ObjectKind::AnswerBlock, PASSAGE_CONFIDENCE, provenance).scored(goal, matched_terms)
        }
    };
    found.into_iter().map(passage).collect()
}
