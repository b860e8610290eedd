//! The caller's side of a session: its calls, and the state file that follows them.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::config::Config;
use crate::error::Error;
use crate::host::{Canceller, Host, ProcessHost, Setup, ThreadHost};
use crate::reply::Reply;
use crate::secrets::Secrets;
use crate::state::{self, StateFile};
use crate::tools;

/// Cookies, storage and tabs. Calls run one at a time.
pub struct Session {
    profile: tab::Profile,
    state_file: Option<StateFile>,
    host: Box<dyn Host>,
}

impl Session {
    /// Starts a session, loading [`Config::state`] if that file exists.
    pub fn new(config: Config) -> Result<Self, Error> {
        let profile = config.profile()?;
        let secrets = config.secrets.as_deref().map(Secrets::load).transpose()?.unwrap_or_default();
        let state_file = config.state.as_deref().map(|path| StateFile::open(path, &profile)).transpose()?;
        let setup = Setup { config: Arc::new(config), profile: profile.clone(), secrets };
        let host: Box<dyn Host> = match setup.config.page_program.clone() {
            Some(program) => Box::new(ProcessHost::new(program, setup)?),
            None => Box::new(ThreadHost::new(setup)),
        };
        Ok(Self { profile, state_file, host })
    }

    /// Runs the tool `name`. `params` is a JSON object, or null for none.
    ///
    /// Returns within [`Config::timeout_ms`] and a second of grace, whatever the page does.
    pub fn call(&mut self, name: &str, params: Value) -> Result<Reply, Error> {
        let mut outcome = self.host.run(tools::tool(name)?, params);
        // Even a failed call may have been given cookies on its way.
        if let Some(file) = &mut self.state_file {
            file.save_if_changed(&self.profile);
            file.take_warning().inspect(|warning| crate::reply::warn(&mut outcome, warning));
        }
        outcome
    }

    /// A handle that cancels this session's calls.
    pub fn canceller(&self) -> Canceller {
        self.host.canceller()
    }

    /// Gives a crawler's session, before its first call, the login in a state file that is never written.
    /// Returns what of it was skipped.
    #[doc(hidden)]
    pub fn start_from(&self, path: &Path) -> Result<Option<String>, Error> {
        let parsed = state::read(path, u64::MAX)?;
        state::import(&self.profile, parsed.state)?;
        Ok(state::describe_skipped(&parsed.skipped))
    }
}
