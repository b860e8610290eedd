//! Hashes of the names that a selector requires, read from its text so that most selectors are never parsed.
//!
//! Keys only rule a selector out. Missing one, or two names sharing one, costs time but changes no result.

use dom::{Dom, NodeId};

use crate::css::scan;

/// From the least selective to the most.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Tag,
    Attribute,
    Class,
    Id,
}

/// The kind in the top two bits, so that a greater key is a more selective one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u32);

impl Key {
    /// Ignores ASCII case, as quirks mode does, and backslashes, which escape punctuation.
    pub fn new(kind: Kind, name: &str) -> Key {
        let step =
            |hash: u32, byte: u8| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193);
        Key((kind as u32) << 30 | name.bytes().filter(|&byte| byte != b'\\').fold(0x811c_9dc5, step) >> 2)
    }

    pub fn is_id(self) -> bool {
        self.0 >> 30 == Kind::Id as u32
    }

    /// Whether few elements are likely to have it.
    pub fn is_selective(self) -> bool {
        self.0 >> 30 >= Kind::Class as u32
    }

    pub fn all_of(dom: &Dom, element: NodeId) -> Vec<Key> {
        let classes = dom.classes(element);
        let mut keys = Vec::with_capacity(16);
        keys.push(Key::new(Kind::Tag, dom.local_name(element)));
        keys.extend(dom.attr(element, "id").map(|id| Key::new(Kind::Id, id)));
        keys.extend(classes.map(|class| Key::new(Kind::Class, class)));
        keys.extend(
            dom.attrs(element).iter().map(|attribute| Key::new(Kind::Attribute, &attribute.name.local)),
        );
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

/// A Bloom filter of the keys of an element's ancestors.
#[derive(Clone, Default)]
pub(super) struct Filter([u64; 8]);

impl Filter {
    fn bits(key: Key) -> [usize; 2] {
        [key.0 as usize % 512, (key.0 >> 18) as usize % 512]
    }

    pub fn insert(&mut self, key: Key) {
        Filter::bits(key).iter().for_each(|bit| self.0[bit / 64] |= 1 << (bit % 64));
    }

    pub fn may_contain(&self, key: Key) -> bool {
        Filter::bits(key).iter().all(|bit| self.0[bit / 64] & 1 << (bit % 64) != 0)
    }
}

/// What a selector styles, seen from the tree that its sheet is in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Element,
    Host,
    Slotted,
    Part,
    PseudoElement,
}

/// What one complex selector requires.
pub(super) struct Keys {
    pub target: Target,
    pub subject: Option<Key>,
    /// Of the nearest ancestors that the selector names, nearest first.
    pub ancestors: [Option<Key>; 3],
}

impl Keys {
    /// `nesting` is the key that `&` implies.
    pub fn of(selector: &str, nesting: Option<Key>) -> Keys {
        let is_combinator = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b'>' | b'+' | b'~');
        let mut keys = Keys { target: Target::Element, subject: None, ancestors: [None; 3] };
        let mut rest = selector;
        while !rest.is_empty() {
            let (compound, after) = rest.split_at(scan::find(rest, is_combinator));
            let combinator;
            (combinator, rest) =
                after.split_at(after.bytes().take_while(|&byte| is_combinator(byte)).count());
            let (key, target) = read_compound(compound, nesting);
            if rest.is_empty() {
                (keys.subject, keys.target) = (key, target);
            } else if key.is_some() && !combinator.contains(['+', '~']) {
                keys.ancestors = [key, keys.ancestors[0], keys.ancestors[1]];
            }
        }
        if has_hex_escape(selector) {
            (keys.subject, keys.ancestors) = (None, [None; 3]);
        }
        keys
    }
}

/// The keys of the classes and attributes that a piece of a selector names, at any depth.
pub(super) fn labels_in(text: &str) -> impl Iterator<Item = Key> {
    text.match_indices(['.', '[']).map(|(at, sigil)| {
        let kind = if sigil == "." { Kind::Class } else { Kind::Attribute };
        Key::new(kind, split_name(text[at + 1..].trim_ascii_start()).0)
    })
}

fn has_hex_escape(selector: &str) -> bool {
    let bytes = selector.as_bytes();
    memchr::memchr_iter(b'\\', bytes).any(|at| bytes.get(at + 1).is_some_and(u8::is_ascii_hexdigit))
}

/// The most selective key of a compound selector.
fn read_compound(mut rest: &str, nesting: Option<Key>) -> (Option<Key>, Target) {
    let (mut best, mut target) = (None, Target::Element);
    while let Some(first) = rest.bytes().next() {
        let sigils =
            if rest.starts_with("::") { 2 } else { usize::from(!is_name_byte(first) && first != b'\\') };
        let name;
        (name, rest) = split_name(&rest[sigils..]);
        let key = match first {
            b'#' => Some(Key::new(Kind::Id, name)),
            b'.' => Some(Key::new(Kind::Class, name)),
            b'&' => nesting,
            b'[' => {
                let is_whole_name = !name.is_empty() && (!rest.starts_with('|') || rest.starts_with("|="));
                rest = scan::cut(rest, |byte| byte == b']').1;
                is_whole_name.then(|| Key::new(Kind::Attribute, name))
            }
            b':' => {
                let argument;
                (argument, rest) =
                    rest.strip_prefix('(').map_or(("", rest), |rest| scan::cut(rest, |byte| byte == b')'));
                target = match name {
                    "host" => Target::Host,
                    "where" | "is"
                        if argument.starts_with(":host") && !argument.contains([' ', ',', '>']) =>
                    {
                        Target::Host
                    }
                    "slotted" => Target::Slotted,
                    "part" => Target::Part,
                    _ if sigils == 2 || matches!(name, "before" | "after") => Target::PseudoElement,
                    _ => target,
                };
                // With no parentheses inside, this recurses only once.
                let is_one_selector = matches!(name, "is" | "where") && !argument.contains([',', '(']);
                is_one_selector.then(|| Keys::of(argument.trim_ascii(), nesting).subject).flatten()
            }
            // What stands before a bar is a namespace's prefix.
            _ => (!name.is_empty() && !rest.starts_with('|')).then(|| Key::new(Kind::Tag, name)),
        };
        best = best.max(key);
    }
    (best, target)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | 0x80..)
}

fn split_name(text: &str) -> (&str, &str) {
    let mut is_escaped = false;
    let in_name = |&byte: &u8| {
        let belongs = is_escaped || byte == b'\\' || is_name_byte(byte);
        is_escaped = !is_escaped && byte == b'\\';
        belongs
    };
    text.split_at(text.bytes().take_while(in_name).count())
}
