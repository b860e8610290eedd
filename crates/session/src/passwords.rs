//! Keeps the passwords that a session has entered out of its results, however a page or a server has encoded them.
//!
//! A password that could be an ordinary word or number is masked only as the value of a URL parameter meant for one.

use std::borrow::Cow;
use std::ops::Range;

use dom::TagScanner;
use percent_encoding::percent_decode_str;
use url::Url;

pub(crate) const MASK: &str = "[REDACTED]";
const MAX_REMEMBERED: usize = 64;
/// With this many characters, of which some are letters and some neither letters nor spaces, a password is no word.
const DISTINCTIVE_CHARS: usize = 6;
const PARAMETER_WORDS: [&str; 5] = ["pw", "pass", "secret", "pin", "credential"];

#[derive(Default)]
pub(crate) struct Passwords(Vec<Password>);

#[derive(PartialEq)]
struct Password {
    field: String,
    value: String,
}

impl Passwords {
    pub fn note(&mut self, field: &str, value: &str) {
        let password = Password { field: field.into(), value: value.into() };
        if !value.is_empty() {
            self.0.retain(|known| *known != password);
            self.0.push(password);
            self.0.drain(..self.0.len().saturating_sub(MAX_REMEMBERED));
        }
    }

    /// The password in a URL's authority.
    pub fn note_login(&mut self, url: &Url) {
        self.note("", &percent_decode_str(url.password().unwrap_or_default()).decode_utf8_lossy());
    }

    pub fn mask_text(&self, mut text: String) -> String {
        // The latest first, since an earlier one may be its beginning, typed key by key.
        for password in self.0.iter().rev() {
            if let Cow::Owned(masked) = mask_ranges(&text, password.places(&text)) {
                text = masked;
            }
        }
        text
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Password {
    fn is_distinctive(&self) -> bool {
        let has = |wanted: fn(char) -> bool| self.value.contains(wanted);
        self.value.chars().count() >= DISTINCTIVE_CHARS
            && has(char::is_alphabetic)
            && has(|c| !c.is_alphabetic() && c != ' ')
    }

    fn places(&self, text: &str) -> Vec<Range<usize>> {
        let (mut places, anywhere) = (Vec::<Range<usize>>::new(), self.is_distinctive());
        for start in memchr::memchr3_iter(self.value.as_bytes()[0], b'%', b'+', text.as_bytes()) {
            if places.last().is_none_or(|last| last.end <= start)
                && let Some(rest) = strip_encoded(&text.as_bytes()[start..], self.value.as_bytes())
                && !rest.first().is_some_and(u8::is_ascii_alphanumeric)
                && (anywhere || self.is_parameter(&text[..start]))
            {
                places.push(start..text.len() - rest.len());
            }
        }
        places
    }

    /// Whether the text ends with the name of a parameter for this password, and `=`.
    fn is_parameter(&self, before: &str) -> bool {
        let tail =
            &before[before.ceil_char_boundary(before.len().saturating_sub(3 * self.field.len() + 64))..];
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().replace('+', " ");
        let tail = decode(&decode(tail));
        let name = tail.strip_suffix('=').and_then(|tail| tail.rsplit_once(['?', '&', '#', ';']));
        name.is_some_and(|(_, name)| {
            name == self.field || PARAMETER_WORDS.iter().any(|word| name.to_lowercase().contains(word))
        })
    }
}

/// The rest of `text`, if it starts with `wanted`, plain or percent-encoded any number of times.
fn strip_encoded<'a>(mut text: &'a [u8], mut wanted: &[u8]) -> Option<&'a [u8]> {
    while let [byte, others @ ..] = wanted {
        let fits = |found: u8| found == *byte || (found == b'+' && *byte == b' ');
        wanted = others;
        text = match (escape(text), text) {
            // A legacy encoding has other bytes for what is not ASCII, and more or fewer of them.
            (Some((0x80.., mut rest)), _) if !byte.is_ascii() => {
                while let Some((0x80.., after)) = escape(rest) {
                    rest = after;
                }
                wanted = &wanted[wanted.iter().take_while(|byte| !byte.is_ascii()).count()..];
                rest
            }
            (Some((found, rest)), _) if fits(found) => rest,
            (_, [b'%', rest @ ..]) if *byte == b'%' && !wanted.starts_with(b"25") => without_reencoding(rest),
            (_, [found, rest @ ..]) if fits(*found) => rest,
            _ => return None,
        };
    }
    Some(text)
}

