//! What a tool works with: the session's tabs, the records of their events, and the running call.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use browsing::{PageId, ScriptMode, Visit};
use dom::Ref;
use serde_json::Value;
use tab::{Page, Tabs};
use url::Url;

use crate::changes::Changes;
use crate::config::{Config, Engine};
use crate::engines::Engines;
use crate::error::{Error, Result, from_tab};
use crate::records::Records;
use crate::reply::Event;
use crate::secrets::Secrets;

pub(crate) struct Context {
    pub config: Arc<Config>,
    pub tabs: Tabs,
    pub engines: Engines,
    pub records: Rc<Records>,
    pub secrets: Secrets,
    pub call: Call,
    /// The form that the latest action, a click, sent.
    pub sent_form: Option<SentForm>,
    /// The page that was last assessed, and the warning of its escalation, for readers to pass on.
    pub warning: (PageId, Option<String>),
}

/// What belongs to the running call.
pub(crate) struct Call {
    pub started: Instant,
    pub deadline: Instant,
    /// Whether the reply is to be plain text, for a model.
    pub wants_text: bool,
    pub advice: Vec<String>,
    pub events: Vec<Event>,
    /// The engine that it names.
    pub engine: Option<Engine>,
    pub image: Option<String>,
}

/// Programs written for 0.0.21 click a form's button and then submit the form, which must not send it twice.
pub(crate) struct SentForm {
    /// The form, and what was clicked.
    pub refs: [Ref; 2],
    pub outcome: Result<Changes>,
}

impl Call {
    fn until(deadline: Instant) -> Self {
        Self {
            started: Instant::now(),
            deadline,
            wants_text: false,
            advice: Vec::new(),
            events: Vec::new(),
            engine: None,
            image: None,
        }
    }
}

impl Context {
    pub fn new(
        config: Arc<Config>,
        profile: tab::Profile,
        secrets: Secrets,
        cancelled: Arc<AtomicBool>,
    ) -> Self {
        let tabs = Tabs::new(profile, cancelled);
        let records = Records::of(&tabs.agent.events);
        Self {
            engines: Engines::new(&config),
            config,
            tabs,
            records,
            secrets,
            call: Call::until(Instant::now()),
            sent_form: None,
            warning: Default::default(),
        }
    }

    pub fn begin_call(&mut self, deadline: Instant) {
        self.call = Call::until(deadline);
        self.records.activity.take();
        self.tabs.agent.user.forget_answers();
        // Pages must stop before the call does, so that a result can still be built.
        let reserve = (self.config.timeout() / 10).min(Duration::from_secs(1));
        self.tabs.agent.deadline.set(deadline - reserve);
    }

    /// The current tab's page.
    pub fn page(&self) -> &Page {
        self.tabs.page()
    }

    /// The same, once a navigation has given it a source.
    pub fn loaded_page(&self) -> Result<&Page> {
        self.page().source().map(|_| self.page()).map_err(from_tab)
    }

    pub fn client(&self) -> &net::Client {
        &self.tabs.profile.client
    }

    pub fn deadline(&self) -> Instant {
        self.call.deadline
    }

    /// The ref that a caller wrote, if its element is in the current page.
    pub fn element(&self, written: &str) -> Result<Ref> {
        let element = written.parse().map_err(|_| {
            Error::invalid_params(format!(
                "{written:?} is not a ref; refs look like e:12 and come from query or snapshot"
            ))
        })?;
        self.tabs.check(element).map(|()| element).map_err(from_tab)
    }

    /// The visit to a URL that the caller named. If a public page only hinted at it, it is made as that page's.
    pub fn visit(&self, url: Url, scripts: ScriptMode) -> Visit {
        self.records.passwords.borrow_mut().note_login(&url);
        let (page, initiator) = (self.page(), self.page().initiator(None));
        let is_frames = |view: &reader::Page| {
            let address = |frame| view.dom.resolve_url(frame, view.dom.attr(frame, "src")?);
            browsing::frames_in(view.dom, view.document).any(|frame| address(frame).as_ref() == Some(&url))
        };
        let is_hinted = initiator.space == net::AddressSpace::Public
            && (page.refresh.as_ref().is_some_and(|refresh| refresh.url == url) || page.peek(is_frames));
        Visit { initiator: is_hinted.then_some(initiator), ..Visit::to(url, scripts) }
    }

    /// Loads a page in the current tab.
    pub fn go(&mut self, visit: Visit) -> Result<()> {
        self.sent_form = None;
        self.load(visit).map_err(from_tab)
    }

    /// Starts the page's scripts, if they are waiting for their first need.
    pub fn need_scripts(&mut self) -> Result<()> {
        self.tabs.need_scripts().map_err(from_tab)
    }

    /// The text without the session's passwords and secrets.
    pub fn mask(&self, text: String) -> String {
        self.records.passwords.borrow().mask_text(self.secrets.mask(text))
    }

    /// Adds a note for a model, beside a result whose shape has no room for it.
    pub fn advise(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.call.advice.contains(&note) {
            self.call.advice.push(note);
        }
    }

    pub fn log(&mut self, event: &'static str, data: Value) {
        self.call.events.push(Event { event: event.into(), data });
    }
}
