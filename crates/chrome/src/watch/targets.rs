//! Taking charge of new pages, and of their workers and frames in other processes, before anything runs in them.

use net::{AddressSpace, Private, Trust};
use serde_json::{Value, json};

use super::{End, Notice, Phase, RemoteFrame, State, Target, Watcher};
use crate::connection::{Channel, Wait, text};
use crate::storage;

/// The isolated world of our own scripts, whose built-ins the page cannot change.
pub(crate) const WORLD: &str = "unbrowser";
/// The function by which that world tells us of forms.
const BINDING: &str = "tell";

const FORM_LISTENERS: &str = "for (const type of ['submit', 'invalid']) addEventListener(type, event => event.isTrusted && tell(type), true)";

impl Watcher {
    pub(super) fn page_attached(&self, state: &mut State, params: &Value) -> bool {
        let info = &params["targetInfo"];
        if info["browserContextId"] != *self.context_id {
            return false;
        }
        let (id, channel) = (text(&info["targetId"]).to_owned(), self.browser.of(text(&params["sessionId"])));
        let mut target = Target::new(id.clone(), channel.clone());
        // A click with a modifier names no opener. Nor does a person's new tab, which no tab of ours stands for.
        let opener = info["openerId"].as_str().or(state.acting.as_deref());
        if let Some(opener) = opener.and_then(|opener| state.targets.get_mut(opener)) {
            opener.asked_to_leave = None;
            opener.notices.push(Notice::Opened(id.clone()));
            (target.space, target.asked_to_leave) = (opener.space.clone(), Some(std::time::Instant::now()));
        }
        self.prepare_frames(&channel, true);
        if !self.options.headed {
            let (width, height) = (style::VIEWPORT_WIDTH as u32, style::VIEWPORT_HEIGHT as u32);
            let screen = json!({"width": width, "height": height, "screenWidth": width, "screenHeight": height,
                "deviceScaleFactor": 1, "mobile": false});
            channel.send("Emulation.setDeviceMetricsOverride", screen);
        }
        state.owners.insert(channel.session.clone(), id.clone());
        state.targets.insert(id, target);
        state.offer_storage();
        channel.send("Runtime.runIfWaitingForDebugger", json!({}));
        true
    }

    pub(super) fn page_detached(&self, state: &mut State, session: &str) -> bool {
        let Some(owner) = state.owners.get(session).cloned() else { return false };
        state.owners.retain(|_, page| *page != owner);
        state.targets.entry(owner).and_modify(|target| target.end = target.end.or(Some(End::Closed)));
        self.update_trust(state);
        true
    }

    /// Closes a page, whatever it says.
    pub fn dismiss(&self, state: &mut State, id: &str) {
        if let Some(target) = state.targets.get_mut(id).filter(|target| target.end != Some(End::Dismissed)) {
            target.end = Some(End::Dismissed);
            self.browser.send("Target.closeTarget", json!({"targetId": id}));
        }
    }

    pub(super) fn part_changed(
        &self,
        state: &mut State,
        owner: &str,
        from: &Channel,
        event: &str,
        params: &Value,
    ) {
        let Some(target) = state.targets.get_mut(owner) else { return };
        let channel = from.of(text(&params["sessionId"]));
        match event {
            "attachedToTarget" => {
                if params["targetInfo"]["type"] == "iframe" {
                    let id = text(&params["targetInfo"]["targetId"]).to_owned();
                    target.remote_frames.push(RemoteFrame {
                        id,
                        channel: channel.clone(),
                        parent: from.clone(),
                    });
                    self.prepare_frames(&channel, false);
                } else {
                    self.prepare_scripts(&channel);
                }
                state.owners.insert(channel.session.clone(), owner.to_owned());
                channel.send("Runtime.runIfWaitingForDebugger", json!({}));
            }
            "detachedFromTarget" => {
                target.forget_part(&channel);
                state.owners.remove(&channel.session);
            }
            _ => {}
        }
    }

