//! Follows the pages of one browser context, on the connection's thread. Pages go on between calls, and a person
//! may be at the window, so whatever Chrome waits for is answered here. The rest is noted for the page thread.

mod documents;
mod downloads;
mod page;
mod targets;
mod traffic;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use browsing::{Capture, Happening};
use net::{AddressSpace, Bytes, Response};
use rustc_hash::FxHashMap;
use serde_json::Value;
use url::Url;

pub(crate) use self::documents::Errand;
pub(crate) use self::downloads::take_file;
pub(crate) use self::targets::WORLD;
use crate::connection::{Channel, Listener, Pending, text};
use crate::mirror::Remote;
use crate::storage::Areas;
use crate::{Options, lock};

/// A page can log and request endlessly while no call is running. Past these counts, the rest is dropped.
const MAX_NOTICES: usize = 10_000;
const MAX_NOTICES_FOR_CAPTURE: usize = 1000;
/// From a page's asking to leave until the request is seen. If none comes, the page has thought better of it.
const LEAVING_TIME: Duration = Duration::from_millis(1500);

pub(crate) struct Watcher {
    pub browser: Channel,
    pub context_id: String,
    pub client: net::Client,
    /// `None` for a Chrome that we did not start.
    pub relay: Option<net::Relay>,
    /// `None` too for one on loan, whose lender sends the files.
    pub downloads: Option<PathBuf>,
    pub options: Options,
    pub user_agent: String,
    pub state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub targets: FxHashMap<String, Target>,
    /// The page that each session belongs to.
    owners: FxHashMap<Arc<str>, String>,
    pub local_storage: Areas,
    /// The page in which an action is under way.
    pub acting: Option<String>,
    pub declines: bool,
    pub prompt_answer: Option<String>,
    downloads: FxHashMap<String, downloads::Download>,
}

/// A top-level page. Its id is also its main frame's.
pub(crate) struct Target {
    pub id: String,
    pub channel: Channel,
    pub end: Option<End>,
    pub notices: Vec<Notice>,
    /// Its frames in other processes, outermost first.
    pub remote_frames: Vec<RemoteFrame>,
    /// By frame: the world in which the page's own scripts run.
    pub worlds: FxHashMap<String, (Channel, i64)>,
    pub session_storage: Areas,
    seed_script: Option<Pending>,

    pub errand: Option<Errand>,
    pub phase: Phase,
    /// When the page last asked to go somewhere.
    pub asked_to_leave: Option<Instant>,
    pub failure: Option<net::Error>,
    navigation: documents::Navigation,
    /// Where its document came from. `None` while it has had none.
    space: Option<(AddressSpace, Url)>,

    requests: FxHashMap<String, traffic::Request>,
    requests_made: usize,
    sockets: FxHashMap<String, Url>,
    pub last_socket_message: Option<Instant>,
    pub downloading: usize,

    pub form_outcome: Option<FormOutcome>,
    /// The input whose file chooser is open.
    pub chooser: Option<Remote>,
    /// What is being dragged.
    pub drag: Option<Value>,
}

#[derive(Clone)]
pub(crate) struct RemoteFrame {
    pub id: String,
    pub channel: Channel,
    pub parent: Channel,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    /// By itself, or by a person.
    Closed,
    /// By us.
    Dismissed,
    Crashed,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    /// A new document is on its way. Chrome holds commands for the page until it is there.
    Requesting,
    Parsing,
    /// Parsed at this time, and waiting for its images and frames.
    Loading(Instant),
    Loaded,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FormOutcome {
    Submitted,
    Invalid,
}

pub(crate) enum Notice {
    Happened(Happening),
    /// A new top-level document, and the form that it answers.
    Committed(Box<Response>, Option<(String, Bytes)>),
    /// A capture, and the command that asks for its body.
    Data(Capture, Pending),
    /// This page was opened as a pop-up.
    Opened(String),
}

impl Target {
    pub fn note(&mut self, what: impl Into<Happening>) {
        if self.notices.len() < MAX_NOTICES {
            self.notices.push(Notice::Happened(what.into()));
        }
    }

    /// Whether a new document has been asked for, and is not there yet.
    pub fn is_leaving(&self) -> bool {
        self.phase == Phase::Requesting
            || self.asked_to_leave.is_some_and(|then| then.elapsed() < LEAVING_TIME)
    }

    /// How many requests it is likely to be waiting for.
    pub fn awaited_requests(&self, patience: Duration) -> usize {
        self.requests.values().filter(|request| request.is_awaited(patience)).count()
    }
}

impl Watcher {
    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// `None` if the page is not, or no longer, ours.
    pub fn with_target<T>(&self, id: &str, work: impl FnOnce(&mut Target) -> T) -> Option<T> {
        self.state().targets.get_mut(id).map(work)
    }
}

impl Listener for Watcher {
    fn hear(self: Arc<Self>, from: &Channel, method: &str, params: &Value) -> bool {
        let state = &mut *self.state();
        let Some(owner) = state.owners.get(&from.session).cloned() else {
            return from.session.is_empty()
                && match method {
                    "Target.attachedToTarget" => self.page_attached(state, params),
                    "Target.detachedFromTarget" => self.page_detached(state, text(&params["sessionId"])),
                    "Browser.downloadWillBegin" => self.download_begins(state, params),
                    "Browser.downloadProgress" => self.download_goes_on(state, params),
                    _ => false,
                };
        };
        match method.split_once('.').unwrap_or_default() {
            ("Target", event) => self.part_changed(state, &owner, from, event, params),
            ("Fetch", event) => self.intercept(state, &owner, from, event, params),
            ("Network", event) => {
                state
                    .targets
                    .entry(owner)
                    .and_modify(|target| self.follow_traffic(target, from, event, params));
            }
            _ => self.follow_page(state, &owner, from, method, params),
        }
        true
    }

    fn disconnected(&self) {
        self.state().targets.values_mut().for_each(|target| target.end = Some(End::Crashed));
    }
}
