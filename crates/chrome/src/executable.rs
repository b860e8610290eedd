//! Finding a Chrome on this machine. None is ever downloaded.

use std::env;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

const COMMANDS: [&str; 7] = [
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "chrome",
    "microsoft-edge-stable",
    "microsoft-edge",
];

const USUAL_PLACES: [&str; 5] = [
    "/opt/google/chrome/chrome",
    "/opt/microsoft/msedge/msedge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];

fn on_path(command: &Path) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(command)).find(|path| path.is_file())
}

/// A Chrome on this machine.
#[derive(Clone, Debug)]
pub struct Installed {
    /// A path, or the name of a command. By default, the first that is found.
    pub executable: Option<PathBuf>,
    pub headed: bool,
}

impl Installed {
    pub(crate) fn find(&self) -> Result<PathBuf> {
        if let Some(given) = &self.executable {
            let found = if given.is_file() { std::path::absolute(given).ok() } else { on_path(given) };
            return found.ok_or_else(|| {
                Error::Unavailable(format!(
                    "--chrome {}: no such file; name the browser's executable",
                    given.display()
                ))
            });
        }
        let installed = || USUAL_PLACES.iter().map(PathBuf::from).find(|path| path.is_file());
        COMMANDS.iter().find_map(|command| on_path(command.as_ref())).or_else(installed).ok_or_else(|| {
        Error::Unavailable(
            "no Chrome, Chromium or Edge was found; install one (`apt install chromium`, \
             `brew install --cask google-chrome`), name it with --chrome PATH, or attach to one with --chrome-url".into(),
        )
    })
    }
}
