//! A cheap, shared slice of a style sheet's source.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use url::Url;

/// What the URLs and the namespace prefixes in one sheet refer to.
pub(crate) struct Context {
    pub base: Url,
    /// Each prefix and its namespace. The default namespace has an empty prefix.
    pub namespaces: RefCell<Vec<(String, String)>>,
}

#[derive(Clone)]
pub(crate) struct Text {
    source: Rc<str>,
    start: usize,
    end: usize,
    /// `None` outside a sheet, as in a `style` attribute.
    pub context: Option<Rc<Context>>,
}

impl Text {
    pub fn within(context: Rc<Context>, text: &str) -> Text {
        Text { context: Some(context), ..text.into() }
    }

    /// Shares `part`, which must be a subslice of this text.
    pub fn share(&self, part: &str) -> Text {
        let start = part.as_ptr().addr() - self.source.as_ptr().addr();
        Text { start, end: start + part.len(), ..self.clone() }
    }

    /// Other text for the same sheet.
    pub fn beside(&self, text: &str) -> Text {
        Text { context: self.context.clone(), ..text.into() }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text { source: text.into(), start: 0, end: text.len(), context: None }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.source[self.start..self.end]
    }
}
