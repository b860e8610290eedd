//! The DevTools protocol: commands, their answers, and events.
//! <https://chromedevtools.github.io/devtools-protocol/>

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::{Error, Result, lock};

/// How often a wait looks for cancellation.
const GLANCE: Duration = Duration::from_millis(50);

/// What ends a wait.
#[derive(Clone)]
pub(crate) struct Wait {
    pub deadline: Instant,
    pub cancel: Arc<AtomicBool>,
}

impl Wait {
    /// For as long as the running call may work on pages.
    pub fn of(agent: &browsing::UserAgent) -> Self {
        Self { deadline: agent.deadline.get(), cancel: agent.cancel.clone() }
    }

    pub fn at_most(limit: Duration) -> Self {
        Self { deadline: Instant::now() + limit, cancel: Arc::default() }
    }

    /// The same, ending after `limit` at the latest.
    pub fn within(&self, limit: Duration) -> Self {
        Self { deadline: self.deadline.min(Instant::now() + limit), ..self.clone() }
    }

    pub fn left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// How long to sleep before asking again.
    pub fn next_nap(&self) -> Result<Duration> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(tab::Error::Cancelled.into());
        }
        Ok(self.deadline.checked_duration_since(Instant::now()).ok_or(Error::Timeout)?.min(GLANCE))
    }
}

/// Called on the connection's thread, in the order of arrival, so it may send but never wait.
pub(crate) trait Listener: Send + Sync {
    /// Whether the event was about something of this listener's.
    fn hear(self: Arc<Self>, from: &Channel, method: &str, params: &Value) -> bool;
    fn disconnected(&self);
}

/// For the process, so that a late answer is never taken for that of a later connection over the same socket.
static LAST_ID: AtomicU64 = AtomicU64::new(0);

pub(crate) type Answer = std::result::Result<Box<RawValue>, String>;
type Recipient = Box<dyn FnOnce(Answer) + Send>;
type Outbox = Box<dyn Fn(String) + Send>;

#[derive(Default)]
pub(crate) struct Connection {
    /// `None` once it is closed.
    outbox: Mutex<Option<Outbox>>,
    awaited: Mutex<FxHashMap<u64, (Arc<str>, Recipient)>>,
    listeners: Mutex<Vec<Weak<dyn Listener>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    id: Option<u64>,
    result: Option<Box<RawValue>>,
    #[serde(default)]
    error: Value,
    #[serde(default)]
    method: String,
    #[serde(default)]
    params: Value,
    #[serde(default)]
    session_id: String,
}

impl Connection {
    pub fn open(&self, outbox: impl Fn(String) + Send + 'static) {
        *lock(&self.outbox) = Some(Box::new(outbox));
    }

    pub fn close(&self) {
        lock(&self.outbox).take();
        lock(&self.awaited).clear();
        self.listeners().iter().for_each(|listener| listener.disconnected());
    }

    pub fn is_open(&self) -> bool {
        lock(&self.outbox).is_some()
    }

    pub fn listen(&self, listener: Weak<dyn Listener>) {
        let mut listeners = lock(&self.listeners);
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(listener);
    }

    #[cfg(unix)]
    pub fn ignore(&self, listener: &dyn Listener) {
        lock(&self.listeners).retain(|known| !std::ptr::addr_eq(known.as_ptr(), listener));
    }

    fn listeners(&self) -> Vec<Arc<dyn Listener>> {
        lock(&self.listeners).iter().filter_map(Weak::upgrade).collect()
    }

    /// The channel of the browser itself.
    pub fn root(self: &Arc<Self>) -> Channel {
        Channel { connection: self.clone(), session: "".into() }
    }

