//! The one mutator. Every change to a node goes through here, so that what follows from it (indexes,
//! slots, form state, ranges, observers, reactions, effects) is recorded in one place.
//!
//! The plain methods (`append`, `set_attr`, ...) trust their caller to keep the tree well-formed. Those in
//! `checked` apply the standard's rules first, for scripts.

mod attributes;
mod checked;
mod children;
mod clone;
mod create;
mod release;
mod slots;
mod text;
