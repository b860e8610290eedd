//! A Chrome that we start. It is reached over a pipe, opens no port, and ends with us however we end.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::{fs, io, thread};

use tempfile::TempDir;

use crate::connection::Connection;
use crate::pipe;

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--enable-automation",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    // Pages have a proxy of their own. Whatever else Chrome wants from the network ends here, without a look-up.
    "--proxy-server=http://nowhere.invalid",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-field-trial-config",
    "--disable-features=AutofillServerCommunication,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LocalNetworkAccessChecks,MediaRouter,\
     NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,Prerender2,PreconnectToSearch,Translate,\
     WebRtcHideLocalIpsWithMdns,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    // UDP would go around the proxy.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    // Every tab is driven as if it were in front.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-back-forward-cache",
    "--disable-hang-monitor",
    "--disable-smooth-scrolling",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
];

/// Chrome wants its pipe as descriptors 3 and 4, which `Command` cannot arrange without `unsafe`.
const LAUNCHER: &str = r#"exec "$@" 3<&0 4>&0 </dev/null"#;

/// Waits for its input to end, which happens even if we are killed. Then it ends Chrome's process group and
/// removes the folder, again if a dying process was still writing to it.
const JANITOR: &str = r#"trap '' HUP INT TERM; read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }"#;

const LOG: &str = "log";

pub(crate) struct Process {
    chrome: Child,
    janitor: Child,
    folder: TempDir,
}

/// In a process group of its own, so that a signal to ours does not keep it from cleaning up.
fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script, "unbrowser"]).process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

impl Process {
    pub fn start(executable: &Path, headed: bool) -> io::Result<(Self, Arc<Connection>)> {
        let folder = tempfile::Builder::new().prefix("unbrowser-").tempdir()?;
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = shell(LAUNCHER);
        command
            .arg(executable)
            .args(FLAGS)
            .arg(format!("--user-data-dir={}/profile", folder.path().display()));
        if !headed {
            command.args(["--headless", "--hide-scrollbars"]);
        }
        // As root, Chrome refuses to start with its sandbox.
        if folder.path().metadata()?.uid() == 0 {
            command.arg("--no-sandbox");
        }
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("UNBROWSER_"))
        {
            command.env_remove(name);
        }
        command.envs(
            ["TMPDIR", "CHROME_CONFIG_HOME", "BREAKPAD_DUMP_LOCATION"].map(|name| (name, folder.path())),
        );
        let mut chrome =
            command.stdin(OwnedFd::from(theirs)).stderr(File::create(folder.path().join(LOG))?).spawn()?;
        let janitor =
            shell(JANITOR).arg(chrome.id().to_string()).arg(folder.path()).stdin(Stdio::piped()).spawn();
        let janitor = janitor.inspect_err(|_| drop((chrome.kill(), chrome.wait())))?;
        let process = Self { chrome, janitor, folder };
        let connection = Arc::new(Connection::default());
        let (outbox, inbox) = (pipe::writer(ours.try_clone()?)?, connection.clone());
        connection.open(move |message| drop(outbox.send(message)));
        thread::Builder::new().name("chrome-in".into()).spawn(move || {
            pipe::messages(ours).for_each(|message| inbox.receive(message));
            inbox.close();
        })?;
        Ok((process, connection))
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The end of what Chrome has printed, which says why it would not start.
    pub fn last_words(&self) -> String {
        let log = fs::read_to_string(self.folder.path().join(LOG)).unwrap_or_default();
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        match lines.iter().find(|line| line.contains("FATAL")) {
            Some(fatal) => (*fatal).to_owned(),
            None => lines[lines.len().saturating_sub(3)..].join(" "),
        }
    }
}

impl Drop for Process {
    /// Waiting closes the janitor's input. Chrome is reaped last, so that its id is not given out before the kill.
    fn drop(&mut self) {
        drop((self.janitor.wait(), self.chrome.kill(), self.chrome.wait()));
    }
}
