//! The `DOM` domain's nodes: their ids, their descriptions, and finding them.
//!
//! A node's `nodeId` and `backendNodeId` are the same number, that of its ref, which is never used again.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use dom::{Dom, NodeData, NodeId, QuirksMode, Selector, xpath};
use serde_json::{Value, json};
use web::bindings::{Realm, Wrapper};

use super::{Page, boxes, editing};
use crate::call::{Call, Result, done, invalid};
use crate::new_id;
use crate::session::Session;

const NO_NODE: &str = "Could not find node with given id";

/// What one session has been told of the tree, which decides the changes that it hears of.
#[derive(Default)]
pub struct Known {
    pub nodes: HashSet<u64>,
    /// The nodes whose children it has.
    pub parents: HashSet<u64>,
    searches: HashMap<String, Vec<u64>>,
}

pub fn id(dom: &Dom, node: NodeId) -> u64 {
    dom.reference(node).into()
}

/// Names and values in turn.
pub fn attributes(dom: &Dom, node: NodeId) -> Vec<String> {
    dom.attrs(node)
        .iter()
        .flat_map(|attr| [dom::names::qualified(&attr.name).into(), attr.value.to_string()])
        .collect()
}

/// The protocol leaves out text that is only white space.
pub fn is_listed(dom: &Dom, node: NodeId) -> bool {
    dom.text(node).is_none_or(|text| !text.trim_ascii().is_empty())
}

pub fn children(dom: &Dom, node: NodeId) -> impl Iterator<Item = NodeId> {
    dom.children(node).filter(|&child| is_listed(dom, child))
}

/// Makes the protocol's `Node`s.
pub struct Describer<'a> {
    pub page: &'a Page,
    pub cx: &'a Realm,
    /// Whether depth goes on into frames and shadow trees.
    pub pierce: bool,
    pub known: &'a mut Known,
}

impl Describer<'_> {
    /// Scripts can nest nodes without limit, and a client's JSON parser cannot follow.
    const MAX_DEPTH: usize = 512;

    pub fn depth(call: &Call, default: i64) -> Result<usize> {
        let depth = call.get::<Option<i64>>("depth")?.unwrap_or(default);
        Ok(usize::try_from(depth).unwrap_or(usize::MAX).min(Self::MAX_DEPTH))
    }

    pub fn children(&mut self, node: NodeId, depth: usize) -> Value {
        let dom = self.cx.dom();
        self.known.parents.insert(id(&dom, node));
        let describe = |child| {
            let mut described = self.node(child, depth.saturating_sub(1));
            described["parentId"] = id(&dom, node).into();
            described
        };
        children(&dom, node).map(describe).collect()
    }

    pub fn node(&mut self, node: NodeId, depth: usize) -> Value {
        let dom = self.cx.dom();
        let number = id(&dom, node);
        self.known.nodes.insert(number);
        let mut described = json!({
            "nodeId": number,
            "backendNodeId": number,
            "nodeType": dom.node_type(node),
            "nodeName": dom.node_name(node),
            "localName": dom.local_name(node),
            "nodeValue": dom.character_data(node).unwrap_or_default(),
        });
        let inner_depth = if self.pierce { depth.saturating_sub(1) } else { 0 };
        match dom.data(node) {
            NodeData::Element(element) => {
                described["attributes"] = attributes(&dom, node).into();
                if element.name.ns == dom::ns!(svg) {
                    described["isSVG"] = true.into();
                }
                let shown =
                    dom.content_document(node).or(dom.parent(node).filter(|&parent| dom.is_document(parent)));
                if let Some(frame_id) = shown.and_then(|document| self.page.frame_showing(document)) {
                    described["frameId"] = frame_id.into();
                }
                if let Some(document) = dom.content_document(node) {
                    described["contentDocument"] = self.node(document, inner_depth);
                }
                if let Some(root) = dom.shadow_root(node) {
                    described["shadowRoots"] = vec![self.node(root, inner_depth)].into();
                }
                if let Some(content) = dom.template_content(node) {
                    described["templateContent"] = self.node(content, 0);
                }
            }
            NodeData::Document(info) => {
                (described["documentURL"], described["baseURL"]) =
                    (json!(info.url), json!(dom.base_url(node)));
                described["xmlVersion"] = "".into();
                described["compatibilityMode"] =
                    if info.quirks == QuirksMode::Quirks { "QuirksMode" } else { "NoQuirksMode" }.into();
            }
            NodeData::ShadowRoot(root) => {
                described["shadowRootType"] = if root.init.closed { "closed" } else { "open" }.into()
            }
            NodeData::Fragment { .. } => {}
            NodeData::Doctype(doctype) => {
                (described["publicId"], described["systemId"]) =
                    (json!(*doctype.public_id), json!(*doctype.system_id));
                return described;
            }
            _ => return described,
        }
        let count = children(&dom, node).count();
        described["childNodeCount"] = count.into();
        if depth > 0 || (count == 1 && children(&dom, node).all(|child| dom.text(child).is_some())) {
            described["children"] = self.children(node, depth);
        }
        described
    }
}

