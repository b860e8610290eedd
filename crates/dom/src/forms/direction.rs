//! The directionality of an element, which `dirname` sends and `:dir()` matches.
//!
//! <https://html.spec.whatwg.org/multipage/dom.html#the-directionality>

use super::InputType;
use crate::{Dom, Edge, NodeId};

#[derive(Clone, Copy, PartialEq)]
enum Dir {
    Ltr,
    Rtl,
    Auto,
}

enum Decision {
    Is(Dir),
    /// A slot came before any letter.
    LikeHost,
}

/// The direction of the first letter. The blocks of right-to-left scripts stand in for the bidi classes.
fn text_direction(text: &str) -> Option<Dir> {
    text.chars().find_map(|c| match c as u32 {
        0x200E => Some(Dir::Ltr),
        0x200F => Some(Dir::Rtl),
        _ if !c.is_alphabetic() => None,
        0x0590..=0x08FF | 0xFB1D..=0xFDFF | 0xFE70..=0xFEFF | 0x10800..=0x10FFF | 0x1E800..=0x1EFFF => {
            Some(Dir::Rtl)
        }
        _ => Some(Dir::Ltr),
    })
}

impl Dom {
    pub fn is_right_to_left(&self, element: NodeId) -> bool {
        let mut node = Some(element);
        while let Some(current) = node {
            node = match self.own_direction(current).map(|own| self.decide(current, own)) {
                Some(Decision::Is(direction)) => return direction == Dir::Rtl,
                Some(Decision::LikeHost) => self.host(self.root(current)),
                None if self.input_type(current) == InputType::Tel => return false,
                None => self.parent(current).or_else(|| self.host(current)),
            };
        }
        false
    }

    fn own_direction(&self, node: NodeId) -> Option<Dir> {
        let keywords = [("ltr", Dir::Ltr), ("rtl", Dir::Rtl), ("auto", Dir::Auto)];
        let written = keywords.into_iter().find(|(keyword, _)| self.attr_is(node, "dir", keyword));
        match self.tag(node) {
            "" => None,
            tag => written.map(|(_, dir)| dir).or((tag == "bdi").then_some(Dir::Auto)),
        }
    }

    fn decide(&self, element: NodeId, own: Dir) -> Decision {
        let kind = self.input_type(element);
        let has_text =
            kind.is_text() || kind == InputType::Hidden || kind.is_button() && kind != InputType::Image;
        let found = match self.tag(element) {
            _ if own != Dir::Auto => Some(Decision::Is(own)),
            "input" | "textarea" if has_text => text_direction(&self.value(element)).map(Decision::Is),
            "slot" => self.flat_children(element).find_map(|child| self.first_letter(child)),
            _ => self.children(element).find_map(|child| self.first_letter(child)),
        };
        found.unwrap_or(Decision::Is(Dir::Ltr))
    }

    /// What the first letter in `root` says, leaving out elements that have a direction of their own.
    fn first_letter(&self, root: NodeId) -> Option<Decision> {
        let mut walk = self.traverse(root);
        while let Some(edge) = walk.next() {
            let Edge::Open(node) = edge else { continue };
            if matches!(self.tag(node), "script" | "style" | "textarea") || self.own_direction(node).is_some()
            {
                walk.skip_children();
            } else if self.tag(node) == "slot" && self.host(self.root(node)).is_some() {
                return Some(Decision::LikeHost);
            } else if let Some(direction) = self.text(node).and_then(text_direction) {
                return Some(Decision::Is(direction));
            }
        }
        None
    }
}
