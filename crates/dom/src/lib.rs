//! The document arena, its parsers, selectors and form state.
