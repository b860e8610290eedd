//! The contexts, pages and sessions of one server, and the way of a command to its domain.

mod contexts;
mod cookies;
pub mod downloads;
mod instance;
pub mod permissions;
pub mod schema;
pub mod targets;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use tokio::sync::{Notify, Semaphore};

pub use self::contexts::Context;
use crate::call::{
    Call, Command, Error, INVALID_REQUEST, NO_SUCH_SESSION, PARSE_ERROR, Result, done, unknown,
};
use crate::connection::Connection;
use crate::page::{self, Job};
use crate::session::{Session, Subject};
use crate::target::Target;
use crate::{Settings, lock, network, new_id};

/// What a command costs to keep, beyond its text.
const COMMAND_BYTES: usize = 1024;

pub struct Browser {
    pub(crate) id: String,
    pub(crate) settings: Settings,
    pub(crate) default_context: Arc<Context>,
    /// One for each connection.
    pub(crate) seats: Arc<Semaphore>,
    closing: Notify,
    registry: Mutex<Registry>,
}

/// It is locked before any target or session, never after one.
#[derive(Default)]
struct Registry {
    /// Those that clients made.
    contexts: Vec<Arc<Context>>,
    pages: Vec<Arc<Target>>,
    sessions: HashMap<String, Arc<Session>>,
}

impl Browser {
    /// Starts with one blank page, as Chrome does.
    pub fn new(settings: Settings) -> std::result::Result<Arc<Self>, String> {
        let browser = Arc::new(Self {
            id: new_id().to_lowercase(),
            default_context: Context::new(settings.profile.clone(), None),
            seats: Arc::new(Semaphore::new(settings.max_connections)),
            settings,
            closing: Notify::new(),
            registry: Mutex::default(),
        });
        browser.open_page(&browser.default_context, "").map_err(|error| error.message)?;
        Ok(browser)
    }

    /// Ends when a client has sent `Browser.close`.
    pub async fn closed(&self) {
        self.closing.notified().await;
    }

