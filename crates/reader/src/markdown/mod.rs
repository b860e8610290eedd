//! `read`: a page as Markdown: whole, by section, or the passages that answer a question.

mod anchors;
mod callout;
mod code;
mod escape;
mod feed;
mod hidden;
mod inline;
mod links;
mod output;
mod passages;
mod render;
mod sections;
mod table;
mod writer;
mod xml;

use std::ops::Range;

use dom::{Edge, NodeId};
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use self::output::Extras;
use self::output::{Output, Part, Rendered};
use self::render::Renderer;
use crate::Page;
use crate::content::Selection;
use crate::shared::element::{link_target, named_by_fragment};
use crate::shared::strings::head;
use crate::text::{Format, paged};

/// How many characters of passages a query gets, unless it asks for another amount.
const PASSAGE_CHARS: usize = 2000;
/// A page with less text than this may be only the surround of a frame.
const SURROUND_CHARS: usize = 1500;
const LINK_TEXT_CHARS: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Read all of this element, in place of the main content.
    pub root: Option<NodeId>,
    /// Read the whole page, in place of the main content.
    pub full: bool,
    /// List the sections with their numbers and sizes.
    pub outline: bool,
    /// Read one section, by its number in the outline, its heading or its `#anchor`.
    pub section: Option<String>,
    /// Read these pages of a paged document, such as `3-5`.
    pub pages: Option<String>,
    /// Read only the passages that best answer this.
    pub query: Option<String>,
    pub max_chars: Option<usize>,
    pub extras: Extras,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("no section is {wanted:?}; give one of these by number or heading: {candidates}")]
    NoSuchSection { wanted: String, candidates: String },
    #[error("several sections match {wanted:?}; give one by number: {candidates}")]
    AmbiguousSection { wanted: String, candidates: String },
    #[error(
        "that element is not shown on the page; set include_hidden to read hidden text, or use the text tool"
    )]
    Hidden,
    #[error("`pages` is for PDFs and slide decks, and this document has none; use outline and section")]
    Unpaged,
    #[error("`pages` must name pages from 1 to {count}, as in \"3\", \"3-5\" or \"1,4-\", not {wanted:?}")]
    NoSuchPages { wanted: String, count: u32 },
    #[error("`query` has no words to look for")]
    EmptyQuery,
    #[error("give `query` or `outline`, not both")]
    QueryAndOutline,
}

/// The answer to a [`Request`].
#[derive(Default)]
pub struct Reading {
    pub text: String,
    /// What the reader should know of the text: that it is cut short, or that there is more elsewhere.
    pub remarks: Vec<String>,
    links: Vec<NodeId>,
}

#[derive(Debug, Serialize)]
pub struct Link {
    pub text: String,
    pub url: String,
}

impl Reading {
    /// The text, and then each remark in brackets.
    pub fn annotated(self) -> String {
        self.remarks.iter().fold(self.text, |text, remark| {
            let separator = if text.is_empty() { "" } else { "\n\n" };
            format!("{text}{separator}[{remark}]")
        })
    }

    /// The pages that the text links to, each once.
    pub fn links(&self, page: &Page) -> Vec<Link> {
        let mut seen = FxHashSet::default();
        let link = |&node: &NodeId| {
            let url = String::from(link_target(page.dom, node)?);
            let text = || match page.dom.owner(node) == page.document {
                true => page.text_up_to(node, LINK_TEXT_CHARS),
                false => crate::shared::element::unstyled_text(page.dom, node, LINK_TEXT_CHARS),
            };
            seen.insert(url.clone()).then(|| Link { text: text(), url })
        };
        self.links.iter().filter_map(link).collect()
    }
}

/// Whether the page has frames and so little text of its own that they may be what it is for.
pub fn is_framed(page: &Page) -> bool {
    frames(page).next().is_some() && Selection::of(page).kept_chars() < SURROUND_CHARS
}

fn frames<'a>(page: &'a Page) -> impl Iterator<Item = NodeId> + 'a {
    page.walk(page.document).filter_map(|edge| match edge {
        Edge::Open(node) if matches!(page.dom.tag(node), "frame" | "iframe") => Some(node),
        _ => None,
    })
}

/// The main content, or what the request asks for.
pub fn reading(page: &Page, request: &Request) -> Result<Reading, ReadError> {
    if request.root.is_some_and(|root| !page.is_readable(root)) {
        return Err(ReadError::Hidden);
    }
    if request.outline && request.query.is_some() {
        return Err(ReadError::QueryAndOutline);
    }
    let (rendered, remarks) = render(page, request)?;
    // A heading seen in the BlockMap, or an answer, may lie outside the main content.
    let elsewhere = || {
        let is_partial = !request.full && request.root.is_none();
        is_partial.then(|| reading(page, &Request { full: true, ..request.clone() }))?.ok()
    };
    let range = match &request.section {
        None => 0..rendered.text.len(),
        Some(wanted) => match sections::find(&rendered, wanted) {
            Err(missing @ ReadError::NoSuchSection { .. }) if wanted.trim().parse::<usize>().is_err() => {
                return elsewhere().ok_or(missing);
            }
            found => found?,
        },
    };
    let mut reading = Reading::default();
    if let Some(query) = &request.query {
        let max_chars = request.max_chars.unwrap_or(PASSAGE_CHARS);
        let found = passages::select(page.dom, &rendered, range, query, max_chars)?;
        if found.text.is_empty() {
            reading.remarks.push("No passage matches the query. Try other words, or the outline.".into());
            return Ok(elsewhere().unwrap_or(reading));
        }
        reading.links = found.blocks.into_iter().flat_map(|block| links_within(&rendered, block)).collect();
        reading.text = found.text;
        return Ok(reading);
    }
    reading.links = links_within(&rendered, range.clone()).collect();
    reading.text = match request.section {
        _ if request.outline => sections::outline(page.dom, &rendered, range),
        Some(_) => sections::excerpt(&rendered, range, request.extras),
        None => rendered.text,
    };
    if let Some(max_chars) = request.max_chars {
        let kept = whole_lines(&reading.text, max_chars).len();
        let left = reading.text[kept..].chars().count();
        reading.text.truncate(kept);
        reading.remarks.extend((left > 0).then(|| format!("max_chars left out {left} characters.")));
    }
    if request.section.is_none() {
        reading.remarks.extend(remarks);
    }
    Ok(reading)
}

