//! Runs the event loop until the page has nothing left that is worth waiting for.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::Task;
use super::pacing::{Pace, Patience};
use crate::page::Page;

/// How often a wait looks for cancellation, and a busy loop for timers and responses.
const GLANCE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug)]
pub struct SettleOptions {
    /// Bounds both real time and skipped page time.
    pub max_ms: u64,
    /// How many times the loop may wait or skip ahead.
    pub max_iters: usize,
}

impl Default for SettleOptions {
    fn default() -> Self {
        Self { max_ms: 2000, max_iters: 50 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SettleReason {
    #[default]
    Idle,
    BudgetExhausted,
    MaxIters,
    /// Only repeating timers are left.
    PollingDetected,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Settled {
    pub timed_out: bool,
    pub reason: SettleReason,
    pub elapsed_ms: u64,
    pub iters: usize,
    pub timers_fired: usize,
    pub microtasks_run: usize,
    pub fetches_resolved: usize,
    pub pending_timers: usize,
    pub pending_fetches: usize,
    pub pending_microtasks: bool,
}

struct Run<'a> {
    page: &'a Page,
    patience: Patience,
    started: Instant,
    /// How much page time had been skipped before this run.
    skipped_before: Duration,
    /// Timers due by this page time run before the loop next pauses, and later ones after.
    batch_end: Duration,
    iters: usize,
    timers_fired: usize,
}

impl Page {
    /// `done` is asked whenever the page pauses, and ends the run early.
    pub(crate) fn settle(&self, patience: Patience, done: &mut dyn FnMut() -> bool) -> Settled {
        let event_loop = &self.event_loop;
        let (microtasks, fetches) = (event_loop.microtasks_run.get(), event_loop.requests.completed.get());
        self.top().checkpoint();
        let mut run = Run {
            page: self,
            patience,
            started: Instant::now(),
            skipped_before: event_loop.skipped(),
            batch_end: event_loop.now(),
            iters: 0,
            timers_fired: 0,
        };
        let reason = run.run(done);
        Settled {
            timed_out: matches!(reason, SettleReason::BudgetExhausted | SettleReason::MaxIters),
            reason,
            elapsed_ms: run.started.elapsed().as_millis() as u64,
            iters: run.iters,
            timers_fired: run.timers_fired,
            microtasks_run: event_loop.microtasks_run.get() - microtasks,
            fetches_resolved: event_loop.requests.completed.get() - fetches,
            pending_timers: event_loop.timers.borrow().len(),
            pending_fetches: event_loop.requests.awaited(),
            pending_microtasks: self.runtime.has_microtasks(),
        }
    }
}

impl Run<'_> {
    fn run(&mut self, done: &mut dyn FnMut() -> bool) -> SettleReason {
        let page = self.page;
        loop {
            if page.leaving.borrow().is_some() {
                return SettleReason::Idle;
            }
            if page.runtime.poll().is_some() {
                return SettleReason::BudgetExhausted;
            }
            if let Some(task) = self.next_task() {
                page.run_task(task);
                page.collect_if_due();
            } else if page.event_loop.needs_render.take() {
                self.render();
            } else if done() {
                return SettleReason::Idle;
            } else if let Some(reason) = self.pause() {
                return reason;
            }
        }
    }

    fn next_task(&mut self) -> Option<Task> {
        let event_loop = &self.page.event_loop;
        if let Some(timer) = event_loop.take_timer(self.batch_end) {
            self.timers_fired += 1;
            return Some(timer);
        }
        let mut arrivals =
            event_loop.requests.inbox.try_iter().filter_map(|(id, arrival)| self.page.receive(id, arrival));
        let queued = event_loop.tasks.borrow_mut().pop_front();
        if queued.is_some() && event_loop.now() > self.batch_end + GLANCE {
            // Tasks that keep queueing tasks must not starve the timers and the network.
            self.batch_end = event_loop.now();
            event_loop.tasks.borrow_mut().extend(&mut arrivals);
        }
        queued.or_else(|| arrivals.next())
    }

    fn render(&self) {
        for realm in self.page.realms().iter().filter(|realm| !realm.is_worker()) {
            crate::MODULES.iter().filter_map(|module| module.render).for_each(|hook| hook(realm));
            realm.checkpoint();
        }
    }

    /// Waits, or skips ahead, to whatever comes next. Gives the reason to stop if nothing does.
    fn pause(&mut self) -> Option<SettleReason> {
        let (event_loop, patience) = (&self.page.event_loop, &self.patience);
        let (now, end) = (event_loop.now(), self.started + patience.total);
        let paces: &[Pace] =
            if patience.for_everything { &[Pace::Holding, Pace::Passive] } else { &[Pace::Holding] };
        let reach = now + patience.horizon.saturating_sub(event_loop.skipped() - self.skipped_before);
        let can_skip = event_loop.next_timer(paces).is_some_and(|(due, _)| due <= reach);
        let busy_until = event_loop.requests.held_until(patience);
        let lingers = !event_loop.requests.is_empty() || event_loop.next_timer(&[Pace::RealTime]).is_some();
        if !(can_skip || busy_until.is_some() || (patience.for_everything && lingers)) {
            let repeating = event_loop.next_timer(&[Pace::Passive, Pace::RealTime]).is_some();
            return Some(if repeating { SettleReason::PollingDetected } else { SettleReason::Idle });
        }
        if Instant::now() >= end {
            return Some(SettleReason::BudgetExhausted);
        }
        if self.iters >= patience.max_iters {
            return Some(SettleReason::MaxIters);
        }
        self.iters += 1;
        if can_skip && busy_until.is_none() {
            let due = event_loop.next_timer(&[Pace::Holding, Pace::Passive]).map_or(now, |(due, _)| due);
            event_loop.skipped.update(|skipped| skipped + due.saturating_sub(now));
        } else {
            self.wait(busy_until.map_or(end, |until| until.min(end)));
        }
        self.batch_end = event_loop.now();
        None
    }

    /// Lets real time pass, until `until`, a timer or the network.
    fn wait(&self, until: Instant) {
        let (page, event_loop) = (self.page, &self.page.event_loop);
        let timer = event_loop
            .next_timer_of_any_pace()
            .map(|due| Instant::now() + due.saturating_sub(event_loop.now()).min(self.patience.total));
        let until = timer.map_or(until, |timer| timer.min(until));
        while let Some(left) = until.checked_duration_since(Instant::now())
            && page.runtime.poll().is_none()
        {
            if let Ok((id, arrival)) =
                page.waiting(|| event_loop.requests.inbox.recv_timeout(left.min(GLANCE)))
            {
                let task = page.receive(id, arrival);
                return event_loop.tasks.borrow_mut().extend(task);
            }
        }
    }
}
