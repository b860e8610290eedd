//! Which timers and requests hold a page open, and how far its clock may jump to reach them.
//!
//! A spinner's timeout must fire, but a clock, an animation or a poll must not keep the page from settling,
//! and skipping time must not make a page send more requests than it would have. Telling them apart takes
//! history, so each task inherits a [`Lineage`] from the one that caused it.

use std::time::{Duration, Instant};

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A chain of timers is endless once it has waited this long. That is enough for a transition.
const CHAIN_LIMIT: Duration = ms(1500);
/// One long wait is no sign of an endless chain, so a timer counts for at most this much.
const LONGEST_LINK: Duration = ms(100);
/// An interval this slow is a clock or a carousel from its first tick.
const SLOW_INTERVAL: Duration = ms(1000);
/// A request after a shorter timer continues the same work; after a longer one, it may be a poll.
const POLL_PAUSE: Duration = ms(20);
/// One request after a pause is a delayed load or a debounced search. This many are polling.
const POLLS: u8 = 2;
/// What a call keeps of its time for reading the page.
const TIME_TO_REPLY: Duration = ms(5000);
/// A server that computes a page before it sends any of it gets this long.
const LATE_CONTENT: Duration = ms(8000);

/// How long a run of the event loop waits. A run uses it up, so that one call can share it among its pages.
#[derive(Clone, Copy)]
pub struct Patience {
    /// How much page time may still be skipped.
    pub horizon: Duration,
    /// A request for data that has taken longer is taken for a long poll.
    pub(super) per_request: Duration,
    pub(super) end: Instant,
    /// Whether only waiting brings the end nearer, and running scripts does not.
    counts_only_waiting: bool,
    /// Waits and jumps.
    pub(super) max_iters: usize,
    /// Whether repeating timers and open streams are waited for as well.
    pub(super) for_everything: bool,
    /// Whether the rest of the horizon passes even if no timer is within it, so that waits add up.
    pub(super) adds_up: bool,
    pub(super) in_real_time: bool,
}

impl Patience {
    fn new(horizon: Duration, per_request: Duration, total: Duration) -> Self {
        // No call lasts a day, and an `Instant` can overflow.
        let [horizon, per_request, total] =
            [horizon, per_request, total].map(|span| span.min(Duration::from_hours(24)));
        Self {
            horizon,
            per_request,
            end: Instant::now() + total,
            counts_only_waiting: false,
            max_iters: usize::MAX,
            for_everything: false,
            adds_up: false,
            in_real_time: false,
        }
    }

    pub fn for_load() -> Self {
        Self { counts_only_waiting: true, ..Self::new(ms(5000), ms(5000), ms(15_000)) }
    }

    /// Long enough for a debounce and a transition; too short to see a notice dismiss itself.
    pub fn for_action() -> Self {
        Self { counts_only_waiting: true, ..Self::new(ms(1500), ms(5000), ms(8000)) }
    }

    /// For a caller that lets pending work finish. `limit` bounds both real time and skipped page time.
    pub fn for_pending_work(limit: Duration, max_iters: usize) -> Self {
        Self { max_iters, ..Self::new(limit, Duration::MAX, limit) }
    }

    /// For a caller that waits for a promise.
    pub fn for_everything(limit: Duration) -> Self {
        Self { for_everything: true, ..Self::new(limit, limit, limit) }
    }

    /// For a caller that waits for the page to change.
    pub fn for_change(limit: Duration) -> Self {
        Self { adds_up: true, ..Self::for_everything(limit) }
    }

    /// For a page that has settled with no content, which its server may yet send.
    pub fn for_late_content(&self) -> Self {
        Self { end: self.end.min(Instant::now() + LATE_CONTENT), ..Self::for_everything(LATE_CONTENT) }
            .in_real_time()
    }

    /// Scripts have run for this long, which on a busy machine may be many times their budget.
    pub(super) fn excuse(&mut self, running: Duration, call_deadline: Instant) {
        if self.counts_only_waiting && self.end + running + TIME_TO_REPLY < call_deadline {
            self.end += running;
        }
    }

    /// The same on the real clock.
    pub fn in_real_time(self) -> Self {
        Self { horizon: Duration::ZERO, in_real_time: true, ..self }
    }
}

/// How a timer takes part in skipping time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// The clock jumps to it.
    Holding,
    /// It fires when the clock passes it on the way to another.
    Passive,
    /// It runs on real time, and jumps pass it by.
    RealTime,
}

#[derive(Clone, Copy, Default)]
pub struct Lineage {
    /// Timers in this chain.
    pub timers: u32,
    waited: Duration,
    /// Whether there has been a pause since the chain's last request.
    paused: bool,
    polls: u8,
    /// Whether a socket's event is among its causes.
    pub is_from_socket: bool,
    /// A hash of the URL whose answer was its latest cause.
    pub answered_by: u64,
}

impl Lineage {
    /// The lineage of a timer set now, and its pace.
    pub fn after_timer(self, delay: Duration, repeats: bool) -> (Self, Pace) {
        let waited = self.waited.saturating_add(delay.clamp(ms(1), LONGEST_LINK));
        let is_pause = delay >= POLL_PAUSE;
        let pace = if is_pause && self.polls >= if repeats { 1 } else { POLLS } {
            Pace::RealTime
        } else if waited > CHAIN_LIMIT {
            if delay > LONGEST_LINK { Pace::Passive } else { Pace::RealTime }
        } else if repeats && delay >= SLOW_INTERVAL {
            Pace::Passive
        } else {
            Pace::Holding
        };
        (
            Self { timers: self.timers.saturating_add(1), waited, paused: self.paused || is_pause, ..self },
            pace,
        )
    }

    /// The lineage of a request made now, and of the rest of the task that makes it.
    pub fn after_request(self) -> Self {
        Self { polls: self.polls.saturating_add(self.paused.into()), paused: false, ..self }
    }

    /// The lineage of a socket's event.
    pub fn after_message(self) -> Self {
        Self { is_from_socket: true, ..self }
    }

    /// The same chain with its waiting forgiven, unless it is a poll.
    pub fn renewed(self) -> Option<Self> {
        (!self.paused || self.polls == 0).then_some(Self { waited: Duration::ZERO, ..self })
    }

    /// Whether work of this lineage is part of an endless cycle.
    pub fn is_polling(self) -> bool {
        self.polls > POLLS
    }
}
