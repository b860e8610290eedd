//! What every thread may know of one page. Its documents are on its own thread; see `page`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tokio::sync::watch;

use crate::browser::Context;
use crate::network::Traffic;
use crate::page::Thread;
use crate::page::dialogs::OpenDialog;
use crate::session::{Session, State, Topic};
use crate::{lock, new_id};

pub struct Target {
    /// Also the id of its top-level frame.
    pub id: String,
    /// The id of the `tab` target around it.
    pub tab_id: String,
    pub window_id: u32,
    pub context: Arc<Context>,
    /// The id of the page that opened it.
    pub opener: Option<String>,
    pub can_access_opener: AtomicBool,
    pub thread: Thread,
    pub traffic: Mutex<Traffic>,
    /// The sessions that have yet to send `Runtime.runIfWaitingForDebugger`. Its requests wait for them.
    pub held_by: watch::Sender<Vec<String>>,
    pub dialog: Mutex<Option<OpenDialog>>,
    sessions: Mutex<Vec<Arc<Session>>>,
    /// The URL and the title.
    location: Mutex<(String, String)>,
}

impl Target {
    pub fn new(context: Arc<Context>, thread: Thread, url: &str, opener: Option<String>) -> Arc<Self> {
        let id = new_id();
        Arc::new(Self {
            window_id: u32::from_str_radix(&id[..7], 16).unwrap_or_default() + 1,
            id,
            tab_id: new_id(),
            context,
            opener,
            can_access_opener: false.into(),
            thread,
            traffic: Mutex::default(),
            held_by: watch::Sender::default(),
            dialog: Mutex::default(),
            sessions: Mutex::default(),
            location: Mutex::new((url.to_owned(), url.to_owned())),
        })
    }

    /// `frame` is a [`net::Requester`]'s.
    pub fn frame_id(&self, frame: u32) -> String {
        if frame == 0 { self.id.clone() } else { format!("{}{frame:08X}", &self.tab_id[..24]) }
    }

    pub fn location(&self) -> (String, String) {
        lock(&self.location).clone()
    }

    /// Tells whether that was a change.
    pub fn set_location(&self, url: &str, title: &str) -> bool {
        let location = (url.to_owned(), if title.is_empty() { url } else { title }.to_owned());
        std::mem::replace(&mut *lock(&self.location), location.clone()) != location
    }

    /// The protocol's `TargetInfo`, of the page or of its tab.
    pub fn info(&self, kind: &str) -> Value {
        let (url, title) = self.location();
        let mut info = json!({
            "targetId": if kind == "tab" { &self.tab_id } else { &self.id },
            "type": kind,
            "title": title,
            "url": url,
            "attached": !lock(&self.sessions).is_empty(),
            "canAccessOpener": self.can_access_opener.load(Ordering::Relaxed),
            "browserContextId": self.context.id,
        });
        if let Some(opener) = &self.opener {
            (info["openerId"], info["openerFrameId"]) = (json!(opener), json!(opener));
        }
        info
    }

    pub fn sessions(&self) -> Vec<Arc<Session>> {
        lock(&self.sessions).clone()
    }

    pub fn add_session(&self, session: Arc<Session>) {
        lock(&self.sessions).push(session);
    }

    pub fn remove_session(&self, session: &Session) {
        lock(&self.sessions).retain(|other| other.id != session.id);
        if self.audience(Topic::Page).is_empty() {
            lock(&self.dialog).take();
        }
    }

    pub fn release(&self, session: &Session) {
        self.held_by.send_modify(|holders| holders.retain(|id| *id != session.id));
    }

    pub fn audience(&self, topic: Topic) -> Vec<Arc<Session>> {
        self.sessions().into_iter().filter(|session| session.wants(topic)).collect()
    }

    /// Sends an event to the sessions that have asked for its topic. `params` runs only if there are any.
    pub fn emit(&self, topic: Topic, method: &str, params: impl FnOnce() -> Value) {
        let audience = self.audience(topic);
        if !audience.is_empty() {
            let params = params();
            audience.iter().for_each(|session| session.notify(method, &params));
        }
    }

    /// A setting, as the newest session that has it set it.
    pub fn setting<T>(&self, read: impl Fn(&State) -> Option<T>) -> Option<T> {
        self.sessions().iter().rev().find_map(|session| read(&session.state()))
    }
}
