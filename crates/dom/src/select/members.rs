//! Matches one member of a selector list at a time, as the cascade does.

use rustc_hash::FxHashMap;
use selectors::context::{MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, SelectorCaches};
use selectors::matching::{self, MatchingContext, SubjectOrPseudoElement};
use selectors::parser::{Combinator, Component, SelectorKey};

use super::Selector;
use super::element::{ElementRef, opaque};
use super::grammar::Grammar;
use super::pseudo::PseudoElement;
use crate::{Dom, NodeId, QuirksMode};

type Member = selectors::parser::Selector<Grammar>;

/// What `:host` and `:scope` refer to.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub host: Option<NodeId>,
    pub root: Option<NodeId>,
}

/// Keeps `:nth-child()`, `:has()` and `~` from walking the same nodes again for each element.
///
/// Valid only while the DOM is unchanged and the selectors that it has seen are alive.
#[derive(Default)]
pub struct MatchCache {
    caches: SelectorCaches,
    /// For `LEFT ~ subject`: whether one of the element's earlier siblings matches `LEFT`.
    preceded: FxHashMap<(SelectorKey, NodeId), bool>,
}

fn context<'a>(
    dom: &Dom,
    node: NodeId,
    scope: Scope,
    mode: MatchingMode,
    caches: &'a mut SelectorCaches,
) -> MatchingContext<'a, Grammar> {
    let quirks = match dom.info(node).quirks {
        QuirksMode::Quirks => matching::QuirksMode::Quirks,
        QuirksMode::LimitedQuirks | QuirksMode::NoQuirks => matching::QuirksMode::NoQuirks,
    };
    let mut context =
        MatchingContext::new(mode, None, caches, quirks, NeedsSelectorFlags::No, MatchingForInvalidation::No);
    context.current_host = scope.host.map(opaque);
    context.scope_element = scope.root.map(opaque);
    context
}

impl MatchCache {
    pub(super) fn matches(&mut self, member: &Member, dom: &Dom, node: NodeId, scope: Scope) -> bool {
        let context = &mut context(dom, node, scope, MatchingMode::Normal, &mut self.caches);
        let element = ElementRef::new(dom, node);
        let first_combinator = member
            .iter_raw_match_order()
            .enumerate()
            .find_map(|(at, part)| Some((at, part.as_combinator()?)));
        let Some((at, Combinator::LaterSibling)) = first_combinator else {
            return matching::matches_selector(member, 0, None, element, context);
        };
        if !matching::matches_compound_selector(
            &mut member.iter(),
            element,
            context,
            SubjectOrPseudoElement::Yes,
        )
        .to_bool(true)
        {
            return false;
        }
        let key = SelectorKey::new(member);
        let verdict = |sibling: NodeId| match self.preceded.get(&(key, sibling)) {
            Some(true) => Some(true),
            _ if matching::matches_selector(member, at + 1, None, ElementRef::new(dom, sibling), context) => {
                Some(true)
            }
            known => known.copied(),
        };
        let is_preceded =
            dom.preceding_siblings(node).filter(|&sibling| dom.is_element(sibling)).find_map(verdict)
                == Some(true);
        self.preceded.insert((key, node), is_preceded);
        is_preceded
    }
}

impl Selector {
    pub fn member_specificity(&self, member: usize) -> Option<u32> {
        self.0.slice().get(member).map(Member::specificity)
    }

    /// Whether the member looks only at the tags, classes and attribute names of an element and its ancestors.
    pub fn member_is_decided_by_names(&self, member: usize) -> bool {
        is_decided_by_names(&self.0.slice()[member])
    }

    /// `host` is that of the shadow tree whose sheet holds the selector.
    pub fn member_matches(
        &self,
        member: usize,
        dom: &Dom,
        element: NodeId,
        host: Option<NodeId>,
        cache: &mut MatchCache,
    ) -> bool {
        cache.matches(&self.0.slice()[member], dom, element, Scope { host, root: None })
    }

    /// Whether the member selects the element's pseudo-element of that name.
    pub fn member_matches_pseudo(
        &self,
        member: usize,
        name: &str,
        dom: &Dom,
        element: NodeId,
        host: Option<NodeId>,
    ) -> bool {
        let member = &self.0.slice()[member];
        let mut caches = SelectorCaches::default();
        let mut context = context(
            dom,
            element,
            Scope { host, root: None },
            MatchingMode::ForStatelessPseudoElement,
            &mut caches,
        );
        member.pseudo_element().is_some_and(|PseudoElement(own)| **own == *name)
            && matching::matches_selector(member, 0, None, ElementRef::new(dom, element), &mut context)
    }
}

fn is_decided_by_names(member: &Member) -> bool {
    member.iter_raw_match_order().all(|part| match part {
        Component::Is(list) | Component::Where(list) | Component::Negation(list) => {
            list.slice().iter().all(is_decided_by_names)
        }
        Component::Combinator(combinator) => matches!(combinator, Combinator::Child | Combinator::Descendant),
        Component::LocalName(_) | Component::Class(_) | Component::AttributeInNoNamespaceExists { .. } => {
            true
        }
        _ => matches!(part, Component::ExplicitUniversalType),
    })
}
