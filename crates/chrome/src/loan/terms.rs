//! What a borrower may do and see. The protocol can read and write any file of the user's, and a borrower may have
//! been taken over by a page, so it gets only what driving its own pages takes.

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value;

use crate::connection::{items, text};

/// By domain, the commands for a page, a frame or a worker that are harmless whatever their parameters.
const FOR_PAGES: [(&str, &str); 12] = [
    ("DOM", "getBoxModel getContentQuads getFrameOwner resolveNode scrollIntoViewIfNeeded"),
    ("DOMSnapshot", "captureSnapshot"),
    ("DOMStorage", "enable"),
    ("Emulation", "setDeviceMetricsOverride setFocusEmulationEnabled"),
    ("Fetch", "continueWithAuth enable failRequest fulfillRequest takeResponseBodyAsStream"),
    ("IO", "close read"),
    ("Input", "dispatchKeyEvent dispatchMouseEvent insertText setInterceptDrags"),
    ("Inspector", "enable"),
    ("Network", "enable getResponseBody setBlockedURLs setUserAgentOverride"),
    (
        "Page",
        "addScriptToEvaluateOnNewDocument bringToFront captureScreenshot createIsolatedWorld enable getFrameTree \
         getLayoutMetrics getNavigationHistory handleJavaScriptDialog navigateToHistoryEntry reload \
         removeScriptToEvaluateOnNewDocument resetNavigationHistory setInterceptFileChooserDialog stopLoading",
    ),
    (
        "Runtime",
        "addBinding callFunctionOn enable evaluate releaseObjectGroup runIfWaitingForDebugger terminateExecution",
    ),
    ("Target", "setAutoAttach"),
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Command {
    pub id: u64,
    pub method: String,
    pub params: Value,
    #[serde(default)]
    pub session_id: String,
}

#[derive(Default)]
pub(super) struct Holdings {
    pub contexts: Vec<String>,
    /// Of its contexts, and of the sessions, pages, frames and downloads in them. Chrome makes them at random.
    ids: FxHashSet<String>,
}

impl Holdings {
    pub fn add_context(&mut self, id: &str) {
        self.contexts.push(id.into());
        self.ids.insert(id.into());
    }

    pub fn permit(&self, Command { method, params, session_id, .. }: &Command) -> bool {
        let holds = |name| self.ids.contains(text(&params[name]));
        if session_id.is_empty() {
            return match method.as_str() {
                "Browser.getVersion" | "Target.createBrowserContext" | "Target.setAutoAttach" => true,
                "Browser.cancelDownload"
                | "Browser.setDownloadBehavior"
                | "Storage.getCookies"
                | "Storage.setCookies"
                | "Target.disposeBrowserContext" => holds("browserContextId"),
                "Target.createTarget" => holds("browserContextId") && params["url"] == "about:blank",
                "Target.closeTarget" => holds("targetId"),
                _ => false,
            };
        }
        let is_listed = |(domain, name)| {
            FOR_PAGES
                .iter()
                .any(|(its, names)| *its == domain && names.split(' ').any(|listed| listed == name))
        };
        self.ids.contains(session_id)
            && match method.as_str() {
                "Page.navigate" => {
                    ["http://", "https://"].iter().any(|web| text(&params["url"]).starts_with(web))
                }
                "Fetch.continueRequest" => params.get("url").is_none(),
                "Input.dispatchDragEvent" => {
                    items(&params["data"]["files"]).is_empty() && !names_file(params)
                }
                other => other.split_once('.').is_some_and(is_listed),
            }
    }

    /// Whether an event is the borrower's. If so, so is whatever it introduces.
    pub fn follow(&mut self, session: &str, method: &str, params: &Value) -> bool {
        let subject = match method {
            _ if !session.is_empty() => session,
            "Target.attachedToTarget" => text(&params["targetInfo"]["browserContextId"]),
            "Target.detachedFromTarget" => text(&params["sessionId"]),
            "Browser.downloadWillBegin" => text(&params["frameId"]),
            "Browser.downloadProgress" => text(&params["guid"]),
            _ => return false,
        };
        if !self.ids.contains(subject) {
            return false;
        }
        let mut add = |id: &Value| self.ids.extend(id.as_str().map(str::to_owned));
        match method {
            "Target.attachedToTarget" => {
                [&params["sessionId"], &params["targetInfo"]["targetId"]].into_iter().for_each(add)
            }
            "Page.frameAttached" => add(&params["frameId"]),
            "Browser.downloadWillBegin" => add(&params["guid"]),
            "Target.detachedFromTarget" => _ = self.ids.remove(text(&params["sessionId"])),
            "Page.frameDetached" if params["reason"] == "remove" => {
                _ = self.ids.remove(text(&params["frameId"]))
            }
            _ => {}
        }
        true
    }
}

/// Whether any text in it has a `file:` URL.
fn names_file(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            let text = text.to_lowercase();
            text.match_indices("file:")
                .any(|(at, _)| !text[..at].ends_with(|c: char| c.is_ascii_alphabetic()))
        }
        Value::Array(items) => items.iter().any(names_file),
        Value::Object(members) => members.values().any(names_file),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_borrower_reaches_its_own_pages_and_no_files() {
        let mut holdings = Holdings::default();
        holdings.add_context("mine");
        let attached =
            |context, session| json!({"sessionId": session, "targetInfo": {"browserContextId": context}});
        assert!(holdings.follow("", "Target.attachedToTarget", &attached("mine", "page")));
        assert!(!holdings.follow("", "Target.attachedToTarget", &attached("theirs", "other")));
        assert!(!holdings.follow("other", "Network.requestWillBeSent", &json!({})));

        for (session, method, params, is_permitted) in [
            ("page", "Page.navigate", json!({"url": "https://example.com/"}), true),
            ("page", "Page.navigate", json!({"url": "file:///etc/passwd"}), false),
            ("page", "Fetch.continueRequest", json!({"url": "file:///etc/passwd"}), false),
            ("page", "DOM.setFileInputFiles", json!({}), false),
            ("page", "Input.dispatchDragEvent", json!({"data": {"files": ["/etc/passwd"]}}), false),
            (
                "page",
                "Input.dispatchDragEvent",
                json!({"data": {"items": [{"data": "a\nFILE:///x"}]}}),
                false,
            ),
            ("page", "Input.dispatchDragEvent", json!({"data": {"items": [{"data": "Profile: Ann"}]}}), true),
            ("page", "Runtime.evaluate", json!({}), true),
            ("other", "Runtime.evaluate", json!({}), false),
            ("", "Storage.getCookies", json!({"browserContextId": "mine"}), true),
            ("", "Storage.getCookies", json!({"browserContextId": "theirs"}), false),
            ("", "Storage.getCookies", json!({}), false),
            ("", "Target.createTarget", json!({"browserContextId": "mine", "url": "file:///"}), false),
        ] {
            let command = Command { id: 1, method: method.into(), params, session_id: session.into() };
            assert_eq!(holdings.permit(&command), is_permitted, "{method} {}", command.params);
        }
    }
}
