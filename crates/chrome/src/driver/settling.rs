//! Waiting for a page to come to rest. Chrome's clock is real, so this is less patient with timers than the native
//! engine, whose clock jumps.

use std::time::{Duration, Instant};

use browsing::Limit;
use serde::Deserialize;
use serde_json::{Value, json};
use tab::{Look, SettleReason, Settled};

use super::Driver;
use crate::error::unless_outdated;
use crate::watch::{Phase, Target};
use crate::{Error, Result};

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

const TICK: Duration = ms(15);
/// The page must be found at rest this many times in a row.
const QUIET_ROUNDS: u8 = 2;
/// Images and frames may hold up the `load` event for this long.
const LOAD_EVENT_TIME: Duration = ms(3000);
/// The quiet that follows a socket's message.
const SOCKET_QUIET: Duration = ms(150);
/// Between two copies of a page that keeps changing.
const LOOK_INTERVAL: Duration = ms(250);
/// What is kept of a call for copying the page.
const COPY_RESERVE: Duration = ms(4000);
/// A page with less text may be only a notice to wait.
const PLACEHOLDER_CHARS: usize = 1000;
const MAX_PROBED_FRAMES: usize = 20;

#[derive(Clone, Copy)]
pub(crate) struct Patience {
    /// The time that may be spent on timers and animations alone.
    horizon: Duration,
    /// A request that has taken longer is taken for a long poll.
    per_request: Duration,
    total: Duration,
    /// Whether to show the page to the caller on the way.
    looks: bool,
}

impl Patience {
    pub const LOAD: Self = Self { horizon: ms(2000), per_request: ms(5000), total: ms(15_000), looks: false };
    /// What more a page gets that is still nearly empty.
    const CONTENT: Self = Self { horizon: ms(5000), ..Self::LOAD };
    pub const ACTION: Self = Self { horizon: ms(1500), per_request: ms(5000), total: ms(8000), looks: true };

    /// The moment that a user takes between two steps.
    pub const fn moment(time: Duration) -> Self {
        Self { horizon: time, per_request: time, total: time.saturating_mul(4), looks: false }
    }
}

/// What `probe.js` says of a page's documents.
#[derive(Default, Deserialize)]
struct Probed {
    timers: usize,
    busy: bool,
    changed: bool,
}

