//! Selectors, through the `selectors` crate.
//!
//! <https://drafts.csswg.org/selectors/>

mod element;
mod grammar;
mod members;
mod pseudo;
mod state;

use std::fmt;

use cssparser::ToCss;
use selectors::SelectorList;
use selectors::parser::{Component, ParseRelative};

use crate::{Dom, NodeId, QuirksMode};
use grammar::Grammar;
pub use grammar::SelectorError;
pub use members::MatchCache;
use members::Scope;

/// A parsed, comma-separated list of selectors.
#[derive(Clone, Debug)]
pub struct Selector(SelectorList<Grammar>);

impl Selector {
    pub fn parse(text: &str) -> Result<Selector, SelectorError> {
        Selector::parse_in_sheet(text, None, &[])
    }

    /// The selectors of a style rule, given those of the rule around it, which `&` stands for, and each
    /// prefix that its sheet declares with its namespace. The default namespace has an empty prefix.
    pub fn parse_in_sheet(
        text: &str,
        outer: Option<&Selector>,
        namespaces: &[(String, String)],
    ) -> Result<Selector, SelectorError> {
        let list = match outer {
            Some(outer) => {
                grammar::parse(text, ParseRelative::ForNesting, namespaces)?.replace_parent_selector(&outer.0)
            }
            None => grammar::parse(text, ParseRelative::No, namespaces)?,
        };
        grammar::check_size(&list).map(|()| Selector(list))
    }

    /// The id, if the whole selector is `#id`.
    fn as_id(&self) -> Option<&str> {
        let [only] = self.0.slice() else { return None };
        let [Component::ID(id)] = only.iter_raw_match_order().as_slice() else { return None };
        Some(id.as_ref())
    }

    fn matches(&self, dom: &Dom, node: NodeId, scope: Scope, cache: &mut MatchCache) -> bool {
        dom.is_element(node) && self.0.slice().iter().any(|member| cache.matches(member, dom, node, scope))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_css(out)
    }
}

impl Dom {
    /// The elements below `root` that match, in tree order. `:scope` is `root`.
    pub fn select(&self, root: NodeId, selector: &Selector) -> Vec<NodeId> {
        self.matching(self.descendants(root), root, selector).collect()
    }

    pub fn select_first(&self, root: NodeId, selector: &Selector) -> Option<NodeId> {
        match selector.as_id() {
            Some(id) if self.info(root).quirks != QuirksMode::Quirks => self.element_by_id(root, id),
            _ => self.matching(self.descendants(root), root, selector).next(),
        }
    }

    pub fn matches(&self, node: NodeId, selector: &Selector) -> bool {
        self.matching(std::iter::once(node), node, selector).next().is_some()
    }

    /// The node or its nearest ancestor that matches.
    pub fn closest(&self, node: NodeId, selector: &Selector) -> Option<NodeId> {
        self.matching(self.inclusive_ancestors(node), node, selector).next()
    }

    fn matching(
        &self,
        nodes: impl Iterator<Item = NodeId>,
        root: NodeId,
        selector: &Selector,
    ) -> impl Iterator<Item = NodeId> {
        let host = self.containing_shadow_root(root).and_then(|shadow| self.host(shadow)).or(self.host(root));
        let scope = Scope { host, root: Some(root).filter(|&root| !self.is_document(root)) };
        let mut cache = MatchCache::default();
        nodes.filter(move |&node| selector.matches(self, node, scope, &mut cache))
    }
}
