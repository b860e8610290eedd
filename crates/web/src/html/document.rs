//! The HTML members of `Document`. <https://html.spec.whatwg.org/multipage/dom.html#dom-tree-accessors>

use ::dom::{DomError, QualName, local_name, ns};

use super::element::DIRECTIONS;
use super::{HTML_ELEMENT, all, matching, node_from};
use crate::bindings::*;
use crate::dom::Nodes;
use crate::input::{commands, focus};

pub(super) static DOCUMENT: &[Member] = &[
    attribute("title", |c| c.ret(c.dom().title(c.node())), set_title),
    attribute("dir", dir, set_dir),
    attribute("body", |c| node_from(c, Dom::body), set_body),
    getter("head", |c| node_from(c, Dom::head)),
    getter("images", |c| matching(c, |dom, node| dom.tag(node) == "img")),
    getter("embeds", |c| matching(c, |dom, node| dom.tag(node) == "embed")),
    getter("plugins", |c| c.get(&c.this, "embeds")),
    getter("forms", |c| matching(c, |dom, node| dom.tag(node) == "form")),
    getter("scripts", |c| matching(c, |dom, node| dom.tag(node) == "script")),
    getter("links", |c| {
        matching(c, |dom, node| matches!(dom.tag(node), "a" | "area") && dom.has_attr(node, "href"))
    }),
    getter("anchors", |c| matching(c, |dom, node| dom.tag(node) == "a" && dom.has_attr(node, "name"))),
    getter("applets", |c| matching(c, |_, _| false)),
    getter("all", all::get),
    method("getElementsByName", 1, elements_by_name),
    method("hasFocus", 0, |c| c.ret(focus::has_focus(&c.dom(), c.node()))),
    attribute(
        "designMode",
        |c| c.ret(if c.dom().design_mode(c.node()) { "on" } else { "off" }),
        set_design_mode,
    ),
    body_color("fgColor", "text"),
    body_color("linkColor", "link"),
    body_color("vlinkColor", "vlink"),
    body_color("alinkColor", "alink"),
    body_color("bgColor", "bgcolor"),
    // The standard defines these three as doing nothing.
    method("clear", 0, |c| c.ret(())),
    method("captureEvents", 0, |c| c.ret(())),
    method("releaseEvents", 0, |c| c.ret(())),
    include(commands::MEMBERS),
    include(DOCUMENT_OR_SHADOW_ROOT),
];

pub(super) static DOCUMENT_OR_SHADOW_ROOT: &[Member] =
    &[getter("activeElement", |c| node_from(c, focus::active_element))];

fn elements_by_name(c: &Call) -> Result {
    let name = c.text(0)?;
    Nodes::matching(c.node(), move |dom, node| {
        dom.attr(node, "name") == Some(&name) && !dom.tag(node).is_empty()
    })
    .list(c)
}

fn set_title(c: &Call) -> Result {
    let text = c.text(0)?;
    let dom = &mut *c.dom_mut();
    if let Some(title) = title_to_set(dom, c.node()) {
        dom.set_text(title, &text);
    }
    Ok(Value::UNDEFINED)
}

fn title_to_set(dom: &mut Dom, document: NodeId) -> Option<NodeId> {
    let root = dom.document_element(document)?;
    let namespace = dom.element(root)?.name.ns.clone();
    let is_svg = namespace == ns!(svg) && dom.local_name(root) == "svg";
    if !is_svg && namespace != ns!(html) {
        return None;
    }
    dom.title_element(document).or_else(|| {
        let (parent, next) = if is_svg { (root, dom.first_child(root)) } else { (dom.head(document)?, None) };
        let title =
            dom.create_element(document, QualName::new(None, namespace, local_name!("title")), Vec::new());
        dom.insert_before(parent, title, next);
        Some(title)
    })
}

fn html_element(dom: &Dom, document: NodeId) -> Option<NodeId> {
    dom.document_element(document).filter(|&root| dom.tag(root) == "html")
}

fn dir(c: &Call) -> Result {
    let dom = c.dom();
    c.ret(DIRECTIONS.state(html_element(&dom, c.node()).and_then(|root| dom.attr(root, "dir"))))
}

fn set_dir(c: &Call) -> Result {
    set_attribute_of(c, html_element, "dir", &c.text(0)?)
}

fn set_attribute_of(c: &Call, find: fn(&Dom, NodeId) -> Option<NodeId>, name: &str, value: &str) -> Result {
    let dom = &mut *c.dom_mut();
    if let Some(element) = find(dom, c.node()) {
        dom.set_attr(element, name, value);
    }
    Ok(Value::UNDEFINED)
}

const fn body_color(name: &'static str, key: &'static str) -> Member {
    let get: Native = |c| {
        let dom = c.dom();
        c.ret(dom.body(c.node()).and_then(|body| dom.attr(body, c.member().key)).unwrap_or(""))
    };
    attribute(name, get, |c| set_attribute_of(c, Dom::body, c.member().key, &c.text_or_empty(0)?)).key(key)
}

fn set_body(c: &Call) -> Result {
    let new = if c.value(0).is_nullish() { None } else { Some(c.node_arg(0, &HTML_ELEMENT)?) };
    let dom = &mut *c.dom_mut();
    let new = new.filter(|&new| matches!(dom.tag(new), "body" | "frameset"));
    let outcome = match (new, dom.body(c.node()), dom.document_element(c.node())) {
        (None, ..) => Err(DomError::hierarchy("The new body must be a body or frameset element.")),
        (.., None) => Err(DomError::hierarchy("The document has no root element.")),
        (Some(new), Some(old), _) if new == old => Ok(()),
        (Some(new), Some(old), Some(root)) => dom.try_replace(root, new, old),
        (Some(new), None, Some(root)) => dom.try_insert(root, new, None),
    };
    outcome.map(|()| Value::UNDEFINED).or_throw()
}

fn set_design_mode(c: &Call) -> Result {
    let mode = c.text(0)?.to_ascii_lowercase();
    if matches!(mode.as_str(), "on" | "off") {
        c.dom_mut().set_design_mode(c.node(), mode == "on");
    }
    c.ret(())
}
