//! A client's attachment to one target. What it has enabled, overridden or added ends with it.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::Value;

use crate::browser::targets::{AutoAttach, Filter};
use crate::call::{Call, Result, done};
use crate::connection::Connection;
use crate::network::{Conditions, Interception};
use crate::page::emulation::Overrides;
use crate::target::Target;
use crate::{lock, new_id};

/// What a session is attached to. As in Chrome, a page has a second target, of the type `tab`, around it.
#[derive(Clone)]
pub enum Subject {
    Browser,
    Tab(Arc<Target>),
    Page(Arc<Target>),
}

impl Subject {
    pub fn target(&self) -> Option<&Arc<Target>> {
        match self {
            Self::Browser => None,
            Self::Tab(target) | Self::Page(target) => Some(target),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Browser => "browser",
            Self::Tab(_) => "tab",
            Self::Page(_) => "page",
        }
    }

    pub fn is(&self, other: &Subject) -> bool {
        self.kind() == other.kind() && self.target().map(Arc::as_ptr) == other.target().map(Arc::as_ptr)
    }
}

/// A set of events that a client can ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Dom,
    Drags,
    FileChoosers,
    Lifecycle,
    Log,
    Network,
    Page,
    Runtime,
}

pub struct Session {
    pub id: String,
    pub connection: Arc<Connection>,
    pub subject: Subject,
    /// The session that attached it. `None` for the one that a connection starts with.
    pub parent: Option<Arc<Session>>,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    topics: Vec<Topic>,
    pub discovery: Option<Filter>,
    pub auto_attach: Option<AutoAttach>,
    /// Whether its parent's `auto_attach` made it.
    pub is_automatic: bool,
    pub conditions: Conditions,
    pub interception: Option<Interception>,
    pub overrides: Overrides,
    /// The names of the bindings whose calls it hears of.
    pub bindings: HashSet<String>,
    /// The sources that `Runtime.compileScript` has kept, by id.
    pub compiled: HashMap<String, String>,
    /// What `IO.read` has yet to give of each stream.
    pub streams: Vec<(String, net::Bytes)>,
}

impl Session {
    pub fn new(connection: Arc<Connection>, subject: Subject, parent: Option<Arc<Session>>) -> Arc<Self> {
        Arc::new(Self { id: new_id(), connection, subject, parent, state: Mutex::default() })
    }

    /// The `sessionId` of its messages.
    pub fn wire_id(&self) -> Option<&str> {
        self.parent.as_ref().map(|_| self.id.as_str())
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn notify(&self, method: &str, params: &Value) {
        self.connection.notify(self.wire_id(), method, params);
    }

    pub fn wants(&self, topic: Topic) -> bool {
        self.state().topics.contains(&topic)
    }

    /// Tells whether that was a change.
    pub fn subscribe(&self, topic: Topic, wanted: bool) -> bool {
        let (had, topics) = (self.wants(topic), &mut self.state().topics);
        topics.retain(|&other| other != topic);
        topics.extend(wanted.then_some(topic));
        had != wanted
    }
}

/// A domain's `enable` or `disable`.
pub fn switch(call: &Call, topic: Topic) -> Result {
    call.session.subscribe(topic, call.name() == "enable");
    done()
}