    fn prepare_scripts(&self, channel: &Channel) {
        channel.send("Runtime.enable", json!({}));
        channel.send("Network.enable", json!({}));
        channel.send("Network.setUserAgentOverride", json!({"userAgent": self.user_agent}));
        let parts = json!([{"type": "iframe"}, {"type": "worker"}]);
        let attach =
            json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": parts});
        channel.send("Target.setAutoAttach", attach);
    }

    fn prepare_frames(&self, channel: &Channel, is_top: bool) {
        let policy = &self.client.config().policy;
        // Without our proxy, a narrow policy can only be kept by looking at each request.
        let checks_all =
            self.relay.is_none() && (!policy.allow_hosts.is_empty() || policy.private == Private::Refuse);
        let mut patterns = vec![if checks_all { json!({}) } else { json!({"resourceType": "Document"}) }];
        patterns.extend(is_top.then(|| json!({"resourceType": "Document", "requestStage": "Response"})));
        channel
            .send("Fetch.enable", json!({"patterns": patterns, "handleAuthRequests": !self.options.headed}));
        channel.send("Page.enable", json!({}));
        channel.send("Inspector.enable", json!({}));
        channel.send("DOMStorage.enable", json!({}));
        self.prepare_scripts(channel);
        channel.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        channel.send("Page.setInterceptFileChooserDialog", json!({"enabled": true}));
        channel.send("Runtime.addBinding", json!({"name": BINDING, "executionContextName": WORLD}));
        for (source, world) in [(include_str!("../probe.js"), ""), (FORM_LISTENERS, WORLD)] {
            let script = json!({"source": source, "worldName": world, "runImmediately": true});
            channel.send("Page.addScriptToEvaluateOnNewDocument", script);
        }
    }

    /// Tells the proxy who may be asking. A private page keeps its own host while a public one is open.
    pub fn update_trust(&self, state: &State) {
        let Some(relay) = &self.relay else { return };
        let open = || state.targets.values().filter(|target| target.end.is_none());
        let documents = || open().filter_map(|target| target.space.as_ref());
        let private = documents().filter(|(space, _)| *space != AddressSpace::Public).map(|(_, url)| url);
        let named = open().filter_map(|target| target.navigation.named.as_ref());
        let source = documents().map(|(space, _)| *space).min().unwrap_or_default();
        relay.set_trust(Trust { source, named: private.chain(named).cloned().collect() });
    }
}

impl State {
    /// Has each page's next document take over the storage that Chrome lacks, if it is of that origin.
    pub fn offer_storage(&mut self) {
        for target in self.targets.values_mut().filter(|target| target.end.is_none()) {
            let installed = target.seed_script.take();
            if let Some(Ok(script)) =
                installed.map(|script| script.answer(&Wait::at_most(Default::default())))
            {
                target.channel.send("Page.removeScriptToEvaluateOnNewDocument", script);
            }
            target.seed_script =
                storage::seed_script(&self.local_storage, &target.session_storage).map(|source| {
                    target.channel.ask(
                        "Page.addScriptToEvaluateOnNewDocument",
                        json!({"source": source, "worldName": WORLD}),
                    )
                });
        }
    }
}

impl Target {
    fn new(id: String, channel: Channel) -> Self {
        Self {
            id,
            channel,
            end: None,
            notices: Vec::new(),
            remote_frames: Vec::new(),
            worlds: Default::default(),
            session_storage: Default::default(),
            seed_script: None,
            errand: None,
            phase: Phase::Loaded,
            asked_to_leave: None,
            failure: None,
            navigation: Default::default(),
            space: None,
            requests: Default::default(),
            requests_made: 0,
            sockets: Default::default(),
            last_socket_message: None,
            downloading: 0,
            form_outcome: None,
            chooser: None,
            drag: None,
        }
    }

    pub(super) fn forget_part(&mut self, part: &Channel) {
        self.remote_frames.retain(|frame| frame.channel.session != part.session);
        self.worlds.retain(|_, (channel, _)| channel.session != part.session);
        self.requests.retain(|_, request| request.session != part.session);
    }
}
