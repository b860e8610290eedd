//! Timers, on page time or on real time as their pace says.

use std::collections::BTreeMap;
use std::time::Duration;

use js::Result;
use rustc_hash::FxHashMap;

use super::pacing::Pace;
use super::{EventLoop, MAX_QUEUED, Steps, Task};
use crate::realm::Realm;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(u64);

const PACES: [Pace; 3] = [Pace::Holding, Pace::Passive, Pace::RealTime];

#[derive(Default)]
pub(super) struct Timers {
    /// One for each pace, in order of the time due on that pace's clock.
    queues: [BTreeMap<(Duration, TimerId), Task>; 3],
    places: FxHashMap<TimerId, (Pace, Duration)>,
    last_id: u64,
}

impl Timers {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    fn remove(&mut self, id: TimerId) -> Option<Task> {
        let (pace, due) = self.places.remove(&id)?;
        self.queues[pace as usize].remove(&(due, id))
    }

    pub fn drop_inactive(&mut self) {
        for queue in &mut self.queues {
            queue.retain(|(_, id), task| task.realm.is_active() || self.places.remove(id).is_none());
        }
    }
}

impl EventLoop {
    /// How far page time is ahead of the clock that timers of this pace run on.
    fn lead_over(&self, pace: Pace) -> Duration {
        if pace == Pace::RealTime { self.skipped.get() } else { Duration::ZERO }
    }

    /// The page time at which the first timer of one of these paces is due.
    pub(super) fn next_timer(&self, paces: &[Pace]) -> Option<(Duration, TimerId)> {
        let timers = self.timers.borrow();
        let first = |&pace: &Pace| {
            timers.queues[pace as usize]
                .keys()
                .next()
                .map(|&(due, id)| (due.saturating_add(self.lead_over(pace)), id))
        };
        paces.iter().filter_map(first).min()
    }

    pub(super) fn next_timer_of_any_pace(&self) -> Option<Duration> {
        self.next_timer(&PACES).map(|(due, _)| due)
    }

    /// Lets endless chains hold the page open again. An action may have given one something to finish:
    /// animation libraries run all their animations from a single loop.
    pub(crate) fn renew_chains(&self) {
        let timers = &mut *self.timers.borrow_mut();
        let [holding, _, real_time] = &mut timers.queues;
        for ((due, id), task) in real_time.extract_if(.., |_, task| task.lineage.renewed().is_some()) {
            let (due, lineage) = (due + self.skipped.get(), task.lineage.renewed().unwrap_or_default());
            timers.places.insert(id, (Pace::Holding, due));
            holding.insert((due, id), Task { lineage, ..task });
        }
    }

    /// The first timer that was due by `time`.
    pub(super) fn take_timer(&self, time: Duration) -> Option<Task> {
        let (_, id) = self.next_timer(&PACES).filter(|&(due, _)| due <= time)?;
        self.timers.borrow_mut().remove(id)
    }
}

impl Realm {
    pub fn set_timer(&self, delay: Duration, steps: impl FnOnce(&Realm) -> Result<()> + 'static) -> TimerId {
        self.schedule(delay, false, Box::new(steps))
    }

    /// `repeats` says that this is one tick of an interval.
    pub(crate) fn schedule(&self, delay: Duration, repeats: bool, steps: Steps) -> TimerId {
        let event_loop = &self.page.event_loop;
        let (lineage, pace) = event_loop.lineage.get().after_timer(delay, repeats);
        let due = (event_loop.now() - event_loop.lead_over(pace)).saturating_add(delay);
        let mut timers = event_loop.timers.borrow_mut();
        timers.last_id += 1;
        let id = TimerId(timers.last_id);
        if timers.len() >= MAX_QUEUED {
            self.limit_hit(browsing::Limit::Timers(MAX_QUEUED));
        } else if self.is_active() {
            timers.places.insert(id, (pace, due));
            timers.queues[pace as usize].insert((due, id), Task { lineage, ..self.task(steps) });
        }
        id
    }

    pub fn clear_timer(&self, id: TimerId) {
        let _task = self.page.event_loop.timers.borrow_mut().remove(id);
    }

    /// Whether the page would wait for a timer of this delay set now, though it does not wait for `pending`.
    pub(crate) fn would_outrank(&self, delay: Duration, pending: TimerId) -> bool {
        let event_loop = &self.page.event_loop;
        event_loop.lineage.get().after_timer(delay, false).1 == Pace::Holding
            && event_loop.timers.borrow().places.get(&pending).is_none_or(|place| place.0 != Pace::Holding)
    }

    /// How many timers led to the running task.
    pub(crate) fn timer_nesting(&self) -> u32 {
        self.page.event_loop.lineage.get().timers
    }
}
