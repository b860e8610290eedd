//! The axes, and the node tests applied along them.

use std::iter::successors;

use super::Item;
use super::syntax::Test;
use crate::{Dom, NodeData, QualName, ns};

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Ancestor,
    AncestorOrSelf,
    Attribute,
    Child,
    Descendant,
    DescendantOrSelf,
    Following,
    FollowingSibling,
    /// Always empty, as in browsers.
    Namespace,
    Parent,
    Preceding,
    PrecedingSibling,
    Itself,
}

impl Axis {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "ancestor" => Self::Ancestor,
            "ancestor-or-self" => Self::AncestorOrSelf,
            "attribute" => Self::Attribute,
            "child" => Self::Child,
            "descendant" => Self::Descendant,
            "descendant-or-self" => Self::DescendantOrSelf,
            "following" => Self::Following,
            "following-sibling" => Self::FollowingSibling,
            "namespace" => Self::Namespace,
            "parent" => Self::Parent,
            "preceding" => Self::Preceding,
            "preceding-sibling" => Self::PrecedingSibling,
            "self" => Self::Itself,
            _ => return None,
        })
    }

    pub fn is_reverse(self) -> bool {
        matches!(self, Self::Ancestor | Self::AncestorOrSelf | Self::Preceding | Self::PrecedingSibling)
    }

    /// The items on this axis from `origin`, nearest first.
    pub fn items(self, dom: &Dom, origin: Item) -> Vec<Item> {
        let (node, is_attribute) = (origin.node, origin.attribute.is_some());
        let ancestors = || dom.inclusive_ancestors(node).skip((!is_attribute).into());
        let mut items = Vec::new();
        if matches!(self, Self::Itself | Self::AncestorOrSelf | Self::DescendantOrSelf) {
            items.push(origin);
        }
        match self {
            Self::Ancestor | Self::AncestorOrSelf => items.extend(ancestors().map(Item::from)),
            Self::Parent => items.extend(ancestors().next().map(Item::from)),
            Self::Following => {
                let root = dom.root(node);
                let first =
                    if is_attribute { dom.following(node, root) } else { dom.after_subtree(node, root) };
                items.extend(successors(first, |&node| dom.following(node, root)).map(Item::from));
            }
            Self::Preceding => {
                for sibling in dom.inclusive_ancestors(node).flat_map(|above| dom.preceding_siblings(above)) {
                    let last = Some(dom.last_descendant(sibling));
                    items.extend(successors(last, |&node| dom.preceding(node, sibling)).map(Item::from));
                }
            }
            _ if is_attribute => {}
            Self::Attribute => {
                let attrs = dom.attrs(node).iter().enumerate().filter(|(_, attr)| attr.name.ns != ns!(xmlns));
                items.extend(attrs.map(|(index, _)| Item { node, attribute: Some(index) }));
            }
            Self::Child => items.extend(dom.children(node).map(Item::from)),
            Self::Descendant | Self::DescendantOrSelf => items.extend(dom.descendants(node).map(Item::from)),
            Self::FollowingSibling => items.extend(dom.following_siblings(node).map(Item::from)),
            Self::PrecedingSibling => items.extend(dom.preceding_siblings(node).map(Item::from)),
            Self::Namespace | Self::Itself => {}
        }
        items
    }
}

impl Item {
    pub(super) fn name(self, dom: &Dom) -> Option<&QualName> {
        let element = dom.element(self.node)?;
        Some(self.attribute.map_or(&element.name, |index| &element.attrs[index].name))
    }
}

impl Test {
    /// <https://html.spec.whatwg.org/#interactions-with-xpath-and-xslt>
    pub fn accepts(&self, dom: &Dom, axis: Axis, item: Item) -> bool {
        match (self, dom.data(item.node)) {
            (Self::Node, data) => !matches!(data, NodeData::Doctype(_)),
            (Self::Text, NodeData::Text(_) | NodeData::CData(_)) | (Self::Comment, NodeData::Comment(_)) => {
                true
            }
            (Self::Instruction(target), NodeData::Instruction(instruction)) => {
                target.as_ref().is_none_or(|target| *target == *instruction.target)
            }
            (Self::Name { namespace, local }, _) if item.attribute.is_some() == (axis == Axis::Attribute) => {
                let Some(name) = item.name(dom) else { return false };
                let is_html = dom.is_html_in_html(item.node);
                let in_namespace = match namespace {
                    Some(namespace) => *name.ns == **namespace,
                    None => local.is_none() || name.ns == ns!() || (is_html && item.attribute.is_none()),
                };
                let is_named = |local: &String| {
                    if is_html { local.eq_ignore_ascii_case(&name.local) } else { *local == *name.local }
                };
                in_namespace && local.as_ref().is_none_or(is_named)
            }
            _ => false,
        }
    }
}
