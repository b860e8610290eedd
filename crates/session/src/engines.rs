//! Which engine runs a page, and when a page moves from one to the other.
//!
//! Tools read a [`Page`], which is the same on both, and drive it through a [`Driver`].

use std::time::Duration;

use browsing::{Action, PageId, ScriptMode, Visit};
use dom::Ref;
use serde_json::Value;
use tab::{Error, Look, Mode, Outcome, Page, Settled, Tabs};

use crate::config::{Config, Engine};
use crate::context::Context;
use crate::verdict;

type Result<T> = std::result::Result<T, Error>;

/// What tools ask of the engine behind the current tab. Each call returns once the page has come to rest.
pub(crate) trait Driver {
    fn go(&mut self, visit: Visit) -> Result<()>;
    fn perform(&mut self, action: Action<Ref>, look: Look) -> Result<Outcome>;
    fn eval(&mut self, code: &str) -> Result<Value>;
    fn settle(&mut self, limit: Duration, max_iters: usize) -> Result<Settled>;
    fn wait_until(&mut self, limit: Duration, holds: Look) -> Result<bool>;
}

impl Driver for Tabs {
    fn go(&mut self, visit: Visit) -> Result<()> {
        self.go(visit)
    }

    fn perform(&mut self, action: Action<Ref>, look: Look) -> Result<Outcome> {
        self.perform(action, look)
    }

    fn eval(&mut self, code: &str) -> Result<Value> {
        self.eval(code)
    }

    fn settle(&mut self, limit: Duration, max_iters: usize) -> Result<Settled> {
        self.settle(limit, max_iters)
    }

    fn wait_until(&mut self, limit: Duration, holds: Look) -> Result<bool> {
        self.wait_until(limit, holds)
    }
}

impl Driver for chrome::Driver<'_> {
    fn go(&mut self, visit: Visit) -> Result<()> {
        Ok(self.go(visit)?)
    }

    fn perform(&mut self, action: Action<Ref>, look: Look) -> Result<Outcome> {
        Ok(self.perform(action, look)?)
    }

    fn eval(&mut self, code: &str) -> Result<Value> {
        Ok(self.eval(code)?)
    }

    fn settle(&mut self, limit: Duration, _: usize) -> Result<Settled> {
        Ok(self.settle(limit)?)
    }

    fn wait_until(&mut self, limit: Duration, holds: Look) -> Result<bool> {
        Ok(self.wait_until(limit, holds)?)
    }
}

pub(crate) struct Engines {
    /// `None` on a server that was given none.
    chrome: Option<chrome::Chrome>,
    /// That of the latest URL that the caller named. Links and forms keep it.
    choice: Engine,
    /// The latest page that `auto` must leave where it is: it has been acted on, or Chrome has been tried.
    pinned: PageId,
}

impl Engines {
    pub fn new(config: &Config) -> Self {
        let options = |choice| chrome::Options {
            choice,
            headed: config.chrome_headed,
            user_agent: config.user_agent.clone(),
            max_requests: config.max_requests,
        };
        let chrome = config.chrome_choice().map(options).map(chrome::Chrome::new);
        Self { chrome, choice: config.engine, pinned: PageId::default() }
    }
}

impl Context {
    /// Runs `work` on the engine of the current page.
    pub fn drive<T>(&mut self, work: impl FnOnce(&mut dyn Driver) -> Result<T>) -> Result<T> {
        let value = if self.page().is_mirrored() { work(&mut self.chrome()?) } else { work(&mut self.tabs) }?;
        self.escalate().map(|()| value)
    }

