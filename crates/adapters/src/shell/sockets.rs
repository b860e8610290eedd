//! Where sessions listen. Whoever can reach a socket holds its logins, so both ends check the owner.

use std::fs::{self, DirBuilder, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{self, Path, PathBuf};

use clap::Args;
use rustix::fs::Mode;
use rustix::process::{geteuid, umask};
use serde::Serialize;

use crate::Outcome;

const CHOOSE_ANOTHER: &str = "choose another directory with --session-dir (UNBROWSER_SESSION_DIR)";

#[derive(Args)]
pub struct Directory {
    /// The directory of the sessions' sockets
    #[arg(long, default_value = "/tmp/unbrowser-sessions", value_name = "DIR")]
    session_dir: PathBuf,
}

#[derive(Serialize)]
pub struct Entry {
    pub id: String,
    pub socket: PathBuf,
    pub alive: bool,
}

impl Directory {
    pub fn create(&self) -> Outcome<&Self> {
        let path = &self.session_dir;
        let created = DirBuilder::new().recursive(true).mode(0o700).create(path);
        created.map_err(|error| format!("cannot create {}: {error}; {CHOOSE_ANOTHER}", path.display()))?;
        Ok(self)
    }

    pub fn socket(&self, id: &str) -> Outcome<PathBuf> {
        if id.is_empty() || !id.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)) {
            return Err(format!("{id:?} is not a session ID: use letters, digits, `.`, `_` and `-`").into());
        }
        self.check_private()?;
        Ok(path::absolute(self.session_dir.join(format!("{id}.sock")))?)
    }

    /// Connects to the session that an ID or a socket's path names.
    pub fn connect(&self, session: &str) -> Outcome<(PathBuf, UnixStream)> {
        let socket = if session.contains('/') { PathBuf::from(session) } else { self.socket(session)? };
        let not_running =
            |error| format!("session {session} is not running ({error}); see `unbrowser session list`");
        if !is_ours(&fs::metadata(&socket).map_err(not_running)?) {
            return Err(format!("{} belongs to another user", socket.display()).into());
        }
        let stream = UnixStream::connect(&socket).map_err(not_running)?;
        Ok((socket, stream))
    }

    pub fn entries(&self) -> Outcome<Vec<Entry>> {
        self.check_private()?;
        let files = match fs::read_dir(path::absolute(&self.session_dir)?) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.map_err(|error| format!("cannot read {}: {error}", self.session_dir.display()))?,
        };
        let sockets = files.flatten().filter(|file| file.file_type().is_ok_and(|kind| kind.is_socket()));
        let mut entries: Vec<_> = sockets
            .filter_map(|file| {
                let id = file.file_name().to_str()?.strip_suffix(".sock")?.to_owned();
                Some(Entry { id, alive: !is_dead(&file.path()), socket: file.path() })
            })
            .collect();
        entries.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(entries)
    }

    /// Anyone who can write to the directory, or re-aim a link to it, could put a socket of their own there.
    fn check_private(&self) -> Outcome {
        let path = &self.session_dir;
        let (Ok(link), Ok(directory)) = (fs::symlink_metadata(path), fs::metadata(path)) else {
            return Ok(());
        };
        if !is_ours(&link) || !is_ours(&directory) {
            return Err(format!("{} belongs to another user; {CHOOSE_ANOTHER}", path.display()).into());
        }
        if directory.mode() & 0o022 != 0 {
            let path = path.display();
            return Err(
                format!("other users can write to {path}; make it mode 700, or {CHOOSE_ANOTHER}").into()
            );
        }
        Ok(())
    }
}

/// Binds a socket that only this user can open, in place of a dead one.
pub fn listen(socket: &Path) -> Outcome<UnixListener> {
    if fs::symlink_metadata(socket).is_ok_and(|file| file.file_type().is_socket()) && is_dead(socket) {
        fs::remove_file(socket)?;
    }
    let previous = umask(Mode::XUSR | Mode::RWXG | Mode::RWXO);
    let bound = UnixListener::bind(socket);
    umask(previous);
    bound.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            format!("{} is in use; stop it, or choose another --id", socket.display()).into()
        }
        _ => format!("cannot listen on {}: {error}; {CHOOSE_ANOTHER}", socket.display()).into(),
    })
}

fn is_ours(file: &Metadata) -> bool {
    file.uid() == geteuid().as_raw()
}

fn is_dead(socket: &Path) -> bool {
    UnixStream::connect(socket).is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused)
}
