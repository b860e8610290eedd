//! Sessions in this process, by name. Calls to one session take turns; different sessions run at once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rmcp::model::CallToolResult;
use session::{Config, Session};

use super::{Budget, Call, Caller, Reply, Sessions, Workspace};
use crate::Outcome;

/// A cancellation that arrives just before its call starts is lost, so it is repeated.
const CANCEL_AGAIN: Duration = Duration::from_millis(20);

/// tokio's lock is fair, so pipelined calls run in the order they were sent.
type Shared = Arc<tokio::sync::Mutex<Workspace>>;

pub struct Local {
    default: Shared,
    named: Mutex<HashMap<String, Shared>>,
    config_for_named: Config,
    max_sessions: usize,
    max_tokens: usize,
}

impl Local {
    pub fn new(mut config: Config, max_sessions: usize, max_tokens: usize) -> Outcome<Self> {
        let default = open(config.clone())?;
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
        let workspace = open(self.config_for_named.clone()).map_err(|error| error.to_string())?;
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

fn open(config: Config) -> Result<Shared, session::Error> {
    Ok(Arc::new(Workspace::new(Session::new(config)?).into()))
}
