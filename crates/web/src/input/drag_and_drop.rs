//! HTML drag and drop, from `dragstart` to `dragend`.
//!
//! <https://html.spec.whatwg.org/multipage/dnd.html#drag-and-drop-processing-model>
//!
//! Deviation: one `DataTransfer` serves the whole drag. Its data is kept from other origins by not
//! letting the drag enter their frames.

use std::cell::RefCell;

use super::mouse_events::Reading;
use super::transfer_of;
use crate::bindings::*;
use crate::events::DRAG_EVENT;

#[derive(Clone)]
struct Drag {
    source: NodeId,
    transfer: Value,
    /// The element under the mouse, and whether it would take the drop.
    over: Option<(NodeId, bool)>,
}

#[derive(Default)]
struct Current(RefCell<Option<Drag>>);

pub(super) fn holds(page: &Page, hold: &mut dyn FnMut(NodeId)) {
    if let Some(drag) = &*page.state::<Current>().0.borrow() {
        hold(drag.source);
        drag.over.inspect(|&(node, _)| hold(node));
    }
}

pub fn is_under_way(cx: &Realm) -> bool {
    cx.page.state::<Current>().0.borrow().is_some()
}

/// What is dragged when the mouse is pressed on `pressed`.
pub(super) fn source(dom: &Dom, pressed: NodeId) -> Option<NodeId> {
    dom.flat_path(pressed).find(|&node| crate::html::is_draggable(dom, node))
}

impl Drag {
    fn fire(
        &self,
        cx: &Realm,
        kind: &str,
        target: NodeId,
        related: Option<NodeId>,
        at: &Reading,
    ) -> Result<bool> {
        let event = at.event(cx, kind, target).of(&DRAG_EVENT).with("relatedTarget", related);
        event.with("dataTransfer", self.transfer.clone()).fire(cx, target)
    }

    fn effect(&self, cx: &Realm, property: &str) -> Result<String> {
        cx.convert(&cx.get(&self.transfer, property)?)
    }

    fn set_effect(&self, cx: &Realm, property: &str, effect: &str) -> Result<()> {
        cx.set(&self.transfer, property, cx.string(effect))
    }

    /// The operations that the source allows, the default first.
    fn allowed(&self, cx: &Realm) -> Result<Vec<&'static str>> {
        let allowed = self.effect(cx, "effectAllowed")?.to_ascii_lowercase();
        let is_allowed =
            |effect: &&str| matches!(&*allowed, "all" | "uninitialized") || allowed.contains(effect);
        Ok(["copy", "link", "move"].into_iter().filter(is_allowed).collect())
    }
}

/// False if the page cancelled it.
pub(super) fn start(cx: &Realm, source: NodeId, at: &Reading) -> Result<bool> {
    let Some(window) = cx.page.realm_of(source) else { return Ok(false) };
    let address = cx.dom().link_href(source).or(cx.dom().attr(source, "src")).map(str::to_owned);
    let url = address.and_then(|address| window.parse_url(&address));
    let data = url.iter().flat_map(|url| [("text/uri-list", url.as_str()), ("text/plain", url.as_str())]);
    let drag = Drag { source, transfer: transfer_of(&window, data)?, over: None };
    drag.set_effect(cx, "effectAllowed", "uninitialized")?;
    let started = drag.fire(cx, "dragstart", source, None, at)?;
    cx.page.state::<Current>().0.replace(started.then_some(drag));
    Ok(started)
}

pub(super) fn move_over(cx: &Realm, new: NodeId, at: &Reading) -> Result<()> {
    let current = cx.page.state::<Current>();
    let Some(mut drag) = current.0.borrow().clone() else { return Ok(()) };
    let origin = |node| cx.page.realm_of(node).map(|window| window.origin());
    let new = Some(new).filter(|&new| origin(new) == origin(drag.source));
    let (old, allowed) = (drag.over.take().map(|(old, _)| old), drag.allowed(cx)?);
    drag.fire(cx, "drag", drag.source, None, at)?;
    drag.set_effect(cx, "dropEffect", allowed.first().unwrap_or(&"none"))?;
    if old != new {
        new.map(|new| drag.fire(cx, "dragenter", new, old, at)).transpose()?;
        old.map(|old| drag.fire(cx, "dragleave", old, new, at)).transpose()?;
    }
    if let Some(new) = new {
        let is_wanted = !drag.fire(cx, "dragover", new, None, at)?;
        drag.over = Some((new, is_wanted && allowed.contains(&&*drag.effect(cx, "dropEffect")?)));
    }
    current.0.replace(Some(drag));
    Ok(())
}

pub(super) fn cancel(cx: &Realm) -> Result<()> {
    if let Some(Drag { over: Some((_, takes_drop)), .. }) = &mut *cx.page.state::<Current>().0.borrow_mut() {
        *takes_drop = false;
    }
    finish(cx, &Reading::default())
}

pub(super) fn finish(cx: &Realm, at: &Reading) -> Result<()> {
    let Some(drag) = cx.page.state::<Current>().0.take() else { return Ok(()) };
    if let Some((target, true)) = drag.over {
        drag.fire(cx, "drop", target, None, at)?;
    } else {
        drag.set_effect(cx, "dropEffect", "none")?;
        drag.over.map(|(target, _)| drag.fire(cx, "dragleave", target, None, at)).transpose()?;
    }
    drag.fire(cx, "dragend", drag.source, None, at).map(drop)
}
