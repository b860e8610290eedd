//! A cheap, shared slice of a style sheet's source.

use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone)]
pub(crate) struct Text {
    source: Rc<str>,
    start: usize,
    end: usize,
}

impl Text {
    /// Shares `part`, which must be a subslice of this text.
    pub fn share(&self, part: &str) -> Text {
        let start = part.as_ptr().addr() - self.source.as_ptr().addr();
        Text { source: self.source.clone(), start, end: start + part.len() }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text { source: text.into(), start: 0, end: text.len() }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.source[self.start..self.end]
    }
}
