//! The inline Markdown of one block: words, emphasis and links.

use super::escape;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Mark {
    Strong,
    Emphasis,
    Deleted,
    /// With its escaped destination.
    Link(String),
}

impl Mark {
    fn opener(&self) -> &'static str {
        match self {
            Self::Strong => "**",
            Self::Emphasis => "*",
            Self::Deleted => "~~",
            Self::Link(_) => "[",
        }
    }
}

struct Span {
    mark: Mark,
    /// Its opener is in the text, so its closer is owed.
    written: bool,
    /// A link around a whole card is given once, not on each of its lines.
    spent: bool,
}

/// Delimiters are written only around words, so that they never enclose space or nothing.
#[derive(Default)]
pub(super) struct Inline {
    text: String,
    spans: Vec<Span>,
    separator: &'static str,
    has_words: bool,
    /// The mark whose closer ends the text.
    just_closed: Option<Mark>,
}

impl Inline {
    /// Starts a span, unless one of its kind is open. If it did, [`Inline::close`] must follow.
    pub fn open(&mut self, mark: Mark) -> bool {
        let is_new = self.spans.iter().all(|span| span.mark.opener() != mark.opener());
        if is_new {
            self.spans.push(Span { mark, written: false, spent: false });
        }
        is_new
    }

    pub fn close(&mut self) {
        if let Some(span) = self.spans.pop().filter(|span| span.written) {
            write_closer(&mut self.text, &span.mark);
            self.just_closed = Some(span.mark);
        }
    }

    /// Lets the enclosing link be given again, as a card's heading deserves.
    pub fn renew_link(&mut self) {
        self.spans.iter_mut().for_each(|span| span.spent = false);
    }

    pub fn is_in_link(&self) -> bool {
        self.spans.iter().any(|span| matches!(span.mark, Mark::Link(_)))
    }

    pub fn push_text(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.space();
            }
            if !word.chars().all(crate::text::is_soft_break) {
                self.start_word();
                escape::push_word(&mut self.text, word);
                self.has_words = true;
            }
        }
    }

    /// Appends finished Markdown, such as an image or a code span.
    pub fn push_markdown(&mut self, markdown: &str) {
        self.start_word();
        // Touching code spans would read as one with backticks inside.
        if self.text.ends_with('`') && markdown.starts_with('`') {
            self.text.push(' ');
        }
        self.text.push_str(markdown);
    }

    /// Appends finished Markdown between spaces.
    pub fn push_word(&mut self, markdown: &str) {
        self.space();
        self.push_markdown(markdown);
        self.space();
    }

    /// Appends a sign to the last word, before any space that is due.
    pub fn push_closer(&mut self, closer: &str) {
        if !self.text.is_empty() && !closer.is_empty() {
            self.text.push_str(closer);
            self.just_closed = None;
        }
    }

    pub fn space(&mut self) {
        if self.separator.is_empty() {
            self.separator = " ";
        }
    }

    pub fn line_break(&mut self) {
        self.separator = "\n";
    }

    /// Whether nothing has been written since the last line break.
    pub fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.separator == "\n"
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Ends the block. Spans that are still open go on in the next.
    pub fn take(&mut self) -> String {
        for span in self.spans.iter_mut().rev().filter(|span| span.written) {
            write_closer(&mut self.text, &span.mark);
            span.written = false;
            span.spent = self.has_words && matches!(span.mark, Mark::Link(_));
        }
        (self.separator, self.has_words, self.just_closed) = ("", false, None);
        std::mem::take(&mut self.text)
    }

    fn start_word(&mut self) {
        let separator = std::mem::take(&mut self.separator);
        let mut touching = self.just_closed.take().filter(|_| separator.is_empty());
        if !self.text.is_empty() {
            self.text.push_str(separator);
        }
        for span in self.spans.iter_mut().filter(|span| !span.written && !span.spent) {
            span.written = true;
            let opener = span.mark.opener();
            match (touching.take(), &span.mark) {
                (Some(Mark::Link(_)), Mark::Link(_)) => self.text.push_str(" ["),
                // `**a****b**` is not two bold words.
                (Some(closed), mark) if closed == *mark => self.text.truncate(self.text.len() - opener.len()),
                (_, Mark::Link(_)) if self.text.ends_with('!') => {
                    self.text.pop();
                    self.text.push_str("\\![");
                }
                _ => self.text.push_str(opener),
            }
        }
    }
}

fn write_closer(text: &mut String, mark: &Mark) {
    match mark {
        Mark::Link(destination) => text.extend(["](", destination, ")"]),
        _ => text.push_str(mark.opener()),
    }
}
