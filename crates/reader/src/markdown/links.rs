//! Links, images and frames, with absolute URLs.

use dom::{Dom, NodeId, ParseLimits, RefCounter};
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

pub(super) fn image(dom: &Dom, image: NodeId, description: &str, has_address: bool) -> String {
    match has_address.then(|| image_source(dom, image)).flatten() {
        Some(source) => format!("![{description}]({source})"),
        None => format!("[image: {description}]"),
    }
}

/// Lazy loaders keep a placeholder in `src` until the image is scrolled to, so that comes late.
fn image_source(dom: &Dom, image: NodeId) -> Option<String> {
    let attribute = |name| attribute_destination(dom, image, name);
    let resolve = |url: &str| destination(&dom.resolve_url(image, url)?);
    let largest = |node, name| resolve(largest_candidate(dom.attr(node, name)?)?);
    let picture = dom.parent(image).filter(|&parent| dom.tag(parent) == "picture");
    let mut sources = picture.into_iter().flat_map(|picture| dom.child_elements(picture));
    ["data-src", "data-lazy-src", "data-original"]
        .into_iter()
        .find_map(attribute)
        .or_else(|| largest(image, "data-srcset"))
        .or_else(|| resolve(&fallback_source(dom, picture.unwrap_or(image))?))
        .or_else(|| attribute("src"))
        .or_else(|| largest(image, "srcset"))
        .or_else(|| sources.find_map(|source| largest(source, "srcset")))
}

/// The source of the image in a `noscript` that follows. With scripts on, that holds unparsed markup.
fn fallback_source(dom: &Dom, image: NodeId) -> Option<String> {
    let noscript = dom.next_element_sibling(image).filter(|&next| dom.tag(next) == "noscript")?;
    let description = dom.attr(image, "alt");
    let source = |dom: &Dom, root| {
        let is_same = |&node: &NodeId| dom.tag(node) == "img" && dom.attr(node, "alt") == description;
        dom.attr(dom.descendants(root).find(is_same)?, "src").map(str::to_owned)
    };
    source(dom, noscript).or_else(|| {
        let mut parsed = Dom::new(RefCounter::default());
        parsed.parse_html(parsed.document(), &dom.child_text(noscript), ParseLimits::default());
        source(&parsed, parsed.document())
    })
}

/// <https://html.spec.whatwg.org/multipage/images.html#parsing-a-srcset-attribute>. A URL may hold commas.
fn largest_candidate(srcset: &str) -> Option<&str> {
    let (mut rest, mut candidates) = (srcset, Vec::new());
    loop {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        let (url, after) = rest.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((rest, ""));
        if url.is_empty() {
            break;
        }
        let descriptor;
        (descriptor, rest) =
            if url.ends_with(',') { ("", after) } else { after.split_once(',').unwrap_or((after, "")) };
        let size = descriptor.trim().trim_end_matches(['w', 'x']).parse().unwrap_or(1.0_f32);
        candidates.push((size, url.trim_end_matches(',')));
    }
    candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, url)| url)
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