impl Page {
    fn frame_showing(&self, document: NodeId) -> Option<String> {
        self.documents
            .borrow()
            .iter()
            .find(|known| known.window.document == document)
            .map(|known| known.frame_id.clone())
    }

    /// The window of a node's document, or else the top-level one.
    pub fn window_of(&self, node: NodeId) -> Result<Rc<Realm>> {
        let top = self.top()?.window.clone();
        Ok(top.page.realm_of(node).unwrap_or(top))
    }

    pub fn node_with_id(&self, id: u64) -> Result<NodeId> {
        self.top()?.window.dom().resolve(id.into()).ok_or_else(|| NO_NODE.into())
    }

    /// The node that a command names, in any of the three ways.
    pub fn node(&self, call: &Call) -> Result<NodeId> {
        let number = |name| Ok::<_, crate::call::Error>(call.get::<Option<u64>>(name)?.filter(|&id| id > 0));
        match (number("nodeId")?, number("backendNodeId")?, call.get::<Option<&str>>("objectId")?) {
            (Some(id), ..) => self.node_with_id(id),
            (_, Some(id), _) => self.node_with_id(id).map_err(|_| "No node with given id found".into()),
            (.., Some(id)) => {
                self.handle(id)?.value.node().ok_or_else(|| "Object id doesn't reference a Node".into())
            }
            _ if call.params["nodeId"] == 0 => Err(NO_NODE.into()),
            _ => Err(invalid("Either nodeId, backendNodeId or objectId must be specified")),
        }
    }

    pub fn describing<T>(
        &self,
        session: &Session,
        pierce: bool,
        work: impl FnOnce(&mut Describer) -> T,
    ) -> Result<T> {
        let (top, mut known) = (self.top()?, self.known_nodes.borrow_mut());
        let known = known.entry(session.id.clone()).or_default();
        Ok(work(&mut Describer { page: self, cx: &top.window, pierce, known }))
    }

    /// Gives a node's id, having sent a session that has the document the way down to it.
    fn reveal(&self, session: &Session, node: NodeId) -> Result<u64> {
        self.describing(session, false, |describer| {
            let dom = describer.cx.dom();
            let above = |&node: &NodeId| {
                dom.parent(node)
                    .or_else(|| dom.as_shadow_root(node).and(dom.host(node)))
                    .or_else(|| dom.is_document(node).then(|| dom.frame_element(node))?)
            };
            let mut way: Vec<_> = std::iter::successors(Some(node), above).skip(1).collect();
            while let Some(parent) = way.pop() {
                let parent_id = id(&dom, parent);
                if describer.known.nodes.contains(&parent_id) && !describer.known.parents.contains(&parent_id)
                {
                    session.notify(
                        "DOM.setChildNodes",
                        &json!({"parentId": parent_id, "nodes": describer.children(parent, 1)}),
                    );
                }
            }
            id(&dom, node)
        })
    }

    /// Tells the sessions that have asked for the document that it is another one now.
    pub fn forget_nodes(&self) {
        self.known_nodes.take();
        self.target.emit(crate::session::Topic::Dom, "DOM.documentUpdated", || json!({}));
    }
}

