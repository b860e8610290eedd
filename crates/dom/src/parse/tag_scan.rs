//! A rough scan for tags and their attributes in source, for what cannot wait for the tokenizer or needs positions.
//! <https://html.spec.whatwg.org/#prescan-a-byte-stream-to-determine-its-encoding>

use std::ops::Range;

/// A tag may have this many attributes. The tokenizers compare each with all before it.
const MAX_ATTRIBUTES: usize = 4096;

pub struct TagScanner<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> TagScanner<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.position).copied()
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.bytes[self.position..];
        let taken = &rest[..rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len())];
        self.position += taken.len();
        taken
    }

    fn skip_past(&mut self, needle: &[u8]) -> Option<&'a [u8]> {
        let rest = &self.bytes[self.position..];
        let found = memchr::memmem::find(rest, needle);
        self.position += found.map_or(rest.len(), |at| at + needle.len());
        found.map(|at| &rest[..at])
    }

    /// Moves past the name of the next tag outside comments, and gives it; an end tag's starts with `/`.
    pub fn next_tag(&mut self) -> Option<&'a [u8]> {
        loop {
            self.skip_past(b"<")?;
            let start = self.position;
            match self.bytes[start..] {
                [b'!', b'-', b'-', ..] => _ = self.skip_past(b"-->")?,
                [b'/', letter, ..] | [letter, ..] if letter.is_ascii_alphabetic() => {
                    self.position += 1;
                    self.take_while(|byte| !ends_name(byte));
                    return Some(&self.bytes[start..self.position]);
                }
                _ => {}
            }
        }
    }

    /// Moves past the text of an element such as `script` and the `</` that ends it.
    pub fn skip_raw_text(&mut self, tag: &[u8]) {
        while self.skip_past(b"</").is_some() {
            if self.bytes[self.position..].get(..tag.len()).is_some_and(|name| name.eq_ignore_ascii_case(tag))
            {
                return;
            }
        }
    }

    /// The current tag's next attribute, as name and value. At the tag's end, stays before the `>`.
    pub fn next_attribute(&mut self) -> Option<(&'a [u8], &'a [u8])> {
        self.take_while(|byte| byte.is_ascii_whitespace() || byte == b'/');
        self.peek().filter(|&byte| byte != b'>')?;
        let start = self.position;
        self.position += 1;
        self.take_while(|byte| !ends_name(byte) && byte != b'=');
        let name = &self.bytes[start..self.position];
        self.take_while(|byte| byte.is_ascii_whitespace());
        if self.peek() != Some(b'=') {
            return Some((name, b""));
        }
        self.position += 1;
        self.take_while(|byte| byte.is_ascii_whitespace());
        let value = match self.peek()? {
            quote @ (b'"' | b'\'') => {
                self.position += 1;
                self.skip_past(&[quote])?
            }
            _ => self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'>'),
        };
        Some((name, value))
    }
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>')
}

/// If the tag that is open at `fed` has too many attributes: the span of those to leave out, all after `fed`.
pub fn excess_attributes(text: &str, fed: usize) -> Option<Range<usize>> {
    let mut scanner = TagScanner::new(text.as_bytes());
    while scanner.next_tag().is_some() && scanner.position < fed {
        let (mut count, mut excess) = (0, None);
        while scanner.next_attribute().is_some() {
            count += 1;
            if count >= MAX_ATTRIBUTES && scanner.position >= fed {
                excess.get_or_insert(scanner.position);
            }
        }
        if let Some(start) = excess {
            let end = scanner.position - usize::from(text[..scanner.position].ends_with('/'));
            return (start < end).then_some(start..end);
        }
    }
    None
}
