//! A tab's one history. An entry says where each of its frames was.
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#session-history-entries>

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use dom::FormState;
use rustc_hash::FxHashMap;
use url::Url;

use crate::{Landing, ScriptMode, Visit, without_fragment};

/// As many as Chromium keeps.
const MAX_ENTRIES: usize = 50;
/// Answers to POSTs, kept so that `back` need not send them again.
const MAX_SAVED_BYTES: usize = 16 << 20;

/// Names a frame across loads of its parent: that document, the frame's place in it, and a hash of its `src`.
/// `None` is the top level.
pub(crate) type FrameKey = Option<(u64, usize, u64)>;

/// A document, for as long as history can return to it.
pub(crate) struct Record {
    pub id: u64,
    pub visit: RefCell<Visit>,
    pub form_state: RefCell<FormState>,
    /// As in Chromium, a reload starts with fresh forms.
    pub is_reloading: Cell<bool>,
}

/// Where one frame is: a document, and a URL and state within it.
pub struct Place {
    pub(crate) document: Rc<Record>,
    pub url: Url,
    /// What `pushState` was given, serialised.
    pub state: Option<Rc<str>>,
}

impl Place {
    pub(crate) fn is_in_document_of(&self, other: &Place) -> bool {
        Rc::ptr_eq(&self.document, &other.document)
    }

    /// The visit that shows it as entry `index`. A URL that a script gave it is fetched as any other.
    pub(crate) fn revisit(&self, index: usize) -> Visit {
        let mut visit =
            Visit { landing: Landing::At(index), download: None, ..self.document.visit.borrow().clone() };
        if without_fragment(&visit.url) != without_fragment(&self.url) {
            (visit.post, visit.answer) = (None, None);
        }
        visit.answer.iter_mut().for_each(|answer| answer.url = self.url.clone());
        Visit { url: self.url.clone(), ..visit }
    }
}

#[derive(Clone, Default)]
struct Entry {
    places: FxHashMap<FrameKey, Rc<Place>>,
    /// A frame's script added it, with no action of the user's.
    is_incidental: bool,
}

#[derive(Default)]
pub struct History {
    entries: Vec<Entry>,
    pub(crate) current: usize,
    documents_made: u64,
}

impl History {
    /// `history.length`.
    pub fn length(&self) -> usize {
        self.entries.len().max(1)
    }

    /// Where the top level is in each entry.
    pub fn urls(&self) -> Vec<Url> {
        self.entries.iter().map(|entry| entry.places[&None].url.clone()).collect()
    }

    pub fn keep_only_current(&mut self) {
        self.entries.truncate(self.current + 1);
        self.entries.drain(..std::mem::take(&mut self.current));
    }

    /// The entry that is `delta` away.
    pub fn index(&self, delta: isize) -> Option<usize> {
        self.current.checked_add_signed(delta).filter(|&index| index < self.entries.len())
    }

    /// Where the back or forward button leads. It passes over what frames did by themselves.
    pub fn neighbour(&self, forward: bool) -> Option<usize> {
        let is_deliberate = |&index: &usize| !self.entries[index].is_incidental;
        match forward {
            true => (self.current + 1..self.entries.len()).find(is_deliberate),
            false => (0..self.entries.len().min(self.current + 1)).rfind(is_deliberate)?.checked_sub(1),
        }
    }

    /// The visit that asks the server for the top-level document again, with its frames as they start.
    pub fn reload(&mut self) -> Option<Visit> {
        let entry = self.entries.get_mut(self.current)?;
        entry.places.retain(|key, _| key.is_none());
        let place = entry.places.get(&None)?;
        place.document.is_reloading.set(true);
        let mut visit = place.revisit(self.current);
        visit.answer.take_if(|answer| answer.url.has_host());
        Some(visit)
    }

    /// The visit that shows the top-level document of an entry again.
    pub fn revisit(&self, index: usize) -> Option<Visit> {
        Some(self.place(index, None)?.revisit(index))
    }

