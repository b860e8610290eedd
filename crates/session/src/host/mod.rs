//! Where a session's pages run: on a thread, or on such a thread in a child process.
//!
//! Only a process can be killed or confined. The child has its own cookies and storage and reports each change,
//! so that the parent's copy is ready for the next child.

mod child;
mod link;
mod loan;
mod process;
mod services;
mod thread;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

pub use self::child::{PAGE_PROCESS_ARGUMENT, run_page_process};
pub(crate) use self::process::ProcessHost;
pub(crate) use self::thread::ThreadHost;
use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use crate::reply::Reply;
use crate::secrets::Secrets;
use crate::tools::Tool;

/// After the deadline, how long the page thread has to answer by itself and so keep its page.
const GRACE: Duration = Duration::from_millis(1000);
const LOSS: &str = "the tabs were closed, and cookies and storage are kept";

pub(crate) trait Host: Send {
    /// Returns soon after the call's deadline, whatever the page does.
    fn run(&mut self, tool: &'static Tool, params: Value) -> Result<Reply>;
    fn canceller(&self) -> Canceller;
}

/// Ends a session's running call from another thread.
#[derive(Clone)]
pub struct Canceller(Arc<dyn Fn() + Send + Sync>);

impl Canceller {
    pub(crate) fn new(cancel: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(cancel))
    }

    /// Makes the running call, if any, fail with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        self.0();
    }
}

/// What a session's tabs are made from, and what outlasts them.
#[derive(Clone)]
pub(crate) struct Setup {
    pub config: Arc<Config>,
    pub profile: tab::Profile,
    pub secrets: Secrets,
}

fn overran(tool: &Tool, config: &Config) -> Error {
    let limit = config.timeout().as_millis();
    Error::new(ErrorKind::Timeout, format!("{} took over {limit} ms (--timeout-ms); {LOSS}", tool.name))
}
