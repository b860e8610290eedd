//! What belongs to a document as a whole: its URL, encoding and landmarks.

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::{Dom, Encoding, NodeData, NodeId, QuirksMode, Registry, Url, ns};

/// A base URL counts against a reader's allowance by what it has over this length.
const ORDINARY_URL_BYTES: usize = 256;
const URL_ALLOWANCE_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub struct DocumentInfo {
    pub url: Url,
    /// The base URL that an `about:blank` or `about:srcdoc` document inherits.
    pub inherited_base: Option<Url>,
    pub encoding: &'static Encoding,
    pub content_type: String,
    pub quirks: QuirksMode,
    /// An HTML document, as opposed to an XML one.
    pub is_html: bool,
    /// Made by `new Document()`: an XML document that is not an `XMLDocument`.
    pub is_generic: bool,
    /// Whether this document's scripts run, which also makes `noscript` plain text.
    pub scripting: bool,
    /// Whether its parser turns `<template shadowrootmode>` into shadow roots.
    pub declarative_shadow_roots: bool,
    pub focused: Option<NodeId>,
    pub hovered: Option<NodeId>,
    /// Kept by the `Dom`; leave it at its default.
    pub links: DocumentLinks,
}

#[derive(Clone, Default)]
pub struct DocumentLinks {
    pub(crate) frame_element: Option<NodeId>,
    pub(crate) is_top_level: bool,
    /// The inert document that owns the contents of this one's templates.
    pub(crate) template_owner: Option<NodeId>,
    pub(crate) base_url: OnceCell<Url>,
    pub(crate) registry: Registry,
}

impl Default for DocumentInfo {
    fn default() -> Self {
        Self::html(Url::parse("about:blank").expect("a valid URL"))
    }
}

impl DocumentInfo {
    pub fn html(url: Url) -> Self {
        Self {
            url,
            inherited_base: None,
            encoding: encoding_rs::UTF_8,
            content_type: "text/html".into(),
            quirks: QuirksMode::NoQuirks,
            is_html: true,
            is_generic: false,
            scripting: false,
            declarative_shadow_roots: true,
            focused: None,
            hovered: None,
            links: DocumentLinks::default(),
        }
    }

    pub fn xml(url: Url, content_type: &str) -> Self {
        Self { content_type: content_type.into(), is_html: false, ..Self::html(url) }
    }

    /// <https://html.spec.whatwg.org/#fallback-base-url>
    pub fn fallback_base(&self) -> &Url {
        self.inherited_base.as_ref().filter(|_| self.url.scheme() == "about").unwrap_or(&self.url)
    }
}

impl Dom {
    /// The facts of the document that `node` is, or belongs to.
    #[inline]
    pub fn info(&self, node: NodeId) -> &DocumentInfo {
        match self.data(self.owner(node)) {
            NodeData::Document(info) => info,
            _ => unreachable!("an owner is a document"),
        }
    }

    /// Counts as a mutation.
    pub fn info_mut(&mut self, node: NodeId) -> &mut DocumentInfo {
        self.touch();
        let info = self.info_untouched(node);
        info.links.base_url.take();
        info
    }

    pub(super) fn info_untouched(&mut self, node: NodeId) -> &mut DocumentInfo {
        let owner = self.owner(node);
        match &mut self.node_mut(owner).data {
            NodeData::Document(info) => info,
            _ => unreachable!("an owner is a document"),
        }
    }

    /// The `iframe` or `frame` that shows this document.
    pub fn frame_element(&self, document: NodeId) -> Option<NodeId> {
        self.info(document).links.frame_element
    }

    /// Whether a tab or a frame shows the node's document.
    pub fn is_displayed(&self, node: NodeId) -> bool {
        self.info(node).links.is_top_level || self.frame_element(node).is_some()
    }

    pub fn doctype(&self, document: NodeId) -> Option<NodeId> {
        self.children(document).find(|&child| self.is_doctype(child))
    }

    pub fn document_element(&self, document: NodeId) -> Option<NodeId> {
        self.child_elements(document).next()
    }

    fn child_of_html(&self, document: NodeId, tags: &[&str]) -> Option<NodeId> {
        let html = self.document_element(document).filter(|&root| self.tag(root) == "html")?;
        self.children(html).find(|&child| tags.contains(&self.tag(child)))
    }

