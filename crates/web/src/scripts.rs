//! The crate's way in: one page's scripts, driven a call at a time.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use dom::{Activation, Dom, InputError, Navigation};
use style::Styles;

use crate::event_loop::Patience;
use crate::page::Page;
use crate::realm::{Realm, Settings};
use crate::transient::TextWatch;
use crate::{Action, Activity, Budget, Host, Report, SettleOptions, Settled, input, script, window};

/// The engine of one top-level document. Its thread needs a stack of [`THREAD_STACK_BYTES`](crate::THREAD_STACK_BYTES).
pub struct Scripts {
    window: Rc<Realm>,
}

/// Where the page's scripts want the session to go.
#[derive(Clone, Debug)]
pub enum Leave {
    To(Box<Navigation>),
    /// This many documents back or forward.
    Traverse(i32),
    Reload,
}

/// `Name: message`, or the limit that stopped the code.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ScriptError {
    pub message: String,
    /// Time ran out, as opposed to the code throwing.
    pub timed_out: bool,
}

impl Scripts {
    /// Gives `dom.document()` a window. Nothing runs yet.
    pub fn new(
        host: Host,
        dom: Rc<RefCell<Dom>>,
        styles: Rc<Styles>,
        initiator: net::Initiator,
        referrer: String,
    ) -> Self {
        let document = dom.borrow().document();
        let settings = Settings { origin: initiator.url.origin(), initiator, referrer, worker_url: None };
        let window = window::create(&Page::new(host, dom, styles), document, settings);
        Self { window: window.expect("no limit applies to the heap yet") }
    }

    fn page(&self) -> &Page {
        &self.window.page
    }

    /// Parses `source` into the empty document, running its scripts, and lets the page settle.
    pub fn load(&self, source: &str, budget: Budget) {
        self.page().within(budget, || {
            self.window.dom_mut().info_mut(self.window.document).scripting = true;
            script::load_document(&self.window, source);
            self.page().settle(Patience::LOAD, &mut || false);
            script::abandon_parsing(self.page());
        });
    }

    pub fn settle(&self, options: SettleOptions, budget: Budget) -> Settled {
        let limit = Duration::from_millis(options.max_ms);
        let patience = Patience {
            max_iters: options.max_iters,
            per_request: Duration::from_secs(3600),
            for_everything: false,
            ..Patience::until(limit)
        };
        self.page().within(budget, || self.page().settle(patience, &mut || false))
    }

    /// Runs `code` in the window, awaits its value if that is a promise, and gives it as JSON.
    pub fn eval(&self, code: &str, budget: Budget) -> Result<serde_json::Value, ScriptError> {
        self.page().within(budget, || script::evaluate(&self.window, code))
    }

    /// Acts as a user would, and lets the page respond.
    pub fn perform(&self, action: Action, budget: Budget) -> Result<Activation, InputError> {
        self.page().within(budget, || {
            let mut watch = TextWatch::start(self.page());
            self.page().user_is_acting.set(true);
            self.page().event_loop.renew_chains();
            let activation = input::perform(&self.window, action);
            if activation.is_ok() {
                self.page().settle(Patience::ACTION, &mut || {
                    watch.look();
                    false
                });
                watch.finish();
            }
            self.page().user_is_acting.set(false);
            activation
        })
    }

    /// Runs the page until `holds` does, for at most `max`. Gives up early once nothing more can happen.
    pub fn wait_until(&self, mut holds: impl FnMut(&Dom) -> bool, max: Duration, budget: Budget) -> bool {
        let mut holds = || holds(&self.window.dom());
        self.page().within(budget, || self.page().settle(Patience::until(max), &mut holds));
        holds()
    }

    pub fn take_navigation(&self) -> Option<Leave> {
        self.page().leaving.take()
    }

    /// Moves among the entries that this document added to the history. False if `delta` leads outside them.
    pub fn traverse(&self, delta: i32, budget: Budget) -> bool {
        self.page().within(budget, || {
            let moved = window::traverse(&self.window, delta);
            if moved {
                self.page().settle(Patience::ACTION, &mut || false);
            }
            moved
        })
    }

    pub fn report(&self) -> Report {
        Report { pending_requests: self.page().awaited_requests(), ..self.page().journal.report().clone() }
    }

    pub fn take_activity(&self) -> Activity {
        std::mem::take(&mut self.page().journal.activity())
    }
}

impl Drop for Scripts {
    fn drop(&mut self) {
        self.page().close();
    }
}
