//! Drives the real executable against loopback sites.

mod batch;
mod cli;
mod crawl;
mod mcp;
mod reference;
mod rpc;
mod serve;
#[cfg(unix)]
mod shell;
mod support;
