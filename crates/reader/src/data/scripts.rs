//! Data in `script` elements.

use std::borrow::Cow;
use std::cell::RefCell;

use dom::{Dom, NodeId};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Found, flight};
use crate::Page;

const JSON_LD: &str = "application/ld+json";

pub(crate) fn is_json_script(dom: &Dom, script: NodeId) -> bool {
    json_type(dom, script).is_some()
}

fn json_type(dom: &Dom, script: NodeId) -> Option<String> {
    let essence = dom.attr(script, "type")?.split(';').next()?.trim().to_ascii_lowercase();
    essence.ends_with("json").then_some(essence)
}

struct Block<'a> {
    /// Its JSON type; none for code.
    kind: Option<String>,
    id: Option<&'a str>,
    text: Cow<'a, str>,
}

/// A page's inline scripts.
pub struct Scripts<'a> {
    blocks: Vec<Block<'a>>,
    fault: RefCell<Option<String>>,
}

impl<'a> Scripts<'a> {
    pub fn of(page: &Page<'a>) -> Self {
        let dom = page.dom;
        let block = |script| {
            let only_child = dom.first_child(script).filter(|&child| dom.next_sibling(child).is_none());
            let text = only_child.and_then(|child| dom.text(child));
            let text = text.map_or_else(|| dom.text_content(script).into(), Cow::Borrowed);
            Block { kind: json_type(dom, script), id: dom.attr(script, "id"), text }
        };
        let scripts = dom.metadata_tagged(page.document, "script");
        Scripts { blocks: scripts.map(block).collect(), fault: RefCell::default() }
    }

    pub fn has_json(&self) -> bool {
        self.blocks.iter().any(|block| block.kind.is_some())
    }

    /// What was left out of the data read so far, and why.
    pub fn fault(&self) -> Option<String> {
        self.fault.borrow().clone()
    }

    fn json_ld_texts(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(|block| block.kind.as_deref() == Some(JSON_LD)).map(|block| &*block.text)
    }

    /// The value of each JSON-LD script that passes the test.
    pub fn json_ld_values(&self, test: impl Fn(&str) -> bool) -> Vec<Value> {
        self.json_ld_texts().filter(|text| test(text)).filter_map(|text| self.parse(text)).collect()
    }

    pub fn json_ld(&self, limit: usize) -> Found {
        within(limit, self.json_ld_texts(), || {
            let mut values = self.json_ld_values(|_| true);
            if values.len() > 1 { Some(values.into()) } else { values.pop() }
        })
    }

    pub fn next_data(&self, limit: usize) -> Found {
        #[derive(Deserialize)]
        struct Document<'a> {
            #[serde(borrow)]
            props: Props<'a>,
        }
        #[derive(Deserialize)]
        struct Props<'a> {
            #[serde(borrow, rename = "pageProps")]
            page_props: &'a RawValue,
        }
        let Some(whole) = self.by_id("__NEXT_DATA__") else { return Found::Nothing };
        let props = serde_json::from_str::<Document>(whole).map(|document| document.props.page_props.get());
        let text = props.ok().filter(|props| !matches!(*props, "{}" | "null")).unwrap_or(whole);
        within(limit, [text], || self.parse(text))
    }

    pub fn nuxt_data(&self, limit: usize) -> Found {
        if let Some(text) = self.by_id("__NUXT_DATA__") {
            return within(limit, [text], || self.parse(text));
        }
        let assigned = self.code().find_map(|code| {
            code.trim_start().strip_prefix("window.__NUXT__")?.trim_start().strip_prefix('=')
        });
        let Some(text) = assigned else { return Found::Nothing };
        within(limit, [text], || {
            let value = first_value(text).and_then(Result::ok);
            if value.is_none() {
                self.note(
                    "window.__NUXT__ is code rather than JSON: navigate with exec_scripts, then eval it."
                        .into(),
                );
            }
            value.filter(|value| value.as_object().is_none_or(|members| !members.is_empty()))
        })
    }

    pub fn flight(&self, limit: usize) -> Found {
        let pushes: Vec<_> = self.code().filter(|code| flight::is_push(code)).collect();
        within(limit, pushes.iter().copied(), || flight::rows(&pushes))
    }

    /// Every JSON script but JSON-LD, by type.
    pub fn other_json(&self, limit: usize) -> Found {
        let typed = || self.blocks.iter().filter_map(|block| Some((block.kind.as_deref()?, &*block.text)));
        let blocks = || typed().filter(|&(kind, _)| kind != JSON_LD);
        within(limit, blocks().map(|(_, text)| text), || {
            let mut by_type = Map::new();
            for (kind, value) in blocks().filter_map(|(kind, text)| Some((kind, self.parse(text)?))) {
                if let Value::Array(values) = by_type.entry(kind).or_insert(Value::Array(Vec::new())) {
                    values.push(value);
                }
            }
            (!by_type.is_empty()).then(|| by_type.into())
        })
    }

    fn by_id(&self, id: &str) -> Option<&str> {
        self.blocks.iter().find(|block| block.id == Some(id)).map(|block| &*block.text)
    }

    fn code(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(|block| block.kind.is_none()).map(|block| &*block.text)
    }

    /// Reads JSON as sites write it: in a comment or CDATA, with raw line breaks in its strings, or
    /// with a semicolon after it.
    fn parse(&self, text: &str) -> Option<Value> {
        let error = match serde_json::from_str(text) {
            Ok(value) => return Some(value),
            Err(_) if text.trim().is_empty() => return None,
            Err(error) => error,
        };
        let unwrapped = ["<!--", "//", "/*", "<![CDATA[", "*/"]
            .into_iter()
            .fold(text, |text, opening| text.trim_start().trim_start_matches(opening));
        let repaired = unwrapped.replace(['\n', '\r', '\t'], " ");
        let mut stream = serde_json::Deserializer::from_str(&repaired).into_iter::<Value>();
        let mut values: Vec<_> = stream.by_ref().map_while(Result::ok).collect();
        if values.is_empty() {
            self.note(format!("A JSON script was left out because it is not valid: {error}."));
        } else if repaired[stream.byte_offset()..].contains('{') {
            self.note(format!("Part of a JSON script was left out because it is not valid: {error}."));
        }
        if values.len() > 1 { Some(values.into()) } else { values.pop() }
    }

    fn note(&self, fault: String) {
        self.fault.borrow_mut().get_or_insert(fault);
    }
}

/// The JSON value at the start of some code.
pub(super) fn first_value(code: &str) -> Option<serde_json::Result<Value>> {
    serde_json::Deserializer::from_str(code).into_iter().next()
}

fn within<'a>(
    limit: usize,
    sources: impl IntoIterator<Item = &'a str>,
    read: impl FnOnce() -> Option<Value>,
) -> Found {
    match sources.into_iter().map(str::len).sum() {
        size if size > limit => Found::TooLarge(size),
        _ => read().into(),
    }
}
