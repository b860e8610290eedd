//! The domains that need a page's documents, and what they keep of it on its thread.

mod accessibility;
mod boxes;
mod contexts;
pub mod dialogs;
mod editing;
pub mod emulation;
mod frames;
mod input;
mod navigation;
mod nodes;
mod objects;
mod resources;
mod runner;
mod runtime;
mod storage;
mod styles;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use browsing::{TabState, Visit};
use serde_json::json;
use tab::Tabs;

pub use self::runner::{Job, Thread};
use crate::call::{Call, Result, done, unknown};
use crate::session::{Topic, switch};
use crate::target::Target;
use crate::{Browser, now};

pub struct Page {
    browser: Arc<Browser>,
    target: Arc<Target>,
    tab: Rc<TabState>,
    documents: RefCell<Vec<Rc<frames::Document>>>,
    additions: RefCell<Vec<Rc<contexts::Addition>>>,
    objects: RefCell<objects::Objects>,
    awaiting: RefCell<Vec<runtime::Awaiting>>,
    /// By session.
    known_nodes: RefCell<HashMap<String, nodes::Known>>,
    navigation: RefCell<Option<navigation::Navigation>>,
    /// Whether its top-level document has loaded since the last turn.
    has_just_loaded: Cell<bool>,
    /// Where a `Refresh` leads, and when.
    refresh: Cell<Option<(Instant, Visit)>>,
}

pub fn has_domain(domain: &str) -> bool {
    crate::browser::schema::PAGE_DOMAINS.contains(&domain)
}

impl Page {
    fn new(browser: Arc<Browser>, target: Arc<Target>, tab: Rc<TabState>) -> Rc<Self> {
        Rc::new(Self {
            browser,
            target,
            tab,
            documents: RefCell::default(),
            additions: RefCell::default(),
            objects: RefCell::default(),
            awaiting: RefCell::default(),
            known_nodes: RefCell::default(),
            navigation: RefCell::default(),
            has_just_loaded: Cell::new(false),
            refresh: Cell::new(None),
        })
    }

    fn run(self: &Rc<Self>, tabs: &mut Tabs, call: &Arc<Call>) -> Result {
        if navigation::moves_tab(call) {
            return navigation::handle(self, tabs, call);
        }
        self.top()?.window.with_time(tabs.profile.script_time, || {
            let result = self.dispatch(call);
            // A client learns of what its command did before it learns that the command is done.
            self.observe_frames();
            self.observe_promises();
            result
        })
    }

    fn dispatch(self: &Rc<Self>, call: &Arc<Call>) -> Result {
        match (call.domain(), call.name()) {
            ("Runtime", _) => runtime::handle(self, call),
            ("Input", _) => input::handle(self, call),
            ("DOM", _) => nodes::handle(self, call),
            ("CSS" | "DOMSnapshot", _) => styles::handle(self, call),
            ("Accessibility", _) => accessibility::handle(self, call),
            ("DOMStorage", _) => storage::handle(self, call),
            ("Emulation", _) | ("Network", "setUserAgentOverride") => emulation::handle(self, call),
            ("DOMDebugger", "getEventListeners") => objects::listeners(self, call),
            ("IO", "resolveBlob") => objects::open_blob(self, call),
            ("Page", "getResourceTree" | "getResourceContent" | "searchInResource") => {
                resources::handle(self, call)
            }
            ("Page", _) => self.handle_page(call),
            ("Log", "enable" | "disable") => switch(call, Topic::Log),
            // Entries are sent as they happen, and none is kept.
            ("Log", "clear") => done(),
            ("Performance", "getMetrics") => self.metrics(),
            // Drivers cannot connect without these. They have no effect.
            ("Audits" | "Performance" | "Inspector", "enable" | "disable") => done(),
            _ => unknown(call),
        }
    }

    fn handle_page(&self, call: &Call) -> Result {
        match call.name() {
            "enable" | "disable" => switch(call, Topic::Page),
            "setLifecycleEventsEnabled" => {
                let enabled = call.get("enabled")?;
                if call.session.subscribe(Topic::Lifecycle, enabled) && enabled {
                    self.replay_lifecycle(&call.session);
                }
                done()
            }
            "setInterceptFileChooserDialog" => {
                call.session.subscribe(Topic::FileChoosers, call.get("enabled")?);
                done()
            }
            "getFrameTree" => Ok(json!({"frameTree": self.frame_tree(&*self.top()?, &|_, _| {})})),
            "addScriptToEvaluateOnNewDocument" => self.add_script(call),
            "removeScriptToEvaluateOnNewDocument" => self.remove_script(call),
            "createIsolatedWorld" => {
                let world =
                    self.world(&*self.document(call.get("frameId")?)?, Some(call.or_default("worldName")?))?;
                Ok(json!({"executionContextId": world.id}))
            }
            "setDocumentContent" => {
                editing::write_document(&*self.document(call.get("frameId")?)?, call.get("html")?)
            }
            "getLayoutMetrics" => boxes::metrics(self),
            "getNavigationHistory" => navigation::history(self),
            "resetNavigationHistory" => {
                self.tab.history.borrow_mut().keep_only_current();
                done()
            }
            // Every page is in front, and no content security policy restricts its scripts.
            "bringToFront" | "setBypassCSP" => done(),
            // Playwright cannot connect without this. It has no effect.
            "setFontFamilies" => done(),
            _ => unknown(call),
        }
    }

    fn metrics(&self) -> Result {
        let (window, frames) = (self.top()?.window.clone(), self.documents.borrow().len());
        let metrics = [
            ("Timestamp", json!(now())),
            ("Documents", json!(frames)),
            ("Frames", json!(frames)),
            ("Nodes", json!(window.dom().node_count())),
            ("JSHeapUsedSize", json!(window.heap_bytes())),
            ("JSHeapTotalSize", json!(window.heap_bytes())),
        ];
        Ok(json!({"metrics": metrics.map(|(name, value)| json!({"name": name, "value": value}))}))
    }

    /// Tells of something that this runtime did not do for the page.
    fn warn(&self, text: &str) {
        let entry = || json!({"entry": {"source": "intervention", "level": "warning", "text": text, "timestamp": now() * 1000.0}});
        self.target.emit(Topic::Log, "Log.entryAdded", entry);
    }

    /// Drops what a session that has ended left here.
    fn forget(&self, session_id: &str) {
        self.forget_additions(session_id);
        self.forget_promises(session_id);
        self.objects.borrow_mut().release_group(session_id, None);
        self.known_nodes.borrow_mut().remove(session_id);
    }
}
