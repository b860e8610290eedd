//! What a cell that shows only an icon says: above all, the ticks and crosses of a comparison.

use dom::NodeId;
use style::Concealment;

use crate::Page;
use crate::shared::element::{LABEL_NODES, unstyled_text};
use crate::text::words;

const TICKS: &[&str] = &["check", "checkmark", "tick", "yes"];
const CROSSES: &[&str] = &["cancel", "close", "cross", "no", "times", "x", "xmark"];
const MAX_CHARS: usize = 200;

/// The text for screen readers, else the picture's title, else a sign for the icon's name.
pub(super) fn meaning(page: &Page, cell: NodeId) -> Option<String> {
    let dom = page.dom;
    let nodes = || dom.descendants(cell).take(LABEL_NODES).filter(|&node| dom.is_element(node));
    let is_spoken = |&node: &NodeId| {
        dom.local_name(node) == "title" || page.styles.concealment(dom, node) == Concealment::OffScreen
    };
    let mut spoken = nodes().filter(is_spoken).map(|node| unstyled_text(dom, node, MAX_CHARS));
    let sign = |node| {
        // Other classes, such as `overflow-x-auto`, name no icon.
        let is_icon =
            |class: &&str| ["fa-", "bi-", "lucide-", "mdi-", "ti-"].iter().any(|set| class.starts_with(set));
        let classes = dom.classes(node).filter(|class| {
            is_icon(class) || class.to_ascii_lowercase().contains("icon") || !class.contains('-')
        });
        let names = ["data-icon", "href", "src"].into_iter().filter(|_| dom.tag(node) != "a");
        let names = names.filter_map(|name| dom.attr(node, name)?.rsplit(['/', '#']).next());
        classes.chain(names).flat_map(words).find_map(|word| {
            let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
            (is_among(TICKS).then_some("✓")).or(is_among(CROSSES).then_some("✗"))
        })
    };
    spoken
        .find(|text| !text.is_empty())
        .or_else(|| nodes().filter(|&node| page.is_readable(node)).find_map(sign).map(str::to_owned))
}
