//! A page's frames as clients know them, and the events of their lives.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use browsing::Stage;
use serde_json::{Value, json};
use url::{Position, Url};
use web::bindings::Realm;

use super::Page;
use super::contexts::Context;
use crate::call::{Call, Result};
use crate::network::IDLE_LEVELS;
use crate::session::{Session, Topic};
use crate::{lock, new_id, now};

/// The network must be quiet for this long to count as idle.
const IDLE_TIME: Duration = Duration::from_millis(500);

/// The document that a frame shows.
pub struct Document {
    pub frame_id: String,
    pub parent_id: Option<String>,
    pub loader_id: String,
    pub window: Rc<Realm>,
    /// The main world comes first.
    pub contexts: RefCell<Vec<Rc<Context>>>,
    /// The blank document of a frame whose first real one is on its way.
    pub is_placeholder: Cell<bool>,
    /// Whether the scripts for new documents have run in its window.
    pub is_prepared: bool,
    url: RefCell<Url>,
    /// The lifecycle events so far.
    reached: RefCell<Vec<&'static str>>,
}

impl Document {
    pub fn is_top(&self) -> bool {
        self.parent_id.is_none()
    }

    /// The protocol's `Frame`.
    pub fn describe(&self) -> Value {
        let (url, window) = (self.url.borrow(), &self.window);
        let origin = Some(window.origin()).filter(url::Origin::is_tuple);
        let mut frame = json!({
            "id": self.frame_id,
            "loaderId": self.loader_id,
            // Drivers wait for the next document when they see Chrome's spelling of "no URL yet".
            "url": if self.is_placeholder.get() && self.is_top() { ":" } else { &url[..Position::AfterQuery] },
            "domainAndRegistry": "",
            "securityOrigin": origin.map_or("://".into(), |origin| origin.ascii_serialization()),
            "mimeType": window.dom().info(window.document).content_type,
            "secureContextType": if window.environment().is_secure() { "Secure" } else { "InsecureScheme" },
            "crossOriginIsolatedContextType": "NotIsolated",
            "gatedAPIFeatures": [],
        });
        if let Some(fragment) = url.fragment() {
            frame["urlFragment"] = format!("#{fragment}").into();
        }
        if let Some(parent) = &self.parent_id {
            (frame["parentId"], frame["name"]) = (json!(parent), json!(*window.frame().name.borrow()));
        }
        frame
    }

    fn lifecycle_event(&self, name: &str) -> Value {
        json!({"frameId": self.frame_id, "loaderId": self.loader_id, "name": name, "timestamp": now()})
    }

    fn has_reached(&self, name: &str) -> bool {
        self.reached.borrow().contains(&name)
    }
}

impl Page {
    /// Parents come before their children.
    pub fn documents(&self) -> Vec<Rc<Document>> {
        self.documents.borrow().clone()
    }

    pub fn top(&self) -> Result<Rc<Document>> {
        self.document(&self.target.id)
    }

    pub fn document(&self, frame_id: &str) -> Result<Rc<Document>> {
        let found = self.documents.borrow().iter().find(|document| document.frame_id == frame_id).cloned();
        found.ok_or_else(|| "No frame for given id found".into())
    }

    /// That of the command's `frameId`, or else the top-level one.
    pub fn document_named(&self, call: &Call) -> Result<Rc<Document>> {
        self.document(call.get::<Option<&str>>("frameId")?.unwrap_or(&self.target.id))
    }

    pub fn document_of(&self, cx: &Realm) -> Option<Rc<Document>> {
        let is_its = |document: &&Rc<Document>| {
            document.window.document == cx.document && Rc::ptr_eq(&document.window.page, &cx.page)
        };
        self.documents.borrow().iter().find(is_its).cloned()
    }

