//! A session's tabs: which there are, which is current, and what their pages ask of them.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use browsing::{Frame, Happening, Landing, NewWindow, Request, ScriptMode, Source, TabId, UserAgent, Visit};
use dom::Ref;

use crate::convert::convert;
use crate::error::{Error, Result};
use crate::{Group, Mode, Page, Profile, Tab};

/// They live on one thread, which needs a stack of [`THREAD_STACK_BYTES`](crate::THREAD_STACK_BYTES).
pub struct Tabs {
    pub profile: Rc<Profile>,
    pub agent: Rc<UserAgent>,
    /// In the order of their opening. There is always one.
    tabs: Vec<Tab>,
    current: TabId,
}

/// What one turn came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// No navigation is under way.
    Idle,
    /// A response is awaited, and will wake [`browsing::inbox::wait`].
    Waiting,
    /// A navigation has started or a window has opened.
    Started,
    Committed(TabId),
    /// The response was no page, so the tab stays where it was.
    Stayed(TabId),
    /// A window has closed itself.
    Closed(TabId),
}

impl Tabs {
    /// One blank tab. `cancel` ends the running call.
    pub fn new(profile: Profile, cancel: Arc<AtomicBool>) -> Self {
        let mut agent = UserAgent::new(profile.client.clone(), profile.limits, convert, cancel);
        agent.stylesheets = profile.stylesheets;
        agent.tabs_made = profile.tabs_made.clone().unwrap_or_default();
        let mut tabs =
            Self { profile: Rc::new(profile), agent: Rc::new(agent), tabs: Vec::new(), current: TabId(0) };
        tabs.add_blank(None);
        tabs
    }

    pub fn all(&self) -> &[Tab] {
        &self.tabs
    }

    pub fn get(&self, id: TabId) -> Result<&Tab> {
        self.tabs.iter().find(|tab| tab.id() == id).ok_or(Error::NoSuchTab(id))
    }

