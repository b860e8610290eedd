//! A copy of Chrome's page in a real `Dom`, frames included, so that every reader works on it unchanged.

mod appearance;
mod copy;
mod snapshot;

use std::rc::Rc;

use browsing::{FrameTree, Limit, Limits, ScriptMode, Source, Visit};
use dom::{DocumentInfo, Dom, Encoding, NodeId};
use net::{AddressSpace, Response};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use style::Reported;
use tab::Group;
use url::Url;

use self::copy::Copy;
use self::snapshot::{Facts, Snapshot};
use crate::Result;
use crate::connection::{Channel, Wait};
use crate::error::unless_outdated;
use crate::watch::{RemoteFrame, WORLD};

pub(crate) struct Mirror {
    pub group: Rc<Group>,
    /// By their document in the mirror.
    frames: FxHashMap<NodeId, Frame>,
}

struct Frame {
    channel: Channel,
    id: String,
    /// The backend node id of its document. Chrome numbers nodes within a process.
    document: i64,
    nodes: FxHashMap<i64, NodeId>,
}

/// How Chrome knows a node.
#[derive(Clone)]
pub(crate) struct Remote {
    pub channel: Channel,
    pub frame: String,
    pub node: i64,
}

/// What one process showed.
struct Part {
    channel: Channel,
    /// The session and the node of the element that it is shown in.
    owner: Option<(Channel, i64)>,
    snapshot: Snapshot,
    facts: Vec<Facts>,
}

/// The id of our isolated world in a frame.
pub(crate) fn world(channel: &Channel, frame: &str, wait: &Wait) -> Result<Value> {
    let mut world =
        channel.call("Page.createIsolatedWorld", json!({"frameId": frame, "worldName": WORLD}), wait)?;
    Ok(world["executionContextId"].take())
}

impl Part {
    fn capture(
        channel: &Channel,
        owner: Option<(Channel, i64)>,
        max_frames: usize,
        wait: &Wait,
    ) -> Result<Self> {
        let asked =
            channel.ask("DOMSnapshot.captureSnapshot", json!({"computedStyles": appearance::PROPERTIES}));
        let mut snapshot: Snapshot = asked.answer(wait)?;
        snapshot.documents.truncate(max_frames + 2);
        let inspect = |frame: &str| {
            let deep = json!({"serialization": "deep", "additionalParameters": {"maxNodeDepth": 0}});
            let script = json!({"expression": include_str!("inspect.js"), "contextId": world(channel, frame, wait)?,
                "serializationOptions": deep, "objectGroup": "facts"});
            Ok(Facts::parse(
                &channel.call("Runtime.evaluate", script, wait)?["result"]["deepSerializedValue"],
            ))
        };
        let facts = snapshot
            .documents
            .iter()
            .map(|document| unless_outdated(inspect(snapshot.text(document.frame_id))));
        let facts = facts.map(|facts| Ok(facts?.unwrap_or_default())).collect::<Result<_>>()?;
        channel.send("Runtime.releaseObjectGroup", json!({"objectGroup": "facts"}));
        Ok(Self { channel: channel.clone(), owner, snapshot, facts })
    }
}

/// What Chrome showed at one moment.
pub(crate) struct Capture(Vec<Part>);

impl Capture {
    pub fn take(top: &Channel, remote_frames: &[RemoteFrame], limits: &Limits, wait: &Wait) -> Result<Self> {
        let mut parts = vec![Part::capture(top, None, limits.frames, wait)?];
        for RemoteFrame { id, channel, parent } in remote_frames.iter().take(limits.frames + 1) {
            let part = parent.call("DOM.getFrameOwner", json!({"frameId": id}), wait).and_then(|owner| {
                let owner = owner["backendNodeId"].as_i64().map(|node| (parent.clone(), node));
                Part::capture(channel, owner, limits.frames, wait)
            });
            parts.extend(unless_outdated(part)?);
        }
        Ok(Self(parts))
    }
}

impl Mirror {
    /// `group` is that of a new mirrored page.
    pub fn new(group: Rc<Group>) -> Self {
        Self { group, frames: FxHashMap::default() }
    }

