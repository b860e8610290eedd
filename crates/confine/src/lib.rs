//! Takes away what a process that runs pages has no use for, so that a flaw in the script engine does not give a
//! page the user's rights. Only Linux has the means. `SECURITY.md` says what is and is not protected.

use std::path::PathBuf;
use std::{fmt, io, thread};

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        mod linux;
        use linux::restrict;
    }
    _ => {
        fn restrict(_: &Grants) -> io::Result<Protection> {
            Ok(Protection { files: false, system_calls: false })
        }
    }
}

/// What stays within reach, beside the network and the system's certificates and time zones.
#[derive(Default)]
pub struct Grants {
    /// Files, and folders with all that is under them. One that does not exist is passed over.
    pub read: Vec<PathBuf>,
    /// The same, to write as well.
    pub write: Vec<PathBuf>,
    /// The settings and libraries that it takes to look up host names.
    pub name_service: bool,
}

/// What the system was able to enforce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Protection {
    /// Landlock: no files but those granted.
    pub files: bool,
    /// seccomp: no programs, tracing or local sockets.
    pub system_calls: bool,
}

impl Grants {
    /// Confines this thread, and those that it starts, for good. Threads share memory, so it protects only a
    /// process that has no other yet.
    pub fn confine(&self) -> io::Result<Protection> {
        restrict(self)
    }
}

impl Protection {
    /// What [`Grants::confine`] achieves on this system, as found by confining a thread that then ends.
    pub fn available() -> io::Result<Self> {
        let trial = thread::Builder::new().spawn(|| Grants::default().confine())?;
        trial.join().map_err(|_| io::Error::other("the trial panicked"))?
    }

    pub fn is_whole(self) -> bool {
        self.files && self.system_calls
    }
}

impl fmt::Display for Protection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match (self.files, self.system_calls) {
            (true, true) => "Landlock and seccomp",
            (true, false) => "Landlock only; without seccomp, local sockets are within reach",
            (false, true) => "seccomp only; without Landlock (Linux 5.13), your files are within reach",
            (false, false) => "none; it needs Linux with Landlock and seccomp, on x86-64 or arm64",
        })
    }
}