    pub(crate) fn get_mut(&mut self, id: TabId) -> Result<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id() == id).ok_or(Error::NoSuchTab(id))
    }

    /// The current tab's page.
    pub fn page(&self) -> &Page {
        &self.get(self.current).expect("the current tab is open").page
    }

    pub(crate) fn current_mut(&mut self) -> &mut Tab {
        self.get_mut(self.current).expect("the current tab is open")
    }

    /// Whether the element is in the current page. The error names the tab that has it, if one does.
    pub fn check(&self, element: Ref) -> Result<()> {
        match self.tabs.iter().find(|tab| tab.page.node(element).is_some()) {
            Some(tab) if tab.id() == self.current => Ok(()),
            Some(tab) => Err(Error::OtherTab(element, tab.id())),
            None => Err(Error::StaleRef(element)),
        }
    }

    pub fn select(&mut self, id: TabId) -> Result<()> {
        self.get(id)?.page.tab().left_behind.set(false);
        self.current = id;
        self.bring_current_to_front();
        Ok(())
    }

    /// Opens a blank tab, and makes it current.
    pub fn open(&mut self) -> Result<TabId> {
        match self.agent.has_room_for_tab() {
            true => Ok(self.add_blank(None)),
            false => Err(Error::TooManyTabs(self.agent.limits.tabs)),
        }
    }

    /// Adds a blank tab for a window or a file that a page has opened, and makes it current.
    pub fn open_window(&mut self, opener: TabId) -> Result<TabId> {
        if !self.agent.has_room_for_tab() {
            return Err(Error::TooManyTabs(self.agent.limits.tabs));
        }
        let group = self.get(opener)?.page.group.successor();
        let frame = group.tree.add_top(self.agent.new_tab(Some(opener)), None);
        frame.tab.emit(Happening::Opened);
        Ok(self.add(Page::blank(group, frame)))
    }

    /// If it was current, its opener is, or else the last tab. Closing the only one leaves a blank one.
    pub fn close(&mut self, id: TabId) -> Result<()> {
        let index = self.tabs.iter().position(|tab| tab.id() == id).ok_or(Error::NoSuchTab(id))?;
        let mut tab = self.tabs.remove(index);
        tab.cancel();
        tab.page.tab().close();
        tab.leave();
        self.profile.storage.end_session(id);
        let mut heirs = [Some(self.current), tab.page.tab().opened_by, self.tabs.last().map(Tab::id)]
            .into_iter()
            .flatten();
        if !heirs.any(|heir| self.select(heir).is_ok()) {
            self.add_blank(None);
        }
        Ok(())
    }

    /// Starts to load a page in a tab. [`Tabs::turn`] does the rest.
    pub fn start(&mut self, id: TabId, visit: Visit) -> Result<()> {
        self.get_mut(id)?.start(visit)
    }

    /// The stop button: drops the navigation that a tab has under way.
    pub fn stop(&mut self, id: TabId) {
        if let Ok(tab) = self.get_mut(id) {
            tab.cancel();
            tab.stay();
        }
    }

    /// Does one thing that a page has asked for, or takes in one response. It never waits for the network.
    pub fn turn(&mut self) -> Result<Progress> {
        let progress =
            if let Some(request) = self.tabs.iter().find_map(|tab| tab.page.group.tree.take_request()) {
                self.grant(request)
            } else if let Some((id, (visit, fetched))) =
                self.tabs.iter_mut().find_map(|tab| Some((tab.id(), tab.take_response()?)))
            {
                self.receive(id, visit, fetched)
            } else {
                return Ok(if self.tabs.iter().any(Tab::is_fetching) {
                    Progress::Waiting
                } else {
                    Progress::Idle
                });
            };
        self.bring_current_to_front();
        progress
    }

    fn grant(&mut self, request: Request) -> Result<Progress> {
        match request {
            Request::Load(frame, visit)
                if self.get(frame.tab.id).is_ok_and(|tab| Rc::ptr_eq(&tab.page.frame, &frame)) =>
            {
                if visit.by_user && self.opened(self.current, frame.tab.id) {
                    self.select(frame.tab.id)?;
                }
                self.start(frame.tab.id, *visit)?;
            }
            Request::Load(..) => {}
            Request::Adopt(frame) => self.adopt(frame),
            Request::Open(window) => {
                let is_named =
                    |tab: &&Tab| !window.name.is_empty() && *tab.page.frame.name.borrow() == window.name;
                let named = self
                    .tabs
                    .iter()
                    .filter(is_named)
                    .map(Tab::id)
                    .find(|&id| self.opened(window.source.tab.id, id));
                let id = named.unwrap_or_else(|| self.add_blank(Some(&window)));
                self.select(id)?;
                self.start(id, window.visit)?;
            }
            Request::Close(frame) => {
                frame.tab.emit(Happening::Closed);
                return self.close(frame.tab.id).map(|()| Progress::Closed(frame.tab.id));
            }
        }
        Ok(Progress::Started)
    }

    fn opened(&self, opener: TabId, window: TabId) -> bool {
        self.get(window).is_ok_and(|tab| tab.page.tab().opened_by == Some(opener))
    }

    fn receive(
        &mut self,
        id: TabId,
        visit: Visit,
        fetched: std::result::Result<net::Response, net::Error>,
    ) -> Result<Progress> {
        let tab = self.get(id)?;
        let response = fetched.inspect_err(|_| tab.stay())?;
        if Source::is_no_content(&visit, &response) {
            tab.stay();
            return Ok(Progress::Stayed(id));
        }
        let mut source = Source::new(&self.agent, visit, response);
        let is_file = source.is_attachment() || (source.body.is_download && source.response.is_success());
        if is_file {
            tab.page.tab().emit(Happening::File(source.file()));
        }
        // An inspector saves the file, as a browser does.
        if is_file && web::inspector::is_installed() {
            tab.stay();
            return Ok(Progress::Stayed(id));
        }
        // A browser would save a file and stay on its page. Here it is read in a tab of its own.
        let is_new_entry = !matches!(source.visit.landing, Landing::At(_));
        let mut shown_in = id;
        if is_file && is_new_entry && source.visit.initiator.is_some() && !tab.page.frame.is_initial() {
            let is_unasked = !source.visit.by_user && tab.page.mode() == Mode::Scripted;
            if is_unasked || self.agent.has_room_for_tab() {
                tab.stay();
                if is_unasked {
                    return Ok(Progress::Stayed(id));
                }
                (shown_in, source.visit.landing) = (self.open_window(id)?, Landing::Push);
            }
        }
        self.agent.user.set_acting(false);
        self.get_mut(shown_in)?.commit(source);
        Ok(Progress::Committed(shown_in))
    }

    /// Makes a tab of a window that a script has opened in its own group.
    fn adopt(&mut self, frame: Rc<Frame>) {
        let Some(opener) = self.tabs.iter().find(|tab| tab.page.group.tree.contains(&frame)) else { return };
        let mut page = Page::in_frame(opener.page.group.clone(), frame);
        (page.source, page.ran_scripts) = (Some(Source::blank(&self.agent, None, ScriptMode::On)), true);
        page.tab().page.set(self.profile.next_page_id());
        self.add(page);
    }

    fn add_blank(&mut self, window: Option<&NewWindow>) -> TabId {
        let group = Group::new(self.profile.clone(), self.agent.clone());
        let frame = match window {
            Some(window) => group.tree.add_window(window),
            None => group.tree.add_top(self.agent.new_tab(None), None),
        };
        self.add(Page::blank(group, frame))
    }

    pub(crate) fn add(&mut self, page: Page) -> TabId {
        self.current = page.tab().id;
        self.tabs.push(Tab::new(page));
        let left_behind = self.tabs.iter().find(|tab| tab.page.tab().left_behind.get()).map(Tab::id);
        if let Some(oldest) = left_behind.filter(|_| self.tabs.len() > self.agent.limits.tabs) {
            self.close(oldest).ok();
        }
        self.current
    }

    fn bring_current_to_front(&self) {
        let (page, document) = (self.page(), self.page().document());
        page.group.dom.borrow_mut().bring_to_front(document);
    }
}