    /// Returns the limit that cut the copy short, if one did.
    pub fn update(&mut self, Capture(parts): &Capture, limits: &Limits) -> Option<Limit> {
        let Group { dom, styles, tree, .. } = &*self.group;
        let dom = &mut *dom.borrow_mut();
        let mut earlier = std::mem::take(&mut self.frames);
        let mut reports: Vec<Option<Reported>> = Vec::new();
        let (mut nodes_left, mut limit) = (limits.nodes, None);
        // Each is a part, one of its documents, and the element that shows it.
        let mut queue = std::collections::VecDeque::from([(&parts[0], 0, None)]);
        while let Some((part, number, element)) = queue.pop_front() {
            let Some(from) = part.snapshot.documents.get(number) else { continue };
            if self.frames.len() > limits.frames {
                limit = Some(Limit::Frames(limits.frames));
                break;
            }
            let (snapshot, id) =
                (&part.snapshot, from.nodes.backend_node_id.first().copied().unwrap_or_default());
            let url = Url::parse(snapshot.text(from.url)).unwrap_or_else(|_| DocumentInfo::default().url);
            let is_same =
                |frame: &Frame| frame.document == id && frame.channel.session == part.channel.session;
            let known = element.map_or(Some(dom.document()), |element| dom.content_document(element));
            let kept = known.and_then(|known| earlier.remove(&known)).filter(is_same);
            let document = match element {
                Some(element) if kept.is_none() => match new_frame(dom, tree, element, &url) {
                    Some(document) => document,
                    None => continue,
                },
                _ => known.unwrap_or(dom.document()),
            };
            let mut nodes = kept.map(|frame| frame.nodes).unwrap_or_default();
            describe(dom, document, url, snapshot, from);
            let (facts, max_depth) = (&part.facts[number], limits.depth);
            let mut copy = Copy {
                dom,
                snapshot,
                from,
                facts,
                document,
                nodes: &mut nodes,
                reports: &mut reports,
                max_depth,
            };
            let copies = copy.run(nodes_left);
            if copies.len() < from.nodes.parent_index.len() {
                limit = Some(Limit::Nodes(limits.nodes));
            }
            nodes_left = nodes_left.saturating_sub(copies.len());
            for (index, node) in copies.into_iter().enumerate() {
                let inner = from.nodes.content_document_index.get(index).filter(|_| node.is_some());
                queue.extend(inner.map(|inner| (part, inner as usize, node)));
            }
            for inner in parts {
                let owner =
                    inner.owner.as_ref().filter(|(channel, _)| channel.session == part.channel.session);
                queue.extend(
                    owner.and_then(|(_, owner)| nodes.get(owner)).map(|&element| (inner, 0, Some(element))),
                );
            }
            let (channel, frame) = (part.channel.clone(), snapshot.text(from.frame_id).to_owned());
            self.frames.insert(document, Frame { channel, id: frame, document: id, nodes });
        }
        for frame in earlier.into_keys().filter_map(|document| tree.frame_of(document)) {
            tree.detach(dom, &frame);
        }
        // A node that is out of the page may come back, and must then have the ref that was shown.
        let is_kept = |node: &NodeId| dom.is_connected(*node) || dom.known_ref(*node).is_some();
        self.frames.values_mut().for_each(|frame| frame.nodes.retain(|_, node| is_kept(node)));
        if dom.node_count() > 2 * (limits.nodes - nodes_left) {
            styles.forget(
                &dom.collect_garbage(self.frames.values().flat_map(|frame| frame.nodes.values().copied())),
            );
        }
        styles.report(reports);
        limit
    }

    pub fn remote(&self, node: NodeId) -> Option<Remote> {
        let frame = self.frames.get(&self.group.dom.borrow().owner(node))?;
        let (&id, _) = frame.nodes.iter().find(|(_, mirrored)| **mirrored == node)?;
        Some(Remote { channel: frame.channel.clone(), frame: frame.id.clone(), node: id })
    }

    /// The counterpart of a node in the process that `channel` leads to.
    pub fn local(&self, channel: &Channel, id: i64) -> Option<NodeId> {
        let mut frames = self.frames.values().filter(|frame| frame.channel.session == channel.session);
        frames.find_map(|frame| frame.nodes.get(&id).copied())
    }
}

/// Gives a frame element a new document. Chrome's own notice of a failed load stays out.
fn new_frame(dom: &mut Dom, tree: &FrameTree, element: NodeId, url: &Url) -> Option<NodeId> {
    tree.frame_in(element).inspect(|old| tree.detach(dom, old));
    let frame = (url.scheme() != "chrome-error").then(|| tree.attach(dom, element))??;
    let parent = frame.parent.as_ref()?.environment().initiator(dom, dom.owner(element));
    // Chrome does not say where a name led, so a frame is trusted no further than its URL shows.
    let space = match url.host() == parent.url.host() {
        true => parent.space,
        false => AddressSpace::of_host(url).unwrap_or_default().min(parent.space),
    };
    let visit = Visit { initiator: Some(parent), ..Visit::to(url.clone(), ScriptMode::On) };
    let source =
        Source::new(&tree.agent, visit, Response { space, ..Response::local(url.clone(), "text/html", "") });
    let document = dom.create_document(DocumentInfo::default());
    tree.install(dom, &frame, document, &source, true);
    Some(document)
}

fn describe(dom: &mut Dom, document: NodeId, url: Url, snapshot: &Snapshot, from: &snapshot::Document) {
    let encoding = Encoding::for_label(snapshot.text(from.encoding_name).as_bytes());
    let base = Url::parse(snapshot.text(from.base_url)).ok();
    if (&dom.info(document).url, &dom.info(document).inherited_base) != (&url, &base) {
        let info = dom.info_mut(document);
        (info.url, info.inherited_base, info.encoding) = (url, base, encoding.unwrap_or(info.encoding));
    }
}
