//! Style sheets as written: rules, declarations, properties and conditions. Nothing here knows a document.
//!
//! Pages carry far more CSS than they use, so each level is only split into its parts. A selector or a
//! declaration block is parsed when an element first needs it.

pub(crate) mod block;
pub(crate) mod condition;
pub(crate) mod declarations;
pub(crate) mod edit;
pub(crate) mod media;
pub(crate) mod property;
pub(crate) mod scan;
pub(crate) mod sheet;
pub(crate) mod shorthand;
pub(crate) mod text;

/// `CSS.escape()`.
pub fn escape_identifier(name: &str) -> String {
    let mut escaped = String::new();
    cssparser::serialize_identifier(name, &mut escaped).expect("writing to a string cannot fail");
    escaped
}
