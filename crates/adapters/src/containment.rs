//! Keeping pages out of the process that a host or a user talks to, and saying how well this system can.

use std::{env, thread};

use confine::Protection;
use session::Config;

use crate::{Outcome, lines};

/// The settings for sessions whose pages run in child processes.
pub fn with_page_processes(mut config: Config) -> Outcome<Config> {
    // On Linux the first needs /proc, which a bare root lacks.
    let program = env::current_exe().ok().or_else(|| env::args_os().next().map(Into::into));
    config.page_program = Some(program.ok_or("cannot find this executable, to run pages in it")?);
    if !config.unconfined {
        // Nothing waits for the trial. Should it fail, so does the child, and that is a call's error.
        thread::Builder::new().spawn(|| Protection::available().map(warn_of_gaps))?;
    }
    Ok(config)
}

/// Other systems never have confinement, so a warning there would say nothing new.
pub fn warn_of_gaps(protection: Protection) {
    if cfg!(target_os = "linux") && !protection.is_whole() {
        let message = format!("Confinement of pages: {protection}. --unconfined does without it.");
        lines::log_events(&[serde_json::json!({"event": "warning", "data": {"message": message}})]);
    }
}

/// A line for `help`.
pub fn describe() -> String {
    let protection = Protection::available().map_or_else(|cause| cause.to_string(), |it| it.to_string());
    format!("Confinement of pages under --mcp, serve, batch, crawl and cdp: {protection}.")
}
