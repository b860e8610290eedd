//! Dialogs, which stop their page's thread until a client has answered.

use std::sync::mpsc;

use serde_json::json;
use web::bindings::Realm;

use super::Page;
use crate::call::{Call, Result, done, invalid};
use crate::lock;
use crate::session::Topic;
use crate::target::Target;

pub struct OpenDialog {
    default: String,
    /// Takes a prompt's text, or `None` to dismiss it. Dropping it dismisses it too.
    answer: mpsc::Sender<Option<String>>,
}

/// `Page.handleJavaScriptDialog`. It runs on the server's thread, since the page's is waiting.
pub fn answer(target: &Target, call: &Call) -> Result {
    let (accepts, text) = (call.get::<bool>("accept")?, call.get::<Option<String>>("promptText")?);
    let OpenDialog { default, answer } =
        lock(&target.dialog).take().ok_or_else(|| invalid("No dialog is showing"))?;
    call.answer(done());
    answer.send(accepts.then(|| text.unwrap_or(default))).ok();
    done()
}

impl Page {
    /// The client's answer. `None` if no client would hear of the dialog.
    pub fn ask(&self, cx: &Realm, kind: &str, message: &str, default: &str) -> Option<Option<String>> {
        let (answer, answered) = mpsc::channel();
        *lock(&self.target.dialog) = Some(OpenDialog { default: default.into(), answer });
        // A session that leaves from here on dismisses it.
        if self.target.audience(Topic::Page).is_empty() {
            lock(&self.target.dialog).take();
            return None;
        }
        let frame_id = self.target.frame_id(cx.frame().requester().frame);
        self.emit("Page.javascriptDialogOpening", || {
            json!({"url": cx.url(), "frameId": frame_id, "message": message, "type": kind, "hasBrowserHandler": false, "defaultPrompt": default})
        });
        let answer = answered.recv().ok().flatten();
        self.emit("Page.javascriptDialogClosed", || {
            json!({"frameId": frame_id, "result": answer.is_some(), "userInput": answer.as_deref().unwrap_or_default()})
        });
        Some(answer)
    }
}
