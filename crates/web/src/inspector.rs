//! What a debugger needs of scripts: to hear of their lives as they happen, and to run code of its own among them.
//!
//! Events would not do: an inspector runs code in a document before the page does, and a dialog waits for it.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use browsing::{Action, Limit, Stage};
use dom::{Activation, InputError};

use crate::bindings::*;

/// It is called in the midst of a page's work, with no borrow of the DOM held.
pub trait Inspector {
    /// A frame has a new document, none of whose scripts has run. A blank one reaches no further stage.
    fn start_document(&self, window: &Realm, is_blank: bool);
    /// `Started` means `document.open()`.
    fn reach(&self, window: &Realm, stage: Stage);
    fn console(&self, cx: &Realm, method: &str, arguments: &[Value]);
    fn uncaught(&self, cx: &Realm, error: &Value, is_rejection: bool);
    /// The user's answer, which is `None` if they declined. With no answer at all, the dialog gets its usual one.
    fn dialog(&self, cx: &Realm, kind: &str, message: &str, default: &str) -> Option<Option<String>>;
    fn choose_files(&self, cx: &Realm, input: NodeId);
    /// `granted`, `denied` or `prompt`, if it has a say.
    fn permission(&self, cx: &Realm, name: &str) -> Option<&'static str>;
    /// What the page is to be told in place of a property of its environment, such as `userAgent`.
    fn emulated(&self, cx: &Realm, property: &str) -> Option<serde_json::Value>;
}

thread_local! {
    static INSPECTOR: RefCell<Option<Rc<dyn Inspector>>> = const { RefCell::new(None) };
}

/// Sets the inspector of all the pages of this thread.
pub fn install(inspector: Option<Rc<dyn Inspector>>) {
    INSPECTOR.replace(inspector);
}

pub fn is_installed() -> bool {
    INSPECTOR.with_borrow(Option::is_some)
}

pub(crate) fn tell<T>(call: impl FnOnce(&dyn Inspector) -> T) -> Option<T> {
    INSPECTOR.with_borrow(Clone::clone).map(|inspector| call(&*inspector))
}

/// Passes on a call of the console, with its arguments from `first` on.
pub(crate) fn console(c: &Call, first: usize) {
    tell(|inspector| inspector.console(c, c.member().name, &c.rest::<Value>(first).unwrap_or_default()));
}

/// Waits for the inspector's answer to a dialog.
pub(crate) fn dialog(cx: &Realm, kind: &str, message: &str, default: &str) -> Option<Option<String>> {
    let is_shown = kind != "print" && cx.environment().sandbox.allows(browsing::Permission::Modals);
    is_shown.then(|| tell(|inspector| inspector.dialog(cx, kind, message, default))?)?
}

/// What the inspector puts in place of this member's value, or else `usual`.
pub(crate) fn emulated_or(c: &Call, usual: impl FnOnce() -> Result) -> Result {
    let emulated = tell(|inspector| inspector.emulated(c, c.member().name)).flatten();
    emulated.map_or_else(usual, |value| c.parse_json(&value.to_string()))
}

impl Realm {
    /// Lets the scripts that `work` starts run for this long.
    pub fn with_time<T>(&self, script_time: Duration, work: impl FnOnce() -> T) -> T {
        self.page.allow(script_time);
        self.page.within(work)
    }

    /// The limit that has stopped scripts, if one has.
    pub fn interruption(&self) -> Option<Limit> {
        self.page.runtime.stopped().map(|stop| self.page.limit_of(stop))
    }

    /// Evaluates an inspector's code. With `is_async` it may `await`, and gives a promise of `{ value }`.
    pub fn evaluate(&self, source: &str, name: &str, is_async: bool) -> Result {
        /// Drivers send the same large library to every document. Shorter code is not worth a place in the cache.
        const CACHED_BYTES: usize = 8 << 10;
        crate::window::prepare_for(self, source)?;
        match source.len() {
            _ if is_async => self.eval_async(source, name),
            CACHED_BYTES.. => self.run(self.page.host.code_cache.script(self, name, source)?),
            _ => self.eval(source, name),
        }
    }

    pub fn perform(&self, action: Action) -> Result<Activation, InputError> {
        crate::input::perform(self, action)
    }

    pub fn heap_bytes(&self) -> usize {
        self.page.runtime.heap_bytes()
    }
}
