//! The window, and what hangs from it. <https://html.spec.whatwg.org/multipage/nav-history-apis.html>

mod console;
mod dialogs;
mod document;
mod engine_gaps;
mod history;
mod location;
mod named;
mod navigation;
pub(crate) mod navigator;
mod performance;
mod screen;
mod timers;
mod unloading;

use std::rc::Rc;

use browsing::Frame;

pub(crate) use self::engine_gaps::{fill as fill_engine_gaps, prepare_for};
pub(crate) use self::history::take_steps;
pub(crate) use self::navigation::open;
pub(crate) use self::unloading::{may_unload, unload};

use crate::bindings::*;
use crate::frames;
use crate::realm::Settings;

pub static MODULE: Module = Module::new()
    .interfaces(&[
        &WINDOW,
        &BAR_PROP,
        &named::WINDOW_PROPERTIES,
        &console::CONSOLE,
        &history::HISTORY,
        &location::LOCATION,
        &navigator::NAVIGATOR,
        &performance::PERFORMANCE,
        &screen::SCREEN,
        &screen::SCREEN_ORIENTATION,
        &timers::IDLE_DEADLINE,
    ])
    .partials(&[("WindowOrWorkerGlobalScope", GLOBAL_SCOPE), ("Document", document::MEMBERS)])
    .libraries(&[&performance::TIMELINE]);

static GLOBAL_SCOPE: &[Member] = &[
    include(timers::SHARED),
    replaceable("origin", |c| c.ret(c.origin().ascii_serialization())),
    getter("isSecureContext", |c| c.ret(c.environment().is_secure())),
    getter("crossOriginIsolated", |c| c.ret(false)),
    replaceable("performance", |c| c.same_object(|| c.create(&performance::PERFORMANCE, ()))),
    method("reportError", 1, crate::events::report_error),
];

pub static WINDOW: Interface = Interface::new("Window").extends(&EVENT_TARGET).global().members(&[
    getter("window", itself).unforgeable(),
    replaceable("self", itself),
    replaceable("frames", itself),
    getter("document", |c| c.ret(c.document)).unforgeable(),
    attribute(
        "name",
        |c| if c.page.tree.contains(c.frame()) { c.ret(&*c.frame().name.borrow()) } else { c.ret("") },
        |c| c.text(0).map(|name| drop(c.frame().name.replace(name)))?.into_js(c),
    ),
    attribute(
        "status",
        |c| Ok(c.holder.slot("status").unwrap_or_else(|| c.string(""))),
        |c| c.stringified(&c.value(0)).inspect(|text| c.holder.set_slot("status", text.clone())),
    ),
    forwarding("location", |c| location::of(c), "href").unforgeable(),
    getter("history", |c| c.same_object(|| c.create(&history::HISTORY, ()))),
    getter("navigator", navigator::of),
    replaceable("clientInformation", navigator::of),
    method("open", 0, navigation::open),
    // Which tab is in front is the user's choice.
    method("focus", 0, |c| c.ret(())),
    method("blur", 0, |c| c.ret(())),
    method("stop", 0, |c| frames::stop_navigation(c).into_js(c)),
    replaceable("locationbar", bar),
    replaceable("menubar", bar),
    replaceable("personalbar", bar),
    replaceable("scrollbars", bar),
    replaceable("statusbar", bar),
    replaceable("toolbar", bar),
    include(dialogs::MEMBERS),
    include(screen::WINDOW),
    include(timers::WINDOW),
]);

static BAR_PROP: Interface =
    Interface::new("BarProp").members(&[getter("visible", |c| c.ret(c.page.tree.contains(c.frame())))]);

fn bar(c: &Call) -> Result {
    c.same_object(|| c.create(&BAR_PROP, ()))
}

fn itself(c: &Call) -> Result {
    Ok(c.global.clone())
}

/// A new window for the frame's document.
pub(crate) fn create(page: &Rc<Page>, frame: &Rc<Frame>) -> Result<Rc<Realm>> {
    let document = frame.document().ok_or_else(|| dom_error("InvalidStateError", "The frame is gone."))?;
    let settings =
        Settings { frame: frame.clone(), environment: frame.environment().into(), worker_url: None };
    let window = Realm::new(page, document, &WINDOW, settings)?;
    named::install(&window)?;
    Ok(window)
}
