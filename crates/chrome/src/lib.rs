//! Pages in a real Chrome, behind the same tabs as native ones.
//!
//! A session's [`Chrome`] starts or reaches a `browser` on first need, and keeps a `context` of its own in it. There,
//! `watch` follows each page on the connection's thread. On the page thread, a [`Driver`] loads pages and acts on
//! them, and brings their `mirror` up to date, which is all that readers ever see. A confined process, which may start no
//! programs, has its Chrome on `loan` from its parent.

mod attach;
mod browser;
mod connection;
mod context;
mod cookies;
mod driver;
mod error;
mod eval;
mod executable;
mod idle;
mod input;
#[cfg(unix)]
mod loan;
mod mirror;
#[cfg(unix)]
mod pipe;
#[cfg(unix)]
mod process;
mod storage;
mod watch;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use tab::Tabs;

pub use self::browser::Choice;
use self::connection::{Wait, text};
use self::context::Context;
pub use self::driver::{Driver, Picture};
pub use self::error::Error;
use self::error::Result;
pub use self::executable::Installed;
use self::idle::Parked;
#[cfg(unix)]
pub use self::loan::{Loan, lend};

/// How long Chrome stays open with no page of ours in it.
const IDLE_TIME: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Options {
    pub choice: Choice,
    /// Whether a person is at the window, who may pass a check.
    pub headed: bool,
    /// In place of Chrome's own with our name after it.
    pub user_agent: Option<String>,
    pub max_requests: usize,
}

/// One session's use of Chrome. Making one starts nothing.
pub struct Chrome {
    options: Options,
    context: Option<Context>,
    parked: Option<Parked<Context>>,
    windows: Vec<driver::Window>,
}

impl Chrome {
    pub fn new(options: Options) -> Self {
        Self { options, context: None, parked: None, windows: Vec::new() }
    }

    /// Whether there is one to start or to attach to.
    pub fn is_at_hand(&self) -> bool {
        match &self.options.choice {
            Choice::Start(installed) => cfg!(unix) && installed.find().is_ok(),
            #[cfg(unix)]
            Choice::Borrow(loan) => loan.of.find().is_ok(),
            Choice::Attach(_) => true,
        }
    }

    pub fn has_pages(&self) -> bool {
        !self.windows.is_empty()
    }

    /// Starts Chrome, unless it is running.
    pub fn drive<'a>(&'a mut self, tabs: &'a mut Tabs) -> Result<Driver<'a>> {
        let earlier = self.context.take().or_else(|| self.parked.take()?.resume());
        // The driver has yet to tell of the pages that a crash took.
        let context = match earlier.filter(|context| context.is_open() || self.has_pages()) {
            Some(context) => context,
            None => Context::open(&self.options, &tabs.agent.client, &Wait::of(&tabs.agent))?,
        };
        Ok(Driver::new(tabs, self.context.insert(context), &mut self.windows))
    }

    /// Closes the pages that their tabs have left, and after a while Chrome itself if that leaves none.
    pub fn tidy(&mut self, tabs: &mut Tabs) {
        let Some(context) = &mut self.context else { return };
        Driver::new(tabs, context, &mut self.windows).close_forsaken();
        if !self.has_pages() {
            self.parked = self.context.take().and_then(|context| Parked::new(context, IDLE_TIME));
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn from_base64(encoded: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(text(encoded)).unwrap_or_default()
}

/// The bytes in `field` of an answer that says whether it is encoded.
fn decode(answer: &Value, field: &str) -> Vec<u8> {
    if answer["base64Encoded"] == true { from_base64(&answer[field]) } else { text(&answer[field]).into() }
}
