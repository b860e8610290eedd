//! Presents an element of the arena to the `selectors` crate.

use std::fmt;
use std::num::NonZeroUsize;
use std::ptr::NonNull;

use selectors::OpaqueElement;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{ElementSelectorFlags, MatchingContext};

use super::grammar::{Grammar, Identifier, Name, Value};
use super::pseudo::{PseudoClass, PseudoElement};
use super::state;
use crate::{Dom, LocalName, Namespace, NodeId, QualName, local_name, ns};

/// `:has()` searches by recursion, and only scripts can nest elements deeper than this.
const MAX_DESCENT: u16 = 1024;

#[derive(Clone, Copy)]
pub(super) struct ElementRef<'a> {
    dom: &'a Dom,
    node: NodeId,
    /// How many levels below the element where matching began.
    descent: u16,
}

pub(super) fn opaque(node: NodeId) -> OpaqueElement {
    OpaqueElement::from_ptr(NonNull::without_provenance(NonZeroUsize::MIN.saturating_add(node.index())))
}

impl<'a> ElementRef<'a> {
    pub fn new(dom: &'a Dom, node: NodeId) -> Self {
        ElementRef { dom, node, descent: 0 }
    }

    fn to(&self, node: Option<NodeId>) -> Option<Self> {
        node.map(|node| ElementRef { node, ..*self })
    }

    fn name(&self) -> Option<&QualName> {
        self.dom.element(self.node).map(|element| &element.name)
    }

    /// Faster than `Dom::attr`, as it compares interned names.
    fn attr(&self, name: &LocalName) -> Option<&str> {
        let attrs = self.dom.attrs(self.node);
        attrs.iter().find(|attr| attr.name.local == *name && attr.name.ns == ns!()).map(|attr| &*attr.value)
    }
}

impl fmt::Debug for ElementRef<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node.fmt(out)
    }
}

impl selectors::Element for ElementRef<'_> {
    type Impl = Grammar;

    fn opaque(&self) -> OpaqueElement {
        opaque(self.node)
    }

    fn parent_element(&self) -> Option<Self> {
        self.to(self.dom.parent_element(self.node))
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        self.dom.parent(self.node).is_some_and(|parent| self.dom.host(parent).is_some())
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        self.to(self.dom.host(self.dom.containing_shadow_root(self.node)?))
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn pseudo_element_originating_element(&self) -> Option<Self> {
        None
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.to(self.dom.previous_element_sibling(self.node))
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.to(self.dom.next_element_sibling(self.node))
    }

    fn first_element_child(&self) -> Option<Self> {
        let node = self.dom.child_elements(self.node).next().filter(|_| self.descent < MAX_DESCENT)?;
        Some(ElementRef { dom: self.dom, node, descent: self.descent + 1 })
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.dom.is_html_in_html(self.node)
    }

    fn has_local_name(&self, wanted: &Name) -> bool {
        self.name().is_some_and(|name| name.local == wanted.0)
    }

    fn has_namespace(&self, wanted: &Namespace) -> bool {
        self.name().is_some_and(|name| name.ns == *wanted)
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.name().map(QualName::expanded) == other.name().map(QualName::expanded)
    }

    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&Namespace>,
        name: &Name,
        operation: &AttrSelectorOperation<&Value>,
    ) -> bool {
        self.dom.attrs(self.node).iter().any(|attr| {
            attr.name.local == name.0
                && !matches!(namespace, NamespaceConstraint::Specific(wanted) if **wanted != attr.name.ns)
                && operation.eval_str(&attr.value)
        })
    }

    fn match_non_ts_pseudo_class(&self, class: &PseudoClass, _: &mut MatchingContext<Grammar>) -> bool {
        match class {
            PseudoClass::State(_, test) => test(self.dom, self.node),
            PseudoClass::Lang(range) => state::has_language(self.dom, self.node, range),
            PseudoClass::Dir(direction) => {
                &**direction == if self.dom.is_right_to_left(self.node) { "rtl" } else { "ltr" }
            }
            PseudoClass::Custom(state) => self.dom.custom_states(self.node).contains(state),
            PseudoClass::HostContext(_) => false,
        }
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<Grammar>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    /// Asked only for `:visited`, which never matches, and for a quirk of `:hover`.
    fn is_link(&self) -> bool {
        self.has_local_name(&Name(local_name!("a")))
    }

    fn is_html_slot_element(&self) -> bool {
        self.dom.tag(self.node) == "slot"
    }

    fn assigned_slot(&self) -> Option<Self> {
        self.to(self.dom.assigned_slot(self.node))
    }

    fn has_id(&self, wanted: &Identifier, case: CaseSensitivity) -> bool {
        self.attr(&local_name!("id")).is_some_and(|id| case.eq(id.as_bytes(), wanted.0.as_bytes()))
    }

    fn has_class(&self, wanted: &Identifier, case: CaseSensitivity) -> bool {
        let mut classes = self.attr(&local_name!("class")).unwrap_or_default().split_ascii_whitespace();
        classes.any(|class| case.eq(class.as_bytes(), wanted.0.as_bytes()))
    }

    fn has_custom_state(&self, wanted: &Identifier) -> bool {
        self.dom.custom_states(self.node).contains(&wanted.0)
    }

    /// <https://drafts.csswg.org/css-shadow-parts/#exportparts-attr>
    fn imported_part(&self, outer_name: &Identifier) -> Option<Identifier> {
        let mappings = self.dom.attr(self.node, "exportparts")?.split(',');
        let mut pairs = mappings.map(|mapping| mapping.split_once(':').unwrap_or((mapping, mapping)));
        pairs.find(|(_, outer)| outer.trim() == &*outer_name.0).map(|(inner, _)| inner.trim().into())
    }

    fn is_part(&self, wanted: &Identifier) -> bool {
        self.dom
            .attr(self.node, "part")
            .unwrap_or_default()
            .split_ascii_whitespace()
            .any(|part| part == &*wanted.0)
    }

    fn is_empty(&self) -> bool {
        self.dom
            .children(self.node)
            .all(|child| !self.dom.is_element(child) && self.dom.text(child).is_none_or(str::is_empty))
    }

    fn is_root(&self) -> bool {
        self.dom.parent(self.node).is_some_and(|parent| self.dom.is_document(parent))
    }

    /// Declines the filters for `:has()`, which take 4 KB for each element that is searched twice.
    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
