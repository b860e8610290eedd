//! Cuts a JSON value into pieces of its own shape.
//!
//! The pieces join to the whole: strings and lists are appended, and objects are merged by key. A list
//! is cut between items. An item too large for that is shown shortened, and the rest of it is an
//! [`Aside`], so that one huge attribute does not stand between the reader and the other items.

use std::io;

use serde::Serialize;
use serde_json::{Map, Value};

/// The room kept for telling the reader about one aside.
pub const ASIDE_NOTE_BYTES: usize = 90;

/// How much of a value has been shown. The default is its start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    /// The first byte, item or member that has not been begun.
    next: usize,
    /// An object's earlier members that are unfinished, by index.
    unfinished: Vec<(usize, Position)>,
}

#[derive(Default)]
pub struct Piece {
    pub value: Value,
    /// Where the next piece starts, unless this is the last.
    pub rest: Option<Position>,
    pub asides: Vec<Aside>,
}

/// The rest of a list item that was shortened.
pub struct Aside {
    /// JSON pointers to the item: in the value that was cut, and in the piece.
    pub source: String,
    pub shown: String,
    pub rest: Position,
}

/// The next piece of `value`, in at most `bytes` with its asides. `None` when no part of it fits, as
/// with a key that is longer than the budget.
pub fn cut(value: &Value, from: &Position, bytes: usize) -> Option<Piece> {
    let piece = Cutter { reply_bytes: bytes }.take(value, from, bytes);
    let stuck = piece.rest.as_ref().is_some_and(|rest| rest.progress() <= from.progress());
    (!stuck && piece.cost() <= bytes).then_some(piece)
}

/// All of `value` from `from` on.
pub fn remainder(value: &Value, from: &Position) -> Value {
    let unlimited = usize::MAX / 4;
    Cutter { reply_bytes: unlimited }.take(value, from, unlimited).value
}

/// What is left of `value` from `from` on, such as "950 items of rows".
pub fn describe_rest(value: &Value, from: &Position) -> String {
    match value {
        Value::String(text) => format!("{} characters", text[from.next..].chars().count()),
        Value::Array(items) => format!("{} items", items.len() - from.next),
        Value::Object(members) => {
            let pending = pending_members(members, from);
            let Some(Member { key, value, from, .. }) = pending.first() else { return "nothing".into() };
            let others = if pending.len() > 1 { " and more" } else { "" };
            match value {
                Value::Object(_) => {
                    describe_rest(value, from).trim_end_matches(" and more").to_owned() + others
                }
                _ => format!("{} of {key:.20}{others}", describe_rest(value, from)),
            }
        }
        _ => "the value".into(),
    }
}

/// The length of the value's JSON, or some number over `limit`, which is cheaper to find out.
pub fn size(value: &(impl Serialize + ?Sized), limit: usize) -> usize {
    struct Counter(usize, usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            if self.0 > self.1 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes.len()) }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0, limit);
    let _ = serde_json::to_writer(&mut counter, value);
    counter.0
}

impl Position {
    /// Grows with every byte, item and member that is finished.
    fn progress(&self) -> (usize, usize) {
        let within =
            self.unfinished.iter().map(|(_, position)| position.progress()).map(|(a, b)| a + b).sum();
        (self.next - self.unfinished.len(), within)
    }
}

impl Piece {
    fn cost(&self) -> usize {
        size(&self.value, usize::MAX) + self.asides.len() * ASIDE_NOTE_BYTES
    }
}

impl Aside {
    fn under(self, source: &str, shown: &str) -> Self {
        Self { source: format!("/{source}{}", self.source), shown: format!("/{shown}{}", self.shown), ..self }
    }
}

struct Member<'a> {
    index: usize,
    key: &'a str,
    value: &'a Value,
    from: Position,
}

fn pending_members<'a>(members: &'a Map<String, Value>, from: &Position) -> Vec<Member<'a>> {
    let mut unfinished = from.unfinished.iter().peekable();
    let pending = members.iter().enumerate().filter_map(|(index, (key, value))| {
        let from = match index >= from.next {
            true => Position::default(),
            false => unfinished.next_if(|(at, _)| *at == index)?.1.clone(),
        };
        Some(Member { index, key, value, from })
    });
    pending.collect()
}

struct Cutter {
    reply_bytes: usize,
}

impl Cutter {
    /// A list item over half a reply is shortened; any other waits for a piece that has room for it.
    fn largest_whole_item(&self) -> usize {
        self.reply_bytes / 2
    }

    fn shortened_item(&self) -> usize {
        (self.reply_bytes / 12).max(150)
    }

