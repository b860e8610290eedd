//! One running Chrome. All the sessions of a process that ask for the same one share it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use serde_json::json;

use crate::connection::{Channel, Connection, Wait, text};
use crate::{Error, Installed, Result, attach, lock};

/// Which Chrome to use.
#[derive(Clone, Debug)]
pub enum Choice {
    Start(Installed),
    /// The one that the parent process lends.
    #[cfg(unix)]
    Borrow(crate::Loan),
    /// The one that is running at this URL.
    Attach(String),
}

pub(crate) struct Browser {
    pub channel: Channel,
    pub user_agent: String,
    /// Where it saves files, if this process has started it.
    pub downloads: Option<PathBuf>,
    #[cfg(unix)]
    process: Option<crate::process::Process>,
}

static RUNNING: Mutex<Vec<(String, Weak<Browser>)>> = Mutex::new(Vec::new());

impl Browser {
    pub fn shared(choice: &Choice, client: &net::Client, wait: &Wait) -> Result<Arc<Self>> {
        let (name, mut running) = (format!("{choice:?}"), lock(&RUNNING));
        running.retain(|(_, browser)| browser.strong_count() > 0);
        let mut alike =
            running.iter().filter(|(its, _)| *its == name).filter_map(|(_, browser)| browser.upgrade());
        if let Some(browser) = alike.find(|browser| browser.channel.connection.is_open()) {
            return Ok(browser);
        }
        let mut browser = match choice {
            Choice::Start(installed) => Self::start(installed)?,
            #[cfg(unix)]
            Choice::Borrow(loan) => Self::over(&loan.connect()?),
            Choice::Attach(url) => Self::over(&attach::connect(url, client, wait)?),
        };
        match browser.greet(wait) {
            Err(Error::Command { message, .. }) => return Err(Error::Unavailable(message)),
            #[cfg(unix)]
            Err(Error::Gone) if let Some(process) = &browser.process => {
                return Err(Error::Unavailable(format!(
                    "Chrome ended as it started: {}",
                    process.last_words()
                )));
            }
            greeted => greeted?,
        }
        let browser = Arc::new(browser);
        running.push((name, Arc::downgrade(&browser)));
        Ok(browser)
    }

    fn over(connection: &Arc<Connection>) -> Self {
        Self {
            channel: connection.root(),
            user_agent: String::new(),
            downloads: None,
            #[cfg(unix)]
            process: None,
        }
    }

    #[cfg(unix)]
    fn start(installed: &Installed) -> Result<Self> {
        let executable = installed.find()?;
        let (process, connection) =
            crate::process::Process::start(&executable, installed.headed).map_err(|cause| {
                Error::Unavailable(format!("{} did not start: {cause}", executable.display()))
            })?;
        let mut browser = Self::over(&connection);
        (browser.downloads, browser.process) = (Some(process.folder().join("downloads")), Some(process));
        Ok(browser)
    }

    #[cfg(not(unix))]
    fn start(_: &Installed) -> Result<Self> {
        let way_out =
            "start it with --remote-debugging-port=9222, and give --chrome-url http://127.0.0.1:9222";
        Err(Error::Unavailable(format!("unbrowser cannot start Chrome on this system; {way_out}")))
    }

    fn greet(&mut self, wait: &Wait) -> Result<()> {
        self.user_agent =
            text(&self.channel.call("Browser.getVersion", json!({}), wait)?["userAgent"]).to_owned();
        // A new window waits for us, so that we see its first request.
        let pages = json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{"type": "page"}]});
        self.channel.call("Target.setAutoAttach", pages, wait).map(drop)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.channel.connection.close();
    }
}
