//! The thread of one page and of its pop-ups: it takes commands, and runs the pages in real time between them.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use browsing::{Event, Happening, Problem, Stage, TabId, UserAgent, inbox};
use dom::NodeId;
use js::Value as Js;
use serde_json::{Value, json};
use tab::{Progress, Tabs};
use url::Url;
use web::NextWake;
use web::bindings::Realm;
use web::inspector::{self, Inspector};

use super::{Page, emulation, nodes};
use crate::browser::{Context, downloads, permissions};
use crate::call::{Call, Result};
use crate::network::Watcher;
use crate::session::Topic;
use crate::target::Target;
use crate::{Browser, lock};

/// Clients have their own timeouts. This ends a navigation that none of them is waiting for, as in Chrome.
const NAVIGATION_TIME: Duration = Duration::from_secs(300);
/// The tasks that are due run before the next command, for at most this long.
const SLICE: Duration = Duration::from_millis(10);
/// A command counts as a user's gesture for this long, which lets the page open a window.
const ACTIVATION_TIME: Duration = Duration::from_secs(5);
const IDLE_WAIT: Duration = Duration::from_secs(3600);

pub enum Job {
    /// The thread's first job.
    Open(Arc<Target>, Url),
    Call(Arc<Target>, Arc<Call>),
    /// A session has ended.
    Forget(Arc<Target>, String),
    Close(Arc<Target>),
    /// A request has ended, so the network may be idle.
    Wake,
}

#[derive(Clone)]
pub struct Thread {
    jobs: mpsc::Sender<Job>,
    thread: std::thread::Thread,
    cancel: Arc<AtomicBool>,
}

