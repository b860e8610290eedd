//! The sessions of one client on standard input and output, by name. Different sessions run at once.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use session::{Config, Session};

use super::{Call, Caller, Reply, Sessions, Shared, Workspace};
use crate::Outcome;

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
        Box::pin(async move {
            self.workspace(call.session.as_deref())?.call(call, &caller, self.max_tokens).await
        })
    }
}

fn open(config: Config) -> Result<Shared, session::Error> {
    Ok(Shared::new(Workspace::new(Session::new(config)?)))
}
