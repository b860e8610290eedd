//! The token budget: a reply that is too long is cut, and cursors lead through the rest of it.
//!
//! The whole result is kept, and a cursor is a place in it. Following one never calls a tool, so it
//! repeats no action, and can itself be repeated.

mod cut;
mod digest;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use serde_json::Value;

use self::cut::Position;

pub const DEFAULT_MAX_TOKENS: usize = 4_000;
/// A navigation is a map for choosing the next call, and is paid for on every page.
const NAVIGATION_TOKENS: usize = 1_100;
/// Below this there is no room for both content and a cursor.
const MIN_TOKENS: usize = 100;
const BYTES_PER_TOKEN: f64 = 3.5;
/// The room kept for saying what is left and how to go on.
const NOTE_BYTES: usize = 170;
/// Cursors into older results expire.
const RESULTS_KEPT: usize = 8;
/// For a part that cannot be cut in its own shape.
const AS_TEXT: &str = "This part comes as JSON text: join it, then parse it.";

pub fn estimate_tokens(bytes: usize) -> usize {
    (bytes as f64 / BYTES_PER_TOKEN).ceil() as usize
}

#[derive(Clone, Copy)]
pub struct Budget {
    bytes: usize,
    /// What a page's BlockMap and verdict should come to. Only `bytes` is a hard limit.
    navigation_bytes: usize,
}

impl Budget {
    pub fn new(asked: Option<usize>, default: usize) -> Self {
        let bytes = |tokens: usize| (tokens.clamp(MIN_TOKENS, 1 << 28) as f64 * BYTES_PER_TOKEN) as usize;
        let navigation = asked.unwrap_or(default.min(NAVIGATION_TOKENS));
        Self { bytes: bytes(asked.unwrap_or(default)), navigation_bytes: bytes(navigation) }
    }
}

/// A tool's uncut result.
pub struct Whole {
    pub value: Value,
    /// Show a string as it is, not as JSON.
    pub plain_text: bool,
}

impl Whole {
    fn render(&self, piece: &Value) -> String {
        match piece {
            Value::String(text) if self.plain_text => text.clone(),
            json => json.to_string(),
        }
    }
}

/// A place in a kept result: a JSON pointer, and how much of that part has been shown.
#[derive(Clone, PartialEq)]
struct Place {
    pointer: String,
    from: Position,
}

impl Place {
    fn start() -> Self {
        Self { pointer: String::new(), from: Position::default() }
    }
}

struct Kept {
    /// Random, so that a cursor from another session or an earlier process names nothing here.
    name: String,
    whole: Arc<Whole>,
    places: Vec<Place>,
}

impl Kept {
    fn new(whole: Whole) -> Self {
        let name = format!("c{:07x}", RandomState::new().hash_one(0) >> 36);
        Self { name, whole: Arc::new(whole), places: Vec::new() }
    }

    fn cursor(&mut self, place: Place) -> String {
        let number = self.places.iter().position(|known| *known == place).unwrap_or_else(|| {
            self.places.push(place);
            self.places.len() - 1
        });
        format!("{}-{number}", self.name)
    }
}

/// One session's cut results. Each method gives the text blocks of a reply: content, then notes.
#[derive(Default)]
pub struct Pager {
    /// The most recently used is last.
    kept: VecDeque<Kept>,
}

impl Pager {
    pub fn begin(&mut self, whole: Whole, advice: Option<String>, budget: Budget) -> Vec<String> {
        let bytes = budget.bytes - advice.as_ref().map_or(0, String::len).min(budget.bytes / 4);
        let mut blocks = match digest::of(&whole.value, budget.navigation_bytes) {
            Some(digest) => self.show_digest(Kept::new(whole), digest, bytes),
            None if cut::size(&whole.value, bytes) <= bytes => vec![whole.render(&whole.value)],
            None => self.show(Kept::new(whole), &Place::start(), bytes),
        };
        match (advice, blocks.get_mut(1)) {
            (Some(advice), Some(notes)) => *notes = format!("{advice}\n{notes}"),
            (advice, _) => blocks.extend(advice),
        }
        blocks
    }

    pub fn resume(&mut self, cursor: &str, budget: Budget) -> Result<Vec<String>, String> {
        let mut find = || {
            let (name, number) = cursor.split_once('-')?;
            let index = self.kept.iter().rposition(|kept| kept.name == name)?;
            let place = self.kept[index].places.get(number.parse::<usize>().ok()?)?.clone();
            Some((self.kept.remove(index)?, place))
        };
        let (kept, place) = find().ok_or(format!(
            "cursor {cursor:?} is unknown or has expired: a session keeps its last {RESULTS_KEPT} cut results. \
             Pass the same `session` as before, or call again without a cursor"
        ))?;
        Ok(self.show(kept, &place, budget.bytes))
    }

    fn show(&mut self, mut kept: Kept, place: &Place, bytes: usize) -> Vec<String> {
        let whole = kept.whole.clone();
        let part = whole.value.pointer(&place.pointer).unwrap_or(&Value::Null);
        let Some(piece) = cut::cut(part, &place.from, bytes - NOTE_BYTES) else {
            let text =
                Whole { value: cut::remainder(part, &place.from).to_string().into(), plain_text: false };
            self.keep(kept);
            let mut blocks = self.show(Kept::new(text), &Place::start(), bytes - AS_TEXT.len());
            blocks.push(AS_TEXT.into());
            return blocks;
        };
        let mut notes = Vec::new();
        for aside in piece.asides {
            let cursor =
                kept.cursor(Place { pointer: place.pointer.clone() + &aside.source, from: aside.rest });
            notes.push(format!(
                "Item {:.30} is shortened; cursor \"{cursor}\" has the rest of it.",
                aside.shown
            ));
        }
        if let Some(from) = piece.rest {
            let left = cut::describe_rest(part, &from);
            let cursor = kept.cursor(Place { pointer: place.pointer.clone(), from });
            notes.push(format!(
                "Cut: {left} left. For more, repeat the call with cursor \"{cursor}\"; nothing runs again."
            ));
        }
        self.keep(kept);
        [whole.render(&piece.value)]
            .into_iter()
            .chain((!notes.is_empty()).then(|| notes.join("\n")))
            .collect()
    }

    fn show_digest(&mut self, mut kept: Kept, digest: digest::Digest, bytes: usize) -> Vec<String> {
        let tokens = estimate_tokens(cut::size(&kept.whole.value, usize::MAX));
        let note = format!(
            "Shortened{}. For all {tokens} tokens, repeat the call with cursor \"{}\"; nothing runs again.",
            digest.left_out,
            kept.cursor(Place::start())
        );
        let Some(piece) = cut::cut(&digest.value, &Position::default(), bytes.saturating_sub(note.len()))
        else {
            return self.show(kept, &Place::start(), bytes);
        };
        self.keep(kept);
        vec![piece.value.to_string(), note]
    }

    fn keep(&mut self, kept: Kept) {
        if self.kept.len() == RESULTS_KEPT {
            self.kept.pop_front();
        }
        self.kept.push_back(kept);
    }
}
