//! Landlock for files, and seccomp for the rest.

mod files;
mod system_calls;

use std::io;

use crate::{Grants, Protection};

pub fn restrict(grants: &Grants) -> io::Result<Protection> {
    // In this order, since the filter refuses Landlock's own calls.
    let files = files::restrict(grants).map_err(io::Error::other)?;
    let system_calls = system_calls::restrict(grants).map_err(io::Error::other)?;
    Ok(Protection { files, system_calls })
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream};
    use std::os::unix::net::{UnixListener, UnixStream};
    use std::process::Command;
    use std::{fs, thread};

    use super::*;

    #[test]
    fn only_what_was_granted_is_left() {
        let home = tempfile::tempdir().unwrap();
        let path = |name: &str| home.path().join(name);
        for folder in ["shown", "files"] {
            fs::create_dir(path(folder)).unwrap();
        }
        for file in ["diary", "shown/page"] {
            fs::write(path(file), "text").unwrap();
        }
        std::os::unix::fs::symlink(path("diary"), path("files/link")).unwrap();
        let _agent = UnixListener::bind(path("files/agent")).unwrap();
        let grants = Grants { read: vec![path("shown")], write: vec![path("files")], name_service: false };

        let inside = || {
            let protection = grants.confine().unwrap();
            assert!(fs::read(path("shown/page")).is_ok() && fs::write(path("files/new"), "text").is_ok());
            let site = TcpListener::bind("127.0.0.1:0").unwrap();
            assert!(TcpStream::connect(site.local_addr().unwrap()).is_ok());

            let file_attempts = [
                fs::read(path("diary")).is_err(),
                fs::read(path("files/link")).is_err(),
                fs::read_dir(home.path()).is_err(),
                fs::write(path("shown/page"), "text").is_err(),
                fs::write(path("new"), "text").is_err(),
            ];
            assert_eq!(file_attempts, [protection.files; 5]);
            let other_attempts = [
                UnixStream::connect(path("files/agent")).is_err(),
                fs::set_permissions(path("diary"), fs::metadata(path("diary")).unwrap().permissions()).is_err(),
            ];
            assert_eq!(other_attempts, [protection.system_calls; 2]);
            assert_eq!(Command::new("/bin/true").status().is_err(), protection.files || protection.system_calls);
            protection
        };
        let protection = thread::scope(|scope| scope.spawn(inside).join().unwrap());
        assert_eq!(protection, Protection::available().unwrap());
        assert!(fs::read(path("diary")).is_ok(), "other threads are left alone");
    }
}
