//! Uncaught exceptions and unhandled rejections: told to the page, then to the tab's events.
//! <https://html.spec.whatwg.org/multipage/webappapis.html#runtime-script-errors>

use std::cell::{Cell, RefCell};
use std::collections::{HashSet, VecDeque};

use browsing::{Happening, Problem};

use crate::bindings::*;
use crate::events::{self, Event};
use crate::realm::shortened;

/// The scripts that came from another origin without its leave. What they throw could be that origin's data.
#[derive(Default)]
struct Muted(RefCell<HashSet<String>>);

/// Set while a realm's `error` event is being dispatched, so that a faulty handler cannot loop.
#[derive(Default)]
struct Reporting(Cell<bool>);

/// Promises rejected without a handler since the microtasks last drained.
#[derive(Default)]
struct Rejections(RefCell<Vec<(Value, Value)>>);

/// The latest rejections that were reported, with their reasons. One may yet get a handler.
#[derive(Default)]
struct Reported(RefCell<VecDeque<(Value, Value)>>);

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
        let place = Place::of(self, &error).unwrap_or_default();
        self.announce_error((!self.is_muted(&place)).then_some((&error, place)));
        crate::inspector::tell(|inspector| inspector.uncaught(self, &error, false));
        // A page that swallows its errors may still have been left unfinished by them.
        self.record_error("", &error);
    }

    /// `None` for an error of which the page may know nothing.
    fn announce_error(&self, error: Option<(&Value, Place)>) {
        let reporting = self.state::<Reporting>();
        if reporting.0.replace(true) {
            return;
        }
        let message = error.as_ref().map(|(error, _)| format!("Uncaught {}", self.describe_error(error)));
        let (error, place) =
            error.map_or((Value::NULL, Place::default()), |(error, place)| (error.clone(), place));
        let event = Event::new("error")
            .of(&events::ERROR_EVENT)
            .cancelable()
            .with("message", message.unwrap_or_else(|| "Script error.".into()))
            .with("filename", place.file)
            .with("lineno", place.line)
            .with("colno", place.column)
            .with("error", error);
        event.fire(self, &self.global).ok();
        reporting.0.set(false);
    }

    fn is_muted(&self, place: &Place) -> bool {
        self.state::<Muted>().0.borrow().contains(&place.file)
    }

    /// Runs a classic script whose errors the page may not read.
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#muted-errors>
    pub(crate) fn run_muted(&self, url: &url::Url, script: &dyn Fn() -> Result) {
        self.state::<Muted>().0.borrow_mut().insert(url.to_string());
        self.run_guarded(&mut || {
            let Err(error) = script() else { return Ok(Value::UNDEFINED) };
            if self.page.runtime.poll().is_none() {
                // Only its own `message` is read from the error, which an inherited getter would be handed.
                let error = self.error_value(error);
                let class =
                    self.prototype_of(&error).and_then(|class| self.get(&class, "name")).unwrap_or_default();
                let message = if error.is_error() { self.get(&error, "message")? } else { error };
                let text =
                    |value| if Value::is_object(value) { Ok(String::new()) } else { self.to_string(value) };
                let description = format!("{}: {}", text(&class)?, text(&message)?);
                self.note_missing_api(&description, None);
                self.tell_of_error(description, "", &net::describe_url(url));
                self.announce_error(None);
            }
            Ok(Value::UNDEFINED)
        });
    }

    pub(crate) fn record_error(&self, prefix: &str, error: &Value) {
        let description = self.describe_error(error);
        let place = Place::of(self, error);
        self.note_missing_api(&description, place.as_ref());
        let place = place.map(|place| {
            format!(
                "{}:{}:{}",
                place.file.split(['?', '#']).next().unwrap_or_default(),
                place.line,
                place.column
            )
        });
        self.tell_of_error(description, prefix, &place.unwrap_or_default());
    }

    fn tell_of_error(&self, description: String, prefix: &str, place: &str) {
        let place = if place.is_empty() { String::new() } else { format!(" ({place})") };
        self.emit(Problem::Script(shortened(format!("{prefix}{description}{place}"))));
    }

    fn note_missing_api(&self, description: &str, place: Option<&Place>) {
        let place = place.map(|place| (place.file.as_str(), place.line, place.column));
        if let Some(name) = crate::absent::cause(self, description, place) {
            self.emit(Happening::MissingApi(shortened(name)));
        }
    }
}

pub fn track_rejection(cx: &Realm, promise: Value, reason: Value, handled: bool) {
    let state = cx.page.state::<Rejections>();
    let mut rejections = state.0.borrow_mut();
    if handled {
        rejections.retain(|(pending, _)| *pending != promise);
        drop(rejections);
        announce_late_handler(cx, promise);
    } else if cx.page.runtime.stopped().is_some() {
        // The page did nothing wrong: this is how a limit unwinds its scripts, and the limit is reported.
    } else if rejections.len() < MAX_REJECTIONS {
        rejections.push((promise.clone(), reason));
        drop(rejections);
        cx.queue_task(move |cx| {
            notify_about_rejection(
                &cx.maker_of(&promise, |realm| &realm.intrinsics.promise_prototype),
                promise,
            )
        });
    }
}

fn announce_late_handler(cx: &Realm, promise: Value) {
    let reported = cx.page.state::<Reported>();
    let position = reported.0.borrow().iter().position(|(known, _)| *known == promise);
    let Some((_, reason)) = position.and_then(|position| reported.0.borrow_mut().remove(position)) else {
        return;
    };
    cx.queue_task(move |cx| {
        let maker = cx.maker_of(&promise, |realm| &realm.intrinsics.promise_prototype);
        let event = Event::new("rejectionhandled").of(&events::PROMISE_REJECTION_EVENT);
        event.with("promise", promise).with("reason", reason).fire(&maker, &maker.global).map(drop)
    });
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#notify-about-rejected-promises>
fn notify_about_rejection(cx: &Realm, promise: Value) -> Result<()> {
    let state = cx.page.state::<Rejections>();
    let Some(position) = state.0.borrow().iter().position(|(pending, _)| *pending == promise) else {
        return Ok(());
    };
    let (_, reason) = state.0.borrow_mut().remove(position);
    let event = Event::new("unhandledrejection").of(&events::PROMISE_REJECTION_EVENT).cancelable();
    if !Place::of(cx, &reason).is_some_and(|place| cx.is_muted(&place)) {
        event.with("promise", promise.clone()).with("reason", reason.clone()).fire(cx, &cx.global)?;
        let reported = cx.page.state::<Reported>();
        let mut reported = reported.0.borrow_mut();
        reported.truncate(MAX_REJECTIONS - 1);
        reported.push_front((promise, reason.clone()));
    }
    crate::inspector::tell(|inspector| inspector.uncaught(cx, &reason, true));
    cx.record_error("Unhandled rejection: ", &reason);
    Ok(())
}
