//! Hands out URLs so that no host gets more than its share, while other hosts keep the workers busy.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Job, Options};

/// How far ahead the list is read, in search of a host that is free.
const WINDOW: usize = 4_096;
/// A worker waits this long for the host that it was redirected to, and then puts its job back.
const REDIRECT_PATIENCE: Duration = Duration::from_secs(2);
/// After this many URLs in a row have failed every try, the host is down, and gets one try for each.
const FAILURES_WHEN_DOWN: u32 = 3;
const FOREVER: Duration = Duration::from_secs(3600);

pub struct Queue {
    state: Mutex<State>,
    work: Condvar,
    room: Condvar,
    per_host: usize,
    delay: Duration,
    pub max_wait: Duration,
}

#[derive(Default)]
struct State {
    /// Hosts with URLs waiting or in flight, or that must still be left alone, in the list's order.
    hosts: Vec<Host>,
    /// Jobs that wait or are in a worker's hands.
    unfinished: usize,
    closed: bool,
    aborted: bool,
}

struct Host {
    name: String,
    waiting: VecDeque<Job>,
    /// Workers that were redirected here. They go before the waiting jobs.
    arriving: usize,
    in_flight: usize,
    /// A worker holds a slot and has not made its request, so the time of the next is not yet known.
    preparing: bool,
    not_before: Instant,
    /// The host asked for a longer pause than we will wait for.
    closed_until: Instant,
    failures: u32,
}

/// The right to one request at a time on a host.
pub struct Slot<'a> {
    queue: &'a Queue,
    host: String,
    preparing: bool,
}

impl Queue {
    pub fn new(options: &Options) -> Self {
        Self {
            state: Mutex::default(),
            work: Condvar::new(),
            room: Condvar::new(),
            per_host: options.per_host.into(),
            delay: Duration::from_millis(options.delay_ms.into()),
            max_wait: Duration::from_millis(options.max_wait_ms.into()),
        }
    }

    /// Waits while the window is full.
    pub fn push(&self, job: Job) {
        let mut state = self.wait_for_room(WINDOW);
        state.unfinished += 1;
        state.host(job.host()).waiting.push_back(job);
        self.work.notify_one();
    }

    /// Waits until every job so far is finished.
    pub fn drain(&self) {
        drop(self.wait_for_room(1));
    }

    fn wait_for_room(&self, size: usize) -> MutexGuard<'_, State> {
        let full = |state: &mut State| state.unfinished >= size;
        self.room.wait_while(self.lock(), full).unwrap_or_else(PoisonError::into_inner)
    }

    /// No more URLs will come.
    pub fn close(&self) {
        self.lock().closed = true;
        self.work.notify_all();
    }

    pub fn abort(&self) {
        self.lock().aborted = true;
        self.work.notify_all();
    }

    /// Waits for a job whose host is free, which must then be finished or put back. `None` when all is done.
    pub fn next(&self) -> Option<(Job, Slot<'_>)> {
        let mut state = self.lock();
        while !(state.aborted || state.closed && state.unfinished == 0) {
            let mut wait = FOREVER;
            for host in state.hosts.iter_mut().filter(|host| host.arriving == 0 && !host.waiting.is_empty()) {
                match self.take_slot(host) {
                    Ok(slot) => return Some((host.waiting.pop_front()?, slot)),
                    Err(left) => wait = wait.min(left),
                }
            }
            state = self.work.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    pub fn finish(&self) {
        self.lock().unfinished -= 1;
        self.work.notify_all();
        self.room.notify_one();
    }

    pub fn put_back(&self, job: Job) {
        self.lock().host(job.host()).waiting.push_front(job);
        self.work.notify_all();
    }

    /// A slot ahead of the host's waiting jobs, if one comes free soon.
    pub fn cut_in(&self, name: &str) -> Option<Slot<'_>> {
        let (mut state, give_up) = (self.lock(), Instant::now() + REDIRECT_PATIENCE);
        state.host(name).arriving += 1;
        let slot = loop {
            match (self.take_slot(state.host(name)), give_up.checked_duration_since(Instant::now())) {
                (Ok(slot), _) => break Some(slot),
                (Err(_), None) => break None,
                (Err(wait), Some(left)) => {
                    let waited = self.work.wait_timeout(state, wait.min(left));
                    state = waited.unwrap_or_else(PoisonError::into_inner).0;
                }
            }
        };
        state.host(name).arriving -= 1;
        self.work.notify_all();
        slot
    }

    /// The error is how long to wait before looking again.
    fn take_slot(&self, host: &mut Host) -> Result<Slot<'_>, Duration> {
        let now = Instant::now();
        if host.preparing || host.in_flight >= self.per_host {
            return Err(FOREVER);
        }
        if host.not_before > now && host.closed_until <= now {
            return Err(host.not_before - now);
        }
        (host.in_flight, host.preparing) = (host.in_flight + 1, true);
        Ok(Slot { queue: self, host: host.name.clone(), preparing: true })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn host(&mut self, name: &str) -> &mut Host {
        let index = self.hosts.iter().position(|host| host.name == name).unwrap_or_else(|| {
            let now = Instant::now();
            self.hosts.push(Host {
                name: name.to_owned(),
                waiting: VecDeque::new(),
                arriving: 0,
                in_flight: 0,
                preparing: false,
                not_before: now,
                closed_until: now,
                failures: 0,
            });
            self.hosts.len() - 1
        });
        &mut self.hosts[index]
    }
}

impl Slot<'_> {
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The host has asked for this much more peace, which is more than we wait for.
    pub fn closed_for(&self) -> Option<Duration> {
        self.queue.lock().host(&self.host).closed_until.checked_duration_since(Instant::now())
    }

    /// Waits until a request is due, and keeps the next one at a distance from it.
    pub fn pace(&mut self, crawl_delay: Duration) {
        let (mut state, now) = (self.queue.lock(), Instant::now());
        let host = state.host(&self.host);
        let due = host.not_before.max(now);
        host.not_before = due + self.queue.delay.max(crawl_delay);
        host.preparing &= !std::mem::take(&mut self.preparing);
        drop(state);
        self.queue.work.notify_all();
        std::thread::sleep(due - now);
    }

    /// Leaves the host alone for a while.
    pub fn pause(&self, pause: Duration) {
        let mut state = self.queue.lock();
        let host = state.host(&self.host);
        let until = if pause > self.queue.max_wait { &mut host.closed_until } else { &mut host.not_before };
        *until = (*until).max(Instant::now() + pause);
    }

    pub fn host_is_down(&self) -> bool {
        self.queue.lock().host(&self.host).failures >= FAILURES_WHEN_DOWN
    }

    /// Notes whether a job's last try found the host in order.
    pub fn report(&self, healthy: bool) {
        let mut state = self.queue.lock();
        let host = state.host(&self.host);
        host.failures = if healthy { 0 } else { host.failures.saturating_add(1) };
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let (mut state, now) = (self.queue.lock(), Instant::now());
        let host = state.host(&self.host);
        host.in_flight -= 1;
        host.preparing &= !self.preparing;
        state.hosts.retain(|host| {
            host.in_flight + host.arriving + host.waiting.len() > 0
                || host.not_before.max(host.closed_until) > now
        });
        self.queue.work.notify_all();
    }
}
