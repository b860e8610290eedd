//! Runs the event loop until the page has nothing left that is worth waiting for.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::NextWake;
use super::pacing::{Pace, Patience};
use crate::page::Page;

/// How often a wait looks for cancellation.
const GLANCE: Duration = Duration::from_millis(50);
/// While a long poll forbids skipping, this much real time is spent on timers: enough for a debounce.
const REAL_WAIT: Duration = Duration::from_millis(1500);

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
    patience: &'a mut Patience,
    real_wait: Duration,
    iters: usize,
}

impl Page {
    /// `done` is asked whenever the page pauses, and ends the run early.
    pub(crate) fn settle(&self, patience: &mut Patience, done: &mut dyn FnMut() -> bool) -> Settled {
        let (event_loop, started) = (&self.event_loop, Instant::now());
        let (microtasks, fetches) = (event_loop.microtasks_run.get(), event_loop.requests.completed.get());
        let timers = event_loop.batch.timers_fired.get();
        self.top().checkpoint();
        let mut run = Run { page: self, patience, real_wait: REAL_WAIT, iters: 0 };
        let reason = run.run(done);
        Settled {
            timed_out: matches!(reason, SettleReason::BudgetExhausted | SettleReason::MaxIters),
            reason,
            elapsed_ms: started.elapsed().as_millis() as u64,
            iters: run.iters,
            timers_fired: event_loop.batch.timers_fired.get() - timers,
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
            if page.tree.has_requests() {
                return SettleReason::Idle;
            }
            if page.runtime.poll().is_some() {
                return SettleReason::BudgetExhausted;
            }
            let started = Instant::now();
            let wake = page.turn();
            self.patience.excuse(started.elapsed(), page.deadline());
            if wake == NextWake::Now {
                continue;
            }
            if page.off_budget(&mut *done) {
                return SettleReason::Idle;
            }
            if let Some(reason) = self.pause(wake) {
                return reason;
            }
        }
    }

    /// Waits, or skips ahead, to whatever comes next. Gives the reason to stop if nothing does.
    fn pause(&mut self, wake: NextWake) -> Option<SettleReason> {
        let (event_loop, patience) = (&self.page.event_loop, *self.patience);
        let (requests, now) = (&event_loop.requests, event_loop.now());
        let until = |paces: &[Pace]| event_loop.next_timer(paces).map(|(due, _)| due.saturating_sub(now));
        let skippable = until(&[Pace::Holding, Pace::Passive]);
        let awaited = if patience.for_everything { skippable } else { until(&[Pace::Holding]) };
        let awaited = awaited.filter(|&wait| wait <= patience.horizon);
        let lingers = !requests.is_empty()
            || until(&[Pace::RealTime]).is_some()
            || (patience.in_real_time && skippable.is_some());

        // Any timer may be the timeout of a request in flight, so the clock does not jump while there is one.
        // Nor does it outrun a socket's server for a caller who waits for whatever that sends.
        let may_skip = !(requests.may_still_answer() || (patience.for_everything && requests.has_sockets()));
        let held_until = requests.held_until(&patience).into_iter().chain(requests.next_arrival()).max();
        let is_near = |wait| wait <= self.real_wait || requests.has_just_started_one();
        let waits_for_timer =
            !may_skip && held_until.is_none() && !self.real_wait.is_zero() && awaited.is_some_and(is_near);
        let skips = may_skip && held_until.is_none() && awaited.is_some();
        if !(skips || waits_for_timer || held_until.is_some() || (patience.for_everything && lingers)) {
            if patience.adds_up && skippable.is_some() {
                self.skip(patience.horizon);
            }
            let repeats = until(&[Pace::Passive, Pace::RealTime]).is_some();
            return Some(if repeats { SettleReason::PollingDetected } else { SettleReason::Idle });
        }
        let start = Instant::now();
        if start >= patience.end {
            return Some(SettleReason::BudgetExhausted);
        }
        if self.iters >= patience.max_iters {
            return Some(SettleReason::MaxIters);
        }
        self.iters += 1;
        if skips {
            self.skip(skippable.unwrap_or_default());
        } else if waits_for_timer {
            self.wait(wake, start + self.real_wait);
            self.real_wait = self.real_wait.saturating_sub(start.elapsed());
        } else {
            self.wait(wake, held_until.unwrap_or(patience.end));
        }
        None
    }

    fn skip(&mut self, span: Duration) {
        self.page.event_loop.skipped.update(|skipped| skipped + span);
        self.page.host.client.clock().skip(span);
        self.patience.horizon = self.patience.horizon.saturating_sub(span);
    }

    /// Lets real time pass, until `until`, a timer or the network.
    fn wait(&self, wake: NextWake, until: Instant) {
        let (page, until) = (self.page, until.min(self.patience.end));
        let until = if let NextWake::At(timer) = wake { timer.min(until) } else { until };
        while page.event_loop.requests.next_arrival().is_none()
            && Instant::now() < until
            && page.runtime.poll().is_none()
        {
            browsing::inbox::wait(until.min(Instant::now() + GLANCE));
        }
    }
}
