//! `AbortController` and `AbortSignal`. <https://dom.spec.whatwg.org/#aborting-ongoing-activities>
//!
//! A signal is aborted when it has a `reason` slot.

use std::cell::RefCell;
use std::time::Duration;

use super::Event;
use crate::bindings::*;

pub(super) static ABORT_CONTROLLER: Interface = Interface::new("AbortController")
    .everywhere()
    .constructor(0, |c| {
        let controller = c.construct(())?;
        controller.set_slot("signal", new_signal(c)?);
        Ok(controller)
    })
    .members(&[
        slot_getter("signal"),
        method("abort", 0, |c| abort(c, &c.this.slot("signal").unwrap_or_default(), reason(c))?.into_js(c)),
    ]);

pub static ABORT_SIGNAL: Interface =
    Interface::new("AbortSignal").extends(&EVENT_TARGET).everywhere().members(&[
        method("abort", 0, |c| new_signal(c).inspect(|signal| signal.set_slot("reason", reason(c))))
            .on_interface(),
        method("timeout", 1, timeout).on_interface(),
        method("any", 1, any).on_interface(),
        getter("aborted", |c| c.ret(is_aborted(&c.this))),
        getter("reason", |c| Ok(c.this.slot("reason").unwrap_or_default())),
        method("throwIfAborted", 0, |c| {
            c.this.slot("reason").map_or(c.ret(()), |reason| Err(Error::Thrown(reason)))
        }),
        handlers(&["onabort"]),
    ]);

/// The signals made by `any` that follow this one, or that this one follows.
#[derive(Default)]
struct Links {
    dependents: RefCell<Vec<Kept>>,
    sources: RefCell<Vec<Kept>>,
}

fn new_signal(cx: &Realm) -> Result {
    cx.create(&ABORT_SIGNAL, Links::default())
}

fn linked(signal: &Value, which: fn(&Links) -> &RefCell<Vec<Kept>>) -> Vec<Value> {
    signal
        .data::<Links>()
        .map(|links| which(&links).borrow().iter().map(|&key| signal.kept(key)).collect())
        .unwrap_or_default()
}

pub(super) fn is_aborted(signal: &Value) -> bool {
    signal.slot("reason").is_some()
}

fn reason(c: &Call) -> Value {
    Some(c.value(0))
        .filter(|reason| !reason.is_undefined())
        .unwrap_or_else(|| c.error_value(dom_error("AbortError", "signal is aborted without reason")))
}

/// <https://dom.spec.whatwg.org/#abortsignal-signal-abort>
fn abort(cx: &Realm, signal: &Value, reason: Value) -> Result<()> {
    let mut signals = vec![signal.clone()];
    signals.extend(linked(signal, |links| &links.dependents));
    signals.retain(|signal| !is_aborted(signal));
    signals.iter().for_each(|signal| signal.set_slot("reason", reason.clone()));
    signals.iter().try_for_each(|signal| Event::new("abort").fire(cx, signal).map(drop))
}

fn timeout(c: &Call) -> Result {
    let delay = Duration::try_from_secs_f64(c.finite(0)?.trunc() / 1000.0)
        .map_err(|_| type_error("The delay is out of range."))?;
    let signal = new_signal(c)?;
    let aborting = signal.clone();
    c.set_timer(delay, move |cx| {
        abort(cx, &aborting, cx.error_value(dom_error("TimeoutError", "signal timed out")))
    });
    Ok(signal)
}

/// <https://dom.spec.whatwg.org/#create-a-dependent-abort-signal>
fn any(c: &Call) -> Result {
    let (given, signal) = (c.arg::<Vec<Value>>(0)?, new_signal(c)?);
    if !given.iter().all(|source| source.implements(&ABORT_SIGNAL)) {
        return Err(type_error("A value is not of type 'AbortSignal'."));
    }
    if let Some(reason) = given.iter().find_map(|source| source.slot("reason")) {
        signal.set_slot("reason", reason);
        return Ok(signal);
    }
    let origins = |source: Value| {
        Some(linked(&source, |links| &links.sources))
            .filter(|sources| !sources.is_empty())
            .unwrap_or(vec![source])
    };
    for source in given.into_iter().flat_map(origins) {
        if let (Some(ours), Some(theirs)) = (signal.data::<Links>(), source.data::<Links>())
            && !linked(&signal, |links| &links.sources).contains(&source)
        {
            theirs.dependents.borrow_mut().push(source.keep(signal.clone()));
            ours.sources.borrow_mut().push(signal.keep(source));
        }
    }
    Ok(signal)
}
