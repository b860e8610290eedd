//! The background process of a shell session.

use std::io::{self, BufReader};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{self, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{fs, thread};

use serde_json::Value;
use session::{Config, ErrorKind, Profile, Session};

use super::child;
use super::sockets;
use crate::lines::Messages;
use crate::mcp::{Budget, Call, DEFAULT_MAX_TOKENS, Workspace};
use crate::rpc::{Answer, Response};
use crate::{Outcome, rpc};

pub const DAEMON_COMMAND: &str = "__daemon";
/// Before a tool's name, asks for the reply of the profile `agent`.
pub const AS_AGENT: &str = "agent/";
const TOOL_FAILED: i32 = -32000;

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
    let workspace = &Mutex::new(Workspace::new(Session::new(child::inherited_config()?)?));
    // Leave the terminal's session, so that closing it does not end ours.
    rustix::process::setsid()?;
    let listener = UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    // A thread per connection: an idle client, or a long call, must not hold up `session stop`.
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            scope.spawn(move || {
                let requests = Messages::new(BufReader::new(&stream), max_request_bytes);
                let answer = |id, method: &str, params| {
                    let mut workspace = workspace.lock().unwrap_or_else(PoisonError::into_inner);
                    match method.strip_prefix(AS_AGENT) {
                        Some(tool) => Response::new(id, call_as_agent(&mut workspace, tool, params)),
                        None => rpc::call(&mut workspace.session, id, method, params),
                    }
                };
                if rpc::converse(answer, requests, &stream, || drop(fs::remove_file(socket))) {
                    process::exit(0);
                }
            });
        }
    });
    Ok(())
}

fn call_as_agent(workspace: &mut Workspace, tool: &str, params: Value) -> Answer {
    let call = Call::parse(tool, serde_json::from_value(params).unwrap_or_default(), Profile::Agent);
    let result = call.and_then(|call| {
        let budget = Budget::new(call.max_tokens, DEFAULT_MAX_TOKENS);
        workspace.run(call, budget)
    });
    let text = result.and_then(|result| {
        let blocks = result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str()));
        let text = blocks.collect::<Vec<_>>().join("\n");
        match result.is_error {
            Some(true) => Err(text.trim_start_matches("Error: ").to_owned()),
            _ => Ok(text),
        }
    });
    match text {
        Ok(text) => Answer::Result(text.into()),
        Err(message) => Answer::error(TOOL_FAILED, ErrorKind::InvalidParams, message),
    }
}
