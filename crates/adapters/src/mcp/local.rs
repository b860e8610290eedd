//! Sessions in this process, by name. Calls to one session take turns; different sessions run at once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rmcp::model::{CallToolResult, ContentBlock};
use session::{Config, Session};

use super::budget::{Budget, Pager, Whole};
use super::{Call, Caller, Reply, Sessions};
use crate::{Outcome, lines};

/// A cancellation that arrives just before its call starts is lost, so it is repeated.
const CANCEL_AGAIN: Duration = Duration::from_millis(20);

/// tokio's lock is fair, so pipelined calls run in the order they were sent.
type Shared = Arc<tokio::sync::Mutex<Workspace>>;

struct Workspace {
    session: Session,
    pager: Pager,
}

pub struct Local {
    default: Shared,
    named: Mutex<HashMap<String, Shared>>,
    config_for_named: Config,
    max_sessions: usize,
    max_tokens: usize,
}

impl Local {
    pub fn new(mut config: Config, max_sessions: usize, max_tokens: usize) -> Outcome<Self> {
        let default = Workspace::open(config.clone())?;
        // Sessions that shared one state file would overwrite each other's logins.
        config.state = None;
        Ok(Self { default, named: Mutex::default(), config_for_named: config, max_sessions, max_tokens })
    }

    fn workspace(&self, name: Option<&str>) -> Result<Shared, String> {
        let Some(name) = name.filter(|&name| name != "default") else { return Ok(self.default.clone()) };
        let mut named = self.named.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(workspace) = named.get(name) {
            return Ok(workspace.clone());
        }
        if named.len() + 1 >= self.max_sessions {
            let max = self.max_sessions;
            return Err(format!("{max} sessions are open; use one of their names, or raise --max-sessions"));
        }
        let workspace = Workspace::open(self.config_for_named.clone()).map_err(|error| error.to_string())?;
        named.insert(name.to_owned(), workspace.clone());
        Ok(workspace)
    }
}

impl Sessions for Local {
    fn call(&self, call: Call, caller: Caller) -> Reply<'_> {
        Box::pin(self.run(call, caller))
    }
}

impl Local {
    async fn run(&self, call: Call, caller: Caller) -> Result<CallToolResult, String> {
        let turn = self.workspace(call.session.as_deref())?.lock_owned();
        let mut workspace = tokio::select! {
            biased;
            () = caller.cancelled.cancelled() => return Err("the call was cancelled".into()),
            workspace = turn => workspace,
        };
        let budget = Budget::new(call.max_tokens, self.max_tokens);
        let canceller = workspace.session.canceller();
        // The turn comes back with the result, so that no cancellation can reach the next call.
        let running = tokio::task::spawn_blocking(move || (workspace.run(call, budget), workspace));
        let cancelling = async {
            caller.cancelled.cancelled().await;
            loop {
                canceller.cancel();
                tokio::time::sleep(CANCEL_AGAIN).await;
            }
        };
        tokio::select! {
            done = running => done.map_err(|panic| format!("a bug in unbrowser: {panic}"))?.0,
            never = cancelling => never,
        }
    }
}

impl Workspace {
    fn open(config: Config) -> Result<Shared, session::Error> {
        Ok(Arc::new(Self { session: Session::new(config)?, pager: Pager::default() }.into()))
    }

    fn run(&mut self, call: Call, budget: Budget) -> Result<CallToolResult, String> {
        let blocks = |texts: Vec<String>| texts.into_iter().map(ContentBlock::text).collect();
        if let Some(cursor) = call.cursor {
            return Ok(CallToolResult::success(blocks(self.pager.resume(&cursor, budget)?)));
        }
        Ok(match self.session.call(call.tool.name, call.params.into()) {
            Ok(reply) => {
                lines::log_events(&reply.events);
                let whole = Whole { value: reply.value, plain_text: call.tool.plain_text };
                CallToolResult::success(blocks(self.pager.begin(whole, reply.advice, budget)))
            }
            // A script can throw a message of any length.
            Err(error) => {
                let value = format!("Error: {error} [{}]", error.kind().as_str()).into();
                CallToolResult::error(blocks(self.pager.begin(
                    Whole { value, plain_text: true },
                    None,
                    budget,
                )))
            }
        })
    }
}
