//! The record of what a page's scripts did, from which the session builds its verdict and receipts.

use std::cell::{RefCell, RefMut};

use serde::Serialize;
use url::Url;

/// A page can repeat anything endlessly, so lists stop growing here.
const MAX_ENTRIES: usize = 100;
const MAX_MESSAGE_BYTES: usize = 500;

/// The state of the page's scripts since it began to load.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub inline_count: usize,
    pub external_count: usize,
    pub async_count: usize,
    pub executed: usize,
    /// How many times a limit stopped a running script.
    pub interrupted: usize,
    /// Uncaught exceptions and unhandled rejections.
    pub errors: Vec<String>,
    /// Scripts and data that could not be fetched.
    pub fetch_errors: Vec<String>,
    pub budget_exhausted: bool,
    /// Each names the limit's flag.
    pub limits_hit: Vec<String>,
    /// Globals that scripts failed for want of.
    pub missing_apis: Vec<String>,
    /// What the page asked for that only a real browser has: WebGL, WebAssembly, a canvas context.
    pub needs_pixels: Option<String>,
    /// Requests that the page is still waiting for.
    pub pending_requests: usize,
}

/// What happened since it was last taken.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    pub requests: Vec<RequestRecord>,
    pub dialogs: Vec<Dialog>,
    /// Text that was added during an action, and removed again.
    pub transient_text: Vec<String>,
    pub captures: Vec<Capture>,
}

#[derive(Clone, Debug)]
pub struct RequestRecord {
    pub method: String,
    pub url: Url,
    /// `None` if there was no response.
    pub status: Option<u16>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Dialog {
    /// `alert`, `confirm` or `prompt`.
    pub kind: &'static str,
    pub message: String,
    pub answer: String,
}

/// A response to the page's `fetch` or `XMLHttpRequest`.
#[derive(Clone, Debug)]
pub struct Capture {
    pub url: Url,
    pub method: String,
    pub status: u16,
    pub content_type: String,
    pub body: net::Bytes,
}

#[derive(Default)]
pub struct Journal {
    report: RefCell<Report>,
    activity: RefCell<Activity>,
}

impl Journal {
    pub fn report(&self) -> RefMut<'_, Report> {
        self.report.borrow_mut()
    }

    pub fn activity(&self) -> RefMut<'_, Activity> {
        self.activity.borrow_mut()
    }

    pub fn error(&self, message: String) {
        note(&mut self.report().errors, message);
    }

    pub fn fetch_error(&self, message: String) {
        note(&mut self.report().fetch_errors, message);
    }

    pub fn limit_hit(&self, message: String) {
        note(&mut self.report().limits_hit, message);
    }

    pub fn missing_api(&self, name: &str) {
        note(&mut self.report().missing_apis, name.to_owned());
    }

    pub fn transient_text(&self, text: String) {
        note(&mut self.activity().transient_text, text);
    }

    pub fn dialog(&self, kind: &'static str, message: String, answer: String) {
        let dialogs = &mut self.activity().dialogs;
        if dialogs.len() < MAX_ENTRIES {
            dialogs.push(Dialog { kind, message: shortened(message), answer: shortened(answer) });
        }
    }

    /// Keeps the latest captures, up to `max_bytes` of them.
    pub fn capture(&self, capture: Capture, max_bytes: usize) {
        let captures = &mut self.activity().captures;
        captures.push(capture);
        while captures.len() > MAX_ENTRIES
            || captures.iter().map(|kept| kept.body.len()).sum::<usize>() > max_bytes
        {
            captures.remove(0);
        }
    }
}

fn note(list: &mut Vec<String>, message: String) {
    let message = shortened(message);
    if list.len() < MAX_ENTRIES && !list.contains(&message) {
        list.push(message);
    }
}

fn shortened(mut text: String) -> String {
    if text.len() > MAX_MESSAGE_BYTES {
        text.truncate(text.floor_char_boundary(MAX_MESSAGE_BYTES));
        text.push('…');
    }
    text
}
