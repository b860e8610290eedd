//! One session of `serve`: a child process that speaks MCP on its pipes.
//!
//! The child cuts its own replies and keeps its own cursors, so the server never holds a page. It ends
//! when it is dropped, or when its input closes because the server was killed.

use std::io;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rmcp::model::CallToolResult;
use serde::Deserialize;
use serde_json::{Value, json};
use session::Config;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio_util::sync::CancellationToken;

use crate::cli::McpOptions;
use crate::mcp::{self, Call, failure};
use crate::{Outcome, child};

pub const WORKER_COMMAND: &str = "__worker";

/// The child's own watchdog answers at the deadline. One that is this much later is stuck.
const GRACE: Duration = Duration::from_secs(10);

pub fn run_worker(options: McpOptions) -> Outcome {
    mcp::run_on_stdio(child::inherited_config()?, options, 1, usize::MAX)
}

pub struct Worker {
    _process: Child,
    requests: ChildStdin,
    replies: Lines<BufReader<ChildStdout>>,
    last_id: u64,
    last_used: Instant,
    patience: Duration,
}

#[derive(Deserialize)]
struct Response {
    id: Option<u64>,
    result: Option<CallToolResult>,
    error: Option<rmcp::ErrorData>,
}

impl Worker {
    pub fn start(config: &Config, max_tokens: usize) -> Outcome<Self> {
        let mut command = Command::from(child::command(WORKER_COMMAND, config)?);
        command.arg(format!("--max-tokens={max_tokens}"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
        // Ctrl-C is for the server, which lets calls finish first.
        #[cfg(unix)]
        command.process_group(0);
        let mut process = command.spawn()?;
        let (requests, replies) = process.stdin.take().zip(process.stdout.take()).ok_or("no pipes")?;
        Ok(Self {
            _process: process,
            requests,
            replies: BufReader::new(replies).lines(),
            last_id: 0,
            last_used: Instant::now(),
            patience: config.timeout() + GRACE,
        })
    }

    pub fn idle_for(&self) -> Duration {
        self.last_used.elapsed()
    }

    /// An error means that the process is of no further use.
    pub async fn call(
        &mut self,
        call: Call,
        cancelled: &CancellationToken,
    ) -> Result<CallToolResult, String> {
        let outcome = tokio::time::timeout(self.patience, self.exchange(call, cancelled)).await;
        self.last_used = Instant::now();
        match outcome {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(_)) => Err("the session's process crashed or was killed".into()),
            Err(_) => {
                Err(format!("the session did not answer in {} s, and was ended", self.patience.as_secs()))
            }
        }
    }

    async fn exchange(&mut self, call: Call, cancelled: &CancellationToken) -> io::Result<CallToolResult> {
        if cancelled.is_cancelled() {
            return Ok(failure("the call was cancelled"));
        }
        self.last_id += 1;
        let id = self.last_id;
        let params = json!({"name": call.tool.name, "arguments": call.into_arguments()});
        self.send(json!({"id": id, "method": "tools/call", "params": params})).await?;
        loop {
            let Some(line) = cancelled.run_until_cancelled(self.replies.next_line()).await else {
                self.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}})).await?;
                return Ok(failure("the call was cancelled"));
            };
            match serde_json::from_str(&line?.ok_or(io::ErrorKind::UnexpectedEof)?)? {
                // The answer to a call that was cancelled too late.
                Response { id: Some(earlier), .. } if earlier != id => {}
                Response { result: Some(result), .. } => return Ok(result),
                Response { error, .. } => {
                    return Ok(failure(&error.ok_or(io::ErrorKind::InvalidData)?.message));
                }
            }
        }
    }

    async fn send(&mut self, message: Value) -> io::Result<()> {
        self.requests.write_all(format!("{message}\n").as_bytes()).await
    }
}
