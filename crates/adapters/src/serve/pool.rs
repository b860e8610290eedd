//! The sessions of `serve`, and who may reach which.
//!
//! Every session has an unguessable handle. A client that opened with `initialize` never sees it: its
//! connection maps names to handles. Any other client is given the handle, and passes it back.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rmcp::model::{CallToolResult, ContentBlock};
use session::{Config, Session};
use tokio_util::sync::CancellationToken;

use crate::mcp::{Call, Caller, Reply, Sessions, Shared, Workspace, failure};

/// Time for the last replies to reach their clients before the streams are closed.
const LAST_REPLIES: Duration = Duration::from_millis(200);

pub struct Pool {
    workspaces: Mutex<HashMap<String, Shared>>,
    /// The handles that were given out and have not come back, oldest first. Their sessions give way to new ones.
    unclaimed: Mutex<VecDeque<String>>,
    closed: CancellationToken,
    config: Config,
    max_tokens: usize,
    max_sessions: usize,
    idle: Duration,
}

impl Pool {
    pub fn new(config: Config, max_tokens: usize, max_sessions: usize, idle: Duration) -> Self {
        Self {
            workspaces: Mutex::default(),
            unclaimed: Mutex::default(),
            closed: CancellationToken::new(),
            config,
            max_tokens,
            max_sessions,
            idle,
        }
    }

    pub fn len(&self) -> usize {
        self.workspaces().len()
    }

    pub async fn expire_idle_sessions(self: Arc<Self>) {
        loop {
            tokio::time::sleep((self.idle / 4).min(Duration::from_secs(5))).await;
            let mut workspaces = self.workspaces();
            workspaces
                .extract_if(|_, workspace| workspace.idle_for() >= self.idle)
                .for_each(|(_, idle)| discard(idle));
        }
    }

    /// Refuses new calls, lets those that were accepted finish, and ends every session.
    pub async fn close(&self) {
        self.closed.cancel();
        let workspaces = std::mem::take(&mut *self.workspaces());
        for workspace in workspaces.into_values() {
            workspace.finish().await;
        }
        tokio::time::sleep(LAST_REPLIES).await;
    }

    fn workspaces(&self) -> MutexGuard<'_, HashMap<String, Shared>> {
        self.workspaces.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn unclaimed(&self) -> MutexGuard<'_, VecDeque<String>> {
        self.unclaimed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(&self) -> Result<String, String> {
        if self.closed.is_cancelled() {
            return Err("the server is shutting down".into());
        }
        let mut workspaces = self.workspaces();
        self.unclaimed().retain(|handle| workspaces.contains_key(handle));
        if workspaces.len() >= self.max_sessions
            && self
                .unclaimed()
                .pop_front()
                .and_then(|oldest| workspaces.remove(&oldest))
                .map(discard)
                .is_none()
        {
            return Err(format!(
                "{} sessions are open, the most allowed (--max-sessions); try later",
                workspaces.len()
            ));
        }
        let cannot_start = |cause: &dyn std::fmt::Display| format!("cannot start a session: {cause}");
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|cause| cannot_start(&cause))?;
        let handle = format!("s{:032x}", u128::from_ne_bytes(random));
        let session = Session::new(self.config.clone()).map_err(|cause| cannot_start(&cause))?;
        workspaces.insert(handle.clone(), Shared::new(Workspace::new(session).unlogged()));
        Ok(handle)
    }

    fn end(&self, handle: &str) {
        self.workspaces().remove(handle).into_iter().for_each(discard);
    }

    /// An error means that the session is gone.
    async fn call(&self, handle: &str, call: Call, caller: &Caller) -> Result<CallToolResult, String> {
        let workspace =
            self.workspaces().get(handle).cloned().ok_or_else(|| match self.closed.is_cancelled() {
                true => "the server is shutting down".to_owned(),
                false => {
                    format!(
                        "the session is unknown, gave way to a newer one, or was idle for {} ms (--idle-ms)",
                        self.idle.as_millis()
                    )
                }
            })?;
        Ok(workspace.call(call, caller, self.max_tokens).await.unwrap_or_else(|message| failure(&message)))
    }
}

/// Ending a session waits for its process, which the thread that serves every client must not.
fn discard(workspace: Shared) {
    drop(std::thread::Builder::new().spawn(move || drop(workspace)));
}

/// One client's view of the pool. Its named sessions end with it.
pub struct Connection {
    pool: Arc<Pool>,
    handles: Mutex<HashMap<Option<String>, String>>,
}

impl Connection {
    pub fn new(pool: Arc<Pool>) -> Self {
        Self { pool, handles: Mutex::default() }
    }

    fn handles(&self) -> MutexGuard<'_, HashMap<Option<String>, String>> {
        self.handles.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn handle_for(&self, name: &Option<String>) -> Result<String, String> {
        let mut handles = self.handles();
        if !handles.contains_key(name) {
            handles.insert(name.clone(), self.pool.open()?);
        }
        Ok(handles[name].clone())
    }

    async fn call_by_name(&self, call: Call, caller: &Caller) -> Result<CallToolResult, String> {
        let name = call.session.clone();
        let handle = self.handle_for(&name)?;
        self.pool.call(&handle, call, caller).await.map_err(|cause| {
            self.handles().retain(|_, known| *known != handle);
            format!("{cause}. Its page and cookies are gone; the next call starts a new session")
        })
    }

    async fn call_by_handle(
        &self,
        handle: &str,
        call: Call,
        caller: &Caller,
    ) -> Result<CallToolResult, String> {
        let way_out = "Call without `session` to start a new one, and pass the handle that it gives";
        self.pool.unclaimed().retain(|unclaimed| unclaimed != handle);
        self.pool.call(handle, call, caller).await.map_err(|cause| format!("{cause}. {way_out}"))
    }

    async fn call_in_new_session(&self, call: Call, caller: &Caller) -> Result<CallToolResult, String> {
        let handle = self.pool.open()?;
        let mut result = self.pool.call(&handle, call, caller).await?;
        // Nobody would come back for it.
        if result.is_error == Some(true) || caller.cancelled.is_cancelled() {
            self.pool.end(&handle);
        } else {
            let note = format!(
                "This call began a new session. To keep its page and cookies, pass session \"{handle}\"."
            );
            result.content.push(ContentBlock::text(note));
            self.pool.unclaimed().push_back(handle);
        }
        Ok(result)
    }
}

impl Sessions for Connection {
    fn call(&self, call: Call, caller: Caller) -> Reply<'_> {
        Box::pin(async move {
            match call.session.clone() {
                _ if caller.connected => self.call_by_name(call, &caller).await,
                Some(handle) => self.call_by_handle(&handle, call, &caller).await,
                None => self.call_in_new_session(call, &caller).await,
            }
        })
    }

    fn gives_handles(&self) -> bool {
        true
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.handles().values().for_each(|handle| self.pool.end(handle));
    }
}
