//! Drives the real executable against loopback sites.

mod batch;
mod cli;
mod mcp;
mod reference;
mod rpc;
mod serve;
#[cfg(unix)]
mod shell;
mod support;
