//! html5ever's tokenizer, with a short cut for plain text and plainly written tags, which are most of a page.
//!
//! html5ever reads tags a character at a time. The short cut takes them as slices, and leaves it everything else.
//! Its state is private, but it is known to be between tokens when the `>` that it was last given completed one.

use std::cell::Cell;

use html5ever::TokenizerResult;
use html5ever::buffer_queue::BufferQueue;
use html5ever::tokenizer::states::State;
use html5ever::tokenizer::{Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts};
use memchr::{memchr, memmem};

use super::html_plain::PlainReader;
use crate::{StrTendril, local_name};

/// Where in the source html5ever is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    BetweenTokens,
    /// In a `script` or `style`, of which html5ever has read nothing.
    Code,
    /// Probably in a script or the like, where `>` is common and ends nothing.
    RawText,
    Unknown,
}

/// Notes where each tag, comment or doctype leaves the tokenizer.
struct Watched<S> {
    sink: S,
    place_after: Cell<Option<Place>>,
}

impl<S: TokenSink> TokenSink for Watched<S> {
    type Handle = S::Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<S::Handle> {
        let is_markup = matches!(token, Token::TagToken(_) | Token::CommentToken(_) | Token::DoctypeToken(_));
        let is_code = matches!(&token, Token::TagToken(tag) if matches!(tag.name, local_name!("script") | local_name!("style")));
        let result = self.sink.process_token(token, line);
        if is_markup {
            self.place_after.set(Some(match result {
                TokenSinkResult::RawData(_) if is_code => Place::Code,
                TokenSinkResult::RawData(_) | TokenSinkResult::Plaintext => Place::RawText,
                _ => Place::BetweenTokens,
            }));
        }
        result
    }

