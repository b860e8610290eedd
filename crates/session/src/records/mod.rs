//! What a session keeps of its tabs' events.

mod activity;
mod captures;
pub(crate) mod log;

use std::cell::RefCell;
use std::rc::Rc;

use browsing::{Event, Events, File, Happening, PageId};

pub(crate) use self::activity::Activity;
use self::captures::Captures;
use self::log::Log;
use crate::passwords::Passwords;

#[derive(Default)]
pub(crate) struct Records {
    pub activity: RefCell<Activity>,
    pub captures: RefCell<Captures>,
    pub log: RefCell<Log>,
    pub passwords: RefCell<Passwords>,
    /// The latest file that was received or made, and the page that was open then.
    pub file: RefCell<Option<(PageId, File)>>,
}

impl Records {
    pub fn of(events: &Events) -> Rc<Self> {
        let records = Rc::new(Self::default());
        let subscriber = records.clone();
        events.subscribe(move |event| subscriber.note(event));
        records
    }

    fn note(&self, event: &Event) {
        match &event.what {
            Happening::Data(response) => self.captures.borrow_mut().keep(event.page, response),
            Happening::Message(message) => self.captures.borrow_mut().keep_message(event.page, message),
            Happening::Password { field, value } => self.passwords.borrow_mut().note(field, value),
            Happening::File(file) => drop(self.file.replace(Some((event.page, file.clone())))),
            _ => {}
        }
        self.activity.borrow_mut().note(event);
        self.log.borrow_mut().note(event);
    }
}