pub fn handle(page: &Rc<Page>, call: &Call) -> Result {
    let (top, session) = (page.top()?, &*call.session);
    let (cx, pierce) = (&top.window, call.or_default("pierce")?);
    let reveal_all = |nodes: Vec<NodeId>| {
        nodes.into_iter().map(|node| page.reveal(session, node)).collect::<Result<Vec<_>>>()
    };
    match call.name() {
        "enable" | "disable" => {
            page.known_nodes.borrow_mut().remove(&session.id);
            crate::session::switch(call, crate::session::Topic::Dom)
        }
        "getDocument" | "getFlattenedDocument" => {
            session.subscribe(crate::session::Topic::Dom, true);
            page.known_nodes.borrow_mut().remove(&session.id);
            editing::watch(page, &top)?;
            let depth = Describer::depth(call, 2)?;
            let root = page.describing(session, pierce, |describer| describer.node(cx.document, depth))?;
            Ok(if call.name() == "getDocument" {
                json!({"root": root})
            } else {
                json!({"nodes": flatten(root)})
            })
        }
        "describeNode" => {
            let (node, depth) = (page.node(call)?, Describer::depth(call, 0)?);
            Ok(
                json!({"node": Describer { page, cx, pierce, known: &mut Known::default() }.node(node, depth)}),
            )
        }
        "requestChildNodes" => {
            let (node, depth) = (page.node(call)?, Describer::depth(call, 1)?);
            let nodes = page.describing(session, pierce, |describer| describer.children(node, depth))?;
            session.notify("DOM.setChildNodes", &json!({"parentId": id(&cx.dom(), node), "nodes": nodes}));
            done()
        }
        "requestNode" => Ok(json!({"nodeId": page.reveal(session, page.node(call)?)?})),
        "pushNodesByBackendIdsToFrontend" => {
            let reveal = |id| page.node_with_id(id).and_then(|node| page.reveal(session, node)).unwrap_or(0);
            Ok(
                json!({"nodeIds": call.get::<Vec<u64>>("backendNodeIds")?.into_iter().map(reveal).collect::<Value>()}),
            )
        }
        "resolveNode" => {
            let node = page.node(call)?;
            let own = || {
                page.world(
                    &*page
                        .document_of(&*page.window_of(node)?)
                        .ok_or("Node with given id does not belong to the document")?,
                    None,
                )
            };
            let context = page.context_named(call, "executionContextId")?.map_or_else(own, Ok)?;
            Ok(
                json!({"object": page.remote(session, &context, &context.wrap(node)?, call.or_default("objectGroup")?)?}),
            )
        }
        "querySelector" | "querySelectorAll" => {
            let selector = Selector::parse(call.get("selector")?)
                .map_err(|error| format!("DOM Error while querying: {error}"))?;
            let root = page.node(call)?;
            if call.name() == "querySelectorAll" {
                let found = cx.dom().select(root, &selector);
                return Ok(json!({"nodeIds": reveal_all(found)?}));
            }
            let found = cx.dom().select_first(root, &selector);
            Ok(json!({"nodeId": found.map_or(Ok(0), |node| page.reveal(session, node))?}))
        }
        "getAttributes" => Ok(json!({"attributes": attributes(&cx.dom(), page.node(call)?)})),
        "getOuterHTML" => {
            let (node, dom) = (page.node(call)?, cx.dom());
            let is_container = matches!(dom.node_type(node), 9 | 11);
            Ok(json!({"outerHTML": if is_container { dom.inner_html(node) } else { dom.outer_html(node) }}))
        }
        "getFrameOwner" => {
            let document =
                page.document(call.get("frameId")?).map_err(|_| "Frame with the given id was not found.")?;
            let element = document
                .window
                .frame()
                .element
                .ok_or("Frame with the given id does not belong to the target.")?;
            let id = page.reveal(session, element)?;
            Ok(json!({"backendNodeId": id, "nodeId": id}))
        }
        "performSearch" => {
            let (query, dom, search_id) = (call.get::<&str>("query")?, cx.dom(), new_id());
            let documents = page.documents();
            let found =
                documents.iter().flat_map(|document| search(&dom, document.window.document, query.trim()));
            let found: Vec<_> = found.map(|node| id(&dom, node)).collect();
            let result = json!({"searchId": search_id, "resultCount": found.len()});
            page.describing(session, false, |describer| describer.known.searches.insert(search_id, found))
                .map(|_| result)
        }
        "getSearchResults" => {
            let (search_id, range) =
                (call.get::<&str>("searchId")?, call.get::<usize>("fromIndex")?..call.get("toIndex")?);
            let found = page
                .describing(session, false, |describer| describer.known.searches.get(search_id).cloned())?;
            let found = found.ok_or("No search session with given id found")?;
            let found = found.get(range).ok_or("Invalid search result range")?;
            Ok(
                json!({"nodeIds": reveal_all(found.iter().filter_map(|&id| page.node_with_id(id).ok()).collect())?}),
            )
        }
        "discardSearchResults" => {
            let search_id = call.get::<&str>("searchId")?;
            page.describing(session, false, |describer| describer.known.searches.remove(search_id))
                .and_then(|_| done())
        }
        "getBoxModel" | "getContentQuads" | "getNodeForLocation" | "scrollIntoViewIfNeeded" => {
            boxes::handle(page, call)
        }
        _ => editing::handle(page, call),
    }
}

fn flatten(root: Value) -> Vec<Value> {
    let (mut flat, mut rest) = (Vec::new(), vec![root]);
    while let Some(mut node) = rest.pop() {
        if let Some(children) = node.get_mut("children").and_then(Value::as_array_mut) {
            rest.extend(children.drain(..).rev());
        }
        flat.push(node);
    }
    flat
}

/// The nodes that `query` finds as plain text, as an XPath or as a selector.
fn search(dom: &Dom, document: NodeId, query: &str) -> Vec<NodeId> {
    let wanted = query.to_lowercase();
    let holds = |text: &str| text.to_lowercase().contains(&wanted);
    let mut found: HashSet<_> =
        Selector::parse(query).iter().flat_map(|selector| dom.select(document, selector)).collect();
    let items =
        xpath::XPath::parse(query, &mut |_| None).and_then(|path| path.evaluate(dom, document)?.into_nodes());
    found.extend(items.unwrap_or_default().into_iter().map(|item| item.node));
    let is_found = |node: &NodeId| {
        found.contains(node)
            || dom.character_data(*node).is_some_and(holds)
            || (dom.is_element(*node)
                && (holds(&format!("<{}>", dom.local_name(*node)))
                    || attributes(dom, *node).iter().any(|text| holds(text))))
    };
    dom.composed_descendants(document).filter(is_found).collect()
}
