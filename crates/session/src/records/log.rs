//! The latest console messages, errors and requests of a session's pages.

use std::collections::VecDeque;

use browsing::{Event, Happening, PageId, SocketMessage, Stage};
use net::Destination;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

const MAX_LINES: usize = 1000;
const MAX_URL_BYTES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Console,
    Error,
    Request,
    Dialog,
    Page,
}

#[derive(Clone, Serialize)]
pub(crate) struct Line {
    #[serde(skip)]
    pub page: PageId,
    #[serde(skip)]
    is_failure: bool,
    pub kind: Kind,
    pub text: String,
}

#[derive(Default)]
pub(crate) struct Log(pub VecDeque<Line>);

impl Log {
    pub(super) fn note(&mut self, event: &Event) {
        let (kind, text) = match &event.what {
            Happening::Console { level, text } => (Kind::Console, format!("{level}: {text}")),
            Happening::Problem(problem) => (Kind::Error, problem.to_string()),
            Happening::Request(request) => {
                let outcome = request.status.map_or("no answer".into(), |status| status.to_string());
                (Kind::Request, format!("{} {} -> {outcome}", request.method, address(&request.url)))
            }
            Happening::Message(SocketMessage { url, was_sent, message }) => {
                let (verb, bytes) = (if *was_sent { "sent" } else { "received" }, message.as_bytes().len());
                (Kind::Request, format!("WS {} {verb} {bytes} bytes", address(url)))
            }
            Happening::Dialog(dialog) => {
                (Kind::Dialog, format!("{}: {} -> {}", dialog.kind, dialog.message, dialog.answer))
            }
            Happening::Navigation(Stage::Loaded, url) => (Kind::Page, format!("loaded {}", address(url))),
            _ => return,
        };
        if self.0.len() == MAX_LINES {
            self.0.pop_front();
        }
        let is_failure = match &event.what {
            Happening::Console { level, .. } => *level == "error",
            // A missing sheet keeps nothing from happening.
            Happening::Request(request) if request.destination != Destination::Style => {
                request.status.is_none_or(|status| status >= 400)
            }
            _ => false,
        };
        self.0.push_back(Line { page: event.page, is_failure, kind, text });
    }

    pub fn latest_failed_request(&self, page: PageId) -> Option<&str> {
        self.latest_failure(page, Kind::Request)
    }

    pub fn latest_console_error(&self, page: PageId) -> Option<&str> {
        self.latest_failure(page, Kind::Console)
    }

    fn latest_failure(&self, page: PageId, kind: Kind) -> Option<&str> {
        let line = self.0.iter().rfind(|line| line.is_failure && line.page == page && line.kind == kind)?;
        Some(&line.text)
    }
}

/// Without any login. A long query is left out whole, since cutting it could take a password out of its mask's reach.
fn address(url: &Url) -> String {
    match url.has_host() && url.as_str().len() <= MAX_URL_BYTES {
        true => format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterQuery]),
        false => net::describe_url(url),
    }
}
