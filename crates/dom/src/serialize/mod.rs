//! From nodes to markup.

pub mod html;
mod xml;

use crate::{Dom, NodeId, ShadowRoots};

impl Dom {
    /// The node's markup, in the syntax of its document.
    pub fn outer_html(&self, node: NodeId) -> String {
        self.markup(node, true, &|_, _| None)
    }

    /// The markup of the node's children, in the syntax of its document.
    pub fn inner_html(&self, node: NodeId) -> String {
        self.markup(node, false, &|_, _| None)
    }

    /// Markup in which `mask` may replace the value of any attribute, given its element and local name.
    pub fn markup(&self, node: NodeId, with_node: bool, mask: Mask) -> String {
        if self.info(node).is_html {
            html::serialize(self, node, with_node, &ShadowRoots::default(), mask)
        } else {
            xml::serialize(self, node, with_node, mask).text
        }
    }
}

type Mask<'a> = &'a dyn Fn(NodeId, &str) -> Option<&'static str>;

/// Appends `text`, with each character that `entity` names replaced.
fn push_escaped(out: &mut String, text: &str, entity: impl Fn(char) -> Option<&'static str>) {
    let mut copied = 0;
    for (at, c) in text.char_indices() {
        if let Some(entity) = entity(c) {
            out.extend([&text[copied..at], entity]);
            copied = at + c.len_utf8();
        }
    }
    out.push_str(&text[copied..]);
}

fn markup_entity(c: char) -> Option<&'static str> {
    match c {
        '&' => Some("&amp;"),
        '<' => Some("&lt;"),
        '>' => Some("&gt;"),
        _ => None,
    }
}
