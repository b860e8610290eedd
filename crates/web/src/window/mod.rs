//! The window.

use std::rc::Rc;

use crate::bindings::*;
use crate::realm::Settings;

pub static MODULE: Module = Module::new().interfaces(&[&WINDOW]);
pub static WINDOW: Interface = Interface::new("Window")
    .extends(&EVENT_TARGET)
    .global()
    .members(&[getter("window", |c| c.ret(&c.global)), getter("document", |c| c.ret(c.document))]);

pub(crate) fn create(page: &Rc<Page>, document: NodeId, settings: Settings) -> Result<Rc<Realm>> {
    Realm::new(page, document, &WINDOW, settings)
}

pub(crate) fn traverse(_: &Realm, _: i32) -> bool {
    false
}

impl Realm {
    pub fn navigate(&self, navigation: dom::Navigation) {
        self.page.leaving.replace(Some(crate::Leave::To(navigation)));
    }
}
