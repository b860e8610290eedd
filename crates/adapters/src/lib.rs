//! Adapters between the outside world and the table of tools in `session`.

mod batch;
mod cli;
mod containment;
mod crawl;
mod demo;
mod devtools;
mod door;
mod http;
#[cfg(unix)]
mod init;
mod lines;
mod mcp;
mod rpc;
mod serve;
#[cfg(unix)]
mod shell;
mod terminal;

use std::process::ExitCode;

/// How a command ends. The error is a sentence for the user.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Does what the command line asks.
pub fn run() -> ExitCode {
    // Ahead of the command line's grammar, which takes longer to build than a page process to start.
    if std::env::args_os().nth(1).is_some_and(|argument| argument == session::PAGE_PROCESS_ARGUMENT) {
        session::run_page_process();
    }
    match cli::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(&format!("Error: {error}"));
            ExitCode::FAILURE
        }
    }
}
