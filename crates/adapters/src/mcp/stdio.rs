//! MCP on standard input and output, for hosts that are less tidy than the specification.

use std::io;
use std::thread;

use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde_json::Value;
use session::{Config, FileAccess};
use tokio::sync::mpsc;

use super::Server;
use super::local::Local;
use crate::cli::McpOptions;
use crate::lines::{self, BadLine, Messages};
use crate::{Outcome, containment};

pub fn run_on_stdio(
    mut config: Config,
    options: McpOptions,
    max_sessions: usize,
    max_line: usize,
) -> Outcome {
    if config.file_access == FileAccess::Anywhere {
        config.file_access = FileAccess::FilesDirOnly;
    }
    let config = containment::with_page_processes(config)?;
    let server = Server::new(Local::new(config, max_sessions, options.max_tokens)?, options);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    // No handshake is demanded: hosts send probes and notifications ahead of `initialize`.
    let ended = runtime.block_on(async {
        rmcp::service::serve_directly(server, Stdio::open(max_line), None).waiting().await
    });
    runtime.shutdown_background();
    Ok(ended.map(drop)?)
}

/// Unlike rmcp's own transport, this one answers a line that it cannot read.
struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
}

impl Stdio {
    fn open(max_line: usize) -> Self {
        let (sender, incoming) = mpsc::channel(1);
        thread::spawn(move || {
            for line in Messages::new(io::stdin().lock(), max_line) {
                let delivered = match decode(line) {
                    Decoded::Message(message) => sender.blocking_send(*message).is_ok(),
                    Decoded::Refused(error, id) => send(&ServerJsonRpcMessage::error(error, id)).is_ok(),
                    Decoded::Ignored => true,
                };
                if !delivered {
                    break;
                }
            }
        });
        Self { incoming }
    }
}

enum Decoded {
    Message(Box<ClientJsonRpcMessage>),
    Refused(ErrorData, Option<RequestId>),
    Ignored,
}

fn decode(line: Result<Value, BadLine>) -> Decoded {
    let mut message = match line {
        Ok(Value::Object(message)) => message,
        Ok(_) => {
            return Decoded::Refused(ErrorData::invalid_request("send one JSON object per line", None), None);
        }
        Err(fault) => return Decoded::Refused(ErrorData::parse_error(fault.to_string(), None), None),
    };
    message.entry("jsonrpc").or_insert("2.0".into());
    if let Some(Value::Object(params)) = message.get_mut("params") {
        params.retain(|_, value| !value.is_null());
    }
    let id = message.get("id").map(|id| RequestId::deserialize(id).ok());
    match (serde_json::from_value(message.into()), id) {
        (Ok(message), _) => Decoded::Message(Box::new(message)),
        (Err(_), Some(id)) => {
            Decoded::Refused(ErrorData::invalid_request("not a JSON-RPC request", None), id)
        }
        (Err(_), None) => Decoded::Ignored,
    }
}

fn send(message: &ServerJsonRpcMessage) -> io::Result<()> {
    lines::write(io::stdout().lock(), message)
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(send(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
