//! Which element has the focus, and moving it.
//!
//! Each document remembers its own focused element; a frame's parent has the frame element.
//! <https://html.spec.whatwg.org/multipage/interaction.html#focus>

use std::cell::Cell;

use ::dom::{Edge, InputType, parse_integer};
use style::{Concealment, Display};

use super::{rich_text, text_field};
use crate::bindings::*;
use crate::events::{Event, FOCUS_EVENT};
use crate::geometry::with_layout;

/// On a dialog's or popover's wrapper: the element that had the focus before it opened.
const RETURN_TO: &str = "previously focused";

/// Whether the element, or with `display: contents` what it holds, is being rendered.
pub fn is_rendered(cx: &Realm, element: NodeId) -> bool {
    let dom = cx.dom();
    let boxed = dom.flat_path(element).find(|&node| cx.styles().display(&dom, node) != Display::Contents);
    boxed.is_some_and(|boxed| with_layout(cx, |layout| layout.is_rendered(boxed)))
}

/// Whether the element takes the focus without a `tabindex`.
pub fn is_natively_focusable(dom: &Dom, node: NodeId) -> bool {
    match dom.tag(node) {
        "input" => dom.input_type(node) != InputType::Hidden,
        "button" | "frame" | "iframe" | "select" | "textarea" => true,
        "summary" => dom.summarized_details(node).is_some(),
        "audio" | "video" => dom.has_attr(node, "controls"),
        _ => dom.link_href(node).is_some() || dom.own_editability(node) == Some(true),
    }
}

pub(super) fn tab_index(dom: &Dom, node: NodeId) -> Option<i64> {
    dom.attr(node, "tabindex").and_then(parse_integer)
}

fn delegates_focus(dom: &Dom, node: NodeId) -> bool {
    dom.shadow_root(node)
        .and_then(|root| dom.as_shadow_root(root))
        .is_some_and(|root| root.init.delegates_focus)
}

pub(super) fn is_focusable(cx: &Realm, node: NodeId) -> bool {
    let dom = cx.dom();
    (is_natively_focusable(&dom, node) || tab_index(&dom, node).is_some() || dom.tag(node) == "dialog")
        && !dom.is_disabled(node)
        && !delegates_focus(&dom, node)
        && dom.inert_cause(node).is_none()
        && is_rendered(cx, node)
        && cx.styles().concealment(&dom, node) != Concealment::Invisible
}

/// The elements of the flat tree below `root`.
pub(super) fn flat_elements(dom: &Dom, root: NodeId) -> impl Iterator<Item = NodeId> {
    dom.flat_traverse(root).skip(1).filter_map(|edge| match edge {
        Edge::Open(node) if dom.is_element(node) => Some(node),
        _ => None,
    })
}

fn autofocus_in(cx: &Realm, root: NodeId) -> Option<NodeId> {
    let dom = cx.dom();
    flat_elements(&dom, root).find(|&node| dom.has_attr(node, "autofocus") && is_focusable(cx, node))
}

/// What takes the focus on behalf of a shadow host or a dialog.
fn delegate(cx: &Realm, container: NodeId) -> Option<NodeId> {
    autofocus_in(cx, container)
        .or_else(|| flat_elements(&cx.dom(), container).find(|&node| is_focusable(cx, node)))
}

/// What takes the focus when `node` is asked to.
pub(super) fn focusable_area(cx: &Realm, node: NodeId) -> Option<NodeId> {
    let dom = cx.dom();
    if !delegates_focus(&dom, node) {
        return is_focusable(cx, node).then_some(node);
    }
    let already_inside =
        dom.info(node).focused.filter(|&focused| dom.composed_ancestors(focused).any(|above| above == node));
    already_inside.or_else(|| delegate(cx, node))
}

/// The top-level document, then each frame's document that the focus is in.
fn focused_documents(dom: &Dom) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(dom.document()), |&document| dom.content_document(dom.info(document).focused?))
}

pub fn has_focus(dom: &Dom, document: NodeId) -> bool {
    focused_documents(dom).any(|focused| focused == document)
}

/// Where keys go: the page's focused element, or else the body of the focused document.
pub(super) fn key_target(cx: &Realm) -> NodeId {
    let dom = &cx.dom();
    let document = focused_documents(dom).last().unwrap_or(dom.document());
    dom.info(document).focused.or(dom.body(document)).or(dom.document_element(document)).unwrap_or(document)
}

/// `activeElement` of a document or shadow root.
pub fn active_element(dom: &Dom, root: NodeId) -> Option<NodeId> {
    let seen_from_root = dom.info(root).focused.map(|focused| dom.retarget(focused, Some(root)));
    let fallback = || dom.is_document(root).then(|| dom.body(root).or(dom.document_element(root))).flatten();
    seen_from_root.filter(|&element| dom.root(element) == root).or_else(fallback)
}

