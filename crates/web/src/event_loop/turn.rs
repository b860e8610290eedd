//! One turn of the event loop: which task is next, or when there will be one.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::Task;
use crate::page::Page;

/// Tasks that keep queueing tasks give way to the timers and the network after this long, or this many.
const LONGEST_BATCH: Duration = Duration::from_millis(50);
const MOST_TASKS_IN_BATCH: usize = 200;

/// When the loop next has something to do, unless something arrives before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextWake {
    Now,
    At(Instant),
    Never,
}

/// The tasks that run before the loop next pauses.
#[derive(Default)]
pub(super) struct Batch {
    /// `None` between batches.
    started: Cell<Option<Instant>>,
    tasks_run: Cell<usize>,
    /// The timers that were due by this page time belong to it.
    timers_until: Cell<Duration>,
    /// How many tasks were queued before it began. They go ahead of its timers, which may have been set after them.
    tasks_ahead: Cell<usize>,
    pub timers_fired: Cell<usize>,
}

impl Batch {
    pub fn end(&self) {
        self.started.set(None);
    }
}

impl Page {
    /// Runs a task, or else updates the rendering, or else says how long the page pauses.
    pub(crate) fn turn(&self) -> NextWake {
        let event_loop = &self.event_loop;
        if let Some(task) = self.next_task() {
            self.run_task(task);
        } else if event_loop.needs_render.take() {
            self.render();
        } else {
            event_loop.batch.end();
            let wait = event_loop.next_timer_of_any_pace().map(|due| due.saturating_sub(event_loop.now()));
            return wait
                .and_then(|wait| Instant::now().checked_add(wait))
                .map_or(NextWake::Never, NextWake::At);
        }
        self.collect_if_due();
        NextWake::Now
    }

    fn next_task(&self) -> Option<Task> {
        let (event_loop, batch) = (&self.event_loop, &self.event_loop.batch);
        let has_timers =
            || event_loop.next_timer_of_any_pace().is_some_and(|due| due <= batch.timers_until.get());
        let is_over = |started: Instant| {
            (batch.tasks_run.get() >= MOST_TASKS_IN_BATCH || started.elapsed() > LONGEST_BATCH)
                && !has_timers()
        };
        if batch.started.get().is_none_or(is_over) {
            self.start_batch();
        }
        batch.tasks_run.update(|count| count + 1);
        let is_task_ahead = batch.tasks_ahead.replace(batch.tasks_ahead.get().saturating_sub(1)) > 0;
        if !is_task_ahead && let Some(timer) = event_loop.take_timer(batch.timers_until.get()) {
            batch.timers_fired.update(|count| count + 1);
            return Some(timer);
        }
        let queued = event_loop.tasks.borrow_mut().pop_front();
        queued.or_else(|| self.next_arrival())
    }

    /// Timers and responses keep the order in which they came due, however long the page has stood still.
    /// Else an answer would meet the timeout that it had beaten.
    fn start_batch(&self) {
        let event_loop = &self.event_loop;
        event_loop.batch.started.set(Some(Instant::now()));
        event_loop.batch.tasks_run.set(0);
        event_loop.batch.tasks_ahead.set(event_loop.tasks.borrow().len());
        let arrived: Vec<_> = std::iter::from_fn(|| self.next_arrival()).collect();
        if arrived.is_empty() {
            event_loop
                .batch
                .timers_until
                .set(self.time_of_next_arrival().unwrap_or_else(|| event_loop.now()));
        }
        event_loop.tasks.borrow_mut().extend(arrived);
    }

    fn time_of_next_arrival(&self) -> Option<Duration> {
        self.event_loop.requests.next_arrival().map(|at| self.event_loop.now().saturating_sub(at.elapsed()))
    }

    /// The task of the next response, unless a timer was due before it came.
    fn next_arrival(&self) -> Option<Task> {
        loop {
            let arrived = self.time_of_next_arrival()?;
            if self.event_loop.next_timer_of_any_pace().is_some_and(|due| due < arrived) {
                return None;
            }
            if let Some(task) = self.receive() {
                return Some(task);
            }
        }
    }

    fn render(&self) {
        for realm in self.realms().iter().filter(|realm| !realm.is_worker()) {
            crate::MODULES.iter().filter_map(|module| module.render).for_each(|hook| hook(realm));
            realm.checkpoint();
        }
    }
}
