//! The `Page` domain's navigation and history, and the events between a navigation's start and its commit.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use browsing::{Landing, ScriptMode, Visit, is_fragment_of};
use serde_json::{Value, json};
use tab::Tabs;
use url::Url;

use super::Page;
use crate::call::{Call, Result, done, invalid};
use crate::network::error_text;
use crate::{lock, new_id};

const ABORTED: &str = "net::ERR_ABORTED";

/// A top-level navigation that has started, and not yet come to anything.
pub struct Navigation {
    loader_id: String,
    /// The `Page.navigate` that waits for it.
    call: Option<Arc<Call>>,
    is_download: bool,
}

/// Whether the command is for [`handle`].
pub fn moves_tab(call: &Call) -> bool {
    call.domain() == "Page"
        && matches!(call.name(), "navigate" | "reload" | "navigateToHistoryEntry" | "stopLoading")
}

pub fn handle(page: &Page, tabs: &mut Tabs, call: &Arc<Call>) -> Result {
    let group = tabs.page().group.clone();
    let engine = group.start_engine();
    engine.allow(tabs.profile.script_time);
    match call.name() {
        "navigate" => return navigate(page, tabs, call),
        "reload" => {
            let visit = page.tab.history.borrow_mut().reload().ok_or("There is no page to reload")?;
            if call.or_default("ignoreCache")? {
                page.target.context.profile.client.clear_cache();
            }
            tabs.start(page.tab.id, visit).map_err(|error| error.to_string())?;
        }
        "navigateToHistoryEntry" => {
            let index = call
                .get::<usize>("entryId")?
                .checked_sub(1)
                .filter(|&index| index < page.tab.history.borrow().length());
            engine.take_steps(
                group
                    .tree
                    .traverse(&tabs.page().frame, index.ok_or_else(|| invalid("No entry with passed id"))?),
            );
        }
        _ => tabs.stop(page.tab.id),
    }
    done()
}

fn navigate(page: &Page, tabs: &mut Tabs, call: &Arc<Call>) -> Result {
    let url = Url::parse(call.get("url")?).map_err(|_| "Cannot navigate to invalid URL")?;
    let document = page.document_named(call)?;
    let (window, frame_id) = (&document.window, &document.frame_id);
    let is_fragment = is_fragment_of(&url, &window.url());
    let is_load = !is_fragment && url.scheme() != "javascript";
    if !(is_load && document.is_top()) {
        let mut answer = json!({"frameId": frame_id});
        if is_load {
            let loader_id = new_id();
            lock(&page.target.traffic)
                .next_loaders
                .insert(window.frame().requester().frame, loader_id.clone());
            answer["loaderId"] = loader_id.into();
        }
        call.answer(Ok(answer));
        window.with_time(tabs.profile.script_time, || {
            window.navigate(dom::Navigation::get(url.clone(), window.document))
        });
        if is_fragment {
            page.moved_within(&document);
        }
        return done();
    }

    let mut visit = match visit_to(tabs, url) {
        Ok(visit) => visit,
        Err(error) => {
            return Ok(json!({"frameId": frame_id, "loaderId": new_id(), "errorText": error_text(&error)}));
        }
    };
    if let Some(referrer) = call.get::<Option<&str>>("referrer")?.filter(|referrer| !referrer.is_empty()) {
        visit.headers.insert("referer", referrer.parse().map_err(invalid)?);
    }
    if visit.url == window.url() {
        visit.landing = Landing::Replace;
    }
    // The old page is about to go, and must not be kept alive from here.
    drop(document);
    page.end_navigation(Some(ABORTED));
    page.navigation.replace(Some(Navigation {
        loader_id: String::new(),
        call: Some(call.defer()),
        is_download: false,
    }));
    tabs.start(page.tab.id, visit).map_err(|error| error.to_string())?;
    done()
}

fn visit_to(tabs: &Tabs, url: Url) -> std::result::Result<Visit, net::Error> {
    let visit = Visit::to(url.clone(), ScriptMode::On);
    match url.scheme() {
        "about" if url.path() == "blank" => Ok(visit.showing(String::new())),
        "data" => {
            let request = net::Request::get(url, net::Destination::Frame, tabs.agent.deadline.get());
            Ok(Visit { answer: Some(tabs.agent.client.fetch(request)?), ..visit })
        }
        "http" | "https" => Ok(visit),
        _ => Err(net::Error::new(
            net::ErrorKind::InvalidUrl,
            "only http, https, data and about:blank can be opened",
        )),
    }
}

/// An entry's id is its place, from 1. Only the current entry's title is known.
pub fn history(page: &Page) -> Result {
    let (history, (_, title)) = (page.tab.history.borrow(), page.target.location());
    let current = history.index(0).unwrap_or_default();
    let entry = |(index, url): (usize, Url)| {
        let title = if index == current { &title } else { "" };
        json!({"id": index + 1, "url": url, "userTypedURL": url, "title": title, "transitionType": "link"})
    };
    Ok(
        json!({"currentIndex": current, "entries": history.urls().into_iter().enumerate().map(entry).collect::<Value>()}),
    )
}

