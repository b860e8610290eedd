//! A page process's way to its parent.

use std::collections::HashMap;
use std::io;
use std::net::IpAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use net::{CacheEntry, SharedCache};
use url::Url;

use super::wire::{self, Answer, Question, Report};

#[derive(Default)]
pub(super) struct Link {
    last_question: AtomicU64,
    unanswered: Mutex<HashMap<u64, Sender<Answer>>>,
}

/// Makes the report with the pipe in hand, so that changes arrive in the order in which they were taken.
/// A parent that has gone is noticed by the thread that reads.
pub(super) fn report(make: impl FnOnce() -> Report) {
    let mut output = io::stdout().lock();
    let _ = wire::write(&mut output, &make());
}

impl Link {
    pub fn receive(&self, number: u64, answer: Answer) {
        self.unanswered().remove(&number).map(|asker| asker.send(answer));
    }

    /// The name service takes files, libraries and local sockets, so it stays with the parent.
    pub fn look_up(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        match self.ask(Question::Addresses(name.into())) {
            Some(Answer::Addresses(found)) => found.map_err(io::Error::other),
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    fn ask(&self, question: Question) -> Option<Answer> {
        let (number, (asker, answer)) = (self.last_question.fetch_add(1, Ordering::Relaxed), mpsc::channel());
        self.unanswered().insert(number, asker);
        report(|| Report::Question(number, question));
        answer.recv().ok()
    }

    fn unanswered(&self) -> MutexGuard<'_, HashMap<u64, Sender<Answer>>> {
        self.unanswered.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SharedCache for Link {
    fn get(&self, url: &Url) -> Option<Arc<CacheEntry>> {
        match self.ask(Question::Cached(url.clone()))? {
            Answer::Cached(entry) => entry,
            Answer::Addresses(_) => None,
        }
    }

    fn put(&self, entry: Arc<CacheEntry>) {
        report(|| Report::Cached(entry));
    }
}
