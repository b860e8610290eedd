//! The `DOM` domain's edits, and its events about changes to the nodes that a session has.

use std::path::PathBuf;
use std::rc::Rc;

use dom::{NodeId, UploadFile};
use js::Value as Js;
use serde_json::{Value, json};
use web::bindings::{Call as NativeCall, Realm, World, Wrapper};

use super::Page;
use super::contexts::failure;
use super::frames::Document;
use super::nodes::{self, Describer};
use crate::call::{Call, Result, done, invalid, unknown};
use crate::session::Topic;

/// A window's world for `editing.js`, and that script's methods.
#[derive(Default)]
struct Editor {
    methods: std::cell::OnceCell<(Rc<World>, Js)>,
    is_watching: std::cell::Cell<bool>,
}

pub fn edit(window: &Realm, method: &str, node: NodeId, params: &Value, others: &[Js]) -> Result<Js> {
    let editor = window.state::<Editor>();
    let outcome = window.as_script(|| {
        if editor.methods.get().is_none() {
            let world = World::new(window)?;
            let methods = world.realm().eval(include_str!("editing.js"), "internal:/cdp/editing")?;
            editor.methods.get_or_init(|| (world, methods));
        }
        let Some((world, methods)) = editor.methods.get() else { return Ok(Js::UNDEFINED) };
        let mut arguments =
            vec![world.outward(window.wrap(node)?)?, world.realm().parse_json(&params.to_string())?];
        for other in others {
            arguments.push(world.outward(other.clone())?);
        }
        world.realm().call_method(methods, method, &arguments)
    });
    outcome.map_err(|error| failure(window, error))
}

pub fn handle(page: &Page, call: &Call) -> Result {
    let texts: &[&str] = match call.name() {
        "setAttributeValue" => &["name", "value"],
        "removeAttribute" | "setNodeName" => &["name"],
        "setNodeValue" => &["value"],
        "setAttributesAsText" => &["text"],
        "setOuterHTML" => &["outerHTML"],
        "removeNode" | "moveTo" | "copyTo" | "focus" => &[],
        "setFileInputFiles" => return set_files(page, call),
        _ => return unknown(call),
    };
    texts.iter().try_for_each(|name| call.get::<&str>(name).map(drop))?;
    let node = page.node(call)?;
    let (window, mut others) = (page.window_of(node)?, Vec::new());
    for name in ["targetNodeId", "insertBeforeNodeId"] {
        if let Some(id) = call.get(name)? {
            others.push(window.wrap(page.node_with_id(id)?).map_err(|error| failure(&window, error))?);
        }
    }
    let made = edit(&window, call.name(), node, &call.params, &others)?.node();
    made.map_or_else(done, |node| Ok(json!({"nodeId": nodes::id(&window.dom(), node)})))
}

/// `Page.setDocumentContent`.
pub fn write_document(Document { window, .. }: &Document, html: &str) -> Result {
    edit(window, "setOuterHTML", window.document, &json!({"outerHTML": html}), &[]).and_then(|_| done())
}

fn set_files(page: &Page, call: &Call) -> Result {
    let settings = &page.browser.settings;
    if !settings.is_local {
        return Err("A remote client may not name this machine's files".into());
    }
    let read = |path: PathBuf| {
        let unreadable =
            |why: &dyn std::fmt::Display| invalid(format!("cannot read {}: {why}", path.display()));
        let metadata = path.metadata().map_err(|error| unreadable(&error))?;
        if !metadata.is_file() || metadata.len() > settings.profile.limits.heap_bytes as u64 {
            return Err(unreadable(&"it is no plain file, or is larger than --max-script-heap-bytes"));
        }
        Ok(UploadFile {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            mime: mime_guess::from_path(&path).first_raw().unwrap_or_default().into(),
            bytes: std::fs::read(&path).map_err(|error| unreadable(&crate::explain_file_error(&error)))?,
        })
    };
    let (input, files) =
        (page.node(call)?, call.get::<Vec<PathBuf>>("files")?.into_iter().map(read).collect::<Result<_>>()?);
    page.window_of(input)?
        .perform(browsing::Action::SetFiles(input, files))
        .map_err(|error| error.to_string())?;
    done()
}

/// Starts to tell of the changes to a document. Those in its frames and shadow trees are not told.
pub fn watch(page: &Rc<Page>, document: &Document) -> Result<()> {
    let (window, page) = (&document.window, Rc::downgrade(page));
    if !window.state::<Editor>().is_watching.replace(true) {
        let report = window.function(move |c| {
            page.upgrade().map_or(Ok(()), |page| report(&page, c)).map(|()| Js::UNDEFINED)
        });
        edit(window, "watch", window.document, &Value::Null, &[report])?;
    }
    Ok(())
}

fn report(page: &Page, c: &NativeCall) -> js::Result<()> {
    let (kind, target, attribute) = (c.text(0)?, c.arg::<NodeId>(1)?, c.text(2)?);
    let (added, removed) = (c.arg::<Vec<NodeId>>(3)?, c.arg::<Vec<NodeId>>(4)?);
    for session in page.target.audience(Topic::Dom) {
        let tell = |describer: &mut Describer| {
            let dom = c.dom();
            let known_id = |describer: &Describer, node| {
                dom.known_ref(node).map(u64::from).filter(|id| describer.known.nodes.contains(id))
            };
            let Some(id) = known_id(describer, target) else { return };
            let notify = |event: &str, params| session.notify(&format!("DOM.{event}"), &params);
            match (kind.as_str(), dom.attr(target, &attribute)) {
                ("attributes", Some(value)) => {
                    notify("attributeModified", json!({"nodeId": id, "name": attribute, "value": value}))
                }
                ("attributes", None) => notify("attributeRemoved", json!({"nodeId": id, "name": attribute})),
                ("characterData", _) => notify(
                    "characterDataModified",
                    json!({"nodeId": id, "characterData": dom.character_data(target)}),
                ),
                _ if !describer.known.parents.contains(&id) => {
                    notify(
                        "childNodeCountUpdated",
                        json!({"nodeId": id, "childNodeCount": nodes::children(&dom, target).count()}),
                    );
                }
                _ => {
                    for &node in &removed {
                        if let Some(child) = known_id(describer, node) {
                            describer.known.nodes.remove(&child);
                            describer.known.parents.remove(&child);
                            notify("childNodeRemoved", json!({"parentNodeId": id, "nodeId": child}));
                        }
                    }
                    for &node in added
                        .iter()
                        .filter(|&&node| dom.parent(node) == Some(target) && nodes::is_listed(&dom, node))
                    {
                        let previous = dom
                            .preceding_siblings(node)
                            .find_map(|sibling| known_id(describer, sibling))
                            .unwrap_or(0);
                        notify(
                            "childNodeInserted",
                            json!({"parentNodeId": id, "previousNodeId": previous, "node": describer.node(node, 0)}),
                        );
                    }
                }
            }
        };
        page.describing(&session, false, tell).ok();
    }
    Ok(())
}
