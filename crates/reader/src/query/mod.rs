//! `query`, `query_debug` and `text`: what a CSS selector matches, hidden or not.

mod debug;
mod raw_text;

use dom::{Dom, NodeId, Ref, Selector};
use serde::{Serialize, Serializer};

pub use self::debug::{QueryDebug, query_debug};
use self::raw_text::RawTexts;
use crate::Page;
use crate::shared::element::{shown_attr, unstyled_text};
use crate::shared::strings::head;

/// How much of an element's text a result shows.
pub(crate) const TEXT_CHARS: usize = 200;

/// An element, as results name it.
#[derive(Clone, Debug, Serialize)]
pub struct El {
    pub r#ref: Ref,
    pub tag: String,
    #[serde(serialize_with = "as_map")]
    pub attrs: Vec<(String, String)>,
    pub text: String,
}

impl El {
    pub fn of(dom: &Dom, node: NodeId) -> El {
        El::with_text(dom, node, unstyled_text(dom, node, TEXT_CHARS))
    }

    pub(crate) fn with_text(dom: &Dom, node: NodeId, text: String) -> El {
        let attrs = dom.attrs(node).iter().map(|attr| {
            let name = dom::names::qualified(&attr.name).to_string();
            let masked = if name == "value" { shown_attr(dom, node, &name) } else { None };
            (name, masked.unwrap_or(&attr.value).to_owned())
        });
        El {
            r#ref: dom.reference(node),
            tag: dom.local_name(node).to_lowercase(),
            attrs: attrs.collect(),
            text,
        }
    }
}

fn as_map<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

#[derive(Debug, Serialize)]
pub struct Match {
    #[serde(flatten)]
    pub element: El,
    pub text_chars: usize,
    pub text_truncated: bool,
}

/// Every match, in document order.
pub fn query(page: &Page, selector: &Selector) -> Vec<Match> {
    describe(page.dom, &page.dom.select(page.document, selector))
}

/// The trimmed `textContent` of the first match; without a selector, of the body.
pub fn text(page: &Page, selector: Option<&Selector>) -> Option<String> {
    let (dom, document) = (page.dom, page.document);
    let node = match selector {
        Some(selector) => dom.select_first(document, selector),
        None => dom.body(document).or_else(|| dom.document_element(document)),
    };
    node.map(|node| dom.text_content(node).trim().to_owned())
}

fn describe(dom: &Dom, nodes: &[NodeId]) -> Vec<Match> {
    let texts = RawTexts::of(dom, nodes);
    let describe_one = |&node| {
        let (text, text_chars) = texts.trimmed(node);
        let element = El::with_text(dom, node, head(text, TEXT_CHARS).to_owned());
        Match { element, text_chars, text_truncated: text_chars > TEXT_CHARS }
    };
    nodes.iter().map(describe_one).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::shared::testing::{selector, to_json, with_page};

    #[test]
    fn nested_matches_have_their_own_trimmed_text() {
        let html = format!("<div> a <div> é </div><div> </div>{} </div>", "🐟".repeat(300));
        with_page(&html, |page| {
            let found = query(page, &selector("div"));
            let sizes: Vec<_> =
                found.iter().map(|m| (m.text_chars, m.element.text.chars().count())).collect();
            assert_eq!(sizes, [(306, 200), (1, 1), (0, 0)]);
            assert!(found[0].text_truncated && found[1].element.text == "é");
        });
    }

    #[test]
    fn only_a_password_is_masked() {
        with_page("<input type=PASSWORD value=word><input value=word>", |page| {
            let found = to_json(query(page, &selector("input")));
            assert_eq!(found[0]["attrs"], json!({"type": "PASSWORD", "value": "[REDACTED]"}));
            assert_eq!(found[1]["attrs"], json!({"value": "word"}));
        });
    }

    #[test]
    fn text_is_raw_and_null_on_a_miss() {
        with_page("<p> a  <i hidden>b</i> </p>", |page| {
            assert_eq!(text(page, None).as_deref(), Some("a  b"));
            assert_eq!(text(page, Some(&selector("h1"))), None);
        });
    }
}
