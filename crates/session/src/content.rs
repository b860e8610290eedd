//! The open page's content as Markdown, for every tool that gives some.

use dom::{NodeId, Ref};
use reader::markdown::{self, Reading, Request};

use crate::context::Context;
use crate::error::{Error, Result, from_tab};

/// The part of the page to read from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    /// An element to keep to. A frame stands for its document.
    pub root: Option<Ref>,
    pub include_hidden: bool,
}

impl Scope {
    /// Runs a reader on the document that holds the root, with that element to keep to.
    pub fn read<T>(self, cx: &Context, reader: impl FnOnce(&reader::Page, Option<NodeId>) -> T) -> Result<T> {
        let Self { root, include_hidden } = self;
        let Some(root) = root else {
            return Ok(cx.page().read(|page| reader(&page.with_hidden(include_hidden), None)));
        };
        if cx.page().peek_at(root, |page, node| browsing::is_frame(page.dom, node)).map_err(from_tab)? {
            cx.page().load_frames();
        }
        let result = cx.page().read_at(root, |page, node| match page.dom.content_document(node) {
            Some(document) => reader(&page.with_hidden(include_hidden).frame(document), None),
            None => reader(&page.with_hidden(include_hidden), Some(node)),
        });
        result.map_err(from_tab)
    }
}

/// What `request` asks for. A file that has no text, such as an image, is an error.
pub(crate) fn read(cx: &Context, scope: Scope, request: Request) -> Result<Reading> {
    let source = cx.page().source().map_err(from_tab)?;
    if source.body.is_opaque() {
        let (kind, size) = (&source.body.content_type, source.byte_count);
        let cause = source.body.unreadable.as_deref().unwrap_or("it is not text; `download` saves it");
        return Err(Error::invalid_params(format!("cannot read this file ({kind}, {size} bytes): {cause}")));
    }
    if scope.root.is_none() && (request.full || cx.page().read(markdown::is_framed)) {
        cx.page().load_frames();
    }
    let reading = scope.read(cx, |page, root| markdown::reading(page, &Request { root, ..request }))?;
    reading.map_err(|cause| Error::invalid_params(cause.to_string()))
}

/// The fragment of the page's URL, as `section` takes it.
pub(crate) fn anchor(cx: &Context) -> Option<String> {
    cx.page().url().fragment().map(|fragment| format!("#{fragment}"))
}
