//! One event loop for a page, its frames and its workers.
//! <https://html.spec.whatwg.org/multipage/webappapis.html#event-loops>
//!
//! `timers`, `requests` and `sockets` are its sources of tasks, and `turn` runs the next. On top of that, `pacing` decides which
//! of them are worth waiting for, and `settle` turns the loop, skipping time, until none is.

mod local_urls;
mod long_poll;
mod pacing;
mod requests;
mod settle;
mod sockets;
mod timers;
mod traffic;
mod turn;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use browsing::{Happening, Limit};
use js::{Result, Stop, Value};

pub(crate) use self::local_urls::fetch as fetch_local;
pub use self::local_urls::{ObjectUrl, ObjectUrls};
use self::pacing::Lineage;
pub use self::pacing::Patience;
pub use self::requests::RequestId;
pub use self::settle::{SettleReason, Settled};
pub use self::timers::TimerId;
pub use self::turn::NextWake;
use crate::page::Page;
use crate::realm::Realm;

/// Queued tasks live outside the script heap, so its limit does not bound them.
const MAX_QUEUED: usize = 1 << 20;

type Steps = Box<dyn FnOnce(&Realm) -> Result<()>>;

struct Task {
    realm: Rc<Realm>,
    lineage: Lineage,
    steps: Steps,
}

pub struct EventLoop {
    tasks: RefCell<VecDeque<Task>>,
    timers: RefCell<timers::Timers>,
    requests: requests::Requests,
    /// That of the running task.
    lineage: Cell<Lineage>,
    /// How many scripts, callbacks and native calls are on the stack.
    depth: Cell<usize>,
    /// The realm whose task, script or callback was entered last.
    pub(crate) entered: RefCell<Weak<Realm>>,
    /// Whether a task has run since the rendering was last updated.
    needs_render: Cell<bool>,
    microtasks_run: Cell<usize>,
    started: Instant,
    /// How far page time is ahead of real time.
    skipped: Cell<Duration>,
    batch: turn::Batch,
    /// What was left of the scripts' CPU time when they last stopped running. `None` after a limit has stopped them.
    script_time: Cell<Option<Duration>>,
}

/// Marks script as running until it is dropped.
pub(crate) struct Running<'a>(&'a Cell<usize>);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

impl EventLoop {
    pub(crate) fn new() -> Self {
        Self {
            tasks: RefCell::default(),
            timers: RefCell::default(),
            requests: requests::Requests::new(),
            lineage: Cell::default(),
            depth: Cell::new(0),
            entered: RefCell::default(),
            needs_render: Cell::new(false),
            microtasks_run: Cell::new(0),
            started: Instant::now(),
            skipped: Cell::default(),
            batch: turn::Batch::default(),
            script_time: Cell::new(Some(Duration::ZERO)),
        }
    }

    pub(crate) fn enter_script(&self) -> Running<'_> {
        self.depth.set(self.depth.get() + 1);
        Running(&self.depth)
    }

    fn with_entered<T>(&self, realm: Weak<Realm>, work: impl FnOnce() -> T) -> T {
        let outer = self.entered.replace(realm);
        let result = work();
        self.entered.replace(outer);
        result
    }

    /// Page time since the page began.
    pub(crate) fn now(&self) -> Duration {
        self.started.elapsed() + self.skipped.get()
    }

    pub(crate) fn has_tasks(&self) -> bool {
        !self.tasks.borrow().is_empty()
    }

    pub(crate) fn drop_inactive(&self) {
        self.timers.borrow_mut().drop_inactive();
        self.requests.abort_where(|realm| !realm.is_active());
    }

    pub(crate) fn clear(&self) {
        drop((self.tasks.take(), self.timers.take()));
        self.requests.abort_where(|_| true);
    }
}

impl Page {
    /// When the running call must end.
    pub(crate) fn deadline(&self) -> Instant {
        self.host.deadline.get()
    }

    pub(crate) fn allow(&self, script_time: Duration) {
        self.event_loop.script_time.set(Some(script_time));
        self.event_loop.lineage.take();
        self.event_loop.needs_render.set(true);
        self.event_loop.batch.end();
    }