    fn registry(&self) -> MutexGuard<'_, Registry> {
        lock(&self.registry)
    }

    pub(crate) fn pages(&self) -> Vec<Arc<Target>> {
        self.registry().pages.clone()
    }

    /// The page with this id, or that of its tab.
    pub(crate) fn page(&self, id: &str) -> Result<Arc<Target>> {
        let found = self.registry().pages.iter().find(|page| page.id == id || page.tab_id == id).cloned();
        found.ok_or_else(|| "No target with given id found".into())
    }

    pub(crate) fn open_page(self: &Arc<Self>, context: &Arc<Context>, url: &str) -> Result<Arc<Target>> {
        let url = if url.is_empty() { "about:blank" } else { url };
        let url = url::Url::parse(url).map_err(|error| format!("Cannot navigate to invalid URL: {error}"))?;
        if self.registry().pages.len() >= self.settings.max_pages {
            let limit = self.settings.max_pages;
            return Err(format!("{limit} pages are open: close one, or raise --max-pages").into());
        }
        let thread = page::Thread::spawn(self.clone(), context)?;
        let target = Target::new(context.clone(), thread, url.as_str(), None);
        self.add_page(&target);
        // Only now may it load: sessions that attach by themselves have put their hold on it.
        target.thread.send(Job::Open(target.clone(), url));
        Ok(target)
    }

    pub(crate) fn add_page(&self, target: &Arc<Target>) {
        let mut registry = self.registry();
        registry.pages.push(target.clone());
        registry.announce(target);
    }

    /// The page is gone at once, whatever its thread is doing.
    pub(crate) fn close_page(&self, target: &Arc<Target>) {
        let mut registry = self.registry();
        let Some(index) = registry.pages.iter().position(|page| Arc::ptr_eq(page, target)) else { return };
        registry.pages.remove(index);
        registry.retire(target);
        target.thread.send(Job::Close(target.clone()));
        if !registry.pages.iter().any(|page| page.thread.is(&target.thread)) {
            target.thread.interrupt();
        }
    }

    /// The session that a new connection starts with.
    pub(crate) fn connect(&self, connection: Arc<Connection>, subject: Subject) -> Arc<Session> {
        let session = Session::new(connection, subject, None);
        self.registry().add_session(&session);
        session
    }

    /// Ends a session, those that it attached, and the contexts that were to end with it.
    pub(crate) fn detach(&self, session: &Arc<Session>) {
        self.registry().remove_session(session);
        let contexts = self.registry().contexts.clone();
        for context in contexts {
            if context.owner.as_ref().is_some_and(|owner| !self.registry().sessions.contains_key(owner)) {
                self.dispose(&context);
            }
        }
    }

    /// Takes one message from the client of `root`.
    pub(crate) fn receive(self: &Arc<Self>, root: &Arc<Session>, message: &[u8]) {
        let connection = &root.connection;
        let command: Command = match Command::parse(message) {
            Ok(command) => command,
            Err(error) => {
                let code = if error.is_data() { INVALID_REQUEST } else { PARSE_ERROR };
                let id =
                    serde_json::from_slice::<Value>(message).ok().and_then(|message| message["id"].as_i64());
                return connection.answer(
                    id,
                    None,
                    Err(Error { code, message: format!("Invalid message: {error}") }),
                );
            }
        };
        let session = match command.session_id.as_deref().filter(|id| !id.is_empty()) {
            Some(id) => self.registry().sessions.get(id).cloned(),
            None => Some(root.clone()),
        };
        let Some(session) = session.filter(|session| Arc::ptr_eq(&session.connection, connection)) else {
            let error = Error { code: NO_SUCH_SESSION, message: "Session with given id not found.".into() };
            return connection.answer(command.id, None, Err(error));
        };
        let is_backlogged = connection.is_backlogged();
        let call = Call::new(session, command, message.len() + COMMAND_BYTES);
        if is_backlogged {
            return call.answer(Err("Too many commands are waiting for an answer".into()));
        }
        match (self.handle(&call), &call.session.subject) {
            (Err(error), Subject::Page(target))
                if error.is_unknown_method() && page::has_domain(call.domain()) =>
            {
                target.thread.send(Job::Call(target.clone(), call.clone()));
            }
            (result, _) => call.conclude(result),
        }
    }

    /// The methods that need no page's thread.
    fn handle(self: &Arc<Self>, call: &Arc<Call>) -> Result {
        match (call.domain(), call.name(), &call.session.subject) {
            ("Target", ..) => targets::handle(self, call),
            ("Browser", ..) | ("Page", "setDownloadBehavior", _) => instance::handle(self, call),
            ("Schema", "getDomains", _) => Ok(json!({"domains": schema::domains()})),
            ("Storage" | "Network", name, _) if name.contains("Cookie") => cookies::handle(self, call),
            ("Storage", "clearDataForOrigin", _) => cookies::clear_origin(self, call),
            ("Network", _, Subject::Page(target)) => network::handle(target, call),
            ("Fetch", _, Subject::Page(_)) => network::fetch::handle(call),
            // Playwright cannot open a page with `ignoreHTTPSErrors` without this. Certificates are still checked.
            ("Security", "setIgnoreCertificateErrors", _) => call.get::<bool>("ignore").and_then(|_| done()),
            ("IO", ..) => network::streams::handle(call),
            ("Page", "handleJavaScriptDialog", Subject::Page(target)) => page::dialogs::answer(target, call),
            ("Page", "close", Subject::Page(target)) => {
                call.answer(done());
                self.close_page(target);
                done()
            }
            // A page's own session resumes it on its thread, after the scripts that it has added.
            ("Runtime", "runIfWaitingForDebugger", subject @ (Subject::Tab(_) | Subject::Browser)) => {
                subject.target().inspect(|target| target.release(&call.session));
                done()
            }
            _ => unknown(call),
        }
    }
}
