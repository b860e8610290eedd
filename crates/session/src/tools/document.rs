//! Tools that give the page's content as Markdown: `read` bare, and `document` with what is needed to cite it.

use reader::markdown::{Extras, Link, Reading, Request};
use reader::metadata::Metadata;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::notes::warn_if_incomplete;
use super::reading::{load_first, root};
use super::{Call, Effects, Handler, Tool};
use crate::content::{self, Scope};
use crate::context::Context;
use crate::error::Result;
use crate::nav::assess;
use crate::verdict::Escalation;

pub(super) const READ: Tool = Tool {
    name: "read",
    title: "Read",
    group: "reading",
    summary: "The main content as Markdown, or the passages that answer `query`.",
    details: "With `url` it loads that page first, running scripts only if it is empty without them. For a \
        long page, give a query, or ask for the outline and then for one section. JSON, text, feeds, PDF and \
        Office files are read as what they are. A frame's ref reads that frame.",
    example: r#"{"url":"https://example.com/","query":"opening hours"}"#,
    effects: Effects::FETCHES_PAGE,
    plain_text: true,
    shorthand: &["url"],
    handler: Handler::of::<Read>(),
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Read {
    /// Load this page first.
    url: Option<String>,
    /// Read only the first match.
    selector: Option<String>,
    /// Read only this element.
    r#ref: Option<String>,
    /// List the sections and their sizes.
    outline: bool,
    /// One section, by number, heading or #anchor.
    #[serde(deserialize_with = "super::params::text_or_number")]
    section: Option<String>,
    /// The whole page, not only its main content.
    full: bool,
    /// Read concealed text too.
    include_hidden: bool,
    /// With `url`: always run the page's scripts.
    exec_scripts: bool,
    /// Only the passages that answer this.
    query: Option<String>,
    /// With `query`, 2000 unless given.
    max_chars: Option<usize>,
    /// Of a PDF or slides, as "3-5".
    #[serde(deserialize_with = "super::params::text_or_number")]
    pages: Option<String>,
    /// false leaves out addresses.
    links: Option<bool>,
    /// false leaves out addresses.
    images: Option<bool>,
}

impl Read {
    fn scope(&self, cx: &mut Context) -> Result<Scope> {
        load_first(cx, self.url.as_deref(), self.exec_scripts)?;
        let root = root(cx, self.r#ref.as_deref(), self.selector.as_deref())?;
        Ok(Scope { root, include_hidden: self.include_hidden })
    }

    fn request(self, notes: bool) -> Request {
        // Models fill in optional strings with "".
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let (links, images) = (self.links.unwrap_or(true), self.images.unwrap_or(true));
        Request {
            root: None,
            full: self.full,
            outline: self.outline,
            section: given(self.section),
            pages: given(self.pages),
            query: given(self.query),
            max_chars: self.max_chars,
            extras: Extras { links, images, notes },
        }
    }
}

impl Call for Read {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let names_part = cx.call.wants_text && self.url.is_some();
        let (scope, request) = (self.scope(cx)?, self.request(true));
        if names_part && let Some(part) = named_by_url(cx, scope, &request) {
            warn_if_incomplete(cx);
            cx.advise("This is the part that the URL's fragment names; read without `url` gives the whole.");
            return Ok(part);
        }
        let is_whole = scope.root.is_none() && request.query.is_none() && request.max_chars.is_none();
        let text = content::read(cx, scope, request)?.annotated();
        warn_if_incomplete(cx);
        let hidden = cx.page().peek(reader::text::hidden_summary);
        if !scope.include_hidden && is_whole && hidden.chars > text.len() {
            let (chars, blocks) = (hidden.chars, hidden.blocks);
            cx.advise(format!(
                "{chars} concealed characters in {blocks} parts were left out; include_hidden reads them."
            ));
        }
        Ok(text)
    }
}

/// The section at the URL's fragment, unless the request chooses a part of its own.
fn named_by_url(cx: &Context, scope: Scope, request: &Request) -> Option<String> {
    let Request { section: None, query: None, pages: None, outline: false, full: false, .. } = request else {
        return None;
    };
    let section = Some(content::anchor(cx).filter(|_| scope.root.is_none())?);
    Some(content::read(cx, scope, Request { section, ..request.clone() }).ok()?.annotated())
}

pub(super) const DOCUMENT: Tool = Tool {
    name: "document",
    title: "Document",
    group: "reading",
    summary: "The content with its title, author, dates and links.",
    details: "One record to cite or store; it takes read's parameters. What the page does not say is null, and \
        dates are ISO 8601. `content` holds only the page's words. When `escalation` is set, the page is an \
        error, blocked or incomplete.",
    example: r#"{"url":"https://example.com/"}"#,
    effects: Effects::FETCHES_PAGE,
    plain_text: false,
    shorthand: &["url"],
    handler: Handler::of::<Document>(),
};

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Document(Read);

#[derive(Serialize)]
struct Record {
    url: String,
    status: u16,
    #[serde(flatten)]
    metadata: Metadata,
    content: String,
    links: Vec<Link>,
    escalation: Option<Escalation>,
}

impl Call for Document {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let scope = self.0.scope(cx)?;
        let nav = assess(cx)?;
        let escalation = nav.advice.escalation;
        let is_explained_gap =
            escalation.is_some() && cx.page().source().is_ok_and(|file| file.body.is_opaque());
        let reading = if is_explained_gap {
            Reading::default()
        } else {
            content::read(cx, scope, self.0.request(false))?
        };
        let (metadata, links) = scope.read(cx, |page, _| (Metadata::of(page), reading.links(page)))?;
        reading.remarks.into_iter().for_each(|remark| cx.advise(remark));
        Ok(Record { url: nav.url, status: nav.status, metadata, content: reading.text, links, escalation })
    }
}