    pub fn receive(self: &Arc<Self>, mut bytes: Vec<u8>) {
        mend_surrogates(&mut bytes);
        let Ok(message) = serde_json::from_str::<Message>(&String::from_utf8_lossy(&bytes)) else { return };
        let Message { id, result, error, method, params, session_id } = message;
        if let Some(id) = id {
            let awaited = lock(&self.awaited).remove(&id);
            if let Some((_, recipient)) = awaited {
                recipient(result.ok_or_else(|| text(&error["message"]).to_owned()));
            }
            return;
        }
        let from = self.root().of(&session_id);
        let is_claimed = self.listeners().into_iter().any(|listener| listener.hear(&from, &method, &params));
        match method.as_str() {
            // Someone else's tab, which we only see because it cannot be told from a pop-up beforehand.
            "Target.attachedToTarget" if !is_claimed => {
                from.of(text(&params["sessionId"])).send("Runtime.runIfWaitingForDebugger", json!({}));
                from.send("Target.detachFromTarget", json!({"sessionId": params["sessionId"]}));
            }
            "Target.detachedFromTarget" => self.give_up(text(&params["sessionId"])),
            "Inspector.targetCrashed" => self.give_up(&session_id),
            _ => {}
        }
    }

    /// Fails the commands that a target will never answer.
    fn give_up(&self, session: &str) {
        for (_, (_, recipient)) in lock(&self.awaited).extract_if(|_, (asked, _)| **asked == *session) {
            recipient(Err("its page is gone".into()));
        }
    }
}

/// A string of a message, or an empty one.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items of a list in a message, or none.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A page's strings may hold half a surrogate pair, which Rust's cannot. Each becomes U+FFFD.
pub(crate) fn mend_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += offset;
        match unit(json, at) {
            Some(0xd800..=0xdbff) if matches!(unit(json, at + 6), Some(0xdc00..=0xdfff)) => at += 6,
            Some(0xd800..=0xdfff) => json[at..at + 6].copy_from_slice(b"\\ufffd"),
            _ => {}
        }
        at += 2;
    }
}

/// The way to one target: the browser, a page, a frame in another process, or a worker.
#[derive(Clone)]
pub(crate) struct Channel {
    pub connection: Arc<Connection>,
    pub session: Arc<str>,
}

/// A command that has been sent.
pub(crate) struct Pending {
    method: &'static str,
    answer: Receiver<Answer>,
}

impl Channel {
    pub fn of(&self, session: &str) -> Channel {
        Channel { connection: self.connection.clone(), session: session.into() }
    }

    /// Sends a command whose answer does not matter. A target runs its commands in order.
    pub fn send(&self, method: &'static str, params: Value) {
        self.request(method, params, drop);
    }

    pub fn ask(&self, method: &'static str, params: Value) -> Pending {
        let (sender, answer) = mpsc::channel();
        self.request(method, params, move |answer| drop(sender.send(answer)));
        Pending { method, answer }
    }

    /// `recipient` is called as a [`Listener`] is, or never if the connection closes first.
    pub fn request(&self, method: &str, params: Value, recipient: impl FnOnce(Answer) + Send + 'static) {
        let Connection { outbox, awaited, .. } = &*self.connection;
        let id = LAST_ID.fetch_add(1, Ordering::Relaxed) + 1;
        let mut message = json!({"id": id, "method": method});
        message["params"] = params;
        if !self.session.is_empty() {
            message["sessionId"] = (*self.session).into();
        }
        if let Some(outbox) = &*lock(outbox) {
            lock(awaited).insert(id, (self.session.clone(), Box::new(recipient)));
            outbox(message.to_string());
        }
    }

    pub fn call(&self, method: &'static str, params: Value, wait: &Wait) -> Result<Value> {
        self.ask(method, params).answer(wait)
    }
}

impl Pending {
    /// After a timeout, it may be waited for again.
    pub fn answer<T: DeserializeOwned>(&self, wait: &Wait) -> Result<T> {
        let refused = |message| Error::Command { method: self.method, message };
        let mut nap = Duration::ZERO;
        loop {
            match self.answer.recv_timeout(nap) {
                Ok(answer) => {
                    let result = answer.map_err(refused)?;
                    return serde_json::from_str(result.get()).map_err(|error| refused(error.to_string()));
                }
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Gone),
                Err(RecvTimeoutError::Timeout) => nap = wait.next_nap()?,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mut json = br#""\ud83d\ude00 \ud83d \\ud83d \ude00\ud83d""#.to_vec();
        super::mend_surrogates(&mut json);
        assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), "😀 \u{fffd} \\ud83d \u{fffd}\u{fffd}");
    }
}
