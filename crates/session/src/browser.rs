//! The page thread's side of a session: what every tool works on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::actions::SentForm;
use crate::captures::Captures;
use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use crate::navigation::History;
use crate::page::Page;
use crate::passwords::SentPasswords;
use crate::session::{Event, Reply};
use crate::strings::shorten;
use crate::tools::Tool;

/// Errors quote what the caller or the page said, which can be of any length.
const MAX_MESSAGE_CHARS: usize = 4000;

/// What outlives a page thread that had to be abandoned.
#[derive(Clone)]
pub(crate) struct Durable {
    pub config: Arc<Config>,
    pub client: net::Client,
    pub storage: web::Storage,
    pub code_cache: web::CodeCache,
    pub refs: dom::RefCounter,
    navigations: Arc<AtomicU64>,
}

impl Durable {
    pub fn new(config: Config) -> Result<Self> {
        Ok(Self {
            client: net::Client::new(config.net()).map_err(Error::network)?,
            config: Arc::new(config),
            storage: Default::default(),
            code_cache: Default::default(),
            refs: Default::default(),
            navigations: Arc::default(),
        })
    }

    pub fn next_navigation_id(&self) -> String {
        format!("nav_{}", self.navigations.fetch_add(1, Ordering::Relaxed) + 1)
    }

    pub fn issued_navigation_id(&self, id: &str) -> bool {
        let number = id.strip_prefix("nav_").and_then(|number| number.parse().ok());
        number.is_some_and(|number| (1..=self.navigations.load(Ordering::Relaxed)).contains(&number))
    }
}

pub(crate) struct Browser {
    pub durable: Durable,
    pub page: Page,
    pub history: History,
    pub captures: Captures,
    pub passwords: SentPasswords,
    /// The form that the latest action, a click, sent.
    pub sent_form: Option<SentForm>,
    pub call: CallState,
}

/// What belongs to the running call.
pub(crate) struct CallState {
    pub started: Instant,
    pub deadline: Instant,
    pub cancelled: Arc<AtomicBool>,
    /// What the pages of this call did, for its receipt.
    pub activity: web::Activity,
    /// The form that this call sent, if it sent one.
    pub submitted: Option<dom::Ref>,
    /// The controls that kept a form from being sent, with their messages.
    pub invalid_fields: Vec<(dom::NodeId, String)>,
    /// The scheme of a link that this call could not follow.
    pub unfollowed_scheme: Option<String>,
    advice: Vec<String>,
    events: Vec<Event>,
}

impl CallState {
    fn new(deadline: Instant, cancelled: Arc<AtomicBool>) -> Self {
        Self {
            started: Instant::now(),
            deadline,
            cancelled,
            activity: Default::default(),
            submitted: None,
            invalid_fields: Vec::new(),
            unfollowed_scheme: None,
            advice: Vec::new(),
            events: Vec::new(),
        }
    }
}

impl Browser {
    pub fn new(durable: Durable, cancelled: Arc<AtomicBool>) -> Self {
        Self {
            page: Page::blank(&durable),
            durable,
            history: History::default(),
            captures: Captures::default(),
            passwords: SentPasswords::default(),
            sent_form: None,
            call: CallState::new(Instant::now(), cancelled),
        }
    }

    pub fn call(&mut self, tool: &Tool, params: Value, deadline: Instant) -> Result<Reply> {
        self.call = CallState::new(deadline, self.call.cancelled.clone());
        let outcome = tool.run(self, params);
        self.collect_activity();
        self.check_cancelled()?;

        let tidy = |message| shorten(&self.passwords.mask_text(message), MAX_MESSAGE_CHARS);
        let mut value = outcome.map_err(|error| error.map_message(tidy))?;
        // Exported state has to come back exactly as it left.
        if !matches!(tool.name, "cookies_get" | "state_export") {
            self.passwords.mask_json(&mut value);
        }
        let mut events = std::mem::take(&mut self.call.events);
        events.iter_mut().for_each(|event| self.passwords.mask_json(&mut event.data));
        let advice =
            (!self.call.advice.is_empty()).then(|| self.passwords.mask_text(self.call.advice.join("\n")));
        Ok(Reply { value, advice, events })
    }

    pub fn config(&self) -> &Config {
        &self.durable.config
    }

    /// Adds a note for a model, beside a result whose shape has no room for it.
    pub fn advise(&mut self, note: impl Into<String>) {
        self.call.advice.push(note.into());
    }

    pub fn log(&mut self, event: &'static str, data: Value) {
        self.call.events.push(Event { event, data });
    }

    pub fn check_cancelled(&self) -> Result<()> {
        match self.call.cancelled.load(Ordering::Relaxed) {
            true => Err(Error::new(ErrorKind::Cancelled, "the call was cancelled")),
            false => Ok(()),
        }
    }

    /// The time that scripts may take. It ends before the call's, so that a result can still be built.
    pub fn budget(&self) -> web::Budget {
        let reserve = (self.config().timeout() / 10).min(Duration::from_secs(1));
        web::Budget {
            deadline: self.call.deadline - reserve,
            script_time: Duration::from_millis(self.config().script_eval_budget_ms),
        }
    }

    /// Takes over what the page's scripts did since the last look.
    pub fn collect_activity(&mut self) {
        let Some(scripts) = &self.page.scripts else { return };
        let activity = scripts.take_activity();
        for response in activity.captures {
            self.captures.keep(&self.page.navigation_id, response);
        }
        self.call.activity.requests.extend(activity.requests);
        self.call.activity.dialogs.extend(activity.dialogs);
        self.call.activity.transient_text.extend(activity.transient_text);
    }
}
