//! The pages behind and ahead. Returning to one fetches it again, but never repeats a POST unasked.

use http::header::CONTENT_TYPE;
use url::Url;

use super::{Landing, ScriptMode, Visit};

/// As many as Chromium keeps.
const MAX_ENTRIES: usize = 50;
/// Answers to POSTs, kept so that `back` need not send them again.
const MAX_SAVED_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct History {
    entries: Vec<Entry>,
    current: usize,
    documents_loaded: u64,
}

struct Entry {
    visit: Visit,
    /// Entries of one document differ only in their fragment.
    document: u64,
}

impl History {
    /// Records that `visit` ended in `response`. The page being left was last at `left_at`.
    pub fn land(&mut self, left_at: Url, mut visit: Visit, response: &net::Response) {
        self.note_url(left_at);
        if visit.post.is_none() && response.url.origin() != visit.url.origin() {
            // They were meant for the origin that the caller named.
            visit.headers.clear();
        }
        visit.url = response.url.clone();
        if response.method == http::Method::POST {
            visit.saved = Some(response.clone());
        } else if visit.post.take().is_some() {
            visit.headers.remove(CONTENT_TYPE);
        }
        self.documents_loaded += 1;
        let (landing, entry) = (visit.landing, Entry { visit, document: self.documents_loaded });
        match landing {
            Landing::Replace if !self.entries.is_empty() => self.entries[self.current] = entry,
            Landing::At(index) => (self.entries[index], self.current) = (entry, index),
            Landing::Push | Landing::Replace => self.push(entry),
        }
        self.forget_old_answers();
    }

    pub fn push_fragment(&mut self, from: Url, url: Url) {
        let Some(Entry { visit, document }) = self.entries.get(self.current).filter(|_| from != url) else {
            return;
        };
        self.push(Entry { visit: Visit { url, ..visit.clone() }, document: *document });
    }

    /// Moves, if the entry `delta` away is another fragment of the open document, and gives its URL.
    pub fn step_within_document(&mut self, delta: isize) -> Option<Url> {
        let index =
            self.index(delta).filter(|&index| self.entries[index].document == self.documents_loaded)?;
        self.current = index;
        Some(self.entries[index].visit.url.clone())
    }

    /// The visit that shows the entry `delta` away.
    pub fn revisit(&self, delta: isize) -> Option<Visit> {
        let index = self.index(delta)?;
        Some(Visit { landing: Landing::At(index), ..self.entries[index].visit.clone() })
    }

    /// The visit that asks the server for the open page, now at `url`, again.
    pub fn reload(&mut self, url: Url) -> Option<Visit> {
        self.note_url(url);
        Some(Visit { saved: None, ..self.revisit(0)? })
    }

    pub fn script_mode(&self) -> ScriptMode {
        self.entries.get(self.current).map(|entry| entry.visit.scripts).unwrap_or_default()
    }

    fn index(&self, delta: isize) -> Option<usize> {
        self.current.checked_add_signed(delta).filter(|&index| index < self.entries.len())
    }

    /// Scripts change a page's URL without loading another.
    fn note_url(&mut self, url: Url) {
        if let Some(entry) = self.entries.get_mut(self.current).filter(|entry| entry.visit.post.is_none()) {
            entry.visit.url = url;
        }
    }

    fn push(&mut self, entry: Entry) {
        self.entries.truncate(self.current + 1);
        self.entries.push(entry);
        self.entries.drain(..self.entries.len().saturating_sub(MAX_ENTRIES));
        self.current = self.entries.len() - 1;
    }

    fn forget_old_answers(&mut self) {
        let mut bytes = 0;
        for (index, entry) in self.entries.iter_mut().enumerate().rev() {
            bytes += entry.visit.saved.as_ref().map_or(0, |saved| saved.body.len());
            if bytes > MAX_SAVED_BYTES && index != self.current {
                entry.visit.saved = None;
            }
        }
    }
}
