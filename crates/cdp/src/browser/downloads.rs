//! Files that pages receive. Nothing is saved until a client has named a folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use serde::Deserialize;
use serde_json::{Value, json};

use super::Browser;
use crate::call::{Call, Result, done, invalid};
use crate::session::{Session, Topic};
use crate::target::Target;
use crate::{explain_file_error, lock, new_id};

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
enum Policy {
    Deny,
    Allow,
    /// The file is named after its `guid`.
    AllowAndName,
    Default,
}

#[derive(Clone)]
pub struct Behavior {
    policy: Policy,
    /// `None` if files are not saved.
    folder: Option<PathBuf>,
    /// It holds for as long as this session does.
    session: Weak<Session>,
    wants_events: bool,
}

pub(super) fn set_behavior(browser: &Browser, call: &Call) -> Result {
    let policy: Policy = call.get("behavior")?;
    let folder = match policy {
        Policy::Deny | Policy::Default => None,
        // Playwright asks for this whenever it connects, so a remote client's downloads are cancelled instead.
        _ => Some(call.get::<PathBuf>("downloadPath")?).filter(|_| browser.settings.is_local),
    };
    let (session, wants_events) = (Arc::downgrade(&call.session), call.or_default("eventsEnabled")?);
    *lock(&browser.context_of(call)?.downloads) = Some(Behavior { policy, folder, session, wants_events });
    done()
}

/// A download is announced only once it is whole, and as in Chrome, cancelling one that has ended does nothing.
pub(super) fn cancel(call: &Call) -> Result {
    if call.get::<&str>("guid")?.is_empty() { Err(invalid("guid is empty")) } else { done() }
}

pub fn receive(browser: &Browser, target: &Target, file: &browsing::File) {
    let behavior =
        lock(&target.context.downloads).clone().filter(|behavior| behavior.session.strong_count() > 0);
    let listener = behavior
        .as_ref()
        .filter(|behavior| behavior.wants_events)
        .and_then(|behavior| behavior.session.upgrade());
    let tell = |event: &str, params: Value| {
        listener.iter().for_each(|session| session.notify(&format!("Browser.{event}"), &params));
        target.emit(Topic::Page, &format!("Page.{event}"), || params);
    };
    let name = (browser.settings.file_name)(&file.response, file.suggested_name.clone());
    let (guid, bytes) = (new_id().to_lowercase(), &file.response.body);
    let url = file.response.url.as_str();
    tell(
        "downloadWillBegin",
        json!({"frameId": target.id, "guid": guid, "url": url, "suggestedFilename": name}),
    );

    let saved = behavior.as_ref().and_then(|Behavior { policy, folder, .. }| {
        let (folder, name) = (folder.as_ref()?, if *policy == Policy::AllowAndName { &guid } else { &name });
        save(folder, name, bytes).inspect_err(|error| warn_of_loss(folder, error)).ok()
    });
    let mut progress =
        json!({"guid": guid, "totalBytes": bytes.len(), "receivedBytes": 0, "state": "canceled"});
    if let Some(path) = saved {
        progress["receivedBytes"] = bytes.len().into();
        progress["state"] = "completed".into();
        progress["filePath"] = path.to_string_lossy().into();
    }
    tell("downloadProgress", progress);
}

/// The protocol can only say "canceled", so the cause goes to the server's log.
fn warn_of_loss(folder: &Path, error: &io::Error) {
    let message = format!("cannot save a download in {}: {}", folder.display(), explain_file_error(error));
    let _ = writeln!(io::stderr(), "{}", json!({"event": "warning", "data": {"message": message}}));
}

/// Never overwrites: a name that is taken gets a number.
fn save(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let numbered = (1..).map(|number| format!("{stem} ({number}){extension}"));
    for path in std::iter::once(name.to_owned()).chain(numbered).map(|name| folder.join(name)) {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created?.write_all(bytes).map(|()| path),
        }
    }
    unreachable!("the numbers do not end")
}