/// The byte that a leading `%41` or `%2541` stands for, and the rest.
fn escape(text: &[u8]) -> Option<(u8, &[u8])> {
    let (pair, rest) = without_reencoding(text.strip_prefix(b"%")?).split_at_checked(2)?;
    Some((u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()?, rest))
}

/// Each further round of encoding puts `25` after a `%`.
fn without_reencoding(mut after_percent: &[u8]) -> &[u8] {
    while let Some(rest) = after_percent.strip_prefix(b"25") {
        after_percent = rest;
    }
    after_percent
}

/// HTML source with the `value` attribute of each password input masked, and every other byte kept.
pub(crate) fn mask_source(html: &str) -> Cow<'_, str> {
    let mut values = Vec::new();
    // Templates in scripts and comments count too, so each `<` is tried by itself.
    for start in memchr::memchr_iter(b'<', html.as_bytes()) {
        let tag = &html.as_bytes()[start..];
        let is_input = tag.get(..6).is_some_and(|name| name.eq_ignore_ascii_case(b"<input"));
        if !is_input || start < values.last().map_or(0, |(end, _)| *end) {
            continue;
        }
        let mut scanner = TagScanner::new(tag);
        scanner.next_tag();
        let attributes: Vec<_> = std::iter::from_fn(|| scanner.next_attribute()).collect();
        let named = |wanted: &[u8]| {
            attributes.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|attr| attr.1)
        };
        let value = named(b"value").filter(|value| {
            !value.is_empty() && named(b"type").is_some_and(|kind| kind.eq_ignore_ascii_case(b"password"))
        });
        let place = value.map(|value| (value.as_ptr().addr() - html.as_ptr().addr(), value.len()));
        values.push((start + scanner.position, place.map(|(at, length)| at..at + length)));
    }
    mask_ranges(html, values.into_iter().filter_map(|(_, place)| place).collect())
}

fn mask_ranges(text: &str, ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    let (mut masked, mut copied) = (String::new(), 0);
    for range in ranges {
        masked.extend([&text[copied..range.start], MASK]);
        copied = range.end;
    }
    if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(password: &str, text: &str) -> String {
        let mut passwords = Passwords::default();
        passwords.note("word", password);
        passwords.mask_text(text.into()).replace(MASK, "*")
    }

    #[test]
    fn only_the_value_of_a_password_input_is_masked() {
        let html = r#"<p>open <INPUT title="a>b" VALUE = 'open' type=Password><input value=open><input type=password value"#;
        assert_eq!(mask_source(html), html.replace("'open'", "'[REDACTED]'"));
    }

    #[test]
    fn an_ordinary_word_is_masked_only_in_a_parameter_for_passwords() {
        assert_eq!(
            masked("open", "open /in?u=open&word=open#top /?next=%2Fin%3Fpwd%3Dopen /?pw=opener"),
            "open /in?u=open&word=*#top /?next=%2Fin%3Fpwd%3D* /?pw=opener"
        );
    }

    #[test]
    fn any_other_is_masked_everywhere_and_in_any_encoding() {
        assert_eq!(
            masked("tang 4&é%", "tang 4&é% ?a=tang+4%26%C3%A9%25 ?b=tang%25204%2526%25E9%2525"),
            "* ?a=* ?b=*"
        );
    }
}
