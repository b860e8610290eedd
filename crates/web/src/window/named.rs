//! Elements and frames as properties of the window.
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#named-access-on-the-window-object>

use super::WINDOW;
use crate::bindings::*;
use crate::dom::{HTML_COLLECTION, Nodes};
use crate::frames;

/// Its one instance sits in the window's prototype chain. Unlike a proxy, it leaves `ReferenceError`s intact.
pub static WINDOW_PROPERTIES: Interface = Interface::new("WindowProperties")
    .extends(&EVENT_TARGET)
    .exposed(Exposure::Nowhere)
    .exotic(&Exotic::new().named(|_| Ok(Vec::new()), named).unenumerable_names().assignable());

pub fn install(window: &Realm) -> Result<()> {
    let properties = window.create(&WINDOW_PROPERTIES, std::rc::Rc::downgrade(&window.handle()))?;
    window.set_prototype(&properties, &window.prototype(&EVENT_TARGET)?)?;
    window.set_prototype(&window.prototype(&WINDOW)?, &properties)
}

fn named(c: &Call, name: &str) -> Result<Option<Value>> {
    let Some(window) = c.this::<std::rc::Weak<Realm>>()?.upgrade() else { return Ok(None) };
    if let Some(frame) = frames::child_by_key(&window, window.frame(), name).filter(|_| window.is_active()) {
        return frames::window_of(&window, &frame).map(Some);
    }
    let (dom, document) = (c.dom(), window.document);
    if !name.is_empty() && dom.is_shared_name(document, name) {
        drop(dom);
        let name = name.to_owned();
        let nodes = Nodes::matching(document, move |dom, node| is_named(dom, node, &name));
        return crate::html::one_or_list(&window, nodes, &HTML_COLLECTION);
    }
    let element = dom.element_by_id(document, name).or_else(|| dom.element_by_name(document, name));
    let element = element.filter(|&element| is_named(&dom, element, name));
    drop(dom);
    element.map(|element| c.wrap(element)).transpose()
}

fn is_named(dom: &Dom, element: NodeId, name: &str) -> bool {
    dom.attr(element, "id") == Some(name)
        || (matches!(dom.tag(element), "embed" | "form" | "img" | "object")
            && dom.attr(element, "name") == Some(name))
}
