//! The time that a session's pages and cookies see: real time, plus what pages have skipped.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

/// It never goes back. Clones share it.
#[derive(Clone, Default)]
pub struct Clock(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    skipped: Duration,
    lead: Duration,
    latest_reading: Duration,
}

fn real_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

impl Clock {
    /// Since 1970.
    pub fn now(&self) -> Duration {
        let mut state = self.lock();
        state.latest_reading = state.latest_reading.max(real_time() + state.lead);
        state.latest_reading
    }

    pub fn skip(&self, span: Duration) {
        let mut state = self.lock();
        state.skipped += span;
        state.lead += span;
    }

    /// Gives up as much of the lead over real time as no page can notice. Else a long session would drift
    /// until its pages took every token for expired.
    pub fn catch_up(&self) {
        let mut state = self.lock();
        state.lead = state.latest_reading.saturating_sub(real_time());
    }

    /// All that was ever skipped, which ages cookies.
    pub(crate) fn skipped(&self) -> Duration {
        self.lock().skipped
    }

    /// How far it is ahead of real time.
    pub(crate) fn lead(&self) -> Duration {
        self.lock().lead
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_time_that_nobody_has_seen_is_given_up() {
        let (clock, hour) = (Clock::default(), Duration::from_secs(3600));
        clock.skip(hour);
        let seen = clock.now();
        clock.skip(hour);
        clock.catch_up();
        assert!((seen..seen + hour / 2).contains(&clock.now()));
        assert_eq!(clock.skipped(), 2 * hour);
    }
}
