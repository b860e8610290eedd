//! What Chrome says of its documents: `DOMSnapshot.captureSnapshot`, and the facts of `inspect.js`.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use crate::connection::{items, text};

/// An index into [`Snapshot::strings`], or -1.
pub(super) type Text = i64;

/// The documents of one process, the outermost first.
#[derive(Deserialize)]
pub(super) struct Snapshot {
    pub documents: Vec<Document>,
    strings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    #[serde(rename = "documentURL")]
    pub url: Text,
    #[serde(rename = "baseURL")]
    pub base_url: Text,
    pub encoding_name: Text,
    pub frame_id: Text,
    pub nodes: Nodes,
    pub layout: Layout,
}

/// The flat tree, in order. Each list has an item for each node.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Nodes {
    pub parent_index: Vec<i64>,
    pub node_type: Vec<u8>,
    pub node_name: Vec<Text>,
    pub node_value: Vec<Text>,
    pub backend_node_id: Vec<i64>,
    /// Names and values, in turn.
    pub attributes: Vec<Vec<Text>>,
    pub shadow_root_type: Rare,
    pub pseudo_type: Rare,
    pub text_value: Rare,
    pub input_value: Rare,
    pub input_checked: Rare,
    pub option_selected: Rare,
    pub is_clickable: Rare,
    pub content_document_index: Rare,
}

/// What only the nodes in `index` have.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Rare {
    index: Vec<usize>,
    value: Vec<i64>,
}

/// The nodes that have a box.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layout {
    pub node_index: Vec<usize>,
    pub styles: Vec<Vec<Text>>,
    pub bounds: Vec<[f64; 4]>,
}

impl Snapshot {
    pub fn text(&self, index: Text) -> &str {
        usize::try_from(index).ok().and_then(|index| self.strings.get(index)).map_or("", String::as_str)
    }
}

impl Rare {
    pub fn has(&self, node: usize) -> bool {
        self.index.binary_search(&node).is_ok()
    }

    pub fn get(&self, node: usize) -> Option<i64> {
        self.value.get(self.index.binary_search(&node).ok()?).copied()
    }
}

/// By backend node id: each fact's name, and its details.
#[derive(Default)]
pub(super) struct Facts(FxHashMap<i64, Vec<(String, Vec<String>)>>);

impl Facts {
    /// From a deep serialisation, in which an object that occurs twice is spelled out once.
    pub fn parse(list: &Value) -> Self {
        let (mut facts, mut seen) = (Self::default(), FxHashMap::default());
        for fact in items(&list["value"]) {
            let [name, node, details @ ..] = items(&fact["value"]) else { continue };
            let id =
                match (node["value"]["backendNodeId"].as_i64(), node["weakLocalObjectReference"].as_i64()) {
                    (Some(id), Some(reference)) => *seen.entry(reference).or_insert(id),
                    (Some(id), None) => id,
                    (None, reference) => {
                        reference.and_then(|reference| seen.get(&reference).copied()).unwrap_or_default()
                    }
                };
            let details = details.iter().map(|detail| text(&detail["value"]).to_owned()).collect();
            facts.0.entry(id).or_default().push((text(&name["value"]).to_owned(), details));
        }
        facts
    }

    pub fn get(&self, node: i64, name: &str) -> Option<&[String]> {
        self.0.get(&node)?.iter().find(|(fact, _)| fact == name).map(|(_, details)| &details[..])
    }

    pub fn has(&self, node: i64, name: &str) -> bool {
        self.get(node, name).is_some()
    }

    pub fn first(&self, node: i64, name: &str) -> Option<&str> {
        self.get(node, name)?.first().map(String::as_str)
    }
}
