//! What kind of text a document is.

use super::feed::Feed;
use crate::Page;

pub(crate) enum Format<'a> {
    Html,
    /// Made from a PDF or an Office file.
    Converted,
    /// JSON, plain text or Markdown, exactly as it came.
    Verbatim(String),
    Feed(Feed<'a>),
    Xml,
}

impl<'a> Format<'a> {
    pub fn of(page: &'a Page<'a>) -> Self {
        let (dom, info) = (page.dom, page.dom.info(page.document));
        if dom.document_element(page.document).is_some_and(|root| dom.tag(root).is_empty()) {
            return Feed::of(page).map_or(Self::Xml, Self::Feed);
        }
        let mut children = dom.children(page.body());
        match (children.next(), children.next()) {
            (Some(pre), None) if dom.tag(pre) == "pre" && !info.content_type.contains("html") => {
                Self::Verbatim(dom.text_content(pre))
            }
            _ if super::paged::is_converted(dom, page.document) => Self::Converted,
            _ => Self::Html,
        }
    }
}
