//! `DocumentFragment` and `ShadowRoot`. <https://dom.spec.whatwg.org/#interface-shadowroot>

use ::dom::ShadowInit;

use super::parent_child::PARENT_NODE;
use super::{NODE, query};
use crate::bindings::*;
use crate::custom_elements;

pub static DOCUMENT_FRAGMENT: Interface = Interface::new("DocumentFragment")
    .extends(&NODE)
    .constructor(0, |c| c.construct_node(c.grow(|dom| dom.create_fragment(c.document))?))
    .members(&[query::BY_ID, include(PARENT_NODE)]);

pub static SHADOW_ROOT: Interface = Interface::new("ShadowRoot").extends(&DOCUMENT_FRAGMENT).members(&[
    getter("mode", |c| c.ret(if init(c).closed { "closed" } else { "open" })),
    getter("delegatesFocus", |c| c.ret(init(c).delegates_focus)),
    getter("slotAssignment", |c| c.ret(if init(c).manual_slots { "manual" } else { "named" })),
    getter("clonable", |c| c.ret(init(c).clonable)),
    getter("serializable", |c| c.ret(init(c).serializable)),
    getter("host", |c| c.ret(c.dom().host(c.node()))),
    handlers(&["onslotchange"]),
]);

fn init(c: &Call) -> ShadowInit {
    c.dom().as_shadow_root(c.node()).map(|root| root.init).unwrap_or_default()
}

/// <https://dom.spec.whatwg.org/#dom-element-attachshadow>
pub fn attach_shadow(c: &Call) -> Result {
    let options = c.dictionary(0)?;
    let init = ShadowInit {
        clonable: options.flag("clonable")?,
        registry: custom_elements::registry_option(c, &options, c.node())?,
        delegates_focus: options.flag("delegatesFocus")?,
        closed: match &*options.required::<String>("mode")? {
            "open" => false,
            "closed" => true,
            other => return Err(type_error(format!("'{other}' is not a valid value for 'mode'."))),
        },
        serializable: options.flag("serializable")?,
        manual_slots: options.choice("slotAssignment", &["named", "manual"])? == "manual",
        declarative: false,
    };
    if custom_elements::forbids_shadow_root(c, c.node()) {
        return Err(dom_error("NotSupportedError", "This custom element has disabled shadow roots."));
    }
    c.ret(c.grow(|dom| dom.attach_shadow(c.node(), init))?.or_throw()?)
}
