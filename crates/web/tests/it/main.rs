//! The crate's integration tests, in one binary.

mod harness;
mod input;
mod limits;
mod pages;
mod settling;
