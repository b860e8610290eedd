//! Constructing custom elements while a document is parsed.
//! <https://html.spec.whatwg.org/#create-an-element-for-the-token>

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use ::dom::{Attribute, ParserHooks, QualName};

use super::construct::{create_element, definition_for};
use super::reactions::{collect_reactions, invoke_reactions};
use crate::bindings::*;

/// The documents whose parser is inside a constructor or its first reactions.
#[derive(Default)]
struct Constructing(RefCell<Vec<NodeId>>);

/// Whether `document.open()`, `write()` and `close()` must throw.
pub fn forbids_markup_insertion(cx: &Realm, document: NodeId) -> bool {
    cx.page.state::<Constructing>().0.borrow().contains(&document)
}

pub fn parser_hooks(cx: &Realm) -> Rc<dyn ParserHooks> {
    Rc::new(Hooks(Rc::downgrade(&cx.handle())))
}

struct Hooks(Weak<Realm>);

fn react(cx: &Realm) {
    collect_reactions(cx);
    invoke_reactions(cx);
}

impl ParserHooks for Hooks {
    fn construct(&self, parent: NodeId, name: &QualName, attrs: &[Attribute]) -> Option<NodeId> {
        let cx = self.0.upgrade()?;
        let (document, registry) = (cx.dom().owner(parent), cx.dom().registry_under(parent));
        let is = attrs.iter().find(|attr| &*attr.name.local == "is").map(|attr| &*attr.value);
        definition_for(&cx, document, name, is, registry)?;
        let constructing = cx.page.state::<Constructing>();
        constructing.0.borrow_mut().push(document);
        cx.checkpoint();
        let element = create_element(&cx, document, name.clone(), is, registry).ok();
        for (element, attr) in
            element.into_iter().flat_map(|element| attrs.iter().map(move |attr| (element, attr)))
        {
            cx.dom_mut().set_attr_ns(element, attr.name.clone(), attr.value.clone());
        }
        react(&cx);
        constructing.0.borrow_mut().pop();
        element
    }

    fn inserted(&self) {
        self.0.upgrade().inspect(|cx| react(cx));
    }

    fn forbids_shadow_root(&self, host: NodeId) -> bool {
        self.0.upgrade().is_some_and(|cx| super::forbids_shadow_root(&cx, host))
    }
}
