//! The DOM standard's nodes, lists, ranges, traversal, observers and XPath. <https://dom.spec.whatwg.org/>
//!
//! The algorithms are in the `dom` crate; these tables convert arguments and results.

mod attr;
mod attributes;
mod caret;
mod character_data;
mod document;
mod element;
mod fragment;
mod implementation;
mod lists;
mod node;
mod observer;
mod parent_child;
mod query;
mod range;
mod selection;
mod token_list;
mod traversal;
mod xpath;

use ::dom::NodeData;

pub use self::document::{DOCUMENT, HTML_DOCUMENT};
pub use self::element::ELEMENT;
pub(crate) use self::element::adjacent_place;
pub use self::fragment::SHADOW_ROOT;
pub use self::lists::{COLLECTION_PROPERTIES, HTML_COLLECTION, NODE_LIST, Nodes};
pub use self::node::NODE;
pub use self::range::{RANGE, STATIC_RANGE};
pub use self::selection::{announce_selection_change, select_range, selected_range, text_to_copy};
pub use self::token_list::{SupportedTokens, token_list};
use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .interfaces(&[
        &NODE,
        &DOCUMENT,
        &HTML_DOCUMENT,
        &document::XML_DOCUMENT,
        &implementation::DOM_IMPLEMENTATION,
        &implementation::DOCUMENT_TYPE,
        &fragment::DOCUMENT_FRAGMENT,
        &SHADOW_ROOT,
        &ELEMENT,
        &attr::ATTR,
        &attr::NAMED_NODE_MAP,
        &character_data::CHARACTER_DATA,
        &character_data::TEXT,
        &character_data::CDATA_SECTION,
        &character_data::COMMENT,
        &character_data::PROCESSING_INSTRUCTION,
        &NODE_LIST,
        &HTML_COLLECTION,
        &token_list::DOM_TOKEN_LIST,
        &range::ABSTRACT_RANGE,
        &STATIC_RANGE,
        &RANGE,
        &selection::SELECTION,
        &traversal::NODE_FILTER,
        &traversal::NODE_ITERATOR,
        &traversal::TREE_WALKER,
        &observer::MUTATION_OBSERVER,
        &observer::MUTATION_RECORD,
        &xpath::XPATH_EVALUATOR,
        &xpath::XPATH_EXPRESSION,
        &xpath::XPATH_RESULT,
    ])
    .partials(&[("Window", selection::WINDOW)])
    .node_interface(|dom, node| Some(node_interface(dom, node)))
    .effects(|cx, _| {
        // Readers copy text several times over, so it gets only a part of what scripts may use.
        if cx.mutate(Dom::weigh_if_due).is_some_and(|bytes| bytes > cx.page.host.limits.heap_bytes / 4) {
            cx.limit_hit(Limit::Text);
            cx.page.runtime.stop(js::Stop::HeapFull);
        }
        observer::schedule_notification(cx);
        crate::custom_elements::collect_reactions(cx);
    });

fn node_interface(dom: &Dom, node: NodeId) -> &'static Interface {
    match dom.data(node) {
        NodeData::Element(_) => &ELEMENT,
        NodeData::Text(_) => &character_data::TEXT,
        NodeData::CData(_) => &character_data::CDATA_SECTION,
        NodeData::Comment(_) => &character_data::COMMENT,
        NodeData::Instruction(_) => &character_data::PROCESSING_INSTRUCTION,
        NodeData::Doctype(_) => &implementation::DOCUMENT_TYPE,
        NodeData::Document(info) if info.is_html => &HTML_DOCUMENT,
        NodeData::Document(info) if info.is_generic => &DOCUMENT,
        NodeData::Document(_) => &document::XML_DOCUMENT,
        NodeData::Fragment { .. } => &fragment::DOCUMENT_FRAGMENT,
        NodeData::ShadowRoot(_) => &SHADOW_ROOT,
        NodeData::Attr(_) => &attr::ATTR,
    }
}

impl Realm {
    /// Runs one mutation. The `Dom` is free again afterwards, so the result can be wrapped.
    pub fn mutate<T>(&self, mutation: impl FnOnce(&mut Dom) -> T) -> T {
        mutation(&mut self.dom_mut())
    }

    /// The same for a mutation that makes nodes, which fails once the page has its fill of them.
    pub fn grow<T>(&self, mutation: impl FnOnce(&mut Dom) -> T) -> Result<T> {
        if self.dom().node_count() >= self.page.host.limits.nodes {
            return Err(self.too_many_nodes());
        }
        Ok(self.mutate(mutation))
    }

    pub(crate) fn too_many_nodes(&self) -> Error {
        let limit = Limit::Nodes(self.page.host.limits.nodes);
        self.limit_hit(limit);
        dom_error("QuotaExceededError", limit.to_string())
    }
}

/// A nullable string argument for which `null` means the same as the empty string, such as a namespace.
fn nullable_text(c: &Call, index: usize) -> Result<String> {
    Ok(c.arg::<Option<String>>(index)?.unwrap_or_default())
}

fn non_empty(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}
