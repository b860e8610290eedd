//! The page thread's side: takes what the watcher has noted into the session's tabs, and keeps both in step.

mod navigation;
mod picture;
mod settling;

use std::time::Duration;

use browsing::{File, Happening, Landing, Limit, PageId, Refusal, ScriptMode, TabId, Visit};
use net::{AddressSpace, Bytes, Response};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use tab::Tabs;
use url::Origin;

pub use self::picture::Picture;
pub(crate) use self::settling::Patience;
use crate::connection::{Channel, Wait};
use crate::context::Context;
use crate::error::unless_outdated;
use crate::mirror::{Capture, Mirror};
use crate::watch::{End, Notice, Target, Watcher};
use crate::{Error, Result};

/// Answers to forms that a window keeps for its tab's history.
const MAX_POSTS: usize = 4;
/// For the body of a data response, which Chrome has at hand unless its page is busy.
const BODY_TIME: Duration = Duration::from_secs(2);

/// One of Chrome's pages, and the tab that it stands behind. Each URL that the caller names gets a new one, so
/// the old page outlasts a failure, and a page that hangs can always be left.
pub(crate) struct Window {
    pub tab: TabId,
    /// The tab's page for as long as the window is needed.
    page: PageId,
    pub target: String,
    pub channel: Channel,
    /// `None` for a document that is no web page.
    pub mirror: Option<Mirror>,
    /// What its first document answers. `None` from then on.
    first_visit: Option<Visit>,
    /// Whether Chrome was handed its document, and so does not know how to ask for it again.
    was_handed: bool,
    posts: Vec<Visit>,
    /// Where the origins that it has shown were found.
    spaces: FxHashMap<Origin, AddressSpace>,
}

/// Drives the current tab's page in Chrome.
pub struct Driver<'a> {
    pub(crate) tabs: &'a mut Tabs,
    context: &'a mut Context,
    windows: &'a mut Vec<Window>,
    /// What an action has downloaded, and is yet to be shown.
    files: Vec<File>,
}

impl<'a> Driver<'a> {
    pub(crate) fn new(tabs: &'a mut Tabs, context: &'a mut Context, windows: &'a mut Vec<Window>) -> Self {
        Self { tabs, context, windows, files: Vec::new() }
    }

    /// Takes in what has happened since the last call, and with `looks`, copies the current page again.
    pub fn catch_up(&mut self, looks: bool) -> Result<()> {
        self.absorb()?;
        self.exchange_state()?;
        if looks { self.copy_page() } else { Ok(()) }
    }

    pub(crate) fn wait(&self) -> Wait {
        Wait::of(&self.tabs.agent)
    }

    pub(crate) fn watcher(&self) -> &Watcher {
        &self.context.watcher
    }

    /// The current tab's.
    pub(crate) fn window(&self) -> Result<&Window> {
        let tab = self.tabs.page().tab().id;
        self.windows.iter().rfind(|window| window.tab == tab).ok_or(Error::Gone)
    }

    pub(crate) fn with_target<T>(&self, work: impl FnOnce(&mut Target) -> T) -> Result<T> {
        self.watcher().with_target(&self.window()?.target, work).ok_or(Error::Gone)
    }

    /// Runs one of the calls that tools make, with what comes before and after each.
    pub(crate) fn call<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.exchange_state()?;
        let (mut state, user) = (self.watcher().state(), &self.tabs.agent.user);
        (state.declines, state.prompt_answer) = (user.declines.get(), user.prompt_answer.borrow().clone());
        for target in state.targets.values_mut() {
            target
                .failure
                .take()
                .inspect(|error| target.note(browsing::Problem::Fetch(error.message.clone())));
        }
        drop(state);

