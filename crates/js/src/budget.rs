//! An allowance of this thread's CPU time, which neither waiting nor a busy machine uses up.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

pub(crate) struct Budget {
    allowed: Duration,
    since: ThreadTime,
    /// The CPU clock costs a system call and cannot outrun the wall clock, so it is not read before this.
    next_reading: Cell<Option<Instant>>,
}

impl Budget {
    pub fn new(allowed: Duration) -> Self {
        Self { allowed, since: ThreadTime::now(), next_reading: Instant::now().checked_add(allowed).into() }
    }

    pub fn left(&self) -> Duration {
        self.allowed.saturating_sub(self.since.elapsed())
    }

    pub fn is_spent(&self, now: Instant) -> bool {
        if self.next_reading.get().is_none_or(|reading| now < reading) {
            return false;
        }
        let left = self.left();
        self.next_reading.set(now.checked_add(left));
        left.is_zero()
    }
}
