//! A page process may start no programs, so its parent lends it Chrome, over a socket that is its standard error.

use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use super::Setup;
use crate::config::{Config, Engine};

pub(super) struct Lender {
    /// Whether the user has asked for Chrome. Until then, a child cannot have it started.
    is_wanted: Arc<AtomicBool>,
}

impl Lender {
    pub fn new(config: &Config) -> Self {
        Self { is_wanted: Arc::new((config.engine != Engine::Native).into()) }
    }

    pub fn note_call(&self, params: &Value) {
        self.is_wanted
            .fetch_or(params["engine"] == "chrome" || params["engine"] == "auto", Ordering::Relaxed);
    }

    /// The standard error of a new child.
    pub fn offer(&self, setup: &Setup) -> io::Result<Stdio> {
        match setup.config.chrome_choice() {
            #[cfg(unix)]
            Some(chrome::Choice::Start(installed)) => {
                Ok(chrome::lend(installed, setup.profile.client.clone(), self.is_wanted.clone())?.into())
            }
            // Not /dev/null, which a bare root lacks.
            _ => Ok(Stdio::piped()),
        }
    }
}

/// The child's side.
pub(super) fn accept(config: &Config) -> Option<chrome::Choice> {
    match config.chrome_choice()? {
        #[cfg(unix)]
        chrome::Choice::Start(installed) => {
            let socket = std::os::fd::AsFd::as_fd(&io::stderr()).try_clone_to_owned().ok()?;
            Some(chrome::Choice::Borrow(chrome::Loan::new(installed, socket)))
        }
        _ => None,
    }
}
