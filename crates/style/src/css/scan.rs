//! Finds the boundaries of rules, declarations and values without tokenising what lies between them.
//!
//! <https://drafts.csswg.org/css-syntax/#parsing>

use std::borrow::Cow;

/// Bytes that open or close something in which a delimiter does not count.
const STRUCTURAL: [bool; 256] = {
    let bytes = b"{}()[]\"'\\/";
    let mut table = [false; 256];
    let mut i = 0;
    while i < bytes.len() {
        table[bytes[i] as usize] = true;
        i += 1;
    }
    table
};

/// The offset of the first wanted byte outside brackets, strings and comments, or else the length.
#[inline]
pub(crate) fn find(text: &str, wanted: impl Fn(u8) -> bool) -> usize {
    find_with(text, wanted, &mut Vec::new())
}

/// The text with the brackets closed that it leaves open, as the end of the input does.
pub(crate) fn closed(mut text: Cow<'_, str>) -> Cow<'_, str> {
    let mut closers = Vec::new();
    find_with(&text, |_| false, &mut closers);
    closers.into_iter().rev().for_each(|closer| text.to_mut().push(closer.into()));
    text
}

#[inline]
fn find_with(text: &str, wanted: impl Fn(u8) -> bool, closers: &mut Vec<u8>) -> usize {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        if wanted(byte) && closers.is_empty() {
            return at;
        }
        at += 1;
        if !STRUCTURAL[usize::from(byte)] {
            continue;
        }
        match byte {
            b'\\' => at += 1,
            b'"' | b'\'' => at = skip_past(bytes, at, |b| b == byte || b == b'\n'),
            b'/' if bytes.get(at) == Some(&b'*') => at = comment_end(bytes, at + 1),
            b'(' if opens_unquoted_url(bytes, at) => at = skip_past(bytes, at, |b| b == b')'),
            b'(' => closers.push(b')'),
            b'[' => closers.push(b']'),
            b'{' => closers.push(b'}'),
            _ if closers.last() == Some(&byte) => closers.truncate(closers.len() - 1),
            _ => {}
        }
    }
    bytes.len()
}

fn skip_past(bytes: &[u8], mut at: usize, is_end: impl Fn(u8) -> bool) -> usize {
    while let Some(&byte) = bytes.get(at) {
        at += match byte {
            b'\\' if bytes[at..].starts_with(b"\\\r\n") => 3,
            b'\\' => 2,
            _ => 1,
        };
        if is_end(byte) {
            break;
        }
    }
    at
}

fn comment_end(bytes: &[u8], inside: usize) -> usize {
    memchr::memmem::find(&bytes[inside..], b"*/").map_or(bytes.len(), |end| inside + end + 2)
}

fn opens_unquoted_url(bytes: &[u8], inside: usize) -> bool {
    inside >= 4
        && bytes[inside - 4..inside].eq_ignore_ascii_case(b"url(")
        && !matches!(bytes[inside..].trim_ascii_start().first(), Some(b'"' | b'\''))
}

/// The text before the first wanted byte, and the text after it.
#[inline]
pub(crate) fn cut(text: &str, wanted: impl Fn(u8) -> bool) -> (&str, &str) {
    let at = find(text, wanted);
    (&text[..at], &text[(at + 1).min(text.len())..])
}

fn split(mut text: &str, wanted: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        (!text.is_empty()).then(|| {
            let part;
            (part, text) = cut(text, wanted);
            part.trim_ascii()
        })
    })
}

/// The members of a comma-separated list.
pub(crate) fn list(text: &str) -> impl Iterator<Item = &str> {
    split(text, |byte| byte == b',')
}

/// The space-separated components of a value.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    split(text, |byte| byte.is_ascii_whitespace()).filter(|word| !word.is_empty())
}

/// The name and the arguments of `name(arguments)`.
pub(crate) fn function(word: &str) -> Option<(&str, &str)> {
    word.strip_suffix(')')?.split_once('(')
}

pub(crate) fn without_comments(text: &str) -> Cow<'_, str> {
    if !text.contains("/*") {
        return text.into();
    }
    let mut kept = String::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (before, after) = rest.split_at(find(rest, |byte| byte == b'/'));
        kept.push_str(before);
        let skipped =
            if after.starts_with("/*") { comment_end(after.as_bytes(), 2) } else { after.len().min(1) };
        kept.push_str(if skipped == 1 { "/" } else { " " });
        rest = &after[skipped..];
    }
    kept.trim_ascii().to_owned().into()
}

/// A rule or a declaration.
pub(crate) struct Item<'a> {
    pub head: &'a str,
    /// What its braces hold, if it has any.
    pub body: Option<&'a str>,
}

/// The items of a sheet or, if `declarations` may occur, of a style rule's body.
pub(crate) fn items(mut text: &str, declarations: bool) -> impl Iterator<Item = Item<'_>> {
    std::iter::from_fn(move || {
        text = skip_filler(text);
        if text.is_empty() {
            return None;
        }
        let ends_at_semicolon = declarations || text.starts_with('@');
        let may_have_body = !(declarations && text.starts_with("--"));
        let end = find(text, |byte| (byte == b';' && ends_at_semicolon) || (byte == b'{' && may_have_body));
        let head = text[..end].trim_ascii_end();
        let has_body = text[end..].starts_with('{');
        text = &text[(end + 1).min(text.len())..];
        let body = has_body.then(|| {
            let body;
            (body, text) = cut(text, |byte| byte == b'}');
            body
        });
        Some(Item { head, body })
    })
}

fn skip_filler(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        if text.starts_with("/*") {
            text = &text[comment_end(text.as_bytes(), 2)..];
        } else if let Some(rest) = text.strip_prefix("<!--").or_else(|| text.strip_prefix("-->")) {
            text = rest;
        } else {
            return text;
        }
    }
}
