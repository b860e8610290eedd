//! The HTML standard's elements, and its additions to `Document`.

mod all;
mod aria;
mod canvas;
mod components;
mod content;
mod dataset;
pub(crate) mod dialog;
mod document;
mod document_names;
mod element;
mod embedded;
mod forms;
mod hyperlink;
mod image;
mod image_files;
pub(crate) mod inner_text;
mod internals;
mod media;
mod metadata;
pub(crate) mod popover;
pub(crate) mod reflect;
mod tables;
mod tags;
mod toggle;

use ::dom::{CustomState, Effect};

pub use self::document_names::DOCUMENT_NAMES;
pub use self::element::HTML_ELEMENT;
pub(crate) use self::element::is_draggable;
pub(crate) use self::forms::files::file_list;
pub use self::image::load_all_images;
pub use self::tags::interface_for;
use crate::bindings::*;
use crate::dom::Nodes;

pub static MODULE: Module = Module::new()
    .interfaces(tags::INTERFACES)
    .partials(&[
        ("Document", document::DOCUMENT),
        ("ShadowRoot", document::DOCUMENT_OR_SHADOW_ROOT),
        ("Element", aria::ON_ELEMENT),
        ("SVGElement", element::HTML_OR_SVG),
        ("MathMLElement", element::HTML_OR_SVG),
    ])
    .libraries(&[&canvas::CONTEXT_2D, &canvas::IMAGE_DATA, &media::TEXT_TRACKS])
    .node_interface(node_interface)
    .render(image::ask_for_awaited)
    .effects(react_to_effects);

/// An interface that derives from `HTMLElement`.
const fn element_interface(name: &'static str, members: &'static [Member]) -> Interface {
    Interface::new(name)
        .extends(&HTML_ELEMENT)
        .constructor(0, crate::custom_elements::html_constructor)
        .members(members)
}

fn node_interface(dom: &Dom, node: NodeId) -> Option<&'static Interface> {
    match dom.tag(node) {
        "" => None,
        tag if tag.contains('-') && dom.custom_state(node) == CustomState::Failed => Some(&element::UNKNOWN),
        tag => Some(interface_for(tag)),
    }
}

fn react_to_effects(cx: &Realm, effects: &[Effect]) {
    for effect in effects {
        let (element, attribute, was_present) = match effect {
            Effect::Connected(element) => (*element, None, false),
            Effect::AttributeChanged { element, name, old } => (*element, Some(&**name), old.is_some()),
            _ => continue,
        };
        let dom = cx.dom();
        let open_changed = dom.has_attr(element, "open") != was_present;
        let react: fn(&Realm, NodeId, bool) -> Result<()> = match (dom.tag(element), attribute) {
            ("img", None) => |cx, image, _| image::load(cx, image, false),
            ("img", Some("src" | "srcset")) => |cx, image, _| image::load(cx, image, true),
            ("details", None | Some("open")) if open_changed => {
                |cx, details, was_open| toggle::queue(cx, details, toggle::Kind::OpenAttribute, was_open)
            }
            _ => continue,
        };
        drop(dom);
        if let Err(error) = react(cx, element, was_present) {
            cx.report_exception(error);
        }
    }
}

/// A getter for a node that the DOM finds from `this`.
fn node_from(c: &Call, find: impl FnOnce(&Dom, NodeId) -> Option<NodeId>) -> Result {
    let node = find(&c.dom(), c.node());
    c.ret(node)
}

/// A getter for a live `HTMLCollection`, always the same object, of what `find` gives for `this`.
fn collection(c: &Call, find: fn(&Dom, NodeId) -> Vec<NodeId>) -> Result {
    let root = c.node();
    c.same_object(|| Nodes::computed(root, move |dom| find(dom, root)).collection(c))
}

/// The same, of the descendants of `this` that pass `filter`.
fn matching(c: &Call, filter: fn(&Dom, NodeId) -> bool) -> Result {
    c.same_object(|| Nodes::matching(c.node(), filter).collection(c))
}

/// What a name gives: nothing, the one node that has it, or a live list of several.
pub(crate) fn one_or_list(cx: &Realm, nodes: Nodes, list: &'static Interface) -> Result<Option<Value>> {
    let first_two = [0, 1].map(|index| nodes.get(&cx.dom(), index));
    match first_two {
        [None, _] => Ok(None),
        [Some(only), None] => cx.wrap(only).map(Some),
        _ => nodes.expose(cx, list).map(Some),
    }
}

/// The number of nodes in a list.
fn length_of(cx: &Realm, list: &Value) -> usize {
    list.data::<Nodes>().map_or(0, |nodes| nodes.len(&cx.dom()))
}

fn item_of(cx: &Realm, list: &Value, index: usize) -> Result<Option<Value>> {
    list.data::<Nodes>().and_then(|nodes| nodes.get(&cx.dom(), index)).map(|node| cx.wrap(node)).transpose()
}

/// The first of each name, in order.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    names.filter(|&name| seen.insert(name)).map(String::from).collect()
}
