//! The arena, its parsers, selectors and forms, through the public interface.

mod forms;
mod select;
mod tree;
