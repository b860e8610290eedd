//! What the extraction tools have in common: string helpers, the text index, goals and provenance.

pub mod element;
pub mod footnotes;
pub mod goal;
pub mod pager;
pub mod provenance;
pub mod strings;
#[cfg(test)]
pub mod testing;
pub mod text_tree;
