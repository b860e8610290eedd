//! What belongs to a tab as a whole, and outlasts its pages.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use dom::{Dom, NodeId};

use crate::{Event, Events, Happening, History, PageId, Report, TabId};

pub struct TabState {
    pub id: TabId,
    /// The tab whose page opened this one.
    pub opened_by: Option<TabId>,
    pub page: Cell<PageId>,
    pub history: RefCell<History>,
    /// Whether the user went back from its first page to its opener.
    pub left_behind: Cell<bool>,
    closed: Cell<bool>,
    report: RefCell<Report>,
    events: Rc<Events>,
}

impl TabState {
    pub(crate) fn new(id: TabId, opened_by: Option<TabId>, events: Rc<Events>) -> Self {
        Self {
            id,
            opened_by,
            page: Cell::default(),
            history: RefCell::default(),
            left_behind: Cell::new(false),
            closed: Cell::new(false),
            report: RefCell::default(),
            events,
        }
    }

    pub fn emit(&self, what: impl Into<Happening>) {
        let what = what.into();
        self.report.borrow_mut().note(&what);
        self.events.publish(&Event { tab: self.id, page: self.page.get(), what });
    }

    /// What the events of its page add up to.
    pub fn report(&self) -> Ref<'_, Report> {
        self.report.borrow()
    }

    pub fn close(&self) {
        self.closed.set(true);
    }

    pub fn is_closed(&self) -> bool {
        self.closed.get()
    }

    /// Tells that the user has asked for a form to be sent, whatever its page then does.
    pub fn note_submission(&self, dom: &Dom, form: NodeId) {
        self.emit(Happening::FormSubmitted(dom.reference(form)));
        dom.form_controls(form).into_iter().for_each(|control| self.note_password(dom, control));
    }

    /// Tells of the value of `field`, if that is a password, so that it can be kept out of results.
    pub fn note_password(&self, dom: &Dom, field: NodeId) {
        if dom.is_password(field) {
            let name = dom.attr(field, "name").unwrap_or_default();
            self.emit(Happening::Password { field: name.into(), value: dom.value(field) });
        }
    }
}
