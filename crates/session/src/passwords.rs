//! Masks passwords in the two places that readers do not see: URL parameters and the page's source.
//!
//! Only the place that holds a password is masked, never the word itself: it may be an ordinary one.

use std::borrow::Cow;
use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::{Url, form_urlencoded};

pub(crate) const MASK: &str = "[REDACTED]";
const URL_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const MAX_REMEMBERED: usize = 64;

/// The query parameters in which this session has sent a password.
#[derive(Default)]
pub(crate) struct SentPasswords {
    parameters: Vec<Parameter>,
}

#[derive(PartialEq)]
struct Parameter {
    /// `name=`
    lead: String,
    value: String,
}

impl SentPasswords {
    pub fn remember(&mut self, url: &Url, names: &[String]) {
        for (name, value) in url.query().unwrap_or("").split('&').filter_map(|pair| pair.split_once('=')) {
            let is_secret =
                form_urlencoded::parse(name.as_bytes()).any(|(name, _)| names.iter().any(|n| *n == name));
            if is_secret && !value.is_empty() {
                let plain = Parameter { lead: format!("{name}="), value: value.into() };
                // As it looks inside another URL's parameter, such as `?next=`.
                let encode = |text| utf8_percent_encode(text, URL_COMPONENT).to_string();
                let nested = Parameter { lead: encode(&plain.lead), value: encode(&plain.value) };
                self.parameters.retain(|known| *known != plain && *known != nested);
                self.parameters.extend([plain, nested]);
            }
        }
        self.parameters.drain(..self.parameters.len().saturating_sub(MAX_REMEMBERED));
    }

    pub fn mask_text(&self, mut text: String) -> String {
        for Parameter { lead, value } in &self.parameters {
            let pair = format!("{lead}{value}");
            let starts_parameter =
                |before: &str| ["?", "&", "&amp;", "%3F", "%26"].iter().any(|s| before.ends_with(s));
            let values = text
                .match_indices(&pair)
                .filter(|(at, _)| starts_parameter(&text[..*at]))
                .filter(|(at, _)| !text[at + pair.len()..].starts_with(|c: char| c.is_ascii_alphanumeric()))
                .map(|(at, _)| at + lead.len()..at + pair.len());
            if let Cow::Owned(masked) = mask_ranges(&text, values) {
                text = masked;
            }
        }
        text
    }

    pub fn mask_json(&self, value: &mut Value) {
        if self.parameters.is_empty() {
            return;
        }
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) => *text = self.mask_text(std::mem::take(text)),
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => pending.extend(members.values_mut()),
                _ => {}
            }
        }
    }
}

/// HTML source with the `value` attribute of each password input masked, and every other byte kept.
pub(crate) fn mask_source(html: &str) -> Cow<'_, str> {
    let bytes = html.as_bytes();
    let (mut values, mut at) = (Vec::new(), 0);
    while let Some(found) = memchr::memchr(b'<', &bytes[at..]) {
        at += found + 1;
        if bytes.get(at..at + 5).is_some_and(|name| name.eq_ignore_ascii_case(b"input")) {
            let mut tag = Attributes { bytes, at: at + 5 };
            let attributes: Vec<_> = tag.by_ref().collect();
            let named = |wanted: &'static str| {
                attributes.iter().filter(move |(name, _)| html[name.clone()].eq_ignore_ascii_case(wanted))
            };
            if named("type").any(|(_, value)| html[value.clone()].eq_ignore_ascii_case("password")) {
                values
                    .extend(named("value").map(|(_, value)| value.clone()).filter(|value| !value.is_empty()));
            }
            at = tag.at;
        }
    }
    mask_ranges(html, values.into_iter())
}

/// The name and value ranges of one tag. The parser keeps no source positions, hence this scanner.
struct Attributes<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Attributes<'_> {
    fn advance_while(&mut self, wanted: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.bytes[start..].iter().take_while(|&&byte| wanted(byte)).count();
        start..self.at
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let found = self.bytes.get(self.at) == Some(&wanted);
        self.at += usize::from(found);
        found
    }
}

impl Iterator for Attributes<'_> {
    type Item = (Range<usize>, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        self.advance_while(|byte| byte.is_ascii_whitespace() || byte == b'/');
        self.bytes.get(self.at).filter(|&&byte| byte != b'>')?;
        let name = self.advance_while(|byte| !byte.is_ascii_whitespace() && !b"/>=".contains(&byte));
        self.advance_while(|byte| byte.is_ascii_whitespace());
        if !self.eat(b'=') {
            return Some((name, self.at..self.at));
        }
        self.advance_while(|byte| byte.is_ascii_whitespace());
        let Some(quote) = [b'"', b'\''].into_iter().find(|&quote| self.eat(quote)) else {
            return Some((name, self.advance_while(|byte| !byte.is_ascii_whitespace() && byte != b'>')));
        };
        let value = self.advance_while(|byte| byte != quote);
        self.eat(quote);
        Some((name, value))
    }
}

fn mask_ranges(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> Cow<'_, str> {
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

    #[test]
    fn only_the_value_of_a_password_input_is_masked() {
        let html = r#"<p>open <INPUT title="a>b" VALUE = 'open' type=Password><input value=open><input type=password value"#;
        assert_eq!(mask_source(html), html.replace("'open'", "'[REDACTED]'"));
    }

    #[test]
    fn only_the_parameter_that_carried_a_password_is_masked() {
        let mut sent = SentPasswords::default();
        sent.remember(&Url::parse("http://a.test/in?u=open&pw=open").unwrap(), &["pw".into()]);
        let masked =
            sent.mask_text("open /in?u=open&pw=open#top /?next=%2Fin%3Fpw%3Dopen /?pw=opener".into());
        assert_eq!(masked, "open /in?u=open&pw=[REDACTED]#top /?next=%2Fin%3Fpw%3D[REDACTED] /?pw=opener");
    }
}