impl Page {
    /// Gives a new page its first document. A blank one is complete before any command runs.
    pub fn open(&self, tabs: &mut Tabs, url: Url) {
        let is_blank = url.scheme() == "about";
        let started =
            visit_to(tabs, url).map_err(tab::Error::from).and_then(|visit| tabs.start(self.tab.id, visit));
        if let Err(error) = started {
            self.warn(&error.to_string());
        } else if is_blank && tabs.turn().is_ok() {
            let engine = tabs.page().group.start_engine();
            while engine.turn() == web::NextWake::Now {}
        }
    }

    /// Whether it has shown no document yet.
    pub fn is_new(&self) -> bool {
        self.top().map_or(true, |top| top.is_placeholder.get())
    }

    pub fn start_navigation(&self, url: &Url) {
        let (frame_id, loader_id) = (&self.target.id, new_id());
        // A command's navigation is recorded just before it starts, and has no loader yet.
        let commanded = self.navigation.borrow_mut().take_if(|navigation| navigation.loader_id.is_empty());
        self.end_navigation(Some(ABORTED));
        self.refresh.take();
        if commanded.is_none() {
            let params = || json!({"frameId": frame_id, "reason": "scriptInitiated", "url": url, "disposition": "currentTab"});
            self.emit("Page.frameRequestedNavigation", params);
        }
        let params = || json!({"frameId": frame_id, "url": url, "loaderId": loader_id, "navigationType": "differentDocument"});
        self.emit("Page.frameStartedNavigating", params);
        self.emit("Page.frameStartedLoading", || json!({"frameId": frame_id}));
        lock(&self.target.traffic).next_loaders.insert(0, loader_id.clone());
        let call = commanded.and_then(|navigation| navigation.call);
        self.navigation.replace(Some(Navigation { loader_id, call, is_download: false }));
    }

    pub fn note_download(&self) {
        self.navigation.borrow_mut().iter_mut().for_each(|navigation| navigation.is_download = true);
    }

    /// Answers the command that waits for the navigation: it has committed, or else failed with `error`.
    pub fn end_navigation(&self, error: Option<&str>) {
        let Some(Navigation { loader_id, call: Some(call), is_download }) = self.navigation.take() else {
            return;
        };
        let mut answer = json!({"frameId": self.target.id, "loaderId": loader_id, "isDownload": is_download});
        error.into_iter().for_each(|error| answer["errorText"] = error.into());
        call.answer(Ok(answer));
    }

    /// Takes in what the tabs' last turn did to this page, which failed with `error` if at all. Gives the time of
    /// its next refresh.
    pub fn observe_navigation(
        self: &Rc<Self>,
        tabs: &mut Tabs,
        error: Option<&tab::Error>,
    ) -> Option<Instant> {
        let tab = tabs.get(self.tab.id).ok()?;
        if self.top().is_err() {
            // Commands need a document to run in, even while the first one is on its way.
            let engine = tab.page.group.start_engine();
            engine.allow(tabs.profile.script_time);
            engine.in_window(&tab.page.frame, |window| self.start_document(window));
        }
        if !tab.is_fetching() && !tab.page.group.tree.has_requests() {
            if self.navigation.borrow().is_some() {
                lock(&self.target.traffic).next_loaders.remove(&0);
                self.end_navigation(Some(&match error {
                    Some(tab::Error::Network(error)) => error_text(error),
                    _ => ABORTED.into(),
                }));
                self.emit("Page.frameStoppedLoading", || json!({"frameId": self.target.id}));
            }
            self.top().iter().filter(|top| top.is_placeholder.get()).for_each(|top| self.complete_blank(top));
        }
        if self.has_just_loaded.take() {
            if let Some(challenge) = &tab.page.challenge {
                self.warn(&format!(
                    "this page is a challenge, so its scripts were not run: {}",
                    json!(challenge)
                ));
            }
            tabs.finish_loading(self.tab.id).unwrap_or_else(|error| self.warn(&error.to_string()));
            self.refresh.set(later_refresh(&tabs.get(self.tab.id).ok()?.page));
            return Some(Instant::now());
        }
        match self.refresh.take()? {
            (due, visit) if due <= Instant::now() => tabs.start(self.tab.id, visit).ok().map(|()| due),
            (due, visit) => {
                self.refresh.set(Some((due, visit)));
                Some(due)
            }
        }
    }
}

/// A refresh that waits too long for the tab to follow it at once.
fn later_refresh(page: &tab::Page) -> Option<(Instant, Visit)> {
    let refresh = page.refresh.as_ref()?;
    let visit = Visit {
        initiator: Some(page.initiator(None)),
        by_user: false,
        ..Visit::to(refresh.url.clone(), ScriptMode::On)
    };
    let landing = if refresh.url == page.url() { Landing::Replace } else { Landing::Push };
    Some((Instant::now().checked_add(Duration::from_secs(refresh.seconds))?, Visit { landing, ..visit }))
}
