//! The schema.org items of a page, from JSON-LD or microdata, and which of them is the page itself.

use dom::{Dom, ParseLimits, RefCounter};
use serde_json::Value;

use crate::shared::strings::collapse;

/// Endings of the types that a page's own work has, the likeliest first. A review or a comment on the page
/// has an author too.
const WORKS: [&[&str]; 3] = [
    &["Article", "Posting", "Report", "Recipe", "HowTo", "Question", "Thesis", "APIReference", "Dataset"],
    &["Page", "CreativeWork"],
    &["VideoObject", "Episode", "Review"],
];
const MAX_ITEMS: usize = 500;

pub(super) struct Items<'a> {
    all: Vec<&'a Value>,
    works: Vec<&'a Value>,
}

impl<'a> Items<'a> {
    pub fn of(values: &'a [Value]) -> Self {
        let mut all: Vec<&Value> = values.iter().flat_map(each).take(MAX_ITEMS).collect();
        let mut next = 0;
        while let Some(&item) = all.get(next) {
            let inner = ["@graph", "mainEntity"].into_iter().flat_map(|key| each(&item[key]));
            all.extend(inner.take(MAX_ITEMS - all.len()));
            next += 1;
        }
        let of_kind = |kinds: &[&str]| {
            let items: Vec<_> = all.iter().copied().filter(|item| is_any(item, kinds)).collect();
            // Many of one kind are a list of other pages.
            items.first().copied().filter(|_| items.len() <= 3)
        };
        let is_of_product = all.iter().any(|item| is_any(item, &["Product"]));
        let works =
            WORKS[..if is_of_product { 2 } else { 3 }].iter().filter_map(|kinds| of_kind(kinds)).collect();
        Self { all, works }
    }

    /// The values that the page's work has for these properties.
    pub fn texts(&self, properties: &[&str]) -> impl Iterator<Item = String> {
        let values = self.works.iter().flat_map(move |work| properties.iter().map(move |&key| &work[key]));
        values.flat_map(each).filter_map(text)
    }

    pub fn authors(&self) -> Vec<String> {
        let names =
            |people: &'a Value| each(people).filter_map(|person| self.name(person)).collect::<Vec<_>>();
        let lists = self.works.iter().flat_map(|work| [&work["author"], &work["creator"]]).map(names);
        lists.into_iter().find(|names| !names.is_empty()).unwrap_or_default()
    }

    pub fn site(&self) -> Option<String> {
        let sites = self.all.iter().copied().filter(|item| is_any(item, &["WebSite"]));
        sites
            .chain(self.works.iter().flat_map(|work| each(&work["publisher"])))
            .find_map(|item| self.name(item))
    }

    /// The name of an item that is given in place, by reference, or as only its name.
    fn name(&self, item: &Value) -> Option<String> {
        let own = |item: &Value| {
            let parts = || Some(format!("{} {}", text(&item["givenName"])?, text(&item["familyName"])?));
            each(&item["name"]).find_map(text).or_else(parts)
        };
        let id = item.get("@id").unwrap_or(item);
        let mut referred = self.all.iter().filter(|other| id.is_string() && other["@id"] == *id);
        own(item).or_else(|| referred.find_map(|other| own(other))).or_else(|| text(item))
    }
}

/// The members of a list, or the one value that stands for a list.
fn each(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter(|value| !value.is_null())
}

fn is_any(item: &Value, kinds: &[&str]) -> bool {
    each(&item["@type"]).filter_map(Value::as_str).any(|name| kinds.iter().any(|kind| name.ends_with(kind)))
}

/// Templates escape these strings as if they were HTML.
fn text(value: &Value) -> Option<String> {
    let text = value.get("@value").unwrap_or(value).as_str()?;
    let mut plain = collapse(text);
    if text.contains("</") || (text.contains('&') && text.contains(';')) {
        let mut dom = Dom::new(RefCounter::default());
        let document = dom.document();
        dom.parse_html(document, text, ParseLimits::default());
        plain = collapse(&dom.text_content(dom.body(document)?));
    }
    Some(plain).filter(|plain| !plain.is_empty())
}