    /// Starts Chrome, unless it is running.
    pub fn chrome(&mut self) -> Result<chrome::Driver<'_>> {
        let refusal =
            || Error::Engine("this server has no Chrome; start it with --chrome PATH or --chrome-url".into());
        Ok(self.engines.chrome.as_mut().ok_or_else(refusal)?.drive(&mut self.tabs)?)
    }

    /// Loads a page in the engine that the call names, or else in the session's.
    pub(crate) fn load(&mut self, mut visit: Visit) -> Result<()> {
        self.engines.choice = self.call.engine.unwrap_or(self.config.engine);
        if self.engines.choice == Engine::Auto && visit.scripts == ScriptMode::Off {
            visit.scripts = ScriptMode::Auto;
        }
        self.load_in(self.engines.choice, visit)
    }

    fn load_in(&mut self, engine: Engine, visit: Visit) -> Result<()> {
        if engine == Engine::Chrome {
            return Driver::go(&mut self.chrome()?, Visit { scripts: ScriptMode::On, ..visit });
        }
        self.leave_chrome()?;
        self.tabs.go(visit).and_then(|()| self.escalate())
    }

    fn leave_chrome(&mut self) -> Result<()> {
        if self.page().is_mirrored() {
            self.chrome()?.hand_back_history()?;
        }
        Ok(())
    }

    /// The back or forward button. Each page is shown in the engine that it was in.
    pub fn traverse(&mut self, forward: bool, resubmit: bool, look: Look) -> Result<()> {
        if self.page().is_mirrored() && self.chrome()?.traverse(forward, look)? {
            return Ok(());
        }
        self.leave_chrome()?;
        let history = self.page().tab().history.borrow();
        let visit = history.neighbour(forward).and_then(|index| history.revisit(index));
        drop(history);
        match visit.filter(|visit| visit.mirrored) {
            Some(visit) if !visit.is_safe() && !resubmit => Err(Error::NeedsResubmit),
            Some(visit) => self.load_in(Engine::Chrome, visit),
            None => self.tabs.traverse(forward, resubmit, look).and_then(|()| self.escalate()),
        }
    }

    /// Loads the page again. Moving it to the other engine needs no request.
    pub fn reload(&mut self, scripts: Option<bool>, resubmit: bool) -> Result<()> {
        let is_in_chrome = self.page().is_mirrored();
        self.engines.choice = self.call.engine.unwrap_or(self.engines.choice);
        // Chrome always runs scripts.
        let wants_chrome =
            self.call.engine.map_or(is_in_chrome && scripts != Some(false), |named| named == Engine::Chrome);
        if wants_chrome != is_in_chrome {
            self.leave_chrome()?;
            let mut visit = as_held(self.page())?;
            // The answer to a challenge is only good for whoever asked for it.
            visit.answer.take_if(|_| resubmit || visit.post.is_none() && self.page().challenge.is_some());
            visit.scripts = ScriptMode::new(scripts != Some(false), false);
            return self.load_in(if wants_chrome { Engine::Chrome } else { Engine::Native }, visit);
        }
        match is_in_chrome {
            true => Ok(self.chrome()?.reload(resubmit)?),
            false => self.tabs.reload(scripts, resubmit).and_then(|()| self.escalate()),
        }
    }

    /// From now on, showing the page again would lose what was done to it, or invite doing it twice.
    pub fn note_action(&mut self) {
        self.engines.pinned = self.page().id();
    }

    /// Whether `auto` may move the current page to Chrome.
    pub fn may_escalate(&self) -> bool {
        let page = self.page();
        let is_repeatable =
            page.source.as_ref().is_some_and(|source| source.response.method == http::Method::GET);
        self.engines.choice == Engine::Auto
            && !page.is_mirrored()
            && is_repeatable
            && page.challenge.is_none()
            && page.id() != self.engines.pinned
    }

    /// Gives Chrome the response that the current page was made from.
    pub fn move_to_chrome(&mut self) -> Result<()> {
        self.note_action();
        self.load_in(Engine::Chrome, as_held(self.page())?)
    }

    /// The step that `auto` takes. If Chrome is not to be had, the page stays as it is.
    fn escalate(&mut self) -> Result<()> {
        // A window would lose its opener.
        if !self.may_escalate() || self.page().group.tree.is_shared() || !is_unfinished(self.page()) {
            return Ok(());
        }
        match self.move_to_chrome() {
            Err(cause) if self.page().id() == self.engines.pinned && self.page().source.is_some() => {
                self.advise(format!("The page needs Chrome, and stays unfinished: {cause}."));
                Ok(())
            }
            moved => moved,
        }
    }

    /// Chrome's pages go on between calls. With `looks`, the current one is copied again.
    pub fn catch_up(&mut self, looks: bool) -> Result<()> {
        let Some(chrome) = self.engines.chrome.as_mut().filter(|chrome| chrome.has_pages()) else {
            return Ok(());
        };
        let looks = looks && self.tabs.page().is_mirrored();
        match chrome.drive(&mut self.tabs).and_then(|mut driver| driver.catch_up(looks)) {
            Err(lost) if looks => Err(lost.into()),
            _ => Ok(()),
        }
    }

    pub fn tidy_engines(&mut self) {
        self.engines.chrome.iter_mut().for_each(|chrome| chrome.tidy(&mut self.tabs));
    }

    pub fn chrome_offer(&self) -> verdict::Chrome {
        let headed = self.config.chrome_headed;
        match &self.engines.chrome {
            _ if self.page().is_mirrored() => verdict::Chrome::InUse { headed },
            Some(chrome) if chrome.is_at_hand() => verdict::Chrome::AtHand { headed },
            _ => verdict::Chrome::Missing,
        }
    }
}

/// The visit that shows a page again from the response that it holds, at the same entry of history.
fn as_held(page: &Page) -> Result<Visit> {
    let source = page.source()?;
    let response = net::Response { url: page.url(), ..source.held_response() };
    let landing = page.tab().history.borrow().here();
    Ok(Visit { url: page.url(), landing, answer: Some(response), download: None, ..source.visit.clone() })
}

/// Whether its scripts have run, and have left it empty or run out of time or memory.
fn is_unfinished(page: &Page) -> bool {
    let is_served = page.source.as_ref().is_some_and(|source| source.response.status < 400);
    let report = page.tab().report();
    let (has_run, was_stopped) = (report.inline_count + report.external_count > 0, report.interrupted > 0);
    drop(report);
    is_served && page.mode() == Mode::Scripted && has_run && (was_stopped || page.is_shell())
}