    /// The protocol's `FrameTree`, with what `extend` adds to each branch. The limit on frames bounds the recursion.
    pub fn frame_tree(&self, document: &Document, extend: &dyn Fn(&Document, &mut Value)) -> Value {
        let mut tree = json!({"frame": document.describe()});
        extend(document, &mut tree);
        let mut children = self.documents();
        children.retain(|child| child.parent_id.as_ref() == Some(&document.frame_id));
        if !children.is_empty() {
            tree["childFrames"] = children.iter().map(|child| self.frame_tree(child, extend)).collect();
        }
        tree
    }

    pub fn emit(&self, method: &str, params: impl FnOnce() -> Value) {
        self.target.emit(Topic::Page, method, params);
    }

    /// Takes note of a frame's new document, before any of its scripts runs.
    pub fn start_document(&self, window: &Realm) -> Rc<Document> {
        let (frame, key) = (window.frame(), window.frame().requester().frame);
        let frame_id = self.target.frame_id(key);
        let parent_id = frame.parent.as_ref().map(|parent| self.target.frame_id(parent.requester().frame));
        let earlier = self.document(&frame_id).ok();
        let has_source = |element| {
            let is_loaded =
                |text: &str| !matches!(text, "" | "about:blank") && !text.starts_with("javascript:");
            ["src", "srcdoc"].iter().any(|name| window.dom().attr(element, name).is_some_and(is_loaded))
        };
        let is_placeholder = frame.is_initial() && frame.element.is_none_or(has_source);
        if parent_id.is_none() {
            self.target.can_access_opener.store(frame.opener.borrow().strong_count() > 0, Ordering::Relaxed);
            if !is_placeholder {
                self.end_navigation(None);
            }
        }
        match (&earlier, &parent_id) {
            (Some(earlier), _) => self.end_document(earlier),
            (None, Some(parent)) => {
                self.emit("Page.frameAttached", || json!({"frameId": frame_id, "parentFrameId": parent}))
            }
            (None, None) => {}
        }

        let loader_id = {
            let mut traffic = lock(&self.target.traffic);
            let loader_id =
                (!is_placeholder).then(|| traffic.next_loaders.remove(&key)).flatten().unwrap_or_else(new_id);
            traffic.loaders.insert(key, loader_id.clone());
            if parent_id.is_none() {
                traffic.start_document(&loader_id);
            }
            loader_id
        };
        // A frame's first real document may keep the window of its blank one.
        let was_prepared = earlier
            .as_ref()
            .is_some_and(|earlier| earlier.is_prepared && earlier.window.global == window.global);
        let document = Rc::new(Document {
            frame_id,
            parent_id,
            loader_id,
            window: window.handle(),
            contexts: RefCell::default(),
            is_placeholder: Cell::new(is_placeholder),
            is_prepared: !is_placeholder,
            url: RefCell::new(window.url()),
            reached: RefCell::default(),
        });
        {
            let mut documents = self.documents.borrow_mut();
            match documents.iter_mut().find(|known| known.frame_id == document.frame_id) {
                Some(known) => *known = document.clone(),
                None => documents.push(document.clone()),
            }
        }
        if !is_placeholder {
            self.reach(&document, "init");
            self.emit("Page.frameNavigated", || json!({"frame": document.describe(), "type": "Navigation"}));
        }
        self.emulate(&document);
        self.start_contexts(&document, document.is_prepared && !was_prepared);
        if document.is_top() {
            self.update_location();
            self.forget_nodes();
        }
        document
    }

    /// Ends the frames in a document, and its contexts.
    fn end_document(&self, document: &Document) {
        for child in
            self.documents().iter().filter(|child| child.parent_id.as_ref() == Some(&document.frame_id))
        {
            self.detach_frame(child);
        }
        self.end_contexts(document);
    }

    fn detach_frame(&self, document: &Rc<Document>) {
        self.end_document(document);
        self.documents.borrow_mut().retain(|known| !Rc::ptr_eq(known, document));
        let (key, mut traffic) = (document.window.frame().requester().frame, lock(&self.target.traffic));
        traffic.loaders.remove(&key);
        traffic.next_loaders.remove(&key);
        drop(traffic);
        self.emit("Page.frameDetached", || json!({"frameId": document.frame_id, "reason": "remove"}));
    }

