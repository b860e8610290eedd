//! The list of domains.

use serde_json::{Value, json};

use crate::PROTOCOL_VERSION;

/// Those with methods that run on a page's thread.
pub const PAGE_DOMAINS: &[&str] = &[
    "Accessibility",
    "Audits",
    "CSS",
    "DOM",
    "DOMDebugger",
    "DOMSnapshot",
    "DOMStorage",
    "Emulation",
    "IO",
    "Input",
    "Inspector",
    "Log",
    "Network",
    "Page",
    "Performance",
    "Runtime",
];
const OTHER_DOMAINS: &[&str] = &["Browser", "Fetch", "Schema", "Security", "Storage", "Target"];

pub fn domains() -> Value {
    PAGE_DOMAINS
        .iter()
        .chain(OTHER_DOMAINS)
        .map(|name| json!({"name": name, "version": PROTOCOL_VERSION}))
        .collect()
}