        let outcome = work(self);
        let copied = self.copy_page();
        self.tabs.agent.user.set_acting(false);
        let mut state = self.watcher().state();
        (state.acting, state.declines, state.prompt_answer) = (None, false, None);
        state.targets.values_mut().for_each(|target| target.errand = None);
        drop(state);
        let exchanged = self.exchange_state();
        let shown = self.show_files();
        // A crash is the cause of whatever else has failed.
        if let Err(Error::Gone) = copied {
            return Err(Error::Gone);
        }
        outcome.and_then(|value| copied.and(exchanged).and(shown).map(|()| value))
    }

    /// From now until the call ends, what the page does is done for the user.
    pub(crate) fn begin_acting(&self) -> Result<()> {
        self.tabs.agent.user.set_acting(true);
        self.watcher().state().acting = Some(self.window()?.target.clone());
        Ok(())
    }

    /// Gives how many documents the current tab has committed meanwhile.
    pub(crate) fn absorb(&mut self) -> Result<usize> {
        let (mut commits, mut has_crashed, mut next) = (0, false, 0);
        while let Some(window) = self.windows.get(next) {
            let (tab, page, is_shown) = (window.tab, window.page, window.first_visit.is_none());
            let news = |target: &mut Target| (std::mem::take(&mut target.notices), target.end);
            let (notices, end) = self.watcher().with_target(&window.target, news).unwrap_or_default();
            let is_current = tab == self.tabs.page().tab().id;
            if self.tabs.get(tab).is_ok_and(|tab| tab.page.id() == page) {
                for notice in notices {
                    commits += usize::from(self.take_notice(next, notice)? && is_current);
                }
                match end {
                    Some(End::Crashed) if is_shown => self.tabs.clear(tab)?,
                    Some(End::Closed) if is_shown || self.tabs.get(tab)?.page.source.is_none() => {
                        self.exchange_storage();
                        self.tabs.get(tab)?.page.tab().emit(Happening::Closed);
                        self.tabs.close(tab)?;
                    }
                    _ => {}
                }
            }
            has_crashed |= end == Some(End::Crashed) && is_current;
            if end.is_some_and(|end| end != End::Dismissed) { self.close(next) } else { next += 1 }
        }
        self.close_forsaken();
        if has_crashed { Err(Error::Gone) } else { Ok(commits) }
    }

    /// Gives whether it was a new document.
    fn take_notice(&mut self, index: usize, notice: Notice) -> Result<bool> {
        let tab = self.windows[index].tab;
        let what = match notice {
            Notice::Committed(response, post) => return self.commit(index, *response, post),
            Notice::Happened(Happening::File(file)) if self.tabs.agent.user.is_acting() => {
                self.files.push(file);
                return Ok(false);
            }
            Notice::Happened(what) => what,
            Notice::Data(capture, body) => match body.answer::<Value>(&self.wait().within(BODY_TIME)) {
                Ok(body) => Happening::Data(browsing::Capture {
                    body: crate::decode(&body, "body").into(),
                    ..capture
                }),
                Err(_) => return Ok(false),
            },
            Notice::Opened(target) => match self.tabs.open_window(tab) {
                Ok(opened) => {
                    let channel = self.watcher().with_target(&target, |target| target.channel.clone());
                    let blank = Visit::to(dom::DocumentInfo::default().url, ScriptMode::On);
                    self.add_window(opened, target, channel.ok_or(Error::Gone)?, blank);
                    return Ok(false);
                }
                Err(_) => {
                    self.watcher().dismiss(&mut self.watcher().state(), &target);
                    Refusal::TooManyTabs(self.tabs.agent.limits.tabs).into()
                }
            },
        };
        self.tabs.get(tab)?.page.tab().emit(what);
        Ok(false)
    }

    fn add_window(&mut self, tab: TabId, target: String, channel: Channel, first_visit: Visit) {
        self.windows.push(Window {
            tab,
            page: self.tabs.page().id(),
            target,
            channel,
            mirror: None,
            was_handed: first_visit.answer.is_some(),
            first_visit: Some(first_visit),
            posts: Vec::new(),
            spaces: FxHashMap::default(),
        });
    }

    /// All of a window's documents take turns at one entry of the tab's history, while Chrome keeps its own.
    fn commit(&mut self, index: usize, response: Response, post: Option<(String, Bytes)>) -> Result<bool> {
        let window = &mut self.windows[index];
        if response.url.scheme() == "about"
            && window.first_visit.as_ref().is_some_and(|visit| visit.url.has_host())
        {
            return Ok(false);
        }
        window.was_handed &= window.first_visit.is_some();
        let visit = window.first_visit.take().unwrap_or_else(|| Visit {
            landing: Landing::Replace,
            ..Visit::to(response.url.clone(), ScriptMode::On)
        });
        // Going back to it later must not count as the user's naming it.
        let initiator =
            visit.initiator.clone().or((visit.landing != Landing::Push).then(|| response.as_initiator()));
        window.spaces.insert(response.url.origin(), response.space);
        let page = self.tabs.commit_mirrored(
            window.tab,
            Visit { post: visit.post.clone().or(post), initiator, ..visit },
            response,
        )?;
        let source = page.source()?;
        window.page = page.id();
        window.mirror = source.body.can_have_scripts().then(|| Mirror::new(page.group.clone()));
        window.posts.extend(source.visit.post.is_some().then(|| source.visit.clone()));
        window.posts.drain(..window.posts.len().saturating_sub(MAX_POSTS));
        Ok(true)
    }

    /// Closes the windows whose tabs are closed, or show another page.
    pub(crate) fn close_forsaken(&mut self) {
        let is_forsaken = |tabs: &Tabs, window: &Window| {
            !tabs.get(window.tab).is_ok_and(|tab| tab.page.id() == window.page)
        };
        while let Some(index) = self.windows.iter().position(|window| is_forsaken(self.tabs, window)) {
            self.close(index);
        }
    }

    fn close(&mut self, index: usize) {
        let target = self.windows.remove(index).target;
        let (watcher, mut state) = (self.watcher(), self.watcher().state());
        watcher.dismiss(&mut state, &target);
        state.targets.remove(&target);
        watcher.update_trust(&state);
    }

    /// Brings the current page's mirror up to date. A script that keeps Chrome from answering is stopped.
    pub(crate) fn copy_page(&mut self) -> Result<()> {
        let mut has_stopped_scripts = false;
        loop {
            self.absorb()?;
            let page = self.tabs.page();
            let Some(index) = self.windows.iter().rposition(|window| window.tab == page.tab().id) else {
                return Ok(());
            };
            if page.source.is_none() && self.files.is_empty() {
                // A window that its opener writes into commits no document.
                self.commit(index, Response::local(dom::DocumentInfo::default().url, "text/html", ""), None)?;
            }
            if self.windows[index].mirror.is_none() {
                return Ok(());
            }
            let (limits, shown, wait) = (self.tabs.agent.limits, self.tabs.page().id(), self.wait());
            let patience = if has_stopped_scripts { wait.left() } else { wait.left() * 2 / 3 };
            let frames = self.with_target(|target| target.remote_frames.clone())?;
            let capture =
                match Capture::take(&self.windows[index].channel, &frames, &limits, &wait.within(patience)) {
                    Err(Error::Timeout) if !has_stopped_scripts => {
                        has_stopped_scripts = true;
                        self.stop_page()?;
                        continue;
                    }
                    Err(Error::Gone) => return self.absorb().and(Err(Error::Gone)),
                    capture => unless_outdated(capture)?,
                };
            self.absorb()?;
            let page = self.tabs.page();
            let window = self.windows.iter_mut().find(|window| window.page == shown && page.id() == shown);
            if let Some((mirror, capture)) = window.and_then(|window| window.mirror.as_mut()).zip(capture) {
                mirror.update(&capture, &limits).inspect(|&limit| page.tab().emit(limit));
                let dom = &mut *page.group.dom.borrow_mut();
                let url = dom.info(dom.document()).url.clone();
                if url != page.url() {
                    page.group.tree.move_within(dom, &page.frame, url, None, true);
                }
                return Ok(());
            }
            std::thread::sleep(wait.next_nap()?);
        }
    }

    /// Ends whatever keeps the current page from answering: a load that is not coming, or a script that never ends.
    fn stop_page(&self) -> Result<()> {
        let (is_leaving, frames) =
            self.with_target(|target| (target.is_leaving(), target.remote_frames.clone()))?;
        let top = &self.window()?.channel;
        if is_leaving {
            top.send("Page.stopLoading", json!({}));
        } else {
            let channels = frames.iter().map(|frame| &frame.channel).chain([top]);
            channels.for_each(|channel| channel.send("Runtime.terminateExecution", json!({})));
        }
        self.tabs.page().tab().emit(if is_leaving { Limit::CallTime } else { Limit::ScriptTime });
        Ok(())
    }

    /// Cookies and storage, both ways.
    fn exchange_state(&mut self) -> Result<()> {
        self.exchange_storage();
        // Even a call that has run out of time may have been given a login.
        let wait = Wait::at_most(self.wait().left().max(Duration::from_millis(300)));
        self.context.exchange_cookies(&wait)
    }

    fn exchange_storage(&mut self) {
        let (storage, mut state) = (&self.tabs.profile.storage, self.context.watcher.state());
        let has_news = self.context.storage_changes != Some(storage.changes());
        let is_new = has_news && state.local_storage.set(storage.texts(None));
        state
            .local_storage
            .take_changes()
            .iter()
            .for_each(|(origin, items)| storage.set_texts(None, origin, items));
        self.context.storage_changes = Some(storage.changes());
        for window in self.windows.iter() {
            let changes =
                state.targets.get_mut(&window.target).map(|target| target.session_storage.take_changes());
            changes
                .iter()
                .flatten()
                .for_each(|(origin, items)| storage.set_texts(Some(window.tab), origin, items));
        }
        if is_new {
            state.offer_storage();
        }
    }

    /// A file that the user asked for is read in a tab of its own, as it is natively.
    fn show_files(&mut self) -> Result<()> {
        let Some(File { response, suggested_name }) = self.files.pop() else { return Ok(()) };
        let page = self.tabs.page();
        self.files.drain(..).for_each(|earlier| page.tab().emit(Happening::File(earlier)));
        Ok(self.tabs.go(Visit {
            initiator: Some(page.initiator(None)),
            download: suggested_name,
            answer: Some(response.clone()),
            ..Visit::to(response.url, ScriptMode::Off)
        })?)
    }
}
