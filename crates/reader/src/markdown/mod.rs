//! `read`: a page as Markdown, whole or by section.

mod code;
mod escape;
mod feed;
mod inline;
mod links;
mod render;
mod sections;

mod table;
mod writer;
mod xml;

use dom::NodeId;

use self::render::Renderer;
use crate::Page;
use crate::content::Selection;
use crate::text::Format;

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Read all of this element, in place of the main content.
    pub root: Option<NodeId>,
    /// Read the whole page, in place of the main content.
    pub full: bool,
    /// List the sections with their numbers and sizes.
    pub outline: bool,
    /// Read one section, by its number in the outline or by its heading.
    pub section: Option<String>,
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
}

/// The main content, or what `options` asks for, as Markdown.
pub fn read(page: &Page, options: &ReadOptions) -> Result<String, ReadError> {
    if options.root.is_some_and(|root| !page.is_readable(root)) {
        return Err(ReadError::Hidden);
    }
    let mut omitted = None;
    let markdown = match (Format::of(page), options.root) {
        (Format::Verbatim(text), _) => text,
        (Format::Feed(feed), None) => feed::render(&feed),
        (Format::Feed(_) | Format::Xml, root) => xml::render(page, root.unwrap_or(page.document)),
        (Format::Html, Some(root)) => Renderer::new(page, None).render(root),
        (Format::Html, None) => {
            let selection = (!options.full).then(|| Selection::of(page));
            omitted = selection.as_ref().and_then(Selection::omitted_chars);
            titled(page, Renderer::new(page, selection.as_ref()).render(page.document))
        }
    };
    let section = match options.section.as_deref().map(|wanted| (wanted, sections::find(&markdown, wanted))) {
        // A heading seen in the BlockMap may lie outside the main content.
        Some((wanted, Err(missing @ ReadError::NoSuchSection { .. }))) => {
            let may_be_elsewhere =
                !options.full && options.root.is_none() && wanted.trim().parse::<usize>().is_err();
            let elsewhere =
                may_be_elsewhere.then(|| read(page, &ReadOptions { full: true, ..options.clone() }));
            return elsewhere.and_then(Result::ok).ok_or(missing);
        }
        Some((_, found)) => {
            return found.map(|text| if options.outline { sections::outline(text) } else { text.to_owned() });
        }
        None if options.outline => sections::outline(&markdown),
        None => markdown,
    };
    Ok(match omitted {
        Some(chars) => {
            format!("{section}\n\n[Main content only: `full` adds {chars} characters of other text.]")
        }
        None => section,
    })
}

/// Puts the document's title on top, unless the text has a top-level heading.
fn titled(page: &Page, markdown: String) -> String {
    let title = escape::text(&page.dom.title(page.document));
    let is_headed = sections::sections(&markdown).iter().any(|section| section.level == 1);
    if title.is_empty() || is_headed {
        return markdown;
    }
    let mut writer = writer::Writer::default();
    writer.heading(1, &title);
    writer.block(&markdown);
    writer.finish()
}
