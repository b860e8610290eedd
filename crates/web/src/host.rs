//! What a session lends to a page's scripts, and how much they may use.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use crate::{CodeCache, Storage};

#[derive(Clone)]
pub struct Host {
    pub client: net::Client,
    pub storage: Storage,
    pub code_cache: CodeCache,
    pub limits: Limits,
    /// Whether linked style sheets are fetched.
    pub stylesheets: bool,
    /// Set to end the running call.
    pub cancel: Arc<AtomicBool>,
}

/// For one page, its frames and workers included.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub heap_bytes: usize,
    pub requests: usize,
    pub frames: usize,
    pub workers: usize,
    pub storage_bytes: usize,
    pub nodes: usize,
    pub depth: usize,
}

/// For one call.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// When the call must end, network included.
    pub deadline: Instant,
    /// How long scripts may run, not counting waits for the network.
    pub script_time: Duration,
}
