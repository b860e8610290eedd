//! Loading a page, and moving through the part of a tab's history that Chrome keeps.

use browsing::{Landing, ScriptMode, Visit};
use serde_json::{Value, json};
use tab::Look;
use url::Url;

use super::{Driver, Patience, Window};
use crate::connection::{items, text};
use crate::watch::Errand;
use crate::{Error, Result};

impl Driver<'_> {
    /// Loads `visit` in the current tab. A failure leaves the page that was there.
    pub fn go(&mut self, visit: Visit) -> Result<()> {
        self.call(|driver| {
            driver.hand_back_history()?;
            driver.open(visit)?;
            driver.run(Patience::LOAD, &mut |_| false)?;
            driver.wait_for_content()
        })
    }

    /// Returns once the first document is there.
    fn open(&mut self, visit: Visit) -> Result<()> {
        let (tab, wait, url) = (self.tabs.page().tab().id, self.wait(), visit.url.clone());
        let mut navigation = json!({"url": url.as_str()});
        if let Some(referrer) = visit.answer.as_ref().and_then(|answer| answer.referrer.as_ref()) {
            (navigation["referrer"], navigation["referrerPolicy"]) =
                (referrer.as_str().into(), "unsafeUrl".into());
        }
        let errand = Errand {
            url: Some(url.clone()),
            source: visit.initiator.as_ref().map(|initiator| initiator.space),
            headers: visit.headers.clone(),
            post: visit.post.clone(),
            answer: visit.answer.clone(),
            replaces: self.window().ok().map(|window| window.target.clone()),
        };
        let (id, channel) = self.context.new_page(&wait)?;
        let mut state = self.context.watcher.state();
        if let Some(target) = state.targets.get_mut(&id) {
            target.session_storage.set(self.tabs.profile.storage.texts(Some(tab)));
            target.errand = Some(errand);
        }
        state.offer_storage();
        drop(state);
        self.add_window(tab, id.clone(), channel.clone(), visit);

        // A script for new documents is only in place once the page has answered.
        let outcome = channel.call("Page.getFrameTree", json!({}), &wait).and_then(|_| {
            let answer = channel.call("Page.navigate", navigation, &wait.within(self.time_to_settle()))?;
            let refusal = |cause| {
                net::Error::new(net::ErrorKind::Connect, format!("{}: {cause}", net::describe_url(&url)))
            };
            match (self.with_target(|target| target.failure.take())?, answer["errorText"].as_str()) {
                (Some(failure), _) => Err(failure.into()),
                (None, Some(cause)) => Err(refusal(format!("Chrome refused to load it ({cause})")).into()),
                (None, None) => self.await_commit(),
            }
        });
        let is_unused = |window: &Window| window.target == id && window.first_visit.is_some();
        self.windows.iter().position(is_unused).inspect(|&index| self.close(index));
        outcome
    }

    fn await_commit(&mut self) -> Result<()> {
        while self.absorb()? == 0 {
            self.nap()?;
        }
        Ok(())
    }

    /// Loads the page again, or sends its form again.
    pub fn reload(&mut self, resubmit: bool) -> Result<()> {
        let source = self.tabs.page().source()?;
        if source.visit.post.is_some() && !resubmit {
            return Err(tab::Error::NeedsResubmit.into());
        }
        if source.visit.post.is_some() && self.window()?.was_handed {
            return self.go(Visit { answer: None, landing: Landing::Replace, ..source.visit.clone() });
        }
        self.call(|driver| driver.leave_by("Page.reload", json!({}), &mut |_| false))
    }

    /// The back or forward button. False if Chrome has no page that way, and the tab's history decides.
    pub fn traverse(&mut self, forward: bool, look: Look) -> Result<bool> {
        let (entries, current) = self.history()?;
        let Some(entry) =
            current.checked_add_signed(if forward { 1 } else { -1 }).and_then(|at| entries.get(at))
        else {
            return Ok(false);
        };
        let spaces = &self.window()?.spaces;
        let space = Url::parse(text(&entry["url"])).ok().and_then(|url| spaces.get(&url.origin()).copied());
        self.call(|driver| {
            let errand = Errand { source: Some(space.unwrap_or_default()), ..Errand::default() };
            driver.with_target(|target| target.errand = Some(errand))?;
            driver.leave_by("Page.navigateToHistoryEntry", json!({"entryId": entry["id"]}), look)
        })?;
        Ok(true)
    }

    fn leave_by(&mut self, method: &'static str, params: Value, look: Look) -> Result<()> {
        self.with_target(|target| target.asked_to_leave = Some(std::time::Instant::now()))?;
        self.window()?.channel.call(method, params, &self.wait())?;
        self.run(Patience::ACTION, look).map(drop)
    }

    /// The current window's entries, and the index of the current one.
    fn history(&self) -> Result<(Vec<Value>, usize)> {
        let history = self.window()?.channel.call("Page.getNavigationHistory", json!({}), &self.wait())?;
        let (entries, current) =
            (items(&history["entries"]), history["currentIndex"].as_u64().unwrap_or_default() as usize);
        let blanks = usize::from(current > 0 && entries[0]["url"] == "about:blank");
        Ok((entries[blanks..].to_vec(), current - blanks))
    }

    /// Writes the current window's history into the tab's, which is about to move on without it.
    pub fn hand_back_history(&mut self) -> Result<()> {
        let (entries, current) = match self.history() {
            Err(Error::Gone | Error::Command { .. }) => return Ok(()),
            history => history?,
        };
        let (window, page) = (self.window()?, self.tabs.page());
        let visit = |entry: &Value| {
            let url = Url::parse(text(&entry["url"])).ok().filter(Url::has_host)?;
            let post =
                window.posts.iter().rfind(|post| post.url == url && entry["transitionType"] == "form_submit");
            let space = window.spaces.get(&url.origin()).copied().unwrap_or_default();
            let initiator = Some(net::Initiator::new(url.clone(), space));
            Some(post.cloned().unwrap_or(Visit {
                initiator,
                mirrored: true,
                ..Visit::to(url, ScriptMode::On)
            }))
        };
        if let (true, Some((before, [_, after @ ..]))) =
            (entries.len() > 1, entries.split_at_checked(current))
        {
            let [before, after] = [before, after].map(|entries| entries.iter().filter_map(visit).collect());
            page.tab().history.borrow_mut().surround(before, after);
            window.channel.send("Page.resetNavigationHistory", json!({}));
        }
        Ok(())
    }
}
