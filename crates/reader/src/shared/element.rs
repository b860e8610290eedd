//! Small questions about one element, answered the same way in every tool.

use dom::{Dom, Edge, NodeId};
use style::Display;
use url::{Position, Url};

use super::strings::{excerpt, mentions};
use crate::Page;

/// What stands for a password.
pub const REDACTED: &str = "[REDACTED]";

/// The text of a label comes from its first nodes, so that nested labels cannot cost quadratic time.
pub const LABEL_NODES: usize = 400;

/// An attribute as written, unless it is a password.
pub fn shown_attr<'a>(dom: &'a Dom, node: NodeId, name: &str) -> Option<&'a str> {
    let value = dom.attr(node, name)?;
    Some(if name == "value" && !value.is_empty() && dom.is_password(node) { REDACTED } else { value })
}

/// A control's current value, unless it is a password.
pub fn shown_value(dom: &Dom, node: NodeId) -> String {
    let value = dom.value(node);
    if !value.is_empty() && dom.is_password(node) { REDACTED.to_owned() } else { value }
}

/// An attribute that holds more than white space.
pub fn filled_attr<'a>(dom: &'a Dom, node: NodeId, name: &str) -> Option<&'a str> {
    dom.attr(node, name).map(str::trim).filter(|value| !value.is_empty())
}

/// Whether the `role` attribute lists any of `roles`.
pub fn has_role(dom: &Dom, node: NodeId, roles: &[&str]) -> bool {
    dom.attr(node, "role").is_some_and(|list| {
        list.split_ascii_whitespace().any(|token| roles.iter().any(|role| token.eq_ignore_ascii_case(role)))
    })
}

/// Whether the `class` attribute contains any of the lower-case `parts`.
pub fn class_mentions(dom: &Dom, node: NodeId, parts: &[&str]) -> bool {
    dom.attr(node, "class").is_some_and(|class| mentions(class, parts))
}

/// The level of a native or ARIA heading.
pub fn heading_level(dom: &Dom, node: NodeId) -> Option<u8> {
    let native = match dom.tag(node).as_bytes() {
        [b'h', digit @ b'1'..=b'6'] => digit - b'0',
        _ if has_role(dom, node, &["heading"]) => 2,
        _ => return None,
    };
    let stated = dom.attr(node, "aria-level").and_then(|level| level.trim().parse().ok());
    Some(stated.filter(|level| (1..=6).contains(level)).unwrap_or(native))
}

pub fn is_link(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.local_name(node), "a" | "area") && dom.has_attr(node, "href")
}

/// The web page that a link leads to: not a script, a mail address or a place in this page.
pub fn link_target(dom: &Dom, node: NodeId) -> Option<Url> {
    let href = filled_attr(dom, node, "href").filter(|href| leaves_page(href))?;
    dom.resolve_url(node, href).filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// The element that a link leads to, if that is in the link's own document.
pub fn fragment_target(dom: &Dom, link: NodeId) -> Option<NodeId> {
    let (address, fragment) = dom.attr(link, "href")?.split_once('#')?;
    let document = dom.owner(link);
    let is_here = |url: Url| url[..Position::AfterQuery] == dom.info(document).url[..Position::AfterQuery];
    (address.is_empty() || dom.resolve_url(link, address).is_some_and(is_here))
        .then(|| named_by_fragment(dom, document, fragment))?
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#find-a-potential-indicated-element>
pub fn named_by_fragment(dom: &Dom, document: NodeId, fragment: &str) -> Option<NodeId> {
    let find = |name: &str| {
        let by_name = || dom.element_by_name(document, name).filter(|&named| dom.tag(named) == "a");
        dom.element_by_id(document, name).or_else(by_name)
    };
    find(fragment)
        .or_else(|| find(&percent_encoding::percent_decode_str(fragment).decode_utf8_lossy()))
        // GitHub prefixes its authors' ids, and follows the links to them by script.
        .or_else(|| find(&format!("user-content-{fragment}")))
}

/// Whether an `href` may lead to another page, judged without the cost of resolving it.
pub fn leaves_page(href: &str) -> bool {
    let starts = |prefix: &str| href.get(..prefix.len()).is_some_and(|s| s.eq_ignore_ascii_case(prefix));
    let is_app_route = starts("#/") || starts("#!/");
    is_app_route || !(href.is_empty() || ["#", "javascript:", "mailto:", "tel:"].into_iter().any(starts))
}

/// Whether an element is a box within a line, such as a button, whose words stand apart from their neighbours.
pub fn is_inline_box(page: &Page, node: NodeId) -> bool {
    let display = page.styles.display(page.dom, node);
    display.is_inline_level() && !matches!(display, Display::Inline | Display::Contents)
}

/// Whether an element's text is code or markup, and never prose.
pub fn holds_code(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.local_name(node), "script" | "style" | "template" | "iframe" | "noframes" | "noembed")
}

/// The start of an element's text, without asking what the styles hide.
pub fn unstyled_text(dom: &Dom, root: NodeId, max_chars: usize) -> String {
    let mut text = String::new();
    let mut edges = dom.flat_traverse(root);
    for _ in 0..2 * LABEL_NODES {
        match edges.next() {
            Some(Edge::Open(node)) if holds_code(dom, node) => edges.skip_children(),
            Some(Edge::Open(node)) if dom.text(node).is_some() => text.extend(dom.text(node)),
            Some(Edge::Open(node) | Edge::Close(node)) if breaks_line(dom.tag(node)) => text.push(' '),
            Some(_) => {}
            None => break,
        }
    }
    excerpt(&text, max_chars)
}

fn breaks_line(tag: &str) -> bool {
    matches!(tag, "br" | "div" | "p" | "li" | "td" | "th" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
}

/// Where an element lies among the page's landmarks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Zone {
    #[default]
    Body,
    /// Inside `main`, `article` or `section`, where a header or footer belongs to the content.
    Content,
    /// The site's header, navigation, sidebars and footer.
    Chrome,
}

impl Zone {
    /// The zone of `node`, whose parent lies in this one.
    pub fn enter(self, dom: &Dom, node: NodeId) -> Zone {
        match (dom.tag(node), self) {
            ("main", _) => Zone::Content,
            ("nav" | "aside", _) | ("header" | "footer", Zone::Body) => Zone::Chrome,
            ("article" | "section", Zone::Body) => Zone::Content,
            _ => match dom.attr(node, "role") {
                Some("main") => Zone::Content,
                Some("banner" | "navigation" | "complementary" | "contentinfo") => Zone::Chrome,
                _ => self,
            },
        }
    }

    pub fn is_chrome(self) -> bool {
        self == Zone::Chrome
    }
}
