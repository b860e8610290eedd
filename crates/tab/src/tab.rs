//! One tab: its page, and the way from a visit to the next page.

use std::time::Duration;

use browsing::inbox::Inbox;
use browsing::{Happening, Landing, ScriptMode, Source, Stage, TabId, Visit};
use net::Destination;

use crate::error::{Error, Result};
use crate::{Page, unscripted};

/// What a page's `pagehide` listeners may take of the next page's call.
const UNLOAD_TIME: Duration = Duration::from_millis(250);

type Fetched = std::result::Result<net::Response, net::Error>;

pub struct Tab {
    pub page: Page,
    load: Option<Load>,
    /// Pages in a row that have left while they were loading.
    hops: usize,
    /// The window that the user came back from, and that `forward` returns to.
    pub(crate) came_back_from: Option<TabId>,
}

/// A navigation between its start and its response.
struct Load {
    visit: Visit,
    inbox: Inbox<Fetched>,
    abort: net::Abort,
}

impl Tab {
    pub(crate) fn new(page: Page) -> Self {
        Self { page, load: None, hops: 0, came_back_from: None }
    }

    pub fn id(&self) -> TabId {
        self.page.tab().id
    }

    pub fn is_fetching(&self) -> bool {
        self.load.is_some()
    }

    /// Asks for the next page, in place of any that is on its way.
    pub(crate) fn start(&mut self, mut visit: Visit) -> Result<()> {
        visit.mirrored = false;
        let (page, agent) = (&self.page, self.page.group.tree.agent.clone());
        // A reload or a step in history keeps the initiator that its entry had, which may be none.
        let is_redirect =
            page.is_loading && (visit.initiator.is_some() || matches!(visit.landing, Landing::At(_)));
        self.hops = if is_redirect { self.hops + 1 } else { 0 };
        if self.hops > agent.client.config().max_redirects {
            return Err(Error::TooManyNavigations(agent.client.config().max_redirects));
        }
        if is_redirect && visit.landing == Landing::Push {
            // As in browsers, a page that leaves while loading does not stay in history.
            visit.landing = Landing::Replace;
        }
        // A URL that the caller names is loaded whatever the page says.
        let may_object =
            visit.download.is_none() && (visit.initiator.is_some() || visit.landing != Landing::Push);
        if may_object && page.group.engine().is_some_and(|engine| !engine.may_leave(&page.frame)) {
            self.stay();
            return Ok(());
        }
        self.cancel();
        self.page.tab().emit(Happening::Navigation(Stage::Started, visit.url.clone()));
        let inbox = Inbox::default();
        let (address, mut abort) = (inbox.address(), net::Abort::default());
        match &visit.answer {
            Some(answer) => address.send(Ok(answer.clone())),
            None => {
                let mut request = visit.request(Destination::Document, agent.deadline.get())?;
                request.requester = self.page.frame.requester();
                abort = agent.client.start(request, move |fetched| address.send(fetched));
            }
        }
        self.load = Some(Load { visit, inbox, abort });
        Ok(())
    }

    pub(crate) fn cancel(&mut self) {
        self.load.take().inspect(|load| load.abort.abort());
    }

    /// The visit under way and its outcome, once that is there.
    pub(crate) fn take_response(&mut self) -> Option<(Visit, Fetched)> {
        let fetched = self.load.as_ref()?.inbox.take()?;
        let visit = self.load.take()?.visit;
        if visit.answer.is_none() {
            unscripted::frames::tell_of_request(&self.page.frame, &visit, Destination::Document, &fetched);
        }
        Some((visit, fetched))
    }

    /// For a navigation that has come to nothing.
    pub(crate) fn stay(&self) {
        self.page.group.engine().inspect(|engine| engine.resume_loading(&self.page.frame));
    }

    /// Makes `source` the tab's page, and starts its scripts if the visit and the page call for it.
    pub(crate) fn commit(&mut self, source: Source) {
        let (group, frame) = (self.page.group.clone(), self.page.frame.clone());
        // As in browsers, a URL that the caller names cuts the ties to other windows.
        let is_tied = group.tree.is_shared() && source.visit.initiator.is_some();
        let is_tied = group.engine().is_some_and(|engine| is_tied && !engine.is_worn_out());
        let tied = is_tied.then_some((group, frame));
        if tied.is_none() {
            self.leave();
        }
        self.came_back_from = None;
        // The old page is dropped before the next is built, so that memory never holds both.
        self.page = self.blank_page();
        self.page.tab().page.set(self.page.group.profile.next_page_id());
        self.page.group.tree.agent.client.clock().catch_up();
        self.page.parse(source);
        let runs_scripts = self.page.wants_scripts() || (tied.is_some() && self.page.has_scripts_on_demand());
        match tied {
            Some((group, frame)) => self.build_again(Page::in_frame(group, frame), runs_scripts),
            // An inspector needs an engine in every document.
            None if runs_scripts || web::inspector::is_installed() => {
                self.build_again(self.blank_page(), runs_scripts)
            }
            None => self.page.tab().emit(Happening::Navigation(Stage::Loaded, self.page.url())),
        }
    }

    /// Builds a static page again from the response that it holds, with its scripts. Its refs carry over.
    pub(crate) fn start_scripts(&mut self, mode: ScriptMode) {
        let next = self.blank_page();
        let dom = self.page.group.dom.borrow();
        next.group.dom.borrow_mut().succeed(dom.succession(&browsing::documents(&dom, self.page.document())));
        drop(dom);
        self.leave();
        self.page.source.iter_mut().for_each(|source| source.visit.scripts = mode);
        self.build_again(next, true);
    }

    /// Takes the page out of its group, as the tab moves on or closes.
    pub(crate) fn leave(&self) {
        let Page { group, frame, .. } = &self.page;
        if let Some(engine) = group.engine() {
            engine.allow(UNLOAD_TIME);
            engine.unload(frame);
        }
        group.tree.remove(&group.dom.borrow(), frame);
        group.woken_engine().inspect(|engine| engine.sweep());
    }

    pub(crate) fn blank_page(&self) -> Page {
        let group = self.page.group.successor();
        let frame = group.tree.add_top(self.page.frame.tab.clone(), Some(&self.page.frame));
        Page::blank(group, frame)
    }

    /// Loads the present page's source into `next`, at the same entry of history, with an engine.
    fn build_again(&mut self, mut next: Page, runs_scripts: bool) {
        let Some(mut source) = self.page.source.take() else { return };
        source.visit.landing = next.tab().history.borrow().here();
        source.response.url = self.page.url();
        source.visit.url = self.page.url();
        (next.challenge, next.ran_scripts, next.is_loading) =
            (self.page.challenge.take(), runs_scripts, true);
        next.cut_short = source.body.unreadable.clone();
        self.page = next;
        let Page { group, frame, .. } = &self.page;
        match group.woken_engine() {
            Some(engine) => engine.replace_document(frame, &source, runs_scripts),
            None => {
                let document = self.page.document();
                group.tree.commit(&mut group.dom.borrow_mut(), frame, document, &source, runs_scripts);
                group.start_engine().allow(group.profile.script_time);
                group.start_engine().load(frame, &source.body);
            }
        }
        self.page.source = Some(source);
    }
}
