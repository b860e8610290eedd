//! Uncaught exceptions and unhandled rejections: told to the page, then to the journal.
//! <https://html.spec.whatwg.org/multipage/webappapis.html#runtime-script-errors>

use std::cell::{Cell, RefCell};

use crate::bindings::*;
use crate::events::{self, Event};

/// Set while a realm's `error` event is being dispatched, so that a faulty handler cannot loop.
#[derive(Default)]
struct Reporting(Cell<bool>);

/// Promises rejected without a handler since the microtasks last drained.
#[derive(Default)]
struct Rejections(RefCell<Vec<(Value, Value)>>);

/// Further rejections within one task go unreported.
const MAX_REJECTIONS: usize = 256;

/// Where an error was made, read from its stack.
#[derive(Default)]
struct Place {
    file: String,
    line: u32,
    column: u32,
}

impl Place {
    fn of(cx: &Realm, error: &Value) -> Option<Self> {
        let stack = cx.get(error, "stack").ok().filter(Value::is_string)?;
        cx.to_string(&stack).ok()?.lines().find_map(|line| {
            let place = line.strip_prefix("    at ")?.trim_end_matches(')');
            let mut parts = place.split_once(" (").map_or(place, |(_, place)| place).rsplitn(3, ':');
            let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
            let file = parts.next().filter(|file| !file.starts_with("internal:"))?;
            Some(Self { file: file.to_owned(), line, column })
        })
    }
}

impl Realm {
    /// `Name: message`, for any thrown value.
    pub fn describe_error(&self, error: &Value) -> String {
        let field = |name| {
            self.get(error, name).ok().filter(Value::is_string).and_then(|text| self.to_string(&text).ok())
        };
        match (field("name"), field("message")) {
            (Some(name), Some(message)) => format!("{name}: {message}"),
            _ if error.is_object() && !error.is_error() => {
                self.to_json(error).ok().flatten().unwrap_or_else(|| "an object".into())
            }
            _ => self.to_string(error).unwrap_or_else(|_| "a value without text".into()),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception>
    pub fn report_exception(&self, error: Error) {
        if self.page.runtime.poll().is_some() {
            return;
        }
        let error = self.error_value(error);
        let reporting = self.state::<Reporting>();
        if !reporting.0.replace(true) {
            let place = Place::of(self, &error).unwrap_or_default();
            let event = Event::new("error")
                .of(&events::ERROR_EVENT)
                .cancelable()
                .with("message", format!("Uncaught {}", self.describe_error(&error)))
                .with("filename", place.file)
                .with("lineno", place.line)
                .with("colno", place.column)
                .with("error", error.clone());
            event.fire(self, &self.global).ok();
            reporting.0.set(false);
        }
        // A page that swallows its errors may still have been left unfinished by them.
        self.record_error("", &error);
    }

    pub(crate) fn record_error(&self, prefix: &str, error: &Value) {
        let description = self.describe_error(error);
        self.note_missing_api(&description);
        let place = Place::of(self, error).map(|place| {
            let file = place.file.split(['?', '#']).next().unwrap_or_default();
            format!(" ({file}:{}:{})", place.line, place.column)
        });
        self.page.journal.error(format!("{prefix}{description}{}", place.unwrap_or_default()));
    }

    /// Interfaces are capitalised; other undefined names are the page's own, left by a script that failed.
    fn note_missing_api(&self, description: &str) {
        let name = description
            .strip_prefix("ReferenceError: ")
            .and_then(|text| text.strip_suffix(" is not defined"));
        match name {
            Some("WebAssembly") => self.needs_pixels("WebAssembly"),
            Some(name) if name.starts_with(char::is_uppercase) => self.page.journal.missing_api(name),
            _ => {}
        }
    }
}

pub fn track_rejection(cx: &Realm, promise: Value, reason: Value, handled: bool) {
    let state = cx.page.state::<Rejections>();
    let mut rejections = state.0.borrow_mut();
    if handled {
        rejections.retain(|(pending, _)| *pending != promise);
    } else if rejections.len() < MAX_REJECTIONS {
        rejections.push((promise.clone(), reason));
        drop(rejections);
        cx.queue_task(move |cx| notify_about_rejection(cx, promise));
    }
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#notify-about-rejected-promises>
fn notify_about_rejection(cx: &Realm, promise: Value) -> Result<()> {
    let state = cx.page.state::<Rejections>();
    let Some(position) = state.0.borrow().iter().position(|(pending, _)| *pending == promise) else {
        return Ok(());
    };
    let (_, reason) = state.0.borrow_mut().remove(position);
    let event = Event::new("unhandledrejection").of(&events::PROMISE_REJECTION_EVENT).cancelable();
    event.with("promise", promise).with("reason", reason.clone()).fire(cx, &cx.global)?;
    cx.record_error("Unhandled rejection: ", &reason);
    Ok(())
}
