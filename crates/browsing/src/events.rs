//! The one stream of what happens in a session's tabs. Reports, receipts, logs and captures are made from it.

use std::cell::RefCell;

use dom::Ref;
use net::{Bytes, Destination};
use serde::Serialize;
use url::Url;

use crate::{Limit, PageId, Permission, TabId};

#[derive(Debug)]
pub struct Event {
    pub tab: TabId,
    pub page: PageId,
    pub what: Happening,
}

#[derive(Debug)]
pub enum Happening {
    /// The tab's top-level document, at this URL, reached a stage of its navigation.
    Navigation(Stage, Url),
    /// This window was opened by a page.
    Opened,
    /// This window closed itself.
    Closed,
    Request(RequestRecord),
    Data(Capture),
    Message(SocketMessage),
    File(File),
    Dialog(Dialog),
    Console {
        level: &'static str,
        text: String,
    },
    FormSubmitted(Ref),
    /// A password was entered in, or sent from, the field of this name.
    Password {
        field: String,
        value: String,
    },
    Problem(Problem),
    ScriptFound {
        external: bool,
        is_async: bool,
    },
    ScriptRan,
    /// A limit stopped a running script.
    ScriptInterrupted {
        out_of_time: bool,
    },
    /// A script failed for want of this.
    MissingApi(String),
    /// The page asked for something that only a real browser has, such as WebGL.
    NeedsPixels(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Started,
    Committed,
    DomContentLoaded,
    Loaded,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    /// An uncaught exception or an unhandled rejection.
    #[error("{0}")]
    Script(String),
    /// A script, a frame or data could not be had.
    #[error("{0}")]
    Fetch(String),
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// What a page asked for and, as in any browser, did not get.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("a {0:.20}: link is not followed")]
    Scheme(String),
    #[error("a window that no action asked for was blocked: {}", net::describe_url(.0))]
    Window(Url),
    #[error("a window was blocked, since {0} tabs are open (--max-tabs)")]
    TooManyTabs(usize),
    #[error("a link to a new window was followed in this tab, since {0} are open (--max-tabs)")]
    NoTabForLink(usize),
    #[error("a sandboxed frame lacks {}", .0.token())]
    Sandbox(Permission),
    #[error("a frame may not navigate a window of another origin to {}", net::describe_url(.0))]
    ForeignWindow(Url),
    #[error("{} may not be shown in a frame of this page", net::describe_url(.0))]
    Framing(Url),
    #[error("the page was not left, since its warning was declined")]
    Leaving,
}

impl From<Problem> for Happening {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<Limit> for Happening {
    fn from(limit: Limit) -> Self {
        Self::Problem(limit.into())
    }
}

impl From<Refusal> for Happening {
    fn from(refusal: Refusal) -> Self {
        Self::Problem(refusal.into())
    }
}

#[derive(Clone, Debug)]
pub struct RequestRecord {
    pub method: String,
    pub url: Url,
    pub destination: Destination,
    /// `None` if there was no response.
    pub status: Option<u16>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt`, `beforeunload`, `print`, or `file` for a chooser.
    pub kind: &'static str,
    pub message: String,
    pub answer: String,
}

/// A response to the page's `fetch` or `XMLHttpRequest`.
#[derive(Clone, Debug)]
pub struct Capture {
    pub url: Url,
    pub method: String,
    pub status: u16,
    pub content_type: String,
    pub body: Bytes,
}

/// What went over one of the page's WebSockets.
#[derive(Clone, Debug)]
pub struct SocketMessage {
    pub url: Url,
    pub was_sent: bool,
    pub message: net::websocket::Message,
}

/// Something to save, that a page received or made.
#[derive(Clone, Debug)]
pub struct File {
    pub response: net::Response,
    /// What a `download` attribute calls it.
    pub suggested_name: Option<String>,
}

type Subscriber = Box<dyn Fn(&Event)>;

/// Subscribers are called in the midst of a page's work, so they only take notes.
#[derive(Default)]
pub struct Events(RefCell<Vec<Subscriber>>);

impl Events {
    pub fn subscribe(&self, subscriber: impl Fn(&Event) + 'static) {
        self.0.borrow_mut().push(Box::new(subscriber));
    }

    pub(crate) fn publish(&self, event: &Event) {
        self.0.borrow().iter().for_each(|subscriber| subscriber(event));
    }
}