fn links_within(rendered: &Rendered, range: Range<usize>) -> impl Iterator<Item = NodeId> {
    rendered.within(range).iter().filter_map(|landmark| match landmark.part {
        Part::Link(node) => Some(node),
        _ => None,
    })
}

/// At most `max_chars`, ending with a line unless that would lose most of them.
pub fn whole_lines(text: &str, max_chars: usize) -> &str {
    let start = head(text, max_chars);
    let last_break = start.rfind('\n').filter(|&at| start.len() < text.len() && at > start.len() / 2);
    last_break.map_or(start, |at| start[..at].trim_end())
}

/// All the text that the request chooses from, and remarks on what that leaves out.
fn render(page: &Page, request: &Request) -> Result<(Rendered, Vec<String>), ReadError> {
    let notes = request.extras.notes && request.query.is_none();
    let mut out = Output::new(Extras { notes, ..request.extras });
    let anchor = request.section.as_deref().and_then(|section| section.trim().strip_prefix('#'));
    out.target = anchor.and_then(|anchor| named_by_fragment(page.dom, page.document, anchor));
    if let Some(wanted) = &request.pages {
        let count = Some(paged::count(page.dom, page.document)).filter(|&count| count > 0);
        let count = count.ok_or(ReadError::Unpaged)?;
        let exist = |ranges: &Vec<std::ops::RangeInclusive<u32>>| {
            !ranges.is_empty() && ranges.iter().all(|range| *range.start() <= count)
        };
        let ranges = paged::parse_ranges(wanted).filter(exist);
        out.pages = ranges.ok_or_else(|| ReadError::NoSuchPages { wanted: wanted.clone(), count })?;
    }
    let rendered = match (Format::of(page), request.root) {
        // Lines that end in a bare CR would be one line to everything that follows.
        (Format::Verbatim(text), _) if !text.contains('\n') => Rendered::plain(text.replace('\r', "\n")),
        (Format::Verbatim(text), _) => Rendered::plain(text),
        (Format::Feed(feed), None) => Rendered::plain(feed::render(&feed, out.extras)),
        (Format::Feed(_) | Format::Xml, root) => {
            Rendered::plain(xml::render(page, root.unwrap_or(page.document)))
        }
        (Format::Html, None) => return Ok(render_page(page, request.full, out)),
        (Format::Html | Format::Converted, root) => {
            Renderer::new(page, None, &mut out).render(root.unwrap_or(page.document));
            out.writer.finish()
        }
    };
    Ok((rendered, Vec::new()))
}

fn render_page(page: &Page, full: bool, mut out: Output) -> (Rendered, Vec<String>) {
    let selection = (!full).then(|| Selection::of(page));
    Renderer::new(page, selection.as_ref(), &mut out).render(page.document);
    // The choice of content sees no text in a frame, and may have passed over the one that is the page.
    if selection.as_ref().is_some_and(|selection| selection.kept_chars() < SURROUND_CHARS) {
        let passed_over: Vec<_> = frames(page).filter(|frame| !out.frames.contains(frame)).collect();
        for document in passed_over.into_iter().filter_map(|frame| page.dom.content_document(frame)) {
            let frame = page.frame(document);
            let selection = Selection::of(&frame);
            if selection.kept_chars() > out.writer.len() / 2 {
                Renderer::new(&frame, Some(&selection), &mut out).render(document);
            }
        }
    }
    let mut rendered = out.writer.finish();
    add_title(page, &mut rendered);

    let omitted = selection.as_ref().and_then(Selection::omitted_chars);
    let omitted =
        omitted.map(|chars| format!("Main content only: `full` adds {chars} characters of other text."));
    let embedded = crate::metadata::longer_article(page, rendered.text.len()).map(|chars| {
        format!("The page's data holds a longer text, of {chars} characters: `extract` gives it.")
    });
    (rendered, omitted.into_iter().chain(embedded).collect())
}

/// Puts the document's title on top, unless the text has a top-level heading or opens with the title.
fn add_title(page: &Page, rendered: &mut Rendered) {
    let title = escape::text(&page.dom.title(page.document));
    let sections = sections::sections(&rendered.text);
    let opens_with_title = sections.first().is_some_and(|first| first.is_titled(&title));
    if !title.is_empty() && !opens_with_title && sections.iter().all(|section| section.level > 1) {
        let mut writer = writer::Writer::default();
        writer.heading(1, &title);
        rendered.prepend(&writer.finish().text);
    }
}
