//! Firing an event from Rust.

use super::{EVENT, EventData, Target, dispatch};
use crate::bindings::*;

type FieldValue = Box<dyn FnOnce(&Realm) -> Result>;

/// A trusted event, described: `Event::new("submit").of(&SUBMIT_EVENT).bubbles().fire(cx, form)`.
#[must_use]
pub struct Event {
    kind: String,
    interface: &'static Interface,
    bubbles: bool,
    cancelable: bool,
    composed: bool,
    trusted: bool,
    fields: Vec<(&'static str, FieldValue)>,
}

impl Event {
    pub fn new(kind: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            interface: &EVENT,
            bubbles: false,
            cancelable: false,
            composed: false,
            trusted: true,
            fields: Vec::new(),
        }
    }

    pub fn of(self, interface: &'static Interface) -> Self {
        Self { interface, ..self }
    }

    pub fn bubbles(self) -> Self {
        Self { bubbles: true, ..self }
    }

    pub fn cancelable(self) -> Self {
        Self { cancelable: true, ..self }
    }

    pub fn composed(self) -> Self {
        Self { composed: true, ..self }
    }

    pub fn untrusted(self) -> Self {
        Self { trusted: false, ..self }
    }

    /// Sets a field of the event's class.
    pub fn with(mut self, name: &'static str, value: impl IntoJs + 'static) -> Self {
        self.fields.push((name, Box::new(|cx| value.into_js(cx))));
        self
    }

    pub fn build(self, cx: &Realm) -> Result {
        let data = EventData::new(cx, &self.kind);
        data.bubbles.set(self.bubbles);
        data.cancelable.set(self.cancelable);
        data.composed.set(self.composed);
        data.trusted.set(self.trusted);
        let event = cx.create(self.interface, data)?;
        for (name, value) in self.fields {
            // An event that another window caused must not lead its listeners there.
            let is_foreign = |node| cx.page.home_of(node).is_some_and(|home| home.origin() != cx.origin());
            let value = match value(cx)? {
                view if name == "view" && view.is_object() => cx.global.clone(),
                value if value.node().is_some_and(is_foreign) => Value::NULL,
                value => value,
            };
            event.set_slot(name, value);
        }
        Ok(event)
    }

    /// Dispatches it, and gives false if it was cancelled.
    pub fn fire(self, cx: &Realm, target: impl Into<Target>) -> Result<bool> {
        self.fire_at(cx, target.into())
    }

    fn fire_at(self, cx: &Realm, target: Target) -> Result<bool> {
        let home = target.realm(cx);
        dispatch(&home, &self.build(&home)?, target)
    }
}