    fn reach(&self, document: &Document, name: &'static str) {
        document.reached.borrow_mut().retain(|earlier| *earlier != name);
        document.reached.borrow_mut().push(name);
        self.target.emit(Topic::Lifecycle, "Page.lifecycleEvent", || document.lifecycle_event(name));
    }

    pub fn reach_stage(&self, document: &Document, stage: Stage) {
        if document.is_placeholder.get() {
            return;
        }
        self.observe_frames();
        let (name, event) = match stage {
            Stage::DomContentLoaded => ("DOMContentLoaded", "Page.domContentEventFired"),
            Stage::Loaded => ("load", "Page.loadEventFired"),
            // `document.open()` starts the document's life again.
            _ => {
                document.reached.borrow_mut().clear();
                self.reach(document, "init");
                return self.forget_nodes();
            }
        };
        if document.is_top() {
            self.emit(event, || json!({"timestamp": now()}));
        }
        self.reach(document, name);
        if stage == Stage::Loaded {
            self.emit("Page.frameStoppedLoading", || json!({"frameId": document.frame_id}));
        }
    }

    /// For a blank document, which is complete from the start, or one whose first navigation came to nothing.
    pub fn complete_blank(&self, document: &Document) {
        if document.is_placeholder.replace(false) {
            self.emit("Page.frameNavigated", || json!({"frame": document.describe(), "type": "Navigation"}));
        }
        [Stage::DomContentLoaded, Stage::Loaded]
            .into_iter()
            .for_each(|stage| self.reach_stage(document, stage));
    }

    /// Tells a session that has just asked for lifecycle events of those that it has missed.
    pub fn replay_lifecycle(&self, session: &Session) {
        for document in self.documents() {
            for &name in document.reached.borrow().iter() {
                let name = if name == "init" { "commit" } else { name };
                session.notify("Page.lifecycleEvent", &document.lifecycle_event(name));
            }
        }
    }

    /// Tells of the frames that scripts have removed, or moved within their documents.
    pub fn observe_frames(&self) {
        for document in self.documents() {
            let (window, frame) = (&document.window, document.window.frame());
            if !document.is_top() && !window.page.tree.contains(frame) {
                if self.document(&document.frame_id).is_ok() {
                    self.detach_frame(&document);
                }
            } else if window.dom().info(window.document).url != *document.url.borrow() {
                self.moved_within(&document);
            }
        }
    }

    pub fn moved_within(&self, document: &Document) {
        let url = document.window.url();
        let earlier = document.url.replace(url.clone());
        let kind = if earlier[..Position::AfterQuery] == url[..Position::AfterQuery] {
            "fragment"
        } else {
            "historyApi"
        };
        self.emit(
            "Page.navigatedWithinDocument",
            || json!({"frameId": document.frame_id, "url": url, "navigationType": kind}),
        );
        self.update_location();
    }

    pub fn update_location(&self) {
        let Some(top) = self.top().ok().filter(|top| !top.is_placeholder.get()) else { return };
        let title = top.window.dom().title(top.window.document);
        if self.target.set_location(top.window.url().as_str(), &title) {
            self.browser.page_changed(&self.target);
        }
    }

    /// Tells of the loaded documents whose network has become idle, and gives the time to look again.
    pub fn observe_network(&self) -> Option<Instant> {
        let (quiet_since, mut next) = (lock(&self.target.traffic).quiet_since, None::<Instant>);
        for document in self.documents().iter().filter(|document| document.has_reached("load")) {
            for ((name, _), since) in IDLE_LEVELS.into_iter().zip(quiet_since) {
                match since.map(|since| since + IDLE_TIME).filter(|_| !document.has_reached(name)) {
                    Some(due) if due <= Instant::now() => self.reach(document, name),
                    due => next = next.into_iter().chain(due).min(),
                }
            }
        }
        next
    }
}
