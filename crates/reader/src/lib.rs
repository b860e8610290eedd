//! Pure functions of a document: maps, main content, Markdown, tables and routes.
//!
//! Every reader starts from a [`Page`], which knows what a person could read in the document.

pub mod blockmap;
pub mod cards;
pub mod content;
pub mod data;
pub mod find;
pub mod list;
pub mod markdown;
pub mod metadata;
pub mod model;
pub mod network;
mod page;
pub mod query;
pub mod routes;
mod shared;
pub mod signals;
pub mod snapshot;
pub mod table;
pub mod text;

pub use page::{Memo, Page, Presence, Walk};