    pub fn head(&self, document: NodeId) -> Option<NodeId> {
        self.child_of_html(document, &["head"])
    }

    /// The `body` or `frameset`.
    pub fn body(&self, document: NodeId) -> Option<NodeId> {
        self.child_of_html(document, &["body", "frameset"])
    }

    /// <https://html.spec.whatwg.org/#document.title>
    pub fn title_element(&self, document: NodeId) -> Option<NodeId> {
        let is_svg = |node, local: &str| {
            self.element(node)
                .is_some_and(|element| element.name.ns == ns!(svg) && &*element.name.local == local)
        };
        match self.document_element(document)? {
            root if is_svg(root, "svg") => self.children(root).find(|&child| is_svg(child, "title")),
            _ => self.metadata_tagged(document, "title").next(),
        }
    }

    pub fn title(&self, document: NodeId) -> String {
        let text = self.title_element(document).map(|title| self.child_text(title)).unwrap_or_default();
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// <https://html.spec.whatwg.org/#document-base-url>
    pub fn base_url(&self, node: NodeId) -> Url {
        self.cached_base_url(node).clone()
    }

    fn cached_base_url(&self, node: NodeId) -> &Url {
        let info = self.info(node);
        info.links.base_url.get_or_init(|| {
            let mut bases = self.metadata_tagged(self.owner(node), "base");
            let href = bases.find_map(|base| self.attr(base, "href"));
            href.and_then(|href| parse_url(href, info.fallback_base(), info.encoding))
                .filter(|url| !matches!(url.scheme(), "data" | "javascript"))
                .unwrap_or_else(|| info.fallback_base().clone())
        })
    }

    /// `href` as the node's document reads it: against its base URL, with the query in its encoding.
    pub fn resolve_url(&self, node: NodeId, href: &str) -> Option<Url> {
        let base = self.cached_base_url(node);
        if !self.may_copy(base) {
            return Url::parse(href).ok();
        }
        parse_url(href, base, self.info(node).encoding)
    }

    /// The URL of the node's document, as a form without an action uses it.
    pub fn own_url(&self, node: NodeId) -> Option<Url> {
        Some(&self.info(node).url).filter(|url| self.may_copy(url)).cloned()
    }

    /// Runs a reader, which may resolve every URL of the page. Each is as long as the base URL, so past an
    /// allowance, relative ones stop resolving. Gives true beside the result if that happened.
    pub fn bounding_urls<T>(&self, read: impl FnOnce() -> T) -> (T, bool) {
        let outer = self.url_allowance.replace(Some(URL_ALLOWANCE_BYTES));
        (read(), self.url_allowance.replace(outer) == Some(0))
    }

    fn may_copy(&self, base: &Url) -> bool {
        let excess = base.as_str().len().saturating_sub(ORDINARY_URL_BYTES);
        self.url_allowance.update(|left| left.map(|left| left.saturating_sub(excess)));
        excess == 0 || self.url_allowance.get() != Some(0)
    }
}

fn parse_url(href: &str, base: &Url, encoding: &'static Encoding) -> Option<Url> {
    let options = Url::options().base_url(Some(base));
    if encoding.output_encoding() == encoding_rs::UTF_8 {
        return options.parse(href).ok();
    }
    options.encoding_override(Some(&|query| encode_query(query, encoding))).parse(href).ok()
}

/// <https://url.spec.whatwg.org/#string-percent-encode-after-encoding>
fn encode_query<'a>(mut query: &'a str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    use encoding_rs::EncoderResult;
    let mut encoder = encoding.new_encoder();
    let mut bytes = Vec::new();
    loop {
        bytes.reserve(query.len() + 16);
        let (result, read) = encoder.encode_from_utf8_to_vec_without_replacement(query, &mut bytes, true);
        query = &query[read..];
        match result {
            EncoderResult::InputEmpty => return bytes.into(),
            EncoderResult::OutputFull => {}
            EncoderResult::Unmappable(c) => bytes.extend(format!("%26%23{}%3B", u32::from(c)).bytes()),
        }
    }
}
