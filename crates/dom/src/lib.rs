//! The document arena: every node of a page, its parsers, selectors and form state. No scripts, no I/O.
//!
//! - `tree` stores nodes and reads them.
//! - `mutate` is the only code that changes them.
//! - `live` holds what follows changes on behalf of scripts. It is idle on a static page.
//! - `parse` and `serialize` convert between markup and nodes.
//! - `select`, `xpath`, `range` and `forms` build on those.

mod error;
pub mod forms;
mod live;
mod mutate;
pub mod names;
mod parse;
mod range;
pub mod select;
mod serialize;
mod tree;
pub mod xpath;

pub use encoding_rs::Encoding;
pub use html5ever::tendril::StrTendril;
pub use html5ever::tree_builder::QuirksMode;
pub use html5ever::{Attribute, LocalName, Namespace, Prefix, QualName, local_name, namespace_prefix, ns};
pub use url::Url;

pub use error::DomError;
pub use forms::*;
pub use live::custom::{CustomState, Reaction, Registry};
pub use live::effects::Effect;
pub use live::iterators::{IteratorPosition, LiveIterator};
pub use live::observers::{Change, ChildChange, MutationRecord, ObserverId, ObserverOptions};
pub use live::ranges::{Boundary, LiveRange, Range};
pub use live::versions::Touched;
pub use parse::decode::{decode_html, decode_text, decode_xml};
pub use parse::{Cutoff, DocumentParser, FragmentOptions, ParseLimits, Parsed, ParserHooks, TagScanner};
pub use select::*;
pub use serialize::html::ShadowRoots;
pub use tree::Dom;
pub use tree::document::DocumentInfo;
pub use tree::node::{AttrNode, Doctype, Element, Flags, Instruction, NodeData, NodeId};
pub use tree::refs::{InvalidRef, Ref, RefCounter};
pub use tree::shadow::{ShadowInit, ShadowRoot};
pub use tree::succession::Succession;
pub use tree::traverse::{Edge, Traverse};
