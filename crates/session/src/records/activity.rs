//! What has happened since it was last taken, for a receipt.

use std::collections::BTreeMap;

use browsing::{Dialog, Event, Happening, Problem, RequestRecord, TabId};
use dom::Ref;
use url::Url;

use crate::download::name_of;

/// A page can repeat anything endlessly, so lists stop growing here.
const MAX_ENTRIES: usize = 2000;

#[derive(Default)]
pub(crate) struct Activity {
    pub requests: Vec<RequestRecord>,
    /// How many messages were received and sent, for each socket's URL.
    pub messages: BTreeMap<Url, [usize; 2]>,
    pub dialogs: Vec<Dialog>,
    pub problems: Vec<Problem>,
    pub submitted: Option<Ref>,
    /// The name of the latest file.
    pub file: Option<String>,
    pub opened: Vec<TabId>,
    pub closed: Vec<TabId>,
}

impl Activity {
    pub(super) fn note(&mut self, event: &Event) {
        match &event.what {
            Happening::Request(request) => add(&mut self.requests, request),
            Happening::Message(message) if self.messages.len() < MAX_ENTRIES => {
                self.messages.entry(message.url.clone()).or_default()[usize::from(message.was_sent)] += 1
            }
            Happening::Dialog(dialog) => add(&mut self.dialogs, dialog),
            Happening::Problem(problem) if !self.problems.contains(problem) => {
                add(&mut self.problems, problem)
            }
            Happening::FormSubmitted(form) => self.submitted = self.submitted.or(Some(*form)),
            Happening::File(file) => self.file = Some(name_of(&file.response, file.suggested_name.clone())),
            Happening::Opened => add(&mut self.opened, &event.tab),
            Happening::Closed => add(&mut self.closed, &event.tab),
            _ => {}
        }
    }
}

fn add<T: Clone>(list: &mut Vec<T>, item: &T) {
    if list.len() < MAX_ENTRIES {
        list.push(item.clone());
    }
}
