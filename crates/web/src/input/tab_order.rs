//! Where Tab moves the focus. <https://html.spec.whatwg.org/multipage/interaction.html#sequential-focus-navigation>

use ::dom::InputType;

use super::focus::{flat_elements, is_focusable, tab_index};
use crate::bindings::*;

/// The stop after `from` in its document, or before it; `None` past either end.
pub(super) fn next_stop(cx: &Realm, from: NodeId, backwards: bool) -> Option<NodeId> {
    let dom = cx.dom();
    // A group of radio buttons is one stop.
    let is_skipped_radio = |node| {
        dom.input_type(node) == InputType::Radio
            && dom.checked_radio(node).is_some_and(|checked| checked != node)
    };
    let is_stop = |node| {
        tab_index(&dom, node).unwrap_or(0) >= 0
            && dom.tag(node) != "dialog"
            && !is_skipped_radio(node)
            && is_focusable(cx, node)
    };
    let mut order: Vec<_> = flat_elements(&dom, dom.owner(from)).collect();
    order.sort_by_cached_key(|&node| tab_index(&dom, node).filter(|&index| index > 0).unwrap_or(i64::MAX));
    if backwards {
        order.reverse();
    }
    let focused = dom.info(from).focused;
    let start = order.iter().position(|&node| Some(node) == focused).map_or(0, |position| position + 1);
    order.into_iter().skip(start).find(|&node| is_stop(node))
}
