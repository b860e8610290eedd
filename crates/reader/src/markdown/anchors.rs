//! The anchors by which a heading or an entry is cited.

use dom::{Dom, NodeId};

use crate::shared::element::{filled_attr, unstyled_text};

/// DocBook wraps a heading three times within the section that bears its id.
const MAX_WRAPPERS: usize = 5;
const MAX_ANCHOR_LEN: usize = 120;

/// The anchor of a heading or a term, as a URL's fragment with its `#`.
pub(super) fn of(dom: &Dom, heading: NodeId) -> Option<String> {
    let name = |node| filled_attr(dom, node, "id").or_else(|| named_anchor(dom, node));
    let inner = || dom.descendants(heading).take(32);
    let is_empty_anchor =
        |&node: &NodeId| matches!(dom.tag(node), "a" | "span") && dom.first_child(node).is_none();
    let opens_parent = |&node: &NodeId| {
        let before = dom.preceding_siblings(node).take(8);
        let is_blank =
            |node| is_empty_anchor(&node) || dom.text(node).is_some_and(|text| text.trim().is_empty());
        dom.parent(node).filter(|&parent| before.clone().all(is_blank) && dom.tag(parent) != "body")
    };
    let anchor = filled_attr(dom, heading, "id")
        .or_else(|| {
            dom.descendants(heading)
                .filter(|&node| is_permalink(dom, node))
                .find_map(|link| own_fragment(dom, link))
        })
        .or_else(|| {
            std::iter::successors(opens_parent(&heading), opens_parent)
                .take(MAX_WRAPPERS)
                .filter(|&node| is_section(dom, node))
                .find_map(name)
        })
        .or_else(|| inner().find_map(name))
        .or_else(|| dom.previous_element_sibling(heading).filter(is_empty_anchor).and_then(name))
        .or_else(|| {
            own_fragment(dom, dom.next_element_sibling(heading).filter(|&next| is_permalink(dom, next))?)
        })?;
    (anchor.len() <= MAX_ANCHOR_LEN).then(|| as_fragment(anchor))
}

/// Other wrappers, such as `#content`, name a place in the site's template.
fn is_section(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.tag(node), "section" | "article")
        || dom.classes(node).any(|class| class.contains("sect") || matches!(class, "chapter" | "refentry"))
}

fn named_anchor(dom: &Dom, node: NodeId) -> Option<&str> {
    filled_attr(dom, node, "name").filter(|_| dom.tag(node) == "a")
}

fn own_fragment(dom: &Dom, link: NodeId) -> Option<&str> {
    dom.attr(link, "href")?.strip_prefix('#').filter(|fragment| !fragment.is_empty())
}

/// Escapes what could be taken for markup or for the anchor's end.
fn as_fragment(anchor: &str) -> String {
    let mut fragment = String::from("#");
    for c in anchor.chars() {
        if c.is_whitespace() || c.is_control() || "()<>[]\\`*".contains(c) {
            c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| fragment.push_str(&format!("%{byte:02X}")));
        } else {
            fragment.push(c);
        }
    }
    fragment
}

/// Whether the element is the sign, such as `¶`, with which a heading links to itself.
pub(super) fn is_permalink(dom: &Dom, node: NodeId) -> bool {
    dom.tag(node) == "a"
        && dom.attr(node, "href").is_some_and(|href| href.contains('#'))
        && (matches!(
            unstyled_text(dom, node, 4).as_str(),
            "¶" | "#" | "§" | "🔗" | "⚓" | "\u{200b}" | "\u{f0c1}"
        ) || (dom.has_class(node, "headerlink") && dom.first_child(node).is_none()))
}