pub fn focus(cx: &Realm, element: NodeId) -> Result<()> {
    focusable_area(cx, element).map_or(Ok(()), |area| move_focus(cx, element, Some(area)))
}

pub fn blur(cx: &Realm, element: NodeId) -> Result<()> {
    let dom = cx.dom();
    let delegated =
        |focused| delegates_focus(&dom, element) && dom.retarget(focused, Some(element)) == element;
    let is_focused =
        dom.info(element).focused.is_some_and(|focused| focused == element || delegated(focused));
    drop(dom);
    if is_focused { move_focus(cx, element, None) } else { Ok(()) }
}

fn announce(cx: &Realm, [plain, bubbling]: [&str; 2], target: NodeId, related: Option<NodeId>) -> Result<()> {
    let related = related.filter(|&related| cx.dom().owner(related) == cx.dom().owner(target));
    let event = |kind| {
        Event::new(kind)
            .of(&FOCUS_EVENT)
            .composed()
            .with("view", cx.global.clone())
            .with("relatedTarget", related)
    };
    event(plain).fire(cx, target)?;
    event(bubbling).bubbles().fire(cx, target).map(drop)
}

/// Gives the focus to `new`, or with `None` to the document that `place` is in.
pub(super) fn move_focus(cx: &Realm, place: NodeId, new: Option<NodeId>) -> Result<()> {
    let current = || {
        let dom = cx.dom();
        dom.info(focused_documents(&dom).last().unwrap_or(place)).focused
    };
    if new.is_some() && current() == new {
        return Ok(());
    }
    text_field::commit(cx)?;
    let old = current();
    if let Some(old) = old {
        cx.dom_mut().lift_focus(old);
        announce(cx, ["blur", "focusout"], old, new)?;
        // A listener has put the focus somewhere else.
        if current().is_some() {
            return Ok(());
        }
    }
    let new = new.filter(|&new| cx.dom().is_connected(new));
    cx.dom_mut().land_focus(place, old, new);
    let Some(new) = new else { return Ok(()) };
    rich_text::ensure_caret_in(cx, new);
    announce(cx, ["focus", "focusin"], new, old)
}

/// Takes the focus from an element that has become disabled or inert.
///
/// <https://html.spec.whatwg.org/multipage/webappapis.html#focus-fixup-rule>. Deviation: a hidden element
/// keeps it, since keys may be aimed at a field behind a custom face.
pub(super) fn fix_up(cx: &Realm) {
    let dom = cx.dom();
    let is_lost = |focused| dom.is_disabled(focused) || dom.inert_cause(focused).is_some();
    if dom.info(cx.document).focused.is_some_and(is_lost) {
        drop(dom);
        cx.dom_mut().info_mut(cx.document).focused = None;
    }
}

/// Whether the realm's document has been searched for an `autofocus` element.
#[derive(Default)]
struct AutofocusDone(Cell<bool>);

/// Focuses the `autofocus` element, once the document has a body.
pub(super) fn autofocus(cx: &Realm) {
    let is_ready = cx.document == cx.dom().document() && cx.dom().body(cx.document).is_some();
    if !is_ready
        || cx.state::<AutofocusDone>().0.replace(true)
        || cx.dom().info(cx.document).focused.is_some()
    {
        return;
    }
    if let Some(element) = autofocus_in(cx, cx.document) {
        let target = cx.wrap(element);
        cx.queue_task(move |cx| target.and_then(|_| focus(cx, element)));
    }
}

/// Moves the focus into a dialog or popover that has just opened.
pub fn enter_overlay(cx: &Realm, overlay: NodeId) -> Result<()> {
    let before = cx.dom().info(overlay).focused;
    cx.wrap(overlay)?.set_slot(RETURN_TO, cx.ret(before)?);
    let is_dialog = cx.dom().tag(overlay) == "dialog";
    let target = match is_dialog {
        _ if cx.dom().has_attr(overlay, "autofocus") => Some(overlay),
        true => delegate(cx, overlay).or(Some(overlay)),
        false => autofocus_in(cx, overlay),
    };
    target.map_or(Ok(()), |target| focus(cx, target))
}

/// Gives the focus back, if it is in a dialog or popover that has just closed.
pub fn leave_overlay(cx: &Realm, overlay: NodeId) -> Result<()> {
    let before = cx.wrap(overlay)?.take_slot(RETURN_TO).and_then(|element| element.node());
    let focused = cx.dom().info(overlay).focused;
    if focused.is_some_and(|focused| !cx.dom().flat_path(focused).any(|above| above == overlay)) {
        return Ok(());
    }
    move_focus(cx, overlay, before.and_then(|before| focusable_area(cx, before)))
}
