//! Carries out what `browsing` decides, for a page that has no engine. Requests block, and wait until a reader needs them.

pub(crate) mod frames;
pub(crate) mod input;
pub(crate) mod sheets;
