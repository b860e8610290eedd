//! What all the tabs of a session share.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Instant;

use dom::{Dom, NodeId, ParseLimits, UploadFile};

use crate::{Converter, Dialog, Events, Happening, Limits, TabId, TabState};

pub struct UserAgent {
    pub client: net::Client,
    pub limits: Limits,
    /// Whether linked style sheets are fetched.
    pub stylesheets: bool,
    pub convert: Converter,
    /// Set to end the running call.
    pub cancel: Arc<AtomicBool>,
    /// When the running call's work on pages must end.
    pub deadline: Cell<Instant>,
    pub user: User,
    pub events: Rc<Events>,
    tabs: RefCell<Vec<Weak<TabState>>>,
    /// Agents that share a store of `sessionStorage` must share this too.
    pub tabs_made: Arc<AtomicU32>,
    frames_made: Cell<u32>,
}

/// What the user is doing, which decides what a page may do.
#[derive(Default)]
pub struct User {
    is_acting: Cell<bool>,
    has_opened_window: Cell<bool>,
    /// Whether a `confirm`, or a warning before leaving, is declined.
    pub declines: Cell<bool>,
    /// The answer to a `prompt`, in place of its default.
    pub prompt_answer: RefCell<Option<String>>,
    /// The answer to the next file chooser.
    pub files: RefCell<Option<Vec<UploadFile>>>,
}

impl User {
    pub fn set_acting(&self, is_acting: bool) {
        self.is_acting.set(is_acting);
        self.has_opened_window.set(false);
    }

    pub fn is_acting(&self) -> bool {
        self.is_acting.get()
    }

    /// Forgets the answers that were given for one call.
    pub fn forget_answers(&self) {
        self.declines.set(false);
        self.prompt_answer.take();
        self.files.take();
    }

    /// Shows the file chooser of `input`, which only an action may open, and gives what is chosen.
    pub fn choose_files(&self, tab: &TabState, dom: &Dom, input: NodeId) -> Option<Vec<UploadFile>> {
        if !self.is_acting() {
            return None;
        }
        let verdict = self.files.borrow().as_ref().map(|files| dom.accepts_files(input, files));
        let files = self.files.borrow_mut().take_if(|_| verdict == Some(Ok(())));
        let answer = match (&files, verdict) {
            (Some(files), _) => files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>().join(", "),
            (_, Some(Err(refusal))) => format!("cancel: {refusal}"),
            _ => "cancel: to choose, click with `files`".into(),
        };
        let message = format!("{:.200}", dom.attr(input, "accept").unwrap_or_default());
        tab.emit(Happening::Dialog(Dialog { kind: "file", message, answer }));
        files
    }

    /// An action is good for one window.
    pub(crate) fn permits_window(&self) -> bool {
        self.is_acting() && !self.has_opened_window.replace(true)
    }
}

impl UserAgent {
    pub fn new(client: net::Client, limits: Limits, convert: Converter, cancel: Arc<AtomicBool>) -> Self {
        Self {
            client,
            limits,
            stylesheets: true,
            convert,
            cancel,
            deadline: Cell::new(Instant::now()),
            user: User::default(),
            events: Rc::default(),
            tabs: RefCell::default(),
            tabs_made: Arc::default(),
            frames_made: Cell::new(0),
        }
    }

    pub fn parse_limits(&self) -> ParseLimits {
        ParseLimits {
            deadline: self.deadline.get(),
            max_nodes: self.limits.nodes,
            max_depth: self.limits.depth,
        }
    }

    /// A tab that the user has gone back from makes way for a new one.
    pub fn has_room_for_tab(&self) -> bool {
        let tabs = self.tabs.borrow();
        let wanted =
            tabs.iter().filter_map(Weak::upgrade).filter(|tab| !tab.is_closed() && !tab.left_behind.get());
        wanted.count() < self.limits.tabs
    }

    pub fn tab(&self, id: TabId) -> Option<Rc<TabState>> {
        self.tabs.borrow().iter().filter_map(Weak::upgrade).find(|tab| tab.id == id)
    }

    pub(crate) fn next_frame_number(&self) -> u32 {
        self.frames_made.update(|count| count + 1);
        self.frames_made.get()
    }

    pub fn new_tab(&self, opened_by: Option<TabId>) -> Rc<TabState> {
        let id = TabId(self.tabs_made.fetch_add(1, Ordering::Relaxed) + 1);
        let tab = Rc::new(TabState::new(id, opened_by, self.events.clone()));
        let mut tabs = self.tabs.borrow_mut();
        tabs.retain(|tab| tab.strong_count() > 0);
        tabs.push(Rc::downgrade(&tab));
        tab
    }
}
