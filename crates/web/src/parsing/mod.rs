//! Markup in and out of scripts: `innerHTML` and its kin, `DOMParser` and `XMLSerializer`.
//! <https://html.spec.whatwg.org/#dom-parsing-and-serialization>

mod documents;
mod fragments;

use ::dom::Cutoff;

use crate::bindings::*;

pub static MODULE: Module =
    Module::new().interfaces(&[&documents::DOM_PARSER, &documents::XML_SERIALIZER]).partials(&[
        ("Element", fragments::CONTENT),
        ("Element", fragments::ELEMENT),
        ("ShadowRoot", fragments::CONTENT),
        ("Range", fragments::RANGE),
        ("Document", documents::DOCUMENT),
    ]);

/// A script never gets a tree with parts missing in silence.
fn ensure_whole(cx: &Realm, cut_short: Option<Cutoff>) -> Result<()> {
    match cut_short {
        None => Ok(()),
        Some(Cutoff::Nodes) => Err(cx.too_many_nodes()),
        Some(Cutoff::Deadline) => Err(dom_error("TimeoutError", "Parsing ran out of time (--timeout-ms).")),
        Some(Cutoff::Attributes) => Err(dom_error("QuotaExceededError", "A tag has too many attributes.")),
    }
}
