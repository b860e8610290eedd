//! Timeouts, intervals, animation frames and idle callbacks.
//! <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timers>

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::bindings::*;

/// Timers nested deeper than this wait at least `NESTED_MINIMUM`.
const MAX_NESTING: u32 = 5;
const NESTED_MINIMUM: Duration = Duration::from_millis(4);
const FRAME: Duration = Duration::from_millis(16);
const IDLE_DELAY: Duration = Duration::from_millis(1);
const IDLE_PERIOD_MS: f64 = 50.0;

pub static SHARED: &[Member] = &[
    method("setTimeout", 1, |c| set(c, false)),
    method("setInterval", 1, |c| set(c, true)),
    method("clearTimeout", 0, clear),
    method("clearInterval", 0, clear),
    // The engine's own would not report what the callback throws.
    method("queueMicrotask", 1, |c| {
        let callback = c.callback(0)?;
        c.ret(c.queue_microtask(move |cx| Ok(drop(cx.invoke(&callback, &Value::UNDEFINED, &[])))))
    }),
];

pub static WINDOW: &[Member] = &[
    method("requestAnimationFrame", 1, request_frame),
    method("cancelAnimationFrame", 1, |c| {
        let id = c.arg(0)?;
        c.state::<Timers>().frame_callbacks.borrow_mut().remove(&id);
        c.ret(())
    }),
    method("requestIdleCallback", 1, request_idle),
    method("cancelIdleCallback", 1, clear),
];

/// Its data is the page time at which the idle period ends.
pub static IDLE_DEADLINE: Interface = Interface::new("IdleDeadline").members(&[
    method("timeRemaining", 0, |c| c.ret((*c.this::<f64>()? - c.now()).max(0.0))),
    getter("didTimeout", |c| c.ret(false)),
]);

#[derive(Default)]
struct Timers {
    last_id: Cell<i32>,
    active: RefCell<FxHashMap<i32, TimerId>>,
    frame_callbacks: RefCell<BTreeMap<i32, Value>>,
    next_frame: Cell<Option<TimerId>>,
}

impl Timers {
    fn next_id(&self) -> i32 {
        self.last_id.update(|id| id.wrapping_add(1));
        self.last_id.get()
    }
}

struct Timer {
    id: i32,
    /// A function, or source text.
    handler: Value,
    args: Vec<Value>,
    delay: Duration,
    repeats: bool,
}

fn set(c: &Call, repeats: bool) -> Result {
    let handler = if c.is_function(&c.value(0)) { c.value(0) } else { c.stringified(&c.value(0))? };
    let delay = Duration::from_millis(c.arg::<i32>(1)?.max(0) as u64);
    let id = c.state::<Timers>().next_id();
    arm(c, Rc::new(Timer { id, handler, args: c.rest(2)?, delay, repeats }));
    c.ret(id)
}

fn arm(cx: &Realm, timer: Rc<Timer>) {
    let delay = if cx.timer_nesting() > MAX_NESTING { timer.delay.max(NESTED_MINIMUM) } else { timer.delay };
    let id = timer.id;
    let scheduled = cx.schedule(delay, timer.repeats, Box::new(|cx| fire(cx, timer)));
    cx.state::<Timers>().active.borrow_mut().insert(id, scheduled);
}

fn fire(cx: &Realm, timer: Rc<Timer>) -> Result<()> {
    if timer.handler.is_string() {
        cx.run_script(&cx.to_string(&timer.handler)?, &cx.url());
    } else {
        cx.invoke(&timer.handler, &cx.global, &timer.args);
    }
    let was_active = cx.state::<Timers>().active.borrow_mut().remove(&timer.id).is_some();
    // An interval that had to be interrupted would only spend the next call's time too.
    if was_active && timer.repeats && cx.page.runtime.stopped().is_none() {
        arm(cx, timer);
    }
    Ok(())
}

fn clear(c: &Call) -> Result {
    let id = c.arg(0)?;
    if let Some(timer) = c.state::<Timers>().active.borrow_mut().remove(&id) {
        c.clear_timer(timer);
    }
    c.ret(())
}

fn request_frame(c: &Call) -> Result {
    let (timers, callback) = (c.state::<Timers>(), c.callback(0)?);
    let id = timers.next_id();
    timers.frame_callbacks.borrow_mut().insert(id, callback);
    // A new animation must be waited for, even if it shares its frames with an endless one.
    if timers.next_frame.get().is_none_or(|pending| c.would_outrank(FRAME, pending)) {
        let replaced = timers.next_frame.replace(Some(c.set_timer(FRAME, run_frame)));
        replaced.into_iter().for_each(|pending| c.clear_timer(pending));
    }
    c.ret(id)
}

/// <https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#run-the-animation-frame-callbacks>
fn run_frame(cx: &Realm) -> Result<()> {
    let (timers, now) = (cx.state::<Timers>(), cx.now());
    timers.next_frame.take();
    let due: Vec<i32> = timers.frame_callbacks.borrow().keys().copied().collect();
    for id in due {
        let Some(callback) = timers.frame_callbacks.borrow_mut().remove(&id) else { continue };
        cx.invoke(&callback, &Value::UNDEFINED, &[now.into()]);
    }
    Ok(())
}

fn request_idle(c: &Call) -> Result {
    let (callback, id) = (c.callback(0)?, c.state::<Timers>().next_id());
    let handler = c.function(move |c| {
        c.call(&callback, &Value::UNDEFINED, &[c.create(&IDLE_DEADLINE, c.now() + IDLE_PERIOD_MS)?])
    });
    arm(c, Rc::new(Timer { id, handler, args: Vec::new(), delay: IDLE_DELAY, repeats: false }));
    c.ret(id)
}