    fn end(&self) {
        self.sink.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.sink.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

pub struct HtmlTokenizer<S> {
    full: Tokenizer<Watched<S>>,
    /// The piece that `full` is reading.
    piece: BufferQueue,
    place: Cell<Place>,
}

impl<S: TokenSink> HtmlTokenizer<S> {
    pub fn new(sink: S, initial_state: State) -> Self {
        let options =
            TokenizerOpts { discard_bom: false, initial_state: Some(initial_state), ..Default::default() };
        Self {
            full: Tokenizer::new(Watched { sink, place_after: Cell::new(None) }, options),
            piece: BufferQueue::default(),
            place: Cell::new(if initial_state == State::Data {
                Place::BetweenTokens
            } else {
                Place::RawText
            }),
        }
    }

    pub fn sink(&self) -> &S {
        &self.full.sink.sink
    }

    pub fn end(&self) {
        self.full.end();
    }

    /// Stops after a script, leaving the rest in `input`.
    pub fn feed(&self, input: &BufferQueue) -> TokenizerResult<S::Handle> {
        while let Some(mut text) = input.pop_front() {
            let has_nul = memchr(0, text.as_bytes()).is_some();
            while !text.is_empty() {
                if !has_nul {
                    text.pop_front(self.take_plain(&text) as u32);
                }
                if let Some(script) = self.take_piece(&mut text) {
                    input.push_front(text);
                    let unread: Vec<_> = std::iter::from_fn(|| self.piece.pop_front()).collect();
                    unread.into_iter().rev().for_each(|text| input.push_front(text));
                    return TokenizerResult::Script(script);
                }
            }
        }
        TokenizerResult::Done
    }

    /// Sends the plain tokens at the start of `text`, and gives their length.
    fn take_plain(&self, text: &StrTendril) -> usize {
        let mut reader = PlainReader::new(text);
        loop {
            let start = reader.at;
            let token = match self.place.get() {
                Place::BetweenTokens => reader.token(),
                Place::Code => reader.code(),
                Place::RawText | Place::Unknown => None,
            };
            let Some(token) = token else { return start };
            let _continues = self.sink().process_token(token, 1);
        }
    }

    /// Has html5ever read up to the next place where a token may end. Gives the script that it stopped at.
    fn take_piece(&self, text: &mut StrTendril) -> Option<S::Handle> {
        if text.is_empty() {
            return None;
        }
        let (bytes, was_raw) = (text.as_bytes(), matches!(self.place.get(), Place::Code | Place::RawText));
        let raw_length = if was_raw { memmem::find(bytes, b"</").unwrap_or(bytes.len()) } else { 0 };
        let length = match raw_length {
            0 => memchr(b'>', bytes).map_or(bytes.len(), |at| at + 1),
            _ => raw_length,
        };
        self.piece.push_back(text.subtendril(0, length as u32));
        text.pop_front(length as u32);
        let script = loop {
            match self.full.feed(&self.piece) {
                TokenizerResult::Done => break None,
                TokenizerResult::Script(script) => break Some(script),
                // The text is already decoded.
                TokenizerResult::EncodingIndicator(_) => {}
            }
        };
        self.place.set(match self.full.sink.place_after.take() {
            Some(place) if raw_length == 0 => place,
            None if was_raw => Place::RawText,
            _ => Place::Unknown,
        });
        script
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use html5ever::tokenizer::states::RawKind;
    use html5ever::tokenizer::{Tag, TagKind};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Writes down its tokens, and steers the tokenizer as a tree builder would.
    #[derive(Default)]
    struct Record(RefCell<String>);

    impl TokenSink for Record {
        type Handle = ();

        fn process_token(&self, token: Token, _: u64) -> TokenSinkResult<()> {
            let mut record = self.0.borrow_mut();
            match token {
                Token::ParseError(_) => {}
                Token::CharacterTokens(text) => record.push_str(&text),
                Token::CommentToken(text) => record.push_str(&format!("[comment {text}]")),
                Token::DoctypeToken(_) => record.push_str("[doctype]"),
                Token::TagToken(Tag { kind, name, self_closing, attrs, .. }) => {
                    let attrs: Vec<_> = attrs.iter().map(|attr| (&*attr.name.local, &*attr.value)).collect();
                    record.push_str(&format!("[{kind:?} {name} {attrs:?} {self_closing}]"));
                    match (kind, &*name) {
                        (TagKind::StartTag, "script") => {
                            return TokenSinkResult::RawData(RawKind::ScriptData);
                        }
                        (TagKind::StartTag, "style") => return TokenSinkResult::RawData(RawKind::Rawtext),
                        (TagKind::StartTag, "title") => return TokenSinkResult::RawData(RawKind::Rcdata),
                        (TagKind::EndTag, "script") => return TokenSinkResult::Script(()),
                        _ => {}
                    }
                }
                other => record.push_str(&format!("[{other:?}]")),
            }
            TokenSinkResult::Continue
        }
    }

    fn feed_all(chunks: &[String], feed: impl Fn(&BufferQueue) -> TokenizerResult<()>) {
        for chunk in chunks {
            let queue = BufferQueue::default();
            queue.push_back(chunk.as_str().into());
            while !matches!(feed(&queue), TokenizerResult::Done) {}
        }
    }

    #[rustfmt::skip]
    const PARTS: &[&str] = &[
        "<", ">", "/", "=", "\"", "'", " ", "\n", "\r", "\r\n", "\0", "&", "&amp;", "&am", "é", "a", "B", "-", "<p", "<p>",
        "</p>", "</p", " a", " a=\"1\"", " b='>'", " c=d", "/>", "<a href=\"/x\" id=\"y\">", "<!--", "-->", "<!doctype", "<!",
        "<?", "<script>", "</script>", "/script>", "</script", "<title>", "</title>", "<![CDATA[", "]]>",
        "<style>", "</style>", "</STYLE>", "</sc", "ript>", "</", "<a b=\"", "\">", "&copy", "&notit;", "&nvlt;", "&#", "&#x", "39", "150", "d800",
        "0", ";", "&#13;", "&#xFFFE;", "&#233;", "&#1114112;", "&Tab;",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 8000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_short_cut_changes_no_token(
            chunks in prop::collection::vec(prop::collection::vec(prop::sample::select(PARTS), 0..24), 1..4)
        ) {
            let chunks: Vec<String> = chunks.iter().map(|parts| parts.concat()).collect();
            let plain = Tokenizer::new(Record::default(), TokenizerOpts::default());
            feed_all(&chunks, |queue| plain.feed(queue));
            plain.end();
            let ours = HtmlTokenizer::new(Record::default(), State::Data);
            feed_all(&chunks, |queue| ours.feed(queue));
            ours.end();
            prop_assert_eq!(ours.sink().0.take(), plain.sink.0.take());
        }
    }
}
