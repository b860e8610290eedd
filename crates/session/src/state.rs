//! Cookies and storage as one value, and the `--state` file that keeps it between runs.

use std::mem::replace;
use std::path::{Path, PathBuf};

use net::state::{Layout, ParseError, Parsed, State};
use tab::Profile;

use crate::error::{Error, Result};
use crate::files;

/// How many skipped cookies a report names.
const MAX_REPORTED: usize = 5;

pub(crate) fn export(profile: &Profile) -> State {
    State { cookies: profile.client.cookies().all(), origins: profile.storage.export() }
}

fn changes(profile: &Profile) -> [u64; 2] {
    [profile.client.cookies().changes(), profile.storage.changes()]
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
pub(crate) fn parse(origin: impl std::fmt::Display, text: &str) -> Result<Parsed> {
    net::state::parse(text).map_err(|cause| unreadable(origin, cause))
}

pub(crate) fn read(path: &Path, limit: u64) -> Result<Parsed> {
    let bytes = files::read(path, limit)?;
    match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => parse(path.display(), &encoding.decode(&bytes).0),
        None => net::state::parse_bytes(&bytes).map_err(|cause| unreadable(path.display(), cause)),
    }
}

fn unreadable(origin: impl std::fmt::Display, cause: ParseError) -> Error {
    Error::invalid_params(format!("nothing was imported: {origin}, {cause}"))
}

pub(crate) fn describe_skipped(skipped: &[ParseError]) -> Option<String> {
    let causes: Vec<_> = skipped.iter().take(MAX_REPORTED).map(ToString::to_string).collect();
    let count = if skipped.len() == 1 {
        "1 cookie was".to_owned()
    } else {
        format!("{} cookies were", skipped.len())
    };
    (!skipped.is_empty()).then(|| format!("{count} skipped: {}", causes.join("; ")))
}

/// The format for a file that has none yet.
pub(crate) fn layout_for(path: &Path) -> Layout {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if name.contains("cookie") && name.ends_with(".txt") { Layout::cookies_txt() } else { Layout::default() }
}

pub(crate) struct StateFile {
    path: PathBuf,
    layout: Layout,
    /// What the file holds, and the counts of changes at that time, so that it is written only when needed.
    saved: (State, [u64; 2]),
    /// What the caller has yet to be told.
    warnings: Vec<String>,
    failing: bool,
    lacks_storage: bool,
}

impl StateFile {
    pub fn open(path: &Path, profile: &Profile) -> Result<Self> {
        let (mut layout, mut warnings) = (layout_for(path), Vec::new());
        // A link is followed now, since replacing the file later would replace the link.
        let path = match path.canonicalize() {
            Ok(existing) => {
                // No limit: whatever a session saved must load again.
                let parsed = read(&existing, u64::MAX)?;
                warnings.extend(describe_skipped(&parsed.skipped).map(|report| format!("--state: {report}")));
                import(profile, parsed.state)?;
                if existing.metadata().is_ok_and(|about| about.len() > 0) {
                    layout = parsed.layout;
                }
                existing
            }
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                // Better to fail now than after a login.
                files::draft_in(path.parent().unwrap_or(path))?;
                path.into()
            }
            Err(cause) => return Err(Error::file("read", path, cause)),
        };
        let saved = (export(profile), changes(profile));
        Ok(Self { path, layout, saved, warnings, failing: false, lacks_storage: false })
    }

    /// A failure becomes a warning, and the next call tries again.
    pub fn save_if_changed(&mut self, profile: &Profile) {
        let changes = changes(profile);
        if changes == self.saved.1 {
            return;
        }
        let state = export(profile);
        if !self.layout.holds_storage()
            && !state.origins.is_empty()
            && !replace(&mut self.lacks_storage, true)
        {
            self.warnings
                .push("--state holds only cookies in this format; state_export saves storage too".into());
        }
        let outcome = if state == self.saved.0 {
            Ok(())
        } else {
            files::replace(&self.path, &self.layout.write(&state))
        };
        match (replace(&mut self.failing, outcome.is_err()), outcome) {
            (_, Ok(())) => self.saved = (state, changes),
            (false, Err(cause)) => self.warnings.push(format!("--state is not saved: {cause}")),
            (true, Err(_)) => {}
        }
    }

    pub fn take_warning(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.warnings).join("\n")).filter(|text| !text.is_empty())
    }
}