impl Thread {
    pub fn spawn(browser: Arc<Browser>, context: &Context) -> Result<Self> {
        let ((jobs, queue), cancel) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let (mut profile, watcher, own_cancel) =
            (context.profile.clone(), Arc::<Watcher>::default(), cancel.clone());
        profile.client = profile.client.observed_by(watcher.clone());
        let run = move || {
            let (own_browser, own_watcher) = (browser.clone(), watcher.clone());
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                Runner::new(own_browser, own_watcher, Tabs::new(profile, own_cancel)).run(&queue)
            }));
            inspector::install(None);
            let left = std::mem::take(&mut *lock(&watcher.0));
            left.values().filter(|_| outcome.is_err()).for_each(|target| browser.page_crashed(target));
        };
        let spawned =
            std::thread::Builder::new().name("page".into()).stack_size(tab::THREAD_STACK_BYTES).spawn(run);
        let thread =
            spawned.map_err(|error| format!("Cannot start a page's thread: {error}"))?.thread().clone();
        Ok(Self { jobs, thread, cancel })
    }

    /// A job for a thread that has ended is dropped.
    pub fn send(&self, job: Job) {
        if self.jobs.send(job).is_ok() {
            self.thread.unpark();
        }
    }

    pub fn is(&self, other: &Thread) -> bool {
        self.thread.id() == other.thread.id()
    }

    /// Stops its scripts for good.
    pub fn interrupt(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// The pages of this thread, as what happens in them finds them.
struct Pages {
    browser: Arc<Browser>,
    watcher: Arc<Watcher>,
    agent: Rc<UserAgent>,
    list: RefCell<Vec<Rc<Page>>>,
}

struct Runner {
    tabs: Tabs,
    pages: Rc<Pages>,
    activation_ends: Instant,
}

impl Runner {
    fn new(browser: Arc<Browser>, watcher: Arc<Watcher>, tabs: Tabs) -> Self {
        let pages = Rc::new(Pages { browser, watcher, agent: tabs.agent.clone(), list: RefCell::default() });
        let subscriber = Rc::downgrade(&pages);
        tabs.agent
            .events
            .subscribe(move |event| Weak::upgrade(&subscriber).iter().for_each(|pages| pages.note(event)));
        inspector::install(Some(pages.clone()));
        Self { tabs, pages, activation_ends: Instant::now() }
    }

    fn run(mut self, queue: &mpsc::Receiver<Job>) {
        let mut next = queue.recv().ok();
        loop {
            self.pages.extend_deadline();
            next.into_iter().for_each(|job| self.take(job));
            if self.pages.list.borrow().is_empty() {
                return self.tabs.agent.client.abort_all();
            }
            let wake = self.run_slice();
            next = queue.try_recv().ok();
            if next.is_none() {
                inbox::wait(wake);
                next = queue.try_recv().ok();
            }
        }
    }

    fn take(&mut self, job: Job) {
        match job {
            Job::Open(target, url) => {
                let page = self.pages.add(target, self.tabs.page().tab().id);
                page.into_iter().for_each(|page| page.open(&mut self.tabs, url.clone()));
            }
            Job::Call(target, call) => {
                let Some(page) = self.pages.with_target(&target) else { return };
                if matches!(call.domain(), "Input" | "Runtime") {
                    self.tabs.agent.user.set_acting(true);
                    self.activation_ends = Instant::now() + ACTIVATION_TIME;
                }
                // Keys go to the tab that is in front.
                self.tabs.select(page.tab.id).ok();
                call.conclude(page.run(&mut self.tabs, &call));
            }
            Job::Forget(target, session_id) => {
                if let Some(page) = self.pages.with_target(&target) {
                    page.forget(&session_id);
                    page.top().iter().for_each(|top| page.apply_media(top));
                }
            }
            Job::Close(target) => {
                self.pages.with_target(&target).into_iter().for_each(|page| self.close(&page))
            }
            Job::Wake => {}
        }
    }

    fn close(&mut self, page: &Rc<Page>) {
        self.pages.list.borrow_mut().retain(|other| !Rc::ptr_eq(other, page));
        lock(&self.pages.watcher.0).remove(&page.tab.id.0);
        self.tabs.close(page.tab.id).ok();
        self.pages.browser.close_page(&page.target);
    }

    /// Runs what is due, and gives the time at which something will be.
    fn run_slice(&mut self) -> Instant {
        let start = Instant::now();
        if start > self.activation_ends {
            self.tabs.agent.user.set_acting(false);
        }
        let mut renews_time = true;
        let wake = loop {
            let wake = self.turn(std::mem::take(&mut renews_time));
            if wake > Instant::now() || start.elapsed() > SLICE {
                break wake;
            }
        };
        self.pages.all().iter().for_each(|page| page.update_location());
        wake
    }

    /// Moves a navigation on, or runs one task of each engine.
    fn turn(&mut self, renews_time: bool) -> Instant {
        let (now, outcome) = (Instant::now(), self.tabs.turn());
        let mut wake =
            if matches!(outcome, Ok(Progress::Idle | Progress::Waiting)) { now + IDLE_WAIT } else { now };
        let (pages, mut turned) = (self.pages.all(), Vec::new());
        for page in &pages {
            if page.tab.is_closed() {
                self.close(page);
                continue;
            }
            let refresh = page.observe_navigation(&mut self.tabs, outcome.as_ref().err());
            let Ok(group) = self.tabs.get(page.tab.id).map(|tab| tab.page.group.clone()) else { continue };
            if let Some(engine) = group.engine().filter(|_| !turned.contains(&Rc::as_ptr(&group))) {
                turned.push(Rc::as_ptr(&group));
                if renews_time {
                    engine.allow(self.tabs.profile.script_time);
                }
                wake = match engine.turn() {
                    NextWake::Now => now,
                    NextWake::At(time) => wake.min(time),
                    NextWake::Never => wake,
                };
            }
            wake = refresh.into_iter().fold(wake, Instant::min);
        }
        for page in &pages {
            page.observe_frames();
            page.observe_promises();
            wake = page.observe_network().into_iter().fold(wake, Instant::min);
        }
        wake
    }
}

impl Pages {
    fn all(&self) -> Vec<Rc<Page>> {
        self.list.borrow().clone()
    }

    fn with_tab(&self, tab: TabId) -> Option<Rc<Page>> {
        self.list.borrow().iter().find(|page| page.tab.id == tab).cloned()
    }

    fn with_target(&self, target: &Arc<Target>) -> Option<Rc<Page>> {
        self.list.borrow().iter().find(|page| Arc::ptr_eq(&page.target, target)).cloned()
    }

    fn of(&self, cx: &Realm) -> Option<Rc<Page>> {
        self.with_tab(cx.frame().tab.id)
    }

    fn add(&self, target: Arc<Target>, tab: TabId) -> Option<Rc<Page>> {
        let page = Page::new(self.browser.clone(), target.clone(), self.agent.tab(tab)?);
        lock(&self.watcher.0).insert(tab.0, target);
        self.list.borrow_mut().push(page.clone());
        Some(page)
    }

    fn extend_deadline(&self) {
        self.agent.deadline.set(Instant::now() + NAVIGATION_TIME);
    }

    fn note(&self, Event { tab, what, .. }: &Event) {
        match (what, self.with_tab(*tab)) {
            (Happening::Opened, _) => {
                let Some(opener) = self.agent.tab(*tab).and_then(|tab| self.with_tab(tab.opened_by?)) else {
                    return;
                };
                let Target { context, thread, id, .. } = &*opener.target;
                let target = Target::new(context.clone(), thread.clone(), "", Some(id.clone()));
                self.add(target.clone(), *tab);
                self.browser.add_page(&target);
            }
            (Happening::Navigation(Stage::Started, url), Some(page)) => {
                if let Some(opener) =
                    page.tab.opened_by.and_then(|opener| self.with_tab(opener)).filter(|_| page.is_new())
                {
                    opener.emit(
                        "Page.windowOpen",
                        || json!({"url": url, "windowName": "", "windowFeatures": [], "userGesture": true}),
                    );
                }
                page.start_navigation(url);
            }
            (Happening::File(file), Some(page)) => {
                page.note_download();
                downloads::receive(&self.browser, &page.target, file);
            }
            (Happening::Problem(problem @ (Problem::Limit(_) | Problem::Refused(_))), Some(page)) => {
                page.warn(&problem.to_string())
            }
            (Happening::NeedsPixels(what), Some(page)) => {
                page.warn(&format!("{what} needs a browser that draws"))
            }
            _ => {}
        }
    }
}

impl Inspector for Pages {
    fn start_document(&self, window: &Realm, is_blank: bool) {
        let Some(page) = self.of(window) else { return };
        let document = page.start_document(window);
        if is_blank && !document.is_placeholder.get() {
            page.complete_blank(&document);
        }
    }

    fn reach(&self, window: &Realm, stage: Stage) {
        let Some((page, document)) =
            self.of(window).and_then(|page| Some((page.clone(), page.document_of(window)?)))
        else {
            return;
        };
        page.reach_stage(&document, stage);
        page.has_just_loaded.update(|loaded| loaded || (stage == Stage::Loaded && document.is_top()));
    }

    fn console(&self, cx: &Realm, method: &str, arguments: &[Js]) {
        self.of(cx).inspect(|page| page.report_console(cx, method, arguments));
    }

    fn uncaught(&self, cx: &Realm, error: &Js, is_rejection: bool) {
        self.of(cx).inspect(|page| page.report_uncaught(cx, error, is_rejection));
    }

    fn dialog(&self, cx: &Realm, kind: &str, message: &str, default: &str) -> Option<Option<String>> {
        let answer = self.of(cx)?.ask(cx, kind, message, default);
        self.extend_deadline();
        answer
    }

    fn choose_files(&self, cx: &Realm, input: NodeId) {
        let Some(page) = self.of(cx) else { return };
        page.target.emit(Topic::FileChoosers, "Page.fileChooserOpened", || {
            let mode = if cx.dom().has_attr(input, "multiple") { "selectMultiple" } else { "selectSingle" };
            json!({"frameId": page.target.frame_id(cx.frame().requester().frame), "mode": mode, "backendNodeId": nodes::id(&cx.dom(), input)})
        });
    }

    fn permission(&self, cx: &Realm, name: &str) -> Option<&'static str> {
        permissions::state(&self.of(cx)?.target.context, &cx.origin(), name)
    }

    fn emulated(&self, cx: &Realm, property: &str) -> Option<Value> {
        emulation::property(&self.of(cx)?.target, property)
    }
}
