//! Drives the real executable against loopback sites.

mod batch;
mod cdp;
mod cli;
#[cfg(target_os = "linux")]
mod containment;
mod crawl;
mod mcp;
mod reference;
mod rpc;
mod serve;
#[cfg(unix)]
mod shell;
mod support;
