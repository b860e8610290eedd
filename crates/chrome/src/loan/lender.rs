//! The side that has Chrome: passes a borrower's commands on, and the events of its pages back.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::END;
use super::terms::{Command, Holdings};
use crate::browser::Browser;
use crate::connection::{Answer, Channel, Listener, Wait, text};
use crate::watch::take_file;
use crate::{Choice, Error, Installed, Result, lock, pipe};

/// The borrower has its own deadline. This only frees the thread.
const START_TIME: Duration = Duration::from_secs(120);

/// Gives a socket for a [`Loan`](super::Loan) in another process. Chrome starts with its first command, if it
/// `is_wanted` by then.
pub fn lend(installed: Installed, client: net::Client, is_wanted: Arc<AtomicBool>) -> io::Result<OwnedFd> {
    let (ours, theirs) = UnixStream::pair()?;
    let (writing, choice) = (ours.try_clone()?, Choice::Start(installed));
    thread::Builder::new().name("chrome-loan".into()).spawn(move || {
        let mut messages = pipe::messages(ours).peekable();
        let Some(Ok(outbox)) = messages.peek().map(|_| pipe::writer(writing)) else { return };
        let mut lease: Option<Lease> = None;
        for message in messages {
            lease.take_if(|_| message == END.as_bytes());
            let Ok(command) = serde_json::from_slice::<Command>(&message) else { continue };
            let begun = match lease.take() {
                Some(lease) => Ok(lease),
                None if is_wanted.load(Ordering::Relaxed) => Lease::begin(&choice, &client, outbox.clone()),
                None => Err(Error::Unavailable("no call has asked for Chrome".into())),
            };
            match begun {
                Ok(begun) => lease.insert(begun).pass_on(command),
                Err(cause) => answer(&outbox, command.id, Err(cause.to_string())),
            }
        }
    })?;
    Ok(theirs.into())
}

fn answer(outbox: &Sender<String>, id: u64, answer: Answer) {
    drop(outbox.send(match answer {
        Ok(result) => format!(r#"{{"id":{id},"result":{result}}}"#),
        Err(message) => json!({"id": id, "error": {"message": message}}).to_string(),
    }));
}

struct Lease {
    browser: Arc<Browser>,
    borrower: Arc<Borrower>,
}

struct Borrower {
    outbox: Sender<String>,
    holdings: Mutex<Holdings>,
    downloads: PathBuf,
    max_download_bytes: usize,
}

impl Lease {
    fn begin(choice: &Choice, client: &net::Client, outbox: Sender<String>) -> Result<Self> {
        let browser = Browser::shared(choice, client, &Wait::at_most(START_TIME))?;
        let borrower = Arc::new(Borrower {
            outbox,
            holdings: Mutex::default(),
            downloads: browser.downloads.clone().unwrap_or_default(),
            max_download_bytes: client.config().max_body,
        });
        let listener: Arc<dyn Listener> = borrower.clone();
        browser.channel.connection.listen(Arc::downgrade(&listener));
        Ok(Self { browser, borrower })
    }

    fn pass_on(&self, command: Command) {
        let borrower = self.borrower.clone();
        if !lock(&borrower.holdings).permit(&command) {
            return answer(&borrower.outbox, command.id, Err("a confined process may not do that".into()));
        }
        let Command { id, method, mut params, session_id } = command;
        match (method.as_str(), params.as_object_mut()) {
            // The browser's own session is shared, and already attaches to every page.
            ("Target.setAutoAttach", _) if session_id.is_empty() => {
                return drop(borrower.outbox.send(json!({"id": id, "result": {}}).to_string()));
            }
            ("Browser.setDownloadBehavior", Some(saving)) => {
                saving.insert("behavior".into(), "allowAndName".into());
                saving.insert("downloadPath".into(), borrower.downloads.to_string_lossy().into());
            }
            _ => {}
        }
        let makes_context = method == "Target.createBrowserContext";
        self.browser.channel.of(&session_id).request(&method, params, move |outcome| {
            if let Some(made) = outcome.as_ref().ok().filter(|_| makes_context) {
                let made: Value = serde_json::from_str(made.get()).unwrap_or_default();
                lock(&borrower.holdings).add_context(text(&made["browserContextId"]));
            }
            answer(&borrower.outbox, id, outcome);
        });
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let contexts = std::mem::take(&mut lock(&self.borrower.holdings).contexts);
        for context in contexts {
            self.browser.channel.send("Target.disposeBrowserContext", json!({"browserContextId": context}));
        }
        // Closing Chrome on purpose is no news to the borrower.
        self.browser.channel.connection.ignore(&*self.borrower);
    }
}

impl Listener for Borrower {
    fn hear(self: Arc<Self>, from: &Channel, method: &str, params: &Value) -> bool {
        if !lock(&self.holdings).follow(&from.session, method, params) {
            return false;
        }
        let mut event = json!({"method": method, "params": params, "sessionId": *from.session});
        let fits = params["receivedBytes"].as_f64() <= Some(self.max_download_bytes as f64);
        if method == "Browser.downloadProgress" && params["state"] == "completed" && fits {
            let file = take_file(&self.downloads, text(&params["guid"]));
            file.inspect(|bytes| event["params"]["data"] = BASE64_STANDARD.encode(bytes).into());
        }
        drop(self.outbox.send(event.to_string()));
        true
    }

    fn disconnected(&self) {
        drop(self.outbox.send(END.into()));
    }
}
