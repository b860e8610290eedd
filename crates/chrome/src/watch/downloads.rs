//! Files that Chrome saves by itself: those of `download` attributes, blobs and frames. They pass through its
//! throw-away folder, and are then files like any that a page receives.

use std::fs;
use std::path::Path;

use browsing::{File, Happening, Problem};
use net::Response;
use serde_json::{Value, json};
use url::Url;

use super::{State, Watcher};
use crate::connection::text;

pub(super) struct Download {
    owner: String,
    url: Url,
    name: String,
}

/// Reads a finished download, and removes it.
pub(crate) fn take_file(folder: &Path, guid: &str) -> Option<Vec<u8>> {
    let path = folder.join(guid);
    fs::read(&path).and_then(|bytes| fs::remove_file(&path).map(|()| bytes)).ok()
}

impl Watcher {
    pub(super) fn download_begins(&self, state: &mut State, params: &Value) -> bool {
        let frame = text(&params["frameId"]);
        let target =
            state.targets.values_mut().find(|target| target.id == frame || target.worlds.contains_key(frame));
        let (Some(target), Ok(url)) = (target, Url::parse(text(&params["url"]))) else { return false };
        let name = text(&params["suggestedFilename"]).to_owned();
        target.asked_to_leave = None;
        if self.relay.is_none() {
            let cause = "an attached Chrome cannot hand over a file; give its URL to download";
            target.note(Problem::Fetch(format!("{}: {cause}", net::describe_url(&url))));
            return true;
        }
        target.downloading += 1;
        state
            .downloads
            .insert(text(&params["guid"]).to_owned(), Download { owner: target.id.clone(), url, name });
        true
    }

    pub(super) fn download_goes_on(&self, state: &mut State, params: &Value) -> bool {
        let (guid, limit) = (text(&params["guid"]), self.client.config().max_body);
        let is_too_large = params["receivedBytes"].as_f64().is_some_and(|bytes| bytes > limit as f64);
        if params["state"] == "inProgress" && !is_too_large {
            return state.downloads.contains_key(guid);
        }
        let Some(Download { owner, url, name }) = state.downloads.remove(guid) else { return false };
        let saved = match &self.downloads {
            Some(folder) => take_file(folder, guid),
            None => params.get("data").map(crate::from_base64),
        };
        let bytes = match is_too_large {
            true => {
                self.browser.send(
                    "Browser.cancelDownload",
                    json!({"guid": guid, "browserContextId": self.context_id}),
                );
                Err(format!("the file is over {limit} bytes (--max-body-bytes); give its URL to download"))
            }
            false => saved.ok_or_else(|| "the download failed".to_owned()),
        };
        let Some(target) = state.targets.get_mut(&owner) else { return true };
        target.downloading -= 1;
        target.note(match bytes {
            Ok(bytes) => {
                let response = Response::local(
                    url,
                    mime_guess::from_path(&name).first_or_octet_stream().as_ref(),
                    bytes,
                );
                Happening::File(File { response, suggested_name: Some(name) })
            }
            Err(cause) => Problem::Fetch(format!("{}: {cause}", net::describe_url(&url))).into(),
        });
        true
    }
}
