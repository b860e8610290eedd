//! Custom elements: registries, definitions, construction and reactions.
//! <https://html.spec.whatwg.org/#custom-elements>

mod construct;
mod definition;
mod parser;
mod reactions;
mod registry;

pub use self::construct::{create_element, html_constructor};
pub use self::definition::{definition_of, forbids_shadow_root};
pub use self::parser::{forbids_markup_insertion, parser_hooks};
pub use self::reactions::collect_reactions;
pub use self::registry::registry_option;
use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .interfaces(&[&registry::CUSTOM_ELEMENT_REGISTRY])
    .partials(&[
        ("Window", registry::WINDOW),
        ("Document", registry::NODE),
        ("Element", registry::NODE),
        ("ShadowRoot", registry::NODE),
    ])
    .effects(|cx, _| reactions::invoke_reactions(cx));
