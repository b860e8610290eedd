//! `query_debug`: why a selector missed, and what the page offers to select by.

use std::cmp::Reverse;

use dom::Selector;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Match, describe};
use crate::Page;
use crate::blockmap::{Census, Counts};

const TOP_VALUES: usize = 12;
const MAX_IDS: usize = 20;

#[derive(Debug, Serialize)]
pub struct QueryDebug {
    pub selector: String,
    pub valid_selector: bool,
    pub error: Option<String>,
    pub matched_count: usize,
    pub sample_count: usize,
    pub samples: Vec<Match>,
    pub hints: Vec<String>,
    dom_summary: DomSummary,
    selector_hints: SelectorHints,
}

#[derive(Debug, Serialize)]
struct DomSummary {
    total_elements: usize,
    body_text_chars: usize,
    links: usize,
    buttons: usize,
    inputs: usize,
    headings: usize,
    images: usize,
    tables: usize,
    scripts: usize,
    json_scripts: usize,
}

#[derive(Debug, Serialize)]
struct SelectorHints {
    top_tags: Vec<Frequency>,
    top_classes: Vec<Frequency>,
    data_attrs: Vec<Frequency>,
    ids: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Frequency {
    value: String,
    count: usize,
}

/// A broken selector is part of the report, not an error. `is_shell` is the verdict on the page.
pub fn query_debug(page: &Page, selector: &str, limit: usize, is_shell: bool) -> QueryDebug {
    let (matched, error) = match Selector::parse(selector) {
        Ok(parsed) => (page.dom.select(page.document, &parsed), None),
        Err(error) => (Vec::new(), Some(error.to_string())),
    };
    let samples = describe(page.dom, &matched[..matched.len().min(limit)]);
    let census = Census::of(page);
    let mut hints = Vec::new();
    if let Some(error) = &error {
        hints.push(format!("selector_error: {error}"));
    } else if matched.is_empty() {
        hints.extend(miss_hints(&census, is_shell).map(str::to_owned));
    } else if matched.len() > samples.len() {
        hints.push(format!(
            "truncated_samples: {} of {} shown; query gives all",
            samples.len(),
            matched.len()
        ));
    }
    QueryDebug {
        selector: selector.to_owned(),
        valid_selector: error.is_none(),
        error,
        matched_count: matched.len(),
        sample_count: samples.len(),
        samples,
        hints,
        dom_summary: summarise(&census),
        selector_hints: selector_hints(page),
    }
}

fn miss_hints(census: &Census, is_shell: bool) -> impl Iterator<Item = &'static str> {
    [
        (true, "selector_miss: nothing matches; build on selector_hints, or search with find_text"),
        (is_shell, "thin_shell: scripts fill this page; navigate again with exec_scripts"),
        (census.json_scripts > 0, "embedded_json: the page carries JSON, which extract returns"),
        (
            census.has_shadow_roots || !census.frames.is_empty(),
            "Selectors do not enter shadow roots or frames; snapshot gives refs inside them",
        ),
    ]
    .into_iter()
    .filter_map(|(applies, hint)| applies.then_some(hint))
}

fn summarise(census: &Census) -> DomSummary {
    let Counts { links, buttons, inputs, headings, images, tables, .. } = census.counts;
    DomSummary {
        total_elements: census.elements,
        body_text_chars: census.text_chars,
        links,
        buttons,
        inputs,
        headings,
        images,
        tables,
        scripts: census.scripts,
        json_scripts: census.json_scripts,
    }
}

fn selector_hints(page: &Page) -> SelectorHints {
    let dom = page.dom;
    let root = page.body();
    let elements = || dom.descendants(root).filter(|&node| dom.element(node).is_some());
    let classes = elements().filter_map(|node| dom.attr(node, "class")).flat_map(str::split_ascii_whitespace);
    let attributes = elements().flat_map(|node| dom.attrs(node)).map(|attr| &*attr.name.local);
    SelectorHints {
        top_tags: commonest(elements().map(|node| dom.local_name(node))),
        top_classes: commonest(classes),
        data_attrs: commonest(attributes.filter(|name| name.starts_with("data-"))),
        ids: elements().filter_map(|node| dom.attr(node, "id")).take(MAX_IDS).map(str::to_owned).collect(),
    }
}

fn commonest<'a>(values: impl Iterator<Item = &'a str>) -> Vec<Frequency> {
    let mut counts = FxHashMap::<&str, usize>::default();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(value, count)| (Reverse(count), value));
    counts
        .into_iter()
        .take(TOP_VALUES)
        .map(|(value, count)| Frequency { value: value.into(), count })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shared::testing::with_page;

    #[test]
    fn a_miss_and_a_broken_selector_are_explained() {
        with_page("<p class='a b'>x<p class=b>y<script type=application/json>1</script>", |page| {
            let miss = query_debug(page, ".c", 10, false);
            assert!(miss.hints[0].starts_with("selector_miss") && miss.hints[1].starts_with("embedded_json"));
            let top = &miss.selector_hints.top_classes[0];
            assert_eq!((top.value.as_str(), top.count), ("b", 2));
            assert!(!query_debug(page, "p[", 10, false).valid_selector);
            assert!(query_debug(page, "p", 1, false).hints[0].starts_with("truncated_samples"));
        });
    }
}
