//! Data in attributes: `meta` tags and microdata.

use dom::{Dom, Edge, NodeId};
use serde_json::{Map, Value};

use crate::Page;
use crate::shared::element::{filled_attr, shown_attr, unstyled_text};

/// Items nested deeper than this give their properties to the item around them.
const MAX_ITEM_DEPTH: usize = 24;
const MAX_NAMES: usize = 4;
const PROPERTY_CHARS: usize = 5000;

/// Open Graph and its kin. Of a repeated tag the first counts, as Open Graph says.
pub fn meta_tags(page: &Page) -> Option<Value> {
    let dom = page.dom;
    let is_wanted = |name: &String| {
        matches!(name.as_str(), "description" | "keywords" | "author")
            || ["og:", "twitter:", "article:", "product:"].iter().any(|prefix| name.starts_with(prefix))
    };
    let (mut tags, mut canonical) = (Map::new(), None);
    for node in dom.descendants(page.document) {
        match dom.tag(node) {
            "meta" => {
                let names = ["property", "name"].into_iter().filter_map(|name| filled_attr(dom, node, name));
                let name = names.map(str::to_ascii_lowercase).find(is_wanted);
                if let Some((name, content)) = name.zip(filled_attr(dom, node, "content")) {
                    tags.entry(name).or_insert(content.into());
                }
            }
            "link" if dom.attr(node, "rel").is_some_and(|rel| rel.eq_ignore_ascii_case("canonical")) => {
                canonical = canonical.or_else(|| dom.resolve_url(node, filled_attr(dom, node, "href")?));
            }
            _ => {}
        }
    }
    if tags.is_empty() {
        return None;
    }
    let title = Some(dom.title(page.document)).filter(|title| !title.is_empty());
    tags.extend(title.map(|title| ("_title".to_owned(), title.into())));
    tags.extend(canonical.map(|url| ("_canonical".to_owned(), url.as_str().into())));
    Some(tags.into())
}

/// The one top-level item, or a list of them. `itemref` is not followed.
///
/// <https://html.spec.whatwg.org/multipage/microdata.html#json>
pub fn microdata(page: &Page) -> Option<Value> {
    let dom = page.dom;
    let (mut open, mut items) = (Vec::<(NodeId, Map<String, Value>)>::new(), Vec::new());
    for edge in dom.traverse(page.document) {
        match edge {
            Edge::Open(node) if dom.has_attr(node, "itemscope") && open.len() < MAX_ITEM_DEPTH => {
                let kind = filled_attr(dom, node, "itemtype").map(|kind| ("@type".to_owned(), kind.into()));
                open.push((node, kind.into_iter().collect()));
            }
            Edge::Open(node) => {
                if let Some(((_, item), names)) = open.last_mut().zip(dom.attr(node, "itemprop")) {
                    let value = Value::String(property_value(dom, node));
                    names
                        .split_ascii_whitespace()
                        .take(MAX_NAMES)
                        .for_each(|name| add(item, name, value.clone()));
                }
            }
            Edge::Close(node) => {
                let Some((_, item)) = open.pop_if(|(scope, _)| *scope == node) else { continue };
                // Under only its first name, since a copy at each level would grow exponentially.
                let name = dom.attr(node, "itemprop").and_then(|names| names.split_ascii_whitespace().next());
                match open.last_mut().zip(name) {
                    _ if item.keys().all(|key| key == "@type") => {}
                    Some(((_, outer), name)) => add(outer, name, item.into()),
                    None => items.push(Value::from(item)),
                }
            }
        }
    }
    if items.len() > 1 { Some(items.into()) } else { items.pop() }
}

/// A property that is given again becomes a list.
fn add(item: &mut Map<String, Value>, name: &str, value: Value) {
    match item.get_mut(name) {
        Some(Value::Array(values)) => values.push(value),
        Some(first) => *first = vec![first.take(), value].into(),
        None => drop(item.insert(name.to_owned(), value)),
    }
}

/// <https://html.spec.whatwg.org/multipage/microdata.html#values>. Sites put `content` on any element.
fn property_value(dom: &Dom, element: NodeId) -> String {
    let url = |name| dom.resolve_url(element, dom.attr(element, name)?).map(String::from);
    let attr = |name| shown_attr(dom, element, name).map(str::to_owned);
    let stated = attr("content").or_else(|| match dom.tag(element) {
        "a" | "area" | "link" => url("href"),
        "audio" | "embed" | "iframe" | "img" | "source" | "track" | "video" => url("src"),
        "object" => url("data"),
        "data" | "meter" => attr("value"),
        "time" => attr("datetime"),
        _ => None,
    });
    stated.unwrap_or_else(|| unstyled_text(dom, element, PROPERTY_CHARS))
}
