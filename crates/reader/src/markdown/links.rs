//! Links, images and frames, with absolute URLs.

use dom::{Dom, NodeId};
use url::Url;

use super::escape;

/// Longer URLs are tracking state or inlined data, and would crowd out the text.
const MAX_URL_LEN: usize = 2000;

/// An escaped destination, unless the URL is a script or holds its own data.
pub(super) fn destination(url: &Url) -> Option<String> {
    let is_place = !matches!(url.scheme(), "about" | "blob" | "data" | "javascript" | "vbscript");
    (is_place && url.as_str().len() <= MAX_URL_LEN).then(|| escape::destination(url.as_str()))
}

fn attribute_destination(dom: &Dom, element: NodeId, name: &str) -> Option<String> {
    let value = dom.attr(element, name).map(str::trim).filter(|value| !matches!(*value, "" | "#"))?;
    destination(&dom.resolve_url(element, value)?)
}

pub(super) fn link_destination(dom: &Dom, link: NodeId) -> Option<String> {
    attribute_destination(dom, link, "href")
}

/// Whether a link only leads within the page.
pub(super) fn is_fragment(dom: &Dom, link: NodeId) -> bool {
    dom.attr(link, "href").is_some_and(|href| href.starts_with('#'))
}

/// An image that has no description tells a reader of text nothing.
pub(super) fn image_description(dom: &Dom, image: NodeId) -> Option<String> {
    let description = ["alt", "aria-label", "title"].into_iter().find_map(|name| dom.attr(image, name));
    Some(escape::text(description?)).filter(|description| !description.is_empty())
}

/// In a link, an image is a thumbnail or an icon, and its own address would only double the link's cost.
pub(super) fn image(dom: &Dom, image: NodeId, description: &str, in_link: bool) -> String {
    // Lazy loaders keep a placeholder in `src` until the image is scrolled to.
    let source = ["data-src", "data-lazy-src", "src"]
        .into_iter()
        .find_map(|name| attribute_destination(dom, image, name));
    match source.filter(|_| !in_link) {
        Some(source) => format!("![{description}]({source})"),
        None => format!("[image: {description}]"),
    }
}

/// An `iframe`, `video` or `audio` as a link to what it shows.
pub(super) fn embedded(dom: &Dom, element: NodeId) -> Option<String> {
    let sources = dom.child_elements(element).filter(|&child| dom.tag(child) == "source");
    let source =
        [element].into_iter().chain(sources).find_map(|node| attribute_destination(dom, node, "src"))?;
    let kind = if dom.tag(element) == "iframe" { "frame" } else { dom.tag(element) };
    let title = escape::text(dom.attr(element, "title").unwrap_or_default());
    let separator = if title.is_empty() { "" } else { ": " };
    Some(format!("[{kind}{separator}{title}]({source})"))
}
