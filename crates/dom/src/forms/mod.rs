//! Links, forms and the other interactive elements, as the HTML standard has them.
//!
//! Everything here works without a script engine. Where the standard fires events between two steps, the
//! steps are separate methods, so that event dispatch can wrap them.

mod activation;
mod checkedness;
mod dates;
mod direction;
mod editing;
mod element_refs;
mod encoding;
mod entries;
mod hooks;
mod input_type;
mod messages;
mod navigation;
mod numbers;
mod overlays;
mod owner;
mod pattern;
mod restoration;
mod select;
mod state;
mod submission;
mod validity;
mod value;

pub use activation::{Activation, DefaultAction};
pub use editing::InputError;
pub use encoding::Enctype;
pub use entries::{Entry, EntryValue, UploadFile};
pub(crate) use hooks::{associate, attribute_changed, cloned, held, inserted, released, removed};
pub use input_type::{InputType, ValueMode};
pub use navigation::{Body, Method, Navigation};
pub use numbers::{NumericRange, format_float, parse_float, parse_integer, parse_non_negative};
pub use overlays::{Command, PopoverKind};
pub use restoration::FormState;
pub(crate) use state::Registry;
pub use state::{ControlState, CustomControl, CustomValue, SelectionDirection, TextSelection};
pub use submission::Submission;
pub use validity::Validity;

use crate::{Dom, NodeId};

impl Dom {
    /// Whether an enumerated attribute is `keyword`, which attributes match in any ASCII case.
    pub fn attr_is(&self, node: NodeId, name: &str, keyword: &str) -> bool {
        self.attr(node, name).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
    }

    /// Whether `rel` lists the keyword, in any ASCII case.
    pub fn has_relation(&self, node: NodeId, keyword: &str) -> bool {
        let mut relations = self.attr(node, "rel").unwrap_or("").split_ascii_whitespace();
        relations.any(|relation| relation.eq_ignore_ascii_case(keyword))
    }

    fn non_empty_attr(&self, node: NodeId, name: &str) -> Option<&str> {
        self.attr(node, name).filter(|value| !value.is_empty())
    }

    fn ancestor_with_tag(&self, node: NodeId, tag: &str) -> Option<NodeId> {
        self.ancestors(node).find(|&ancestor| self.tag(ancestor) == tag)
    }

    /// The element in `node`'s tree whose ID is the value of the attribute `name`.
    fn referenced_by(&self, node: NodeId, name: &str) -> Option<NodeId> {
        self.element_by_id(self.root(node), self.non_empty_attr(node, name)?)
    }

    /// Whether no earlier sibling has `node`'s tag.
    fn is_first_of_tag(&self, node: NodeId) -> bool {
        self.preceding_siblings(node).all(|sibling| self.tag(sibling) != self.tag(node))
    }
}
