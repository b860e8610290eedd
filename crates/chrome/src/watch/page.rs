//! What pages do: their loading, dialogs, console, errors and storage.

use std::time::Instant;

use browsing::{Dialog, Happening, Problem, Refusal, Stage};
use serde_json::{Value, json};
use url::Url;

use super::{End, FormOutcome, Phase, State, Target, Watcher};
use crate::connection::{Channel, items, text};
use crate::mirror::Remote;

const MAX_TEXT_CHARS: usize = 2000;

impl Watcher {
    pub(super) fn follow_page(
        &self,
        state: &mut State,
        owner: &str,
        from: &Channel,
        method: &str,
        params: &Value,
    ) {
        let Some(target) = state.targets.get_mut(owner) else { return };
        let is_top = from.session == target.channel.session;
        let is_main_frame = params["frameId"] == *owner;
        match method {
            "Page.frameNavigated" if params["frame"]["id"] == *owner => {
                if target.requests_made > self.options.max_requests {
                    from.send("Network.setBlockedURLs", json!({"urls": []}));
                }
                target.commit(&params["frame"]);
                if params["type"] == "BackForwardCacheRestore" {
                    target.phase = Phase::Loaded;
                }
                let origin = text(&params["frame"]["securityOrigin"]);
                if target.session_storage.seeded(origin) | state.local_storage.seeded(origin) {
                    state.offer_storage();
                }
            }
            "Page.frameRequestedNavigation" => {
                target.asked_to_leave = Some(Instant::now());
            }
            // A refresh that is due within a second is a redirect in all but name.
            "Page.frameScheduledNavigation" if is_main_frame && params["delay"].as_f64() <= Some(1.0) => {
                target.asked_to_leave = Some(Instant::now());
            }
            "Page.navigatedWithinDocument" => target.asked_to_leave = None,
            "Page.frameNavigated" => target.asked_to_leave = None,
            "Page.domContentEventFired" if is_top => target.reach(Stage::DomContentLoaded),
            "Page.loadEventFired" if is_top => target.reach(Stage::Loaded),
            "Page.frameStoppedLoading" if is_main_frame => {
                // If a navigation was under way, something has cancelled it.
                target.stay(None);
                target.phase = Phase::Loaded;
                self.update_trust(state);
            }
            "Page.windowOpen" if params["userGesture"] == true => {
                target.asked_to_leave = Some(Instant::now())
            }
            "Page.windowOpen" => {
                Url::parse(text(&params["url"])).into_iter().for_each(|url| target.note(Refusal::Window(url)))
            }
            "Page.fileChooserOpened" => {
                let (frame, node) = (text(&params["frameId"]).to_owned(), params["backendNodeId"].as_i64());
                target.chooser = node.map(|node| Remote { channel: from.clone(), frame, node });
            }
            "Page.javascriptDialogOpening" => {
                let prompt = state.prompt_answer.as_deref().unwrap_or(text(&params["defaultPrompt"]));
                from.send(
                    "Page.handleJavaScriptDialog",
                    json!({"accept": !state.declines, "promptText": prompt}),
                );
                target.answered_dialog(params, !state.declines, prompt);
            }
            "Input.dragIntercepted" => target.drag = Some(params["data"].clone()),
            "Inspector.targetCrashed" if is_top => target.end = Some(End::Crashed),
            "Inspector.targetCrashed" => target.forget_part(from),
            "Runtime.executionContextCreated" if params["context"]["auxData"]["isDefault"] == true => {
                let (context, frame) = (&params["context"], text(&params["context"]["auxData"]["frameId"]));
                target
                    .worlds
                    .insert(frame.to_owned(), (from.clone(), context["id"].as_i64().unwrap_or_default()));
            }
            "Runtime.executionContextDestroyed" | "Runtime.executionContextsCleared" => {
                let gone = params["executionContextId"].as_i64();
                target.worlds.retain(|_, (channel, id)| {
                    channel.session != from.session || gone.is_some_and(|gone| gone != *id)
                });
            }
            "Runtime.bindingCalled" if params["payload"] == "submit" => {
                target.form_outcome = Some(FormOutcome::Submitted)
            }
            "Runtime.bindingCalled" => drop(target.form_outcome.get_or_insert(FormOutcome::Invalid)),
            "Runtime.exceptionThrown" => {
                target.note(Problem::Script(crate::eval::describe_exception(&params["exceptionDetails"])))
            }
            "Runtime.consoleAPICalled" => target.note(console_message(params)),
            _ => {
                if let Some(change) = method.strip_prefix("DOMStorage.") {
                    let is_local = params["storageId"]["isLocalStorage"] == true;
                    if is_local { &mut state.local_storage } else { &mut target.session_storage }
                        .follow(change, params);
                }
            }
        }
    }
}

impl Target {
    fn reach(&mut self, stage: Stage) {
        if self.phase != Phase::Requesting {
            self.phase = if stage == Stage::Loaded { Phase::Loaded } else { Phase::Loading(Instant::now()) };
        }
        if let Some((_, url)) = &self.space {
            self.note(Happening::Navigation(stage, url.clone()));
        }
    }

    fn answered_dialog(&mut self, dialog: &Value, accepted: bool, prompt: &str) {
        let kind = ["confirm", "prompt", "beforeunload"].into_iter().find(|kind| dialog["type"] == *kind);
        let answer = match kind {
            Some("prompt") if accepted => prompt,
            Some(_) if accepted => "accepted",
            _ => "dismissed",
        };
        let (kind, message) =
            (kind.unwrap_or("alert"), text(&dialog["message"]).chars().take(MAX_TEXT_CHARS).collect());
        self.note(Happening::Dialog(Dialog { kind, message, answer: answer.to_owned() }));
        if kind == "beforeunload" && !accepted {
            self.asked_to_leave = None;
            self.note(Refusal::Leaving);
        }
    }
}

fn console_message(params: &Value) -> Happening {
    let level = match text(&params["type"]) {
        "error" | "assert" => "error",
        "warning" => "warn",
        "info" => "info",
        "debug" => "debug",
        _ => "log",
    };
    let words = items(&params["args"]).iter().map(crate::eval::describe_value).collect::<Vec<_>>().join(" ");
    Happening::Console { level, text: words.chars().take(MAX_TEXT_CHARS).collect() }
}
