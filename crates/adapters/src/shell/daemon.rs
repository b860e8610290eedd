//! The background process of a shell session.

use std::io::{self, BufReader};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{self, Stdio};
use std::sync::Mutex;
use std::{fs, thread};

use session::{Config, Session};

use super::sockets;
use crate::lines::Messages;
use crate::{Outcome, child, rpc};

pub const DAEMON_COMMAND: &str = "__daemon";

/// Starts the process and returns its ID. It inherits the listening socket as its standard input, so
/// it can be called at once, and two starts cannot both win one name.
pub fn start(socket: &Path, config: &Config, max_request_bytes: usize) -> Outcome<u32> {
    // The daemon has nowhere to report a bad setting or state file.
    Session::new(config.clone())?;
    let listener = sockets::listen(socket)?;
    let daemon = child::command(DAEMON_COMMAND, config)?
        .arg(socket)
        .arg(format!("--max-request-bytes={max_request_bytes}"))
        .stdin(OwnedFd::from(listener))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    Ok(daemon.id())
}

pub fn run_daemon(socket: &Path, max_request_bytes: usize) -> Outcome {
    let session = &Mutex::new(Session::new(child::inherited_config()?)?);
    // Leave the terminal's session, so that closing it does not end ours.
    rustix::process::setsid()?;
    let listener = UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    // A thread per connection: an idle client, or a long call, must not hold up `session stop`.
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            scope.spawn(move || {
                let requests = Messages::new(BufReader::new(&stream), max_request_bytes);
                if rpc::converse(session, requests, &stream, || drop(fs::remove_file(socket))) {
                    process::exit(0);
                }
            });
        }
    });
    Ok(())
}
