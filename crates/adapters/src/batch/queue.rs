//! Hands out URLs so that no host gets more than its share, while other hosts keep the workers busy.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use url::Url;

use super::Job;

/// How far ahead the list is read, in search of a host that is free.
const WINDOW: usize = 4_096;

pub struct Queue {
    state: Mutex<State>,
    work: Condvar,
    room: Condvar,
    per_host: usize,
    delay: Duration,
    max_wait: Duration,
}

#[derive(Default)]
struct State {
    /// Hosts with URLs waiting or in flight, or that must still be left alone, in the list's order.
    hosts: Vec<Host>,
    unfinished: usize,
    closed: bool,
    aborted: bool,
}

struct Host {
    name: String,
    waiting: VecDeque<Job>,
    in_flight: usize,
    not_before: Instant,
    /// The host asked for a longer pause than we will wait for.
    closed_until: Instant,
}

pub struct Turn {
    pub job: Job,
    /// The job must fail without a request, because its host asked for this much more peace.
    pub host_closed_for: Option<Duration>,
    host: String,
}

impl Queue {
    pub fn new(per_host: usize, delay: Duration, max_wait: Duration) -> Self {
        Self {
            state: Mutex::default(),
            work: Condvar::new(),
            room: Condvar::new(),
            per_host,
            delay,
            max_wait,
        }
    }

    /// Waits while the window is full.
    pub fn push(&self, job: Job) {
        let name =
            Url::parse(&job.url).ok().and_then(|url| Some(url.host_str()?.to_owned())).unwrap_or_default();
        let full = |state: &mut State| state.unfinished >= WINDOW;
        let mut state = self.room.wait_while(self.lock(), full).unwrap_or_else(PoisonError::into_inner);
        state.unfinished += 1;
        let now = Instant::now();
        match state.hosts.iter_mut().find(|host| host.name == name) {
            Some(host) => host.waiting.push_back(job),
            None => {
                state.hosts.push(Host {
                    name,
                    waiting: [job].into(),
                    in_flight: 0,
                    not_before: now,
                    closed_until: now,
                });
            }
        }
        self.work.notify_one();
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

    /// Waits for a URL whose host is free. `None` when all is done.
    pub fn next(&self) -> Option<Turn> {
        let mut state = self.lock();
        while !(state.aborted || state.closed && state.unfinished == 0) {
            let now = Instant::now();
            let mut wait = Duration::from_secs(3600);
            for host in state
                .hosts
                .iter_mut()
                .filter(|host| host.in_flight < self.per_host && !host.waiting.is_empty())
            {
                let host_closed_for = Some(host.closed_until - now).filter(|left| !left.is_zero());
                if host.not_before <= now || host_closed_for.is_some() {
                    host.in_flight += 1;
                    host.not_before = now + self.delay;
                    return Some(Turn {
                        job: host.waiting.pop_front()?,
                        host_closed_for,
                        host: host.name.clone(),
                    });
                }
                wait = wait.min(host.not_before - now);
            }
            state = self.work.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    /// Ends a turn. `pause` is how long its host asked to be left alone; `retry` queues the job again.
    pub fn finish(&self, turn: Turn, pause: Duration, retry: bool) {
        let (mut state, now) = (self.lock(), Instant::now());
        if let Some(host) = state.hosts.iter_mut().find(|host| host.name == turn.host) {
            host.in_flight -= 1;
            let until = if pause > self.max_wait { &mut host.closed_until } else { &mut host.not_before };
            *until = (*until).max(now + pause);
            if retry {
                host.waiting.push_front(Job { tries: turn.job.tries + 1, ..turn.job });
            }
        }
        state.unfinished -= usize::from(!retry);
        state.hosts.retain(|host| {
            host.in_flight > 0 || !host.waiting.is_empty() || host.not_before.max(host.closed_until) > now
        });
        self.work.notify_all();
        self.room.notify_one();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
