//! The window, and what hangs from it. <https://html.spec.whatwg.org/multipage/nav-history-apis.html>

mod console;
mod dialogs;
mod document;
mod engine_gaps;
mod history;
mod location;
mod named;
mod navigation;
mod navigator;
mod performance;
mod screen;
mod timers;

use std::cell::RefCell;
use std::rc::Rc;

pub(crate) use self::engine_gaps::{fill as fill_engine_gaps, prepare_for};
pub(crate) use self::history::traverse;

use crate::bindings::*;
use crate::frames;
use crate::realm::Settings;

pub static MODULE: Module = Module::new()
    .interfaces(&[
        &WINDOW,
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
    getter("isSecureContext", |c| c.ret(net::is_trustworthy(&c.settings.initiator.url))),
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
        |c| c.ret(&*c.state::<Name>().0.borrow()),
        |c| c.text(0).map(|name| drop(c.state::<Name>().0.replace(name)))?.into_js(c),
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
    getter("closed", |c| c.ret(!c.is_active())),
    replaceable("opener", |_| Ok(Value::NULL)),
    method("open", 0, navigation::open),
    // No script opened this window, so none may close it; and it is the only one, so it always has the focus.
    method("close", 0, |c| c.ret(())),
    method("focus", 0, |c| c.ret(())),
    method("blur", 0, |c| c.ret(())),
    method("stop", 0, |c| frames::stop_navigation(c).into_js(c)),
    include(dialogs::MEMBERS),
    include(screen::WINDOW),
    include(timers::WINDOW),
]);

/// `window.name`.
#[derive(Default)]
pub(crate) struct Name(pub RefCell<String>);

fn itself(c: &Call) -> Result {
    Ok(c.global.clone())
}

/// A new window for `document`.
pub(crate) fn create(page: &Rc<Page>, document: NodeId, settings: Settings) -> Result<Rc<Realm>> {
    let window = Realm::new(page, document, &WINDOW, settings)?;
    named::install(&window)?;
    Ok(window)
}