    /// Surrounds the current entry with those that another engine has made around it, in place of the later ones.
    pub fn surround(&mut self, before: Vec<Visit>, after: Vec<Visit>) {
        let mut entry = |visit| Entry {
            places: FxHashMap::from_iter([(None, self.new_place(visit))]),
            is_incidental: false,
        };
        let [before, after] =
            [before, after].map(|visits| Vec::from_iter(visits.into_iter().map(&mut entry)));
        self.entries.truncate(self.current + 1);
        let at = self.current;
        self.current += before.len();
        self.entries.splice(at..at, before);
        self.entries.extend(after);
    }

    /// The landing of a visit that shows the current entry again.
    pub fn here(&self) -> Landing {
        Landing::At(self.current)
    }

    pub fn script_mode(&self) -> ScriptMode {
        self.place(self.current, None).map(|place| place.document.visit.borrow().scripts).unwrap_or_default()
    }

    pub(crate) fn place(&self, index: usize, key: FrameKey) -> Option<Rc<Place>> {
        self.entries.get(index)?.places.get(&key).cloned()
    }

    /// The first place of a new document.
    pub(crate) fn new_place(&mut self, visit: Visit) -> Rc<Place> {
        self.documents_made += 1;
        let url = visit.url.clone();
        let record = Record {
            id: self.documents_made,
            visit: visit.into(),
            form_state: RefCell::default(),
            is_reloading: Cell::new(false),
        };
        Rc::new(Place { document: Rc::new(record), url, state: None })
    }

    /// Records that a frame has loaded a document, and gives its place.
    pub(crate) fn land(&mut self, key: FrameKey, visit: Visit) -> Rc<Place> {
        let (landing, is_incidental) = (visit.landing, key.is_some() && !visit.by_user);
        if let Landing::At(index) = landing {
            if key.is_none() && index < self.entries.len() {
                self.current = index;
            }
            let was_redirected =
                |place: &Rc<Place>| without_fragment(&place.url) != without_fragment(&visit.url);
            if let Some(place) = self.place(self.current, key).filter(|place| !was_redirected(place)) {
                place.document.visit.replace(visit);
                self.forget_old_answers();
                return place;
            }
        }
        let place = self.new_place(visit);
        match landing {
            Landing::Push => self.push(key, place.clone(), is_incidental),
            Landing::Replace | Landing::At(_) => self.replace(key, place.clone()),
        }
        self.forget_old_answers();
        place
    }

    pub(crate) fn push(&mut self, key: FrameKey, place: Rc<Place>, is_incidental: bool) {
        let stays =
            key.is_some() || self.place(self.current, None).is_some_and(|old| old.is_in_document_of(&place));
        let mut places = self.entries.get(self.current).filter(|_| stays).cloned().unwrap_or_default().places;
        places.insert(key, place);
        self.entries.truncate(self.current + 1);
        self.entries.push(Entry { places, is_incidental });
        self.entries.drain(..self.entries.len().saturating_sub(MAX_ENTRIES));
        self.current = self.entries.len() - 1;
    }

    /// Puts `place` wherever the frame's present one is. A new frame joins every entry of its page.
    pub(crate) fn replace(&mut self, key: FrameKey, place: Rc<Place>) {
        let Some(top) = self.place(self.current, None) else { return self.push(key, place, false) };
        let old = self.place(self.current, key);
        for entry in self.entries.iter_mut().filter(|entry| entry.places[&None].is_in_document_of(&top)) {
            if entry
                .places
                .get(&key)
                .is_none_or(|known| old.as_ref().is_some_and(|old| Rc::ptr_eq(known, old)))
            {
                entry.places.insert(key, place.clone());
            }
        }
    }

    /// For a frame that has been taken out of its page.
    pub(crate) fn forget(&mut self, key: FrameKey) {
        self.entries.iter_mut().for_each(|entry| drop(entry.places.remove(&key)));
    }

    fn forget_old_answers(&mut self) {
        let current = self.entries.get(self.current).into_iter();
        let (mut bytes, mut seen) = (0, Vec::new());
        for place in current.chain(self.entries.iter().rev()).flat_map(|entry| entry.places.values()) {
            let mut visit = place.document.visit.borrow_mut();
            if let Some(answer) = visit.answer.as_ref().filter(|_| !seen.contains(&place.document.id)) {
                bytes += answer.body.len();
                visit.answer.take_if(|_| bytes > MAX_SAVED_BYTES && !seen.is_empty());
                seen.push(place.document.id);
            }
        }
    }
}
