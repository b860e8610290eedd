//! Cookies and `localStorage` as one value, and the `--state` file that keeps it between runs.

use std::path::{Path, PathBuf};

use net::state::State;
use tab::Profile;

use crate::error::{Error, Result};
use crate::files;
use crate::reply::to_json;

pub(crate) fn export(profile: &Profile) -> State {
    State { cookies: profile.client.cookies().all(), origins: profile.storage.export() }
}

/// Adds all of `state` to the session, or none of it.
pub(crate) fn import(profile: &Profile, state: State) -> Result<()> {
    let refuse = |cause| Error::invalid_params(format!("nothing was imported: {cause}"));
    profile.client.cookies().insert_all(state.cookies).map_err(refuse)?;
    profile.storage.import(&state.origins);
    // Responses cached for one user must not be shown to the next.
    profile.client.clear_cache();
    Ok(())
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
    pub fn open(path: &Path, profile: &Profile) -> Result<Self> {
        // A link is followed now, since replacing the file later would replace the link.
        let path = match path.canonicalize() {
            Ok(existing) => {
                // No limit: whatever a session saved must load again.
                import(profile, read(&existing, u64::MAX)?)?;
                existing
            }
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                // Better to fail now than after a login.
                files::draft_in(path.parent().unwrap_or(path))?;
                path.into()
            }
            Err(cause) => return Err(Error::file("read", path, cause)),
        };
        Ok(Self { path, saved: export(profile) })
    }

    pub fn save_if_changed(&mut self, profile: &Profile) -> Result<()> {
        let state = export(profile);
        if state != self.saved {
            write(&self.path, &state)?;
            self.saved = state;
        }
        Ok(())
    }
}
