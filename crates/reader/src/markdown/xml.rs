//! XML that is neither a page nor a feed, as a nested list of its elements.

use dom::{Edge, NodeId};

use super::escape;
use super::writer::Writer;
use crate::Page;

pub(super) fn render(page: &Page, root: NodeId) -> String {
    let dom = page.dom;
    let mut writer = Writer::default();
    let mut nested = Vec::new();
    let mut walk = page.walk(root);
    while let Some(edge) = walk.next() {
        match edge {
            Edge::Open(node) if dom.element(node).is_some() => {
                nested.push(writer.open_item(0, None));
                let mut line = dom.local_name(node).to_owned();
                for attribute in dom.attrs(node) {
                    line.extend([" ", &attribute.name.local, "=\"", &attribute.value, "\""]);
                }
                if dom.child_elements(node).next().is_none() {
                    walk.skip_children();
                    let text = page.text(node);
                    line.extend([if text.is_empty() { "" } else { ": " }, &text]);
                }
                writer.paragraph(&escape::text(&line));
            }
            Edge::Open(node) => writer.paragraph(&escape::text(dom.text(node).unwrap_or_default())),
            Edge::Close(node) => {
                if dom.element(node).is_some() && nested.pop() == Some(true) {
                    writer.close();
                }
            }
        }
    }
    writer.finish().text
}