    /// A member is begun only with this much room, so that a large map is not shredded.
    fn least_share(&self) -> usize {
        (self.reply_bytes / 50).max(32)
    }

    fn take(&self, value: &Value, from: &Position, bytes: usize) -> Piece {
        match value {
            Value::String(text) => take_text(text, from.next, bytes),
            Value::Array(items) => self.take_items(items, from.next, bytes),
            Value::Object(members) => self.take_members(members, from, bytes),
            scalar => Piece { value: scalar.clone(), ..Piece::default() },
        }
    }

    fn take_items(&self, items: &[Value], start: usize, bytes: usize) -> Piece {
        let (mut shown, mut asides, mut room) = (Vec::new(), Vec::new(), bytes.saturating_sub(2));
        for (index, item) in items.iter().enumerate().skip(start) {
            let whole = size(item, self.reply_bytes);
            if whole < room {
                room -= whole + 1;
                shown.push(item.clone());
                continue;
            }
            if whole <= self.largest_whole_item() || room <= self.shortened_item() + ASIDE_NOTE_BYTES {
                break;
            }
            let mut piece = self.take(item, &Position::default(), self.shortened_item());
            piece.asides.extend(piece.rest.take().map(|rest| Aside {
                source: "".into(),
                shown: "".into(),
                rest,
            }));
            room = room.saturating_sub(piece.cost() + 1);
            let (source, place) = (index.to_string(), shown.len().to_string());
            asides.extend(piece.asides.into_iter().map(|aside| aside.under(&source, &place)));
            shown.push(piece.value);
        }
        let next = start + shown.len();
        let rest = (next < items.len()).then(|| Position { next, ..Position::default() });
        Piece { value: shown.into(), rest, asides }
    }

    /// Members share the room evenly. The smallest go first, and leave what they do not need to the others.
    fn take_members(&self, members: &Map<String, Value>, from: &Position, bytes: usize) -> Piece {
        let (mut admitted, mut waiting) = (Vec::new(), Vec::new());
        let (mut room, mut promised) = (bytes.saturating_sub(2), 0);
        for member in pending_members(members, from) {
            if waiting.is_empty() {
                let (label, whole) = (size(member.key, bytes) + 2, size(member.value, self.reply_bytes));
                let least = whole.min(self.least_share());
                if label + least + promised <= room {
                    (room, promised) = (room - label, promised + least);
                    admitted.push((whole, member));
                    continue;
                }
            }
            waiting.push(member);
        }

        admitted.sort_by_key(|(whole, _)| *whole);
        let mut pieces = Vec::new();
        for (sharers, (whole, member)) in (1..=admitted.len()).rev().zip(admitted) {
            let piece = match whole <= room / sharers && member.from == Position::default() {
                true => Piece { value: member.value.clone(), ..Piece::default() },
                false => self.take(member.value, &member.from, room / sharers),
            };
            room = room.saturating_sub(piece.cost());
            pieces.push((member, piece));
        }
        pieces.sort_by_key(|(member, _)| member.index);

        let next = waiting.first().map_or(members.len(), |member| member.index.max(from.next));
        let (mut shown, mut asides, mut unfinished) = (Map::new(), Vec::new(), Vec::new());
        for (Member { index, key, .. }, piece) in pieces {
            let step = key.replace('~', "~0").replace('/', "~1");
            asides.extend(piece.asides.into_iter().map(|aside| aside.under(&step, &step)));
            unfinished.extend(piece.rest.map(|rest| (index, rest)));
            shown.insert(key.to_owned(), piece.value);
        }
        let begun = waiting.into_iter().filter(|member| member.index < next);
        unfinished.extend(begun.map(|member| (member.index, member.from)));
        let rest = (next < members.len() || !unfinished.is_empty()).then_some(Position { next, unfinished });
        Piece { value: shown.into(), rest, asides }
    }
}

/// Ends after a line, or else a word, if one ends in the last quarter of the room.
fn take_text(text: &str, start: usize, bytes: usize) -> Piece {
    let text = &text[start..];
    let mut used = 2;
    let overflow = text.char_indices().find(|&(_, c)| {
        used += if c < ' ' || c == '"' || c == '\\' { size(&c, usize::MAX) - 2 } else { c.len_utf8() };
        used > bytes
    });
    let Some((limit, _)) = overflow else { return Piece { value: text.into(), ..Piece::default() } };
    let after = |mark| text[..limit].rfind(mark).map(|at| at + 1).filter(|&end| end > limit / 4 * 3);
    let end = after('\n').or_else(|| after(' ')).unwrap_or(limit);
    let rest = Some(Position { next: start + end, ..Position::default() });
    Piece { value: text[..end].into(), rest, asides: Vec::new() }
}
