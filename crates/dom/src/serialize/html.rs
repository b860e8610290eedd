//! HTML syntax. <https://html.spec.whatwg.org/#serialising-html-fragments>

use super::{Mask, markup_entity, push_escaped};
use crate::{Dom, Element, NodeData, NodeId, QualName, Registry, ShadowRoot, names, ns};

/// Which shadow roots to write out, as `<template shadowrootmode>`.
#[derive(Default)]
pub struct ShadowRoots {
    pub serializable: bool,
    pub listed: Vec<NodeId>,
}

impl Dom {
    /// The children of `node` in HTML syntax, whatever its document's, with the chosen shadow roots.
    pub fn html_with_shadow_roots(&self, node: NodeId, roots: &ShadowRoots) -> String {
        serialize(self, node, false, roots, &|_, _| None)
    }
}

pub fn is_void(tag: &str) -> bool {
    matches!(
        tag,
        "area"
            | "base"
            | "basefont"
            | "bgsound"
            | "br"
            | "col"
            | "embed"
            | "frame"
            | "hr"
            | "img"
            | "input"
            | "keygen"
            | "link"
            | "meta"
            | "param"
            | "source"
            | "track"
            | "wbr"
    )
}

enum Step {
    Node(NodeId),
    /// A node and the siblings after it.
    Run(NodeId),
    EndTag(NodeId),
}

struct Writer<'a> {
    dom: &'a Dom,
    roots: &'a ShadowRoots,
    mask: Mask<'a>,
    out: String,
    steps: Vec<Step>,
}

pub(super) fn serialize<'a>(
    dom: &'a Dom,
    node: NodeId,
    with_node: bool,
    roots: &'a ShadowRoots,
    mask: Mask<'a>,
) -> String {
    let mut writer = Writer { dom, roots, mask, out: String::new(), steps: Vec::new() };
    if with_node && !dom.is_fragment(node) {
        writer.node(node);
    } else if !is_void(dom.tag(node)) {
        writer.plan_content(node);
    }
    while let Some(step) = writer.steps.pop() {
        match step {
            Step::Node(node) => writer.node(node),
            Step::Run(node) => {
                writer.steps.extend(dom.next_sibling(node).map(Step::Run));
                writer.node(node);
            }
            Step::EndTag(node) => {
                let name = dom.element(node).map_or("template".into(), |element| tag_name(&element.name));
                writer.out.extend(["</", &name, ">"]);
            }
        }
    }
    writer.out
}

fn tag_name(name: &QualName) -> std::borrow::Cow<'_, str> {
    match name.ns {
        ns!(html) | ns!(svg) | ns!(mathml) => (&*name.local).into(),
        _ => names::qualified(name),
    }
}

fn text_entity(c: char) -> Option<&'static str> {
    if c == '\u{A0}' { Some("&nbsp;") } else { markup_entity(c) }
}

impl Writer<'_> {
    fn plan_content(&mut self, node: NodeId) {
        let dom = self.dom;
        self.steps.extend(dom.first_child(dom.template_content(node).unwrap_or(node)).map(Step::Run));
        let is_chosen = |&root: &NodeId| {
            self.roots.listed.contains(&root)
                || (self.roots.serializable
                    && dom.as_shadow_root(root).is_some_and(|root| root.init.serializable))
        };
        self.steps.extend(dom.shadow_root(node).filter(is_chosen).map(Step::Node));
    }

    fn node(&mut self, node: NodeId) {
        match self.dom.data(node) {
            NodeData::Element(element) => {
                self.start_tag(node, element);
                if !is_void(self.dom.tag(node)) {
                    self.steps.push(Step::EndTag(node));
                    self.plan_content(node);
                }
            }
            NodeData::ShadowRoot(root) => {
                self.shadow_template(root);
                self.steps.push(Step::EndTag(node));
                self.plan_content(node);
            }
            NodeData::Text(text) | NodeData::CData(text) => {
                match self.dom.parent(node).map(|parent| self.dom.tag(parent)) {
                    Some("style" | "script" | "xmp" | "iframe" | "noembed" | "noframes" | "plaintext") => {
                        self.out.push_str(text)
                    }
                    Some("noscript") if self.dom.info(node).scripting => self.out.push_str(text),
                    _ => push_escaped(&mut self.out, text, text_entity),
                }
            }
            NodeData::Comment(text) => self.out.extend(["<!--", text, "-->"]),
            NodeData::Instruction(instruction) => {
                self.out.extend(["<?", &instruction.target, " ", &instruction.data, "?>"])
            }
            NodeData::Doctype(doctype) => self.out.extend(["<!DOCTYPE ", &doctype.name, ">"]),
            NodeData::Document(_) | NodeData::Fragment { .. } => self.plan_content(node),
            NodeData::Attr(_) => {}
        }
    }

    fn start_tag(&mut self, node: NodeId, element: &Element) {
        self.out.extend(["<", &tag_name(&element.name)]);
        if let Some(is) = self.dom.is_value(node).filter(|_| element.attr("is").is_none()) {
            self.attribute("", "is", is);
        }
        for attr in &element.attrs {
            let value = (self.mask)(node, &attr.name.local).unwrap_or(&attr.value);
            match attr.name.ns {
                ns!(xml) => self.attribute("xml:", &attr.name.local, value),
                ns!(xlink) => self.attribute("xlink:", &attr.name.local, value),
                ns!(xmlns) if &*attr.name.local == "xmlns" => self.attribute("", "xmlns", value),
                ns!(xmlns) => self.attribute("xmlns:", &attr.name.local, value),
                _ => self.attribute("", &names::qualified(&attr.name), value),
            }
        }
        self.out.push('>');
    }

    fn attribute(&mut self, prefix: &str, name: &str, value: &str) {
        self.out.extend([" ", prefix, name, "=\""]);
        push_escaped(&mut self.out, value, |c| if c == '"' { Some("&quot;") } else { text_entity(c) });
        self.out.push('"');
    }

    fn shadow_template(&mut self, ShadowRoot { init, .. }: &ShadowRoot) {
        self.out.push_str("<template");
        let attributes = [
            ("mode", if init.closed { "closed" } else { "open" }, true),
            ("delegatesfocus", "", init.delegates_focus),
            ("serializable", "", init.serializable),
            ("slotassignment", "manual", init.manual_slots),
            ("clonable", "", init.clonable),
            ("customelementregistry", "", init.registry != Registry::Global),
        ];
        for (name, value, _) in attributes.into_iter().filter(|(.., present)| *present) {
            self.attribute("shadowroot", name, value);
        }
        self.out.push('>');
    }
}
