//! Reads the HTML tokens that need no correcting and are all there. Anything else is `None`, and is html5ever's.
//! <https://html.spec.whatwg.org/#tokenization>

use html5ever::data::NAMED_ENTITIES;
use html5ever::tokenizer::{Tag, TagKind, Token};
use memchr::{memchr2_iter, memchr3};

use crate::{Attribute, LocalName, QualName, StrTendril, ns};

pub struct PlainReader<'a> {
    source: &'a StrTendril,
    text: &'a str,
    pub at: usize,
    /// Reused, so that each tag gets a list of just its size.
    attrs: Vec<Attribute>,
}

impl<'a> PlainReader<'a> {
    /// `source` must hold no NUL.
    pub fn new(source: &'a StrTendril) -> Self {
        Self { source, text: source, at: 0, attrs: Vec::new() }
    }

    pub fn token(&mut self) -> Option<Token> {
        if self.eat(b'<') {
            return self.tag().map(Token::TagToken);
        }
        if self.eat(b'&') {
            return Some(Token::CharacterTokens(StrTendril::from_char(self.reference()?)));
        }
        self.skip_return();
        let text = self.text_until(b'<');
        (!text.is_empty()).then_some(Token::CharacterTokens(text))
    }

    /// Text in a `script` or `style`, up to what may start its end tag or an escape.
    pub fn code(&mut self) -> Option<Token> {
        self.skip_return();
        let rest = self.rest();
        let may_start = |at: usize, mark: &[u8]| {
            rest[at..].iter().zip(mark).all(|(byte, wanted)| byte.eq_ignore_ascii_case(wanted))
        };
        let may_end = |&at: &usize| {
            [&b"\r"[..], b"</script", b"</style", b"<!--"].into_iter().any(|mark| may_start(at, mark))
        };
        let length = memchr2_iter(b'<', b'\r', rest).find(may_end).unwrap_or(rest.len());
        (length > 0).then(|| Token::CharacterTokens(self.take(length)))
    }

    fn tag(&mut self) -> Option<Tag> {
        let kind = if self.eat(b'/') { TagKind::EndTag } else { TagKind::StartTag };
        let name = self.name().filter(|name| !may_steer_tokenizer(name))?;
        self.attrs.clear();
        while !self.take_while(|byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r')).is_empty()
            && let Some(name) = self.name()
        {
            let name = QualName::new(None, ns!(), LocalName::from(name));
            if self.attrs.iter().any(|earlier| earlier.name == name) {
                return None;
            }
            let value = if self.eat(b'=') { self.quoted()? } else { StrTendril::new() };
            self.attrs.push(Attribute { name, value });
        }
        let self_closing = self.eat(b'/');
        let mut attrs = Vec::with_capacity(self.attrs.len());
        attrs.append(&mut self.attrs);
        self.eat(b'>').then(|| Tag {
            kind,
            name: name.into(),
            self_closing,
            attrs,
            had_duplicate_attributes: false,
        })
    }

    fn name(&mut self) -> Option<&'a str> {
        self.rest().first().filter(|byte| byte.is_ascii_lowercase())?;
        Some(self.take_while(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b':')))
    }

    fn quoted(&mut self) -> Option<StrTendril> {
        let quote = [b'"', b'\''].into_iter().find(|&quote| self.eat(quote))?;
        let mut value = self.text_until(quote);
        while self.eat(b'&') {
            // In a value, `&copy=1` is a URL's parameter.
            let is_parameter = self.rest().iter().find(|byte| !byte.is_ascii_alphanumeric()) == Some(&b'=');
            value.push_char(if is_parameter { '&' } else { self.reference()? });
            value.push_tendril(&self.text_until(quote));
        }
        self.eat(quote).then_some(value)
    }

    /// What follows an `&`, if it ends in `;` and stands for one ordinary character.
    fn reference(&mut self) -> Option<char> {
        let start = self.at;
        let radix = self.eat(b'#').then(|| if self.eat(b'x') { 16 } else { 10 });
        let digits = self.take_while(|byte| byte.is_ascii_alphanumeric());
        self.eat(b';').then_some(())?;
        let code = match radix {
            Some(radix) => u32::from_str_radix(digits, radix).ok()?,
            None => NAMED_ENTITIES.get(&self.text[start..self.at]).filter(|(_, second)| *second == 0)?.0,
        };
        char::from_u32(code).filter(|character| !character.is_control())
    }

    fn text_until(&mut self, end: u8) -> StrTendril {
        let rest = self.rest();
        self.take(memchr3(end, b'&', b'\r', rest).unwrap_or(rest.len()))
    }

    fn skip_return(&mut self) {
        self.at += usize::from(self.rest().starts_with(b"\r\n"));
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn take(&mut self, length: usize) -> StrTendril {
        self.at += length;
        self.source.subtendril((self.at - length) as u32, length as u32)
    }

    fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.bytes().position(|byte| !accept(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.text.as_bytes().get(self.at) == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }
}

/// After these tags, the tree builder may have something to say to the tokenizer.
fn may_steer_tokenizer(tag: &str) -> bool {
    matches!(
        tag,
        "iframe"
            | "meta"
            | "noembed"
            | "noframes"
            | "noscript"
            | "plaintext"
            | "script"
            | "style"
            | "textarea"
            | "title"
            | "xmp"
    )
}
