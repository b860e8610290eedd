//! Modal dialogs that scripts draw themselves. Nothing is inert behind them: a backdrop catches the mouse.

use super::focus::{flat_elements, is_rendered};
use super::pointer::centre;
use crate::bindings::*;
use crate::geometry::{client_rect, with_layout};

/// How much of the viewport a backdrop takes up, along each axis.
const BACKDROP_SHARE: f32 = 0.95;

/// The open dialog whose backdrop lies over `element`.
pub(super) fn modal_over(cx: &Realm, element: NodeId) -> Option<NodeId> {
    let dom = cx.dom();
    let path: Vec<_> = dom.flat_path(element).filter(|&node| dom.is_element(node)).collect();
    let position = |node| cx.styles().computed_value(&dom, node, "position");
    let document = dom.owner(element);
    // A styled box or select may have no box of its own.
    let face = path.iter().copied().find(|&node| is_rendered(cx, node))?;
    let viewport = with_layout(cx, |layout| layout.scrollport(document))?.size();
    let point = [0, 1].map(|axis| centre(cx, face)[axis].min(viewport[axis] - 1.0).max(0.0));
    let is_backdrop = |node| {
        position(node) == "fixed"
            && (0..2).all(|axis| client_rect(cx, node).size()[axis] >= viewport[axis] * BACKDROP_SHARE)
    };
    let hits = with_layout(cx, |layout| layout.elements_at(document, point));
    if !hits.into_iter().take_while(|node| !path.contains(node)).any(is_backdrop) {
        return None;
    }

    let (mut dialog, mut follows_dialog) = (None, false);
    for node in flat_elements(&dom, document) {
        if is_dialog(&dom, node) && is_rendered(cx, node) && is_visible(cx, node) {
            (dialog, follows_dialog) = (Some(node), false);
        }
        follows_dialog |= node == element;
    }
    // A dialog's lists and pickers are often drawn outside it, and their boxes are only estimates.
    let is_popup = |&node: &NodeId| {
        matches!(dom.attr(node, "role"), Some("listbox" | "menu" | "tooltip"))
            || is_dialog(&dom, node) && (Some(node) == dialog || !is_modal(&dom, node))
            || follows_dialog && matches!(&*position(node), "fixed" | "absolute")
    };
    dialog.filter(|_| !path.iter().any(is_popup))
}

fn is_modal(dom: &Dom, node: NodeId) -> bool {
    dom.attr(node, "aria-modal") == Some("true")
}

fn is_dialog(dom: &Dom, node: NodeId) -> bool {
    is_modal(dom, node) || matches!(dom.attr(node, "role"), Some("dialog" | "alertdialog"))
}

fn is_visible(cx: &Realm, element: NodeId) -> bool {
    let dom = cx.dom();
    let mut path = dom.flat_path(element).filter(|&node| dom.is_element(node));
    path.all(|node| dom.attr(node, "aria-hidden") != Some("true"))
        && cx.styles().concealment(&dom, element) == style::Concealment::Shown
}
