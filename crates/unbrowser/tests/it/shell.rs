//! Sessions that outlive a shell command.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{fails_with, json_of, site, succeeds, unbrowser};

/// A directory of sessions, whose session `s` is stopped however the test ends.
struct Sessions(TempDir);

impl Sessions {
    fn run(&self, args: &[&str]) -> Command {
        let mut command = unbrowser(args);
        command.env("UNBROWSER_SESSION_DIR", self.0.path().join("d"));
        command
    }
}

impl Drop for Sessions {
    fn drop(&mut self) {
        let _ = self.run(&["session", "stop", "s"]).output();
    }
}

#[test]
fn a_session_keeps_its_page_and_settings_behind_a_private_socket() {
    let (site, sessions) = (site(), Sessions(tempfile::tempdir().unwrap()));
    let started = json_of(&mut sessions.run(&["session", "start", "--id", "s", "--user-agent", "mine"]));
    let socket = std::path::Path::new(started["socket"].as_str().unwrap());
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(socket.parent().unwrap()), mode(socket)), (0o700, 0o600));

    let _idle_client = UnixStream::connect(socket).unwrap();
    succeeds(&mut sessions.run(&["exec", "s", "navigate", &site.url("/login?ann")]));
    assert_eq!(site.last("/").header("user-agent"), Some("mine"));
    assert_eq!(succeeds(&mut sessions.run(&["exec", "--raw", "s", "text", "h1"])).0, "user=ann\n");
    assert!(succeeds(&mut sessions.run(&["exec", "--text", "s", "reload"])).0.contains("\n# user=ann\n"));
    fails_with(&mut sessions.run(&["exec", "--text", "s", "read", "--cursor", "c1-1"]), "expired");
    fails_with(&mut sessions.run(&["session", "start", "--id", "s"]), "in use");
    fails_with(&mut sessions.run(&["exec", "--timeout-ms", "5", "s", "text"]), "to `session start`");

    succeeds(&mut sessions.run(&["session", "stop", "s"]));
    assert_eq!(json_of(&mut sessions.run(&["session", "list"])), json!([]));
}

#[test]
fn a_dead_socket_is_replaced_and_a_shared_directory_refused() {
    let sessions = Sessions(tempfile::tempdir().unwrap());
    let directory = sessions.0.path().join("d");
    fs::create_dir(&directory).unwrap();
    fs::set_permissions(&directory, Permissions::from_mode(0o777)).unwrap();
    fails_with(&mut sessions.run(&["session", "start", "--id", "s"]), "other users can write");

    fs::set_permissions(&directory, Permissions::from_mode(0o700)).unwrap();
    drop(UnixListener::bind(directory.join("s.sock")).unwrap());
    crate::support::wait_until(|| json_of(&mut sessions.run(&["session", "list"]))[0]["alive"] == false);
    assert_eq!(json_of(&mut sessions.run(&["session", "start", "--id", "s"]))["id"], "s");
}
