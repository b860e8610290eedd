//! Cookies and `localStorage` as one value, and the `--state` file that keeps it between runs.

use std::path::{Path, PathBuf};

use net::state::State;

use crate::browser::Durable;
use crate::error::{Error, Result};
use crate::files;
use crate::tools::to_json;

impl Durable {
    pub fn export_state(&self) -> State {
        State { cookies: self.client.cookies().all(), origins: self.storage.export() }
    }

    /// Adds all of `state` to the session, or none of it.
    pub fn import_state(&self, state: State) -> Result<()> {
        let refuse = |cause| Error::invalid_params(format!("nothing was imported: {cause}"));
        self.client.cookies().insert_all(state.cookies).map_err(refuse)?;
        self.storage.import(&state.origins);
        // Responses cached for one user must not be shown to the next.
        self.client.clear_cache();

        Ok(())
    }
}

/// `origin` names the text in an error, as a file's path does.
pub(crate) fn parse(origin: impl std::fmt::Display, text: &str) -> Result<State> {
    net::state::parse(text)
        .map_err(|cause| Error::invalid_params(format!("nothing was imported: {origin}, {cause}")))
}

pub(crate) fn read(path: &Path, limit: u64) -> Result<State> {
    parse(path.display(), &encoding_rs::UTF_8.decode(&files::read(path, limit)?).0)
}

pub(crate) fn write(path: &Path, state: &State) -> Result<()> {
    files::replace(path, format!("{:#}\n", to_json(state)?).as_bytes())
}

pub(crate) struct StateFile {
    path: PathBuf,
    /// What the file holds, so that it is written only when that changes.
    saved: State,
}

impl StateFile {
    pub fn open(path: &Path, durable: &Durable) -> Result<Self> {
        // A link is followed now, since replacing the file later would replace the link.
        let path = match path.canonicalize() {
            Ok(existing) => {
                // No limit: whatever a session saved must load again.
                durable.import_state(read(&existing, u64::MAX)?)?;
                existing
            }
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                // Better to fail now than after a login.
                files::draft_in(path.parent().unwrap_or(path))?;
                path.into()
            }
            Err(cause) => return Err(Error::file("read", path, cause)),
        };
        Ok(Self { path, saved: durable.export_state() })
    }

    pub fn save_if_changed(&mut self, durable: &Durable) -> Result<()> {
        let state = durable.export_state();
        if state != self.saved {
            write(&self.path, &state)?;
            self.saved = state;
        }
        Ok(())
    }
}
