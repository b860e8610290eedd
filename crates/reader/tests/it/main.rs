//! The readers of text, run on small pages.

mod content;
mod extraction;
mod hidden;
mod manuals;
mod markdown;
mod meaning;
mod metadata;
mod passages;

use dom::{DocumentInfo, Dom, NodeId, ParseLimits, RefCounter, Url};
use style::Styles;
use unbrowser_reader::markdown::{ReadError, Reading, Request, reading};
use unbrowser_reader::{Page, text};

/// A document loaded as a static navigation loads it.
struct Loaded {
    dom: Dom,
    styles: Styles,
}

impl Loaded {
    fn html(source: &str) -> Self {
        Self::typed("text/html", source)
    }

    fn typed(content_type: &str, source: &str) -> Self {
        let url = Url::parse("https://example.test/docs/page").unwrap();
        let mut dom = Dom::new(RefCounter::default());
        let document = dom.document();
        if content_type.ends_with("xml") {
            *dom.info_mut(document) = DocumentInfo::xml(url, content_type);
            dom.parse_xml(document, source, ParseLimits::default());
        } else {
            *dom.info_mut(document) =
                DocumentInfo { content_type: content_type.into(), ..DocumentInfo::html(url) };
            match content_type {
                "text/html" => drop(dom.parse_html(document, source, ParseLimits::default())),
                _ => dom.load_text(document, source),
            }
            text::splice_streamed(&mut dom, document);
        }
        Self { dom, styles: Styles::new() }
    }

    fn page(&self) -> Page<'_> {
        Page::new(&self.dom, &self.styles, self.dom.document())
    }

    fn id(&self, id: &str) -> NodeId {
        self.dom.element_by_id(self.dom.document(), id).unwrap()
    }

    fn text(&self) -> String {
        self.page().text(self.dom.document())
    }

    fn read(&self) -> String {
        read(&self.page(), &Request::default()).unwrap()
    }
}

fn read(page: &Page, request: &Request) -> Result<String, ReadError> {
    reading(page, request).map(Reading::annotated)
}

fn prose(sentences: usize) -> String {
    (0..sentences)
        .map(|n| format!("Sentence {n} tells how the harbour wall was built, stone by stone. "))
        .collect()
}
