//! Shell sessions: a background process keeps a page, and `exec` calls its tools through a Unix socket.

mod child;
mod daemon;
mod shorthand;
mod sockets;

use std::io::BufReader;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, process};

use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use session::Config;

use self::daemon::AS_AGENT;
pub use self::daemon::{DAEMON_COMMAND, run_daemon};
use self::sockets::{Directory, Entry};
use crate::lines::{self, Messages};
use crate::rpc::{Answer, Response};
use crate::{Outcome, terminal};

#[derive(Subcommand)]
pub enum SessionCommand {
    /// Start a session with the given settings
    Start {
        /// A name of letters, digits, `.`, `_` and `-`
        #[arg(long)]
        id: Option<String>,
        #[command(flatten)]
        directory: Directory,
    },
    /// Call a tool in a running session
    Exec(Exec),
    /// End a session
    Stop {
        /// The session's ID or socket
        session: String,
        #[command(flatten)]
        directory: Directory,
    },
    /// List the sessions, living and dead
    List(Directory),
    /// Delete the sockets of dead sessions
    Prune(Directory),
}

const EXEC_EXAMPLES: &str = r#"Examples:
  unbrowser exec --text work navigate https://example.com
  unbrowser exec --text work click e:12
  unbrowser exec work query 'main a'
  unbrowser exec --raw work read --outline
  unbrowser exec work fill '{"fields": {"Email": "ann@example.com"}, "submit": true}'"#;

#[derive(Args)]
#[command(after_help = EXEC_EXAMPLES)]
pub struct Exec {
    /// Reply in short plain text, and run scripts on demand, as the profile `agent` does
    #[arg(long, conflicts_with_all = ["pretty", "raw"])]
    text: bool,
    /// Indent the JSON
    #[arg(long)]
    pretty: bool,
    /// Print a string as text, without quotes
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    directory: Directory,
    /// The session's ID or socket
    session: String,
    /// The tool, then its arguments: words and --flags, or one JSON object
    #[arg(required = true, trailing_var_arg = true, value_name = "TOOL")]
    call: Vec<String>,
}

#[derive(Serialize)]
struct Removed {
    id: String,
    socket: PathBuf,
}

impl SessionCommand {
    pub fn run(self, config: &Config, max_request_bytes: usize) -> Outcome {
        let result = match self {
            Self::Start { id, directory } => {
                let id = id.unwrap_or_else(fresh_id);
                let socket = directory.create()?.socket(&id)?;
                let pid = daemon::start(&socket, config, max_request_bytes)?;
                json!({"id": id, "pid": pid, "socket": socket})
            }
            Self::Exec(exec) => return exec.run(),
            Self::Stop { session, directory } => {
                let (socket, stream) = directory.connect(&session)?;
                call(&stream, "close", json!({}))?;
                json!({"socket": socket, "stopped": true})
            }
            Self::List(directory) => json!(directory.entries()?),
            Self::Prune(directory) => prune(&directory)?,
        };
        terminal::print_json(&result, false)
    }
}

impl Exec {
    pub fn run(self) -> Outcome {
        let (name, words) = self.call.split_first().ok_or("name a tool")?;
        let (method, params) = match name.as_str() {
            "close" => (name.clone(), json!({})),
            tool if self.text => {
                (format!("{AS_AGENT}{tool}"), shorthand::params(session::tool(tool)?, words, true)?)
            }
            tool => (name.clone(), shorthand::params(session::tool(tool)?, words, false)?),
        };
        let (_, stream) = self.directory.connect(&self.session)?;
        match call(&stream, &method, params)? {
            Value::String(text) if self.raw || self.text => terminal::print_text(&text),
            result => terminal::print_json(&result, self.pretty),
        }
    }
}

fn fresh_id() -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    format!("ub_{}_{}", process::id(), now.as_millis())
}

fn call(stream: &UnixStream, method: &str, params: Value) -> Outcome<Value> {
    // A refused request has been answered, and an ended session shows as no answer.
    let _ = lines::write(stream, &json!({"id": 1, "method": method, "params": params}));
    let reply = Messages::new(BufReader::new(stream), usize::MAX).next();
    let response = Response::deserialize(reply.ok_or("the session ended before it answered")??)?;
    response.warning.inspect(|warning| terminal::note(&format!("Warning: {warning}")));
    match response.answer {
        Answer::Result(result) => Ok(result),
        Answer::Error(fault) => Err(fault.message.into()),
    }
}

fn prune(directory: &Directory) -> Outcome<Value> {
    let (kept, dead): (Vec<_>, Vec<_>) = directory.entries()?.into_iter().partition(|entry| entry.alive);
    let mut removed = Vec::new();
    for Entry { id, socket, .. } in dead {
        fs::remove_file(&socket).map_err(|error| format!("cannot delete {}: {error}", socket.display()))?;
        removed.push(Removed { id, socket });
    }
    Ok(json!({"kept": kept.len(), "pruned": removed.len(), "removed": removed}))
}
