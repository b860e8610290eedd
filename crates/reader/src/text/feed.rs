//! The entries of an [RSS](https://www.rssboard.org/rss-specification) or
//! [Atom](https://www.rfc-editor.org/rfc/rfc4287) feed.

use dom::{Dom, NodeId, ParseLimits, RefCounter};
use style::Styles;
use url::Url;

use crate::Page;

pub(crate) struct Feed<'a> {
    pub channel: Entry<'a>,
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Feed<'a> {
    pub fn of(page: &'a Page<'a>) -> Option<Self> {
        let dom = page.dom;
        let root = dom.document_element(page.document).filter(|_| !dom.info(page.document).is_html)?;
        let is_atom = dom.local_name(root) == "feed";
        let channel = match dom.local_name(root) {
            "feed" => root,
            "rss" | "RDF" => dom.child_elements(root).find(|&child| dom.local_name(child) == "channel")?,
            _ => return None,
        };
        // RSS 1.0 puts its items beside the channel.
        let holder = if dom.local_name(root) == "RDF" { root } else { channel };
        let entry = |node| Entry { page, node, is_atom };
        let items =
            dom.child_elements(holder).filter(|&child| matches!(dom.local_name(child), "item" | "entry"));
        Some(Self { channel: entry(channel), entries: items.map(entry).collect() })
    }

    /// Titles and bodies, on one line.
    pub fn text(&self) -> String {
        let entries = [&self.channel].into_iter().chain(&self.entries);
        let parts = entries.flat_map(|entry| [entry.title(), entry.read_body(|page, root| page.text(root))]);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

/// An item, or the channel itself.
pub(crate) struct Entry<'a> {
    page: &'a Page<'a>,
    node: NodeId,
    is_atom: bool,
}

impl Entry<'_> {
    pub fn title(&self) -> String {
        match self.field(&["title"]) {
            Some(title) if self.is_atom => self.read(title, |page, root| page.text(root)),
            title => title.map(|title| self.page.text(title)).unwrap_or_default(),
        }
    }

    pub fn link(&self) -> Option<Url> {
        let dom = self.page.dom;
        let written = || dom.resolve_url(self.node, &self.page.text(self.field(&["link"])?));
        self.atom_link("alternate").or_else(written)
    }

    pub fn enclosure(&self) -> Option<Url> {
        let dom = self.page.dom;
        let attached = self.children("enclosure").find_map(|enclosure| dom.attr(enclosure, "url"));
        attached.and_then(|url| dom.resolve_url(self.node, url)).or_else(|| self.atom_link("enclosure"))
    }

    /// The date and the author.
    pub fn byline(&self) -> String {
        let fields =
            [self.field(&["pubDate", "published", "updated", "date"]), self.field(&["creator", "author"])];
        fields.into_iter().flatten().map(|field| self.page.text(field)).collect::<Vec<_>>().join(", ")
    }

    /// Reads the fullest form of the entry's text with `read`.
    pub fn read_body(&self, read: impl Fn(&Page, NodeId) -> String) -> String {
        let body = self.field(&["encoded", "content", "description", "summary", "subtitle", "group"]);
        body.map(|body| self.read(body, read)).unwrap_or_default()
    }

    fn read(&self, field: NodeId, read: impl Fn(&Page, NodeId) -> String) -> String {
        let outer = self.page.dom;
        let is_markup = match outer.attr(field, "type") {
            Some(kind) => matches!(kind, "html" | "text/html"),
            None => !self.is_atom && outer.child_elements(field).next().is_none(),
        };
        if is_markup {
            let mut dom = Dom::new(RefCounter::default());
            let document = dom.document();
            dom.info_mut(document).url = self.link().unwrap_or_else(|| outer.base_url(self.page.document));
            if dom
                .parse_html(document, &outer.text_content(field), ParseLimits::default())
                .cut_short
                .is_none()
            {
                return read(&Page::new(&dom, &Styles::new(), document), document);
            }
        }
        read(self.page, field)
    }

    /// The first of these children that has text.
    fn field(&self, names: &[&str]) -> Option<NodeId> {
        names
            .iter()
            .flat_map(|name| self.children(name))
            .find(|&child| !self.page.text_up_to(child, 1).is_empty())
    }

    fn atom_link(&self, relation: &str) -> Option<Url> {
        let dom = self.page.dom;
        let mut links =
            self.children("link").filter(|&link| dom.attr(link, "rel").unwrap_or("alternate") == relation);
        dom.resolve_url(self.node, links.find_map(|link| dom.attr(link, "href"))?)
    }

    fn children(&self, name: &str) -> impl Iterator<Item = NodeId> {
        self.page.dom.child_elements(self.node).filter(move |&child| self.page.dom.local_name(child) == name)
    }
}
