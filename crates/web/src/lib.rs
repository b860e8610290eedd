//! Web APIs and the event loop.