impl Driver<'_> {
    /// Lets the page's pending work run, for at most `limit`.
    pub fn settle(&mut self, limit: Duration) -> Result<Settled> {
        let limit = limit.min(self.time_to_settle());
        let patience = Patience { horizon: limit, per_request: limit, total: limit, looks: false };
        self.call(|driver| driver.run(patience, &mut |_| false))
    }

    /// Lets the page run until `holds` does, for at most `limit`.
    pub fn wait_until(&mut self, limit: Duration, holds: Look) -> Result<bool> {
        self.call(|driver| {
            let end = Instant::now() + limit.min(driver.time_to_settle());
            while !holds(driver.tabs.page()) && Instant::now() < end && driver.window().is_ok() {
                driver.pass(LOOK_INTERVAL.min(limit))?;
                driver.follow_navigation()?;
                driver.copy_page()?;
            }
            Ok(())
        })?;
        Ok(holds(self.tabs.page()))
    }

    /// Waits for a page only if one is on its way.
    pub(crate) fn follow_navigation(&mut self) -> Result<()> {
        let shown = self.tabs.page().id();
        self.absorb()?;
        let is_moving =
            |target: &mut Target| target.is_leaving() || target.downloading > 0 || target.failure.is_some();
        if self.tabs.page().id() != shown || self.with_target(is_moving).unwrap_or_default() {
            self.run(Patience::LOAD, &mut |_| false)?;
        }
        Ok(())
    }

    pub(super) fn wait_for_content(&mut self) -> Result<()> {
        if self.probe(Patience::CONTENT.horizon, false)?.is_some_and(|probed| probed.timers > 0) {
            self.copy_page()?;
            let (map, shell) = self.tabs.page().survey();
            if shell.is_some() || map.density.body_text_chars < PLACEHOLDER_CHARS {
                self.run(Patience::CONTENT, &mut |_| false)?;
            }
        }
        Ok(())
    }

    /// What is left of the call, less what copying the page may take.
    pub(crate) fn time_to_settle(&self) -> Duration {
        let left = self.wait().left();
        left - COPY_RESERVE.min(left / 3)
    }

    pub(super) fn nap(&self) -> Result<()> {
        self.pass(TICK)
    }

    /// Sleeps, unless the call ends first.
    pub(crate) fn pass(&self, time: Duration) -> Result<()> {
        let (wait, end) = (self.wait(), Instant::now() + time);
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            std::thread::sleep(left.min(wait.next_nap()?));
        }
        Ok(())
    }

    /// Returns once the current page rests, through as many pages and windows as that takes.
    pub(crate) fn run(&mut self, mut patience: Patience, look: Look) -> Result<Settled> {
        let (started, last_moment) = (Instant::now(), Instant::now() + self.time_to_settle());
        let (mut since, mut looked) = (started, None::<Instant>);
        let (mut commits, mut quiet_rounds, mut is_fresh, mut is_unseen) = (0, 0, true, false);
        let mut settled = Settled::default();
        settled.reason = loop {
            let round = Instant::now();
            let Some(probed) = self.probe(patience.horizon, std::mem::take(&mut is_fresh))? else {
                break SettleReason::BudgetExhausted;
            };
            let (tab, committed) = (self.tabs.page().tab().id, self.absorb()?);
            if committed > 0 || self.tabs.page().tab().id != tab {
                (patience, since, quiet_rounds, is_fresh) = (Patience::LOAD, Instant::now(), 0, true);
                commits += committed;
            }
            let Ok(window) = self.window() else { break SettleReason::Idle };
            let limit = self.tabs.agent.client.config().max_redirects;
            if commits > limit {
                self.tabs.clear(window.tab)?;
                self.windows.iter().rposition(|window| window.tab == tab).inspect(|&index| self.close(index));
                return Err(tab::Error::TooManyNavigations(limit).into());
            }
            let (failure, is_leaving, phase, requests, is_talking) = self.with_target(|target| {
                let is_talking = target.last_socket_message.is_some_and(|then| then.elapsed() < SOCKET_QUIET);
                let requests = target.awaited_requests(patience.per_request) + target.downloading;
                (target.failure.take(), target.is_leaving(), target.phase, requests, is_talking)
            })?;
            failure.map_or(Ok(()), Err)?;
            (settled.pending_timers, settled.pending_fetches) = (probed.timers, requests);
            settled.iters += 1;

            let is_over = since.elapsed() >= patience.total && !is_leaving && phase != Phase::Parsing;
            if is_over || Instant::now() >= last_moment {
                if is_leaving {
                    self.stop_page()?;
                    return Err(Error::Timeout);
                } else if phase == Phase::Parsing {
                    self.tabs.page().tab().emit(Limit::BlockingScript);
                }
                break SettleReason::BudgetExhausted;
            }
            let is_loading = match phase {
                Phase::Loading(parsed) => parsed.elapsed() < LOAD_EVENT_TIME,
                phase => phase != Phase::Loaded,
            };
            let is_waiting = is_leaving || is_loading || requests > 0;
            let is_working = probed.timers > 0 || probed.busy || is_talking;
            quiet_rounds =
                if is_waiting || is_working && !patience.horizon.is_zero() { 0 } else { quiet_rounds + 1 };
            if quiet_rounds >= QUIET_ROUNDS {
                break if is_working { SettleReason::PollingDetected } else { SettleReason::Idle };
            }

            // What the page shows while it waits, such as "Saved", may be gone by the end.
            is_unseen |= probed.changed;
            let is_due = looked.is_none_or(|then| then.elapsed() >= LOOK_INTERVAL);
            if patience.looks && is_unseen && is_due && probed.timers > 0 && !is_leaving {
                let shown = self.tabs.page().id();
                self.copy_page()?;
                look(self.tabs.page());
                (looked, is_unseen) = (Some(Instant::now()), false);
                if self.tabs.page().id() != shown {
                    (patience, since) = (Patience::LOAD, Instant::now());
                }
            }
            self.nap()?;
            if !is_waiting {
                patience.horizon = patience.horizon.saturating_sub(round.elapsed().min(TICK * 4));
            }
        };
        settled.timed_out = settled.reason == SettleReason::BudgetExhausted;
        Ok(Settled { elapsed_ms: started.elapsed().as_millis() as u64, ..settled })
    }

    /// Asks each document whether it is at work. `None` if a script would not end, and was stopped.
    fn probe(&self, horizon: Duration, is_fresh: bool) -> Result<Option<Probed>> {
        // Chrome would hold the question until the next document is there.
        let worlds = self.with_target(|target| match target.phase {
            Phase::Requesting => Vec::new(),
            _ => {
                let (top, frames): (Vec<_>, _) =
                    target.worlds.iter().partition(|(frame, _)| **frame == target.id);
                top.into_iter()
                    .chain(frames)
                    .take(MAX_PROBED_FRAMES)
                    .map(|(_, world)| world.clone())
                    .collect()
            }
        });
        let code = format!("window[Symbol.for('unbrowser.probe')]({}, {is_fresh})", horizon.as_millis());
        let ask = |(channel, world): (crate::connection::Channel, i64)| {
            let question =
                json!({"expression": code, "contextId": world, "returnByValue": true, "silent": true});
            channel.ask("Runtime.evaluate", question)
        };
        let questions: Vec<_> = worlds.into_iter().flatten().map(ask).collect();
        // The budget is meant for CPU time, and this is the wall clock's.
        let wait = self.wait().within((self.tabs.profile.script_time * 3).min(self.time_to_settle()));
        let mut sum = Probed::default();
        for question in questions {
            let mut answer = match unless_outdated(question.answer::<Value>(&wait)) {
                Err(Error::Timeout) if self.with_target(|target| target.is_leaving())? => break,
                Err(Error::Timeout) => return self.stop_page().map(|()| None),
                // The caller learns of the crash from the watcher.
                Err(Error::Gone) => break,
                answer => answer?.unwrap_or_default(),
            };
            let Probed { timers, busy, changed } =
                serde_json::from_value(answer["result"]["value"].take()).unwrap_or_default();
            sum = Probed {
                timers: sum.timers + timers,
                busy: sum.busy || busy,
                changed: sum.changed || changed,
            };
        }
        Ok(Some(sum))
    }
}
