//! A workspace whose calls take turns, and can be cancelled while they wait or run.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rmcp::model::CallToolResult;
use tokio::sync::Mutex;

use super::{Budget, Call, Caller, Workspace};

/// A cancellation that arrives just before its call starts is lost, so it is repeated.
const CANCEL_AGAIN: Duration = Duration::from_millis(20);

/// With the time of its latest use. tokio's lock is fair, so pipelined calls run in the order they were sent.
#[derive(Clone)]
pub struct Shared(Arc<Mutex<(Workspace, Instant)>>);

impl Shared {
    pub fn new(workspace: Workspace) -> Self {
        Self(Arc::new(Mutex::new((workspace, Instant::now()))))
    }

    pub async fn call(
        self,
        call: Call,
        caller: &Caller,
        max_tokens: usize,
    ) -> Result<CallToolResult, String> {
        let mut turn = tokio::select! {
            biased;
            () = caller.cancelled.cancelled() => return Err("the call was cancelled".into()),
            turn = self.0.lock_owned() => turn,
        };
        let (budget, canceller) = (Budget::new(call.max_tokens, max_tokens), turn.0.session.canceller());
        // The turn comes back with the result, so that no cancellation can reach the next call.
        let running = tokio::task::spawn_blocking(move || {
            let result = turn.0.run(call, budget);
            turn.1 = Instant::now();
            (result, turn)
        });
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

    /// Zero during a call.
    pub fn idle_for(&self) -> Duration {
        self.0.try_lock().map_or(Duration::ZERO, |turn| turn.1.elapsed())
    }

    /// Waits for the calls that have come so far.
    pub async fn finish(&self) {
        drop(self.0.lock().await);
    }
}
