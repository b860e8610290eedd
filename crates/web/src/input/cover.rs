//! Modal dialogs that scripts draw themselves. Nothing is inert behind them: a backdrop catches the mouse.

use super::focus::{flat_elements, is_rendered};
use super::pointer::centre;
use crate::bindings::*;
use crate::geometry::{client_rect, with_layout};

/// How much of the viewport a backdrop takes up, along each axis.
const BACKDROP_SHARE: f32 = 0.95;

/// The open `aria-modal` dialog whose backdrop lies over `element`.
pub(super) fn modal_over(cx: &Realm, element: NodeId) -> Option<NodeId> {
    let dom = cx.dom();
    let (document, mut dialog, mut follows_dialog) = (dom.owner(element), None, false);
    for node in flat_elements(&dom, document) {
        if dom.attr(node, "aria-modal") == Some("true") && is_rendered(cx, node) && is_visible(cx, node) {
            (dialog, follows_dialog) = (Some(node), false);
        }
        follows_dialog |= node == element;
    }
    let (dialog, path): (_, Vec<_>) =
        (dialog?, dom.flat_path(element).filter(|&node| dom.is_element(node)).collect());
    let position = |node| cx.styles().computed_value(&dom, node, "position");
    // A dialog's lists and pickers are often drawn outside it, and their boxes are only estimates.
    let is_popup = |&node: &NodeId| {
        matches!(dom.attr(node, "role"), Some("listbox" | "menu" | "tooltip"))
            || node == dialog
            || follows_dialog && matches!(&*position(node), "fixed" | "absolute")
    };
    if path.iter().any(is_popup) {
        return None;
    }
    let viewport = with_layout(cx, |layout| layout.scrollport(document))?.size();
    let point = [0, 1].map(|axis| centre(cx, element)[axis].min(viewport[axis] - 1.0).max(0.0));
    let is_backdrop = |node| {
        position(node) == "fixed"
            && (0..2).all(|axis| client_rect(cx, node).size()[axis] >= viewport[axis] * BACKDROP_SHARE)
    };
    let hits = with_layout(cx, |layout| layout.elements_at(document, point));
    hits.into_iter().take_while(|node| !path.contains(node)).any(is_backdrop).then_some(dialog)
}

fn is_visible(cx: &Realm, element: NodeId) -> bool {
    let dom = cx.dom();
    let mut path = dom.flat_path(element).filter(|&node| dom.is_element(node));
    path.all(|node| dom.attr(node, "aria-hidden") != Some("true"))
        && cx.styles().concealment(&dom, element) == style::Concealment::Shown
}
