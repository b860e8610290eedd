//! The order in which declarations override each other.
//!
//! <https://drafts.csswg.org/css-cascade/#cascade-sort>

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::css::block::{Block, Declaration};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Precedence {
    /// False for the user agent's rules.
    pub is_author: bool,
    /// Zero for the element's own tree, negative for trees inside it, positive for those around it.
    pub tree: i16,
    pub is_inline: bool,
    pub layer: u32,
    pub specificity: u32,
    pub order: u32,
}

impl Precedence {
    pub const INLINE: Precedence =
        Precedence { is_author: true, tree: 0, is_inline: true, layer: 0, specificity: 0, order: 0 };

    /// Above every declaration that is not important.
    pub fn animation(order: u32) -> Precedence {
        Precedence { tree: i16::MAX, order, ..Precedence::INLINE }
    }

    /// Importance reverses the order of origins, trees and layers.
    fn rank(self, important: bool) -> impl Ord {
        let (tree, layer) = if important { (-self.tree, !self.layer) } else { (self.tree, self.layer) };
        (important, self.is_author != important, tree, self.is_inline, layer, self.specificity, self.order)
    }
}

/// A block of declarations that applies to an element.
#[derive(Clone)]
pub(crate) struct Matched {
    pub block: Rc<Block>,
    pub precedence: Precedence,
}

impl PartialEq for Matched {
    fn eq(&self, other: &Matched) -> bool {
        Rc::ptr_eq(&self.block, &other.block) && self.precedence == other.precedence
    }
}

impl Eq for Matched {}

impl Hash for Matched {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.block).hash(state);
    }
}

/// The chosen declarations of the blocks, weakest first, with `revert` replaced by what it goes back to.
pub(crate) fn in_order<'a, Chosen: Iterator<Item = &'a Declaration>>(
    matched: &'a [Matched],
    choose: impl Fn(&'a Block) -> Chosen,
) -> impl DoubleEndedIterator<Item = (&'a Matched, &'a Declaration)> {
    let of_block = |rule: &'a Matched| choose(&rule.block).map(move |declaration| (rule, declaration));
    let mut ranked: Vec<(&Matched, &Declaration)> = matched.iter().flat_map(of_block).collect();
    ranked.sort_by_key(|(rule, declaration)| rule.precedence.rank(declaration.important));
    let defaults = ranked.iter().take_while(|(rule, _)| !rule.precedence.is_author).count();
    let (defaults, authored) = ranked.split_at_mut(defaults);
    for reverted in authored.iter_mut().filter(|(_, declaration)| declaration.value.starts_with("revert")) {
        if let Some(default) = defaults.iter().rfind(|(_, default)| default.name() == reverted.1.name()) {
            *reverted = *default;
        }
    }
    ranked.into_iter()
}
