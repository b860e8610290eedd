//! Pure functions of a document: maps, main content, Markdown, tables and routes.
//!
//! Every reader starts from a [`Page`], which knows what a person could read in the document.

pub mod content;
pub mod markdown;
mod page;
pub mod pdf;
pub mod text;

pub use page::{Page, Presence, Walk};