    /// Runs scripts within what they are allowed, and tells of a limit that stopped them.
    pub(crate) fn within<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(script_time) = self.event_loop.script_time.get() else { return work() };
        self.runtime.resume(self.deadline());
        self.runtime.replace_budget(Some(script_time));
        let result = work();
        let left = self.runtime.replace_budget(None);
        self.event_loop.script_time.set(left.filter(|_| self.runtime.stopped().is_none()));
        if let Some(stop) = self.runtime.stopped() {
            // What an interrupted script queued would only spend the next call's budget too.
            while self.runtime.run_microtask().is_some() {}
            self.top().emit(Happening::ScriptInterrupted { out_of_time: stop.is_for_time() });
            self.top().limit_hit(self.limit_of(stop));
        }
        result
    }

    pub(crate) fn limit_of(&self, stop: Stop) -> Limit {
        match stop {
            Stop::HeapFull => Limit::Heap(self.host.limits.heap_bytes),
            Stop::BudgetSpent => Limit::ScriptTime,
            Stop::Deadline => Limit::CallTime,
            Stop::Halted => Limit::Nodes(self.host.limits.nodes),
            Stop::Cancelled => Limit::Cancelled,
        }
    }

    /// Does the caller's work in the midst of the scripts', without spending their time.
    fn off_budget<T>(&self, work: impl FnOnce() -> T) -> T {
        let left = self.runtime.replace_budget(None);
        let result = work();
        self.runtime.replace_budget(left);
        result
    }

    /// All the realms share one queue, and a `postMessage` must come from the one whose turn it is.
    fn run_microtask(&self) -> Option<Result<(), Value>> {
        let is_next = |realm: &Rc<Realm>| self.runtime.is_next_microtask_of(realm);
        let owner = self.all_realms.borrow().iter().find(|realm| is_next(realm)).map(Rc::downgrade);
        self.event_loop.with_entered(owner.unwrap_or_default(), || self.runtime.run_microtask())
    }

    fn run_task(&self, task: Task) {
        let Task { realm, lineage, steps } = task;
        if realm.is_active() {
            self.event_loop.lineage.set(lineage);
            self.event_loop.needs_render.set(true);
            self.event_loop.with_entered(Rc::downgrade(&realm), || {
                if let Err(error) = steps(&realm) {
                    realm.report_exception(error);
                }
                realm.checkpoint();
            });
        }
    }
}

impl Realm {
    /// Page time in milliseconds, as `performance.now()` gives it.
    pub fn now(&self) -> f64 {
        self.page.event_loop.now().as_micros() as f64 / 1000.0
    }

    fn task(&self, steps: Steps) -> Task {
        Task { realm: self.handle(), lineage: self.page.event_loop.lineage.get(), steps }
    }

    /// An error from `steps` is reported as uncaught.
    pub fn queue_task(&self, steps: impl FnOnce(&Realm) -> Result<()> + 'static) {
        self.queue(self.task(Box::new(steps)));
    }

    fn queue(&self, task: Task) {
        if self.page.event_loop.tasks.borrow().len() >= MAX_QUEUED {
            return self.limit_hit(Limit::Tasks(MAX_QUEUED));
        }
        self.page.event_loop.tasks.borrow_mut().push_back(task);
    }

    pub fn queue_microtask(&self, steps: impl FnOnce(&Realm) -> Result<()> + 'static) {
        let steps: Cell<Option<Steps>> = Cell::new(Some(Box::new(steps)));
        self.enqueue(&self.function(move |c| {
            if let Some(Err(error)) = steps.take().map(|steps| steps(c)) {
                c.report_exception(error);
            }
            c.ret(())
        }));
    }

    /// Calls one of the page's callbacks. `None` if it threw, which is reported.
    pub fn invoke(&self, callback: &Value, this: &Value, args: &[Value]) -> Option<Value> {
        self.maker_of(callback, |realm| &realm.intrinsics.function_prototype)
            .run_guarded(&mut || self.call(callback, this, args))
    }

    /// The realm that an object is from, as far as its `prototype` shows, since the engine does not say.
    pub(crate) fn maker_of(&self, object: &Value, prototype: fn(&Realm) -> &Value) -> Rc<Realm> {
        let is_own = self.page.all_realms.borrow().len() == 1;
        let actual = (!is_own).then(|| self.prototype_of(object).ok()).flatten();
        let maker = actual.filter(|actual| actual != prototype(self)).and_then(|actual| {
            self.page
                .realms()
                .into_iter()
                .find(|realm| *prototype(realm) == actual && realm.origin() == self.origin())
        });
        maker.unwrap_or_else(|| self.handle())
    }

    /// Runs script, reports what it throws, and cleans up after it.
    pub(crate) fn run_guarded(&self, script: &mut dyn FnMut() -> Result) -> Option<Value> {
        self.as_script(|| script().map_err(|error| self.report_exception(error)).ok())
    }

    /// Runs `script` as one script: the microtasks that it queues run after it.
    pub fn as_script<T>(&self, script: impl FnOnce() -> T) -> T {
        let event_loop = &self.page.event_loop;
        event_loop.with_entered(Rc::downgrade(&self.handle()), || {
            let running = event_loop.enter_script();
            let result = script();
            drop(running);
            self.checkpoint();
            result
        })
    }

    /// Drains the microtasks, unless a script is running.
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#perform-a-microtask-checkpoint>
    pub fn checkpoint(&self) {
        let (event_loop, runtime) = (&self.page.event_loop, &self.page.runtime);
        if event_loop.depth.get() > 0 {
            return;
        }
        let _running = event_loop.enter_script();
        self.flush_effects();
        while runtime.stopped().is_none()
            && let Some(outcome) = self.page.run_microtask()
        {
            event_loop.microtasks_run.update(|count| count + 1);
            if let Err(error) = outcome
                && runtime.poll().is_none()
            {
                // It may be of any realm, so this one's scripts are not told.
                self.record_error("", &error);
            }
        }
    }
}
