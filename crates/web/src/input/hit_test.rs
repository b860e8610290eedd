//! Which element a click on the middle of another would land on.

use super::focus::{flat_elements, is_natively_focusable, is_rendered, tab_index};
use crate::bindings::*;
use crate::geometry::{client_rect, with_layout};

/// Components nest only a few deep.
const MAX_DESCENTS: usize = 8;
/// How much of an element's box a control inside it must cover to take its clicks.
const FILLING_SHARE: f32 = 0.6;

pub(super) fn hit(cx: &Realm, element: NodeId) -> NodeId {
    let inner = |&node: &NodeId| {
        let dom = cx.dom();
        if dom.shadow_root(node).is_some() {
            in_shadow_tree(cx, &dom, node)
        } else {
            only_control(cx, &dom, node)
        }
    };
    let meant = std::iter::successors(Some(element), inner).take(MAX_DESCENTS).last().unwrap_or(element);
    under_centre(cx, meant).unwrap_or(meant)
}

/// The descendant at the centre of the element's box. Text is only estimated, so that is taken to be in another
/// control only if that fills the element, as the link of an option does and the Delete button of a row does not.
fn under_centre(cx: &Realm, element: NodeId) -> Option<NodeId> {
    let dom = cx.dom();
    let hits = with_layout(cx, |layout| {
        let centre = layout.client_rect(element)?.centre();
        Some(layout.elements_at(dom.owner(element), centre))
    })?;
    let area = |node| client_rect(cx, node).size().into_iter().product::<f32>();
    let is_aside = |node| is_widget(&dom, node) && area(node) < area(element) * FILLING_SHARE;
    // The middle of an open branch or submenu lies on one of its items, which was not meant.
    let is_branch = |node| matches!(dom.attr(node, "role"), Some("group" | "menu" | "tree"));
    let is_part = |&hit: &NodeId| {
        dom.flat_path(hit).find(|&node| node == element || is_aside(node) || is_branch(node)) == Some(element)
    };
    hits.into_iter().find(is_part)
}

fn is_widget(dom: &Dom, node: NodeId) -> bool {
    is_control(dom, node) || dom.has_attr(node, "role") || dom.has_attr(node, "onclick")
}

fn is_control(dom: &Dom, node: NodeId) -> bool {
    dom.has_activation_behavior(node) || is_natively_focusable(dom, node) || tab_index(dom, node).is_some()
}

/// A component's face is the control around its label, else its first control, else its label, else its box.
fn in_shadow_tree(cx: &Realm, dom: &Dom, host: NodeId) -> Option<NodeId> {
    let own: Vec<_> =
        flat_elements(dom, host).filter(|&node| !dom.contains(host, node) && is_rendered(cx, node)).collect();
    let label = own.iter().copied().find(|&node| dom.tag(node) == "slot" && !dom.has_attr(node, "name"));
    let in_control = |&slot: &NodeId| {
        dom.flat_ancestors(slot).take_while(|&node| node != host).any(|node| is_control(dom, node))
    };
    let control = || own.iter().copied().find(|&node| is_control(dom, node));
    label.filter(in_control).or_else(control).or(label).or(own.first().copied())
}

/// A plain wrapper, such as the `li` around a link, is filled by the one control that has all its text.
fn only_control(cx: &Realm, dom: &Dom, wrapper: NodeId) -> Option<NodeId> {
    if is_widget(dom, wrapper) {
        return None;
    }
    let mut controls =
        dom.descendants(wrapper).filter(|&node| is_control(dom, node) && is_rendered(cx, node));
    let control = controls.next().filter(|_| controls.next().is_none())?;
    (dom.text_content(wrapper).trim() == dom.text_content(control).trim()).then_some(control)
}
