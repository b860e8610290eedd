//! XML syntax, declaring and inventing prefixes as needed.
//! <https://w3c.github.io/DOM-Parsing/#xml-serialization>

use std::collections::HashMap;

use super::html::is_void;
use super::{Mask, markup_entity, push_escaped};
use crate::{Attribute, Doctype, Dom, DomError, Element, NodeData, NodeId, names, ns};

impl Dom {
    /// The node in XML syntax, whatever its document's.
    pub fn xml(&self, node: NodeId) -> String {
        serialize(self, node, true, &|_, _| None).text
    }

    /// The node or its children in XML syntax, provided that the result can be parsed back.
    pub fn well_formed_xml(&self, node: NodeId, with_node: bool) -> Result<String, DomError> {
        let Xml { text, well_formed } = serialize(self, node, with_node, &|_, _| None);
        well_formed
            .then_some(text)
            .ok_or(DomError::invalid_state("The node cannot be written as well-formed XML."))
    }
}

pub(super) struct Xml {
    pub text: String,
    well_formed: bool,
}

enum Step<'a> {
    /// A node and the siblings after it, and the default namespace around them.
    Run(NodeId, &'a str),
    /// An end tag (empty if the start tag closed itself), and how many bindings outlive the element.
    End(String, usize),
}

struct Writer<'a> {
    dom: &'a Dom,
    mask: Mask<'a>,
    out: String,
    well_formed: bool,
    steps: Vec<Step<'a>>,
    /// The prefixes in scope for each namespace, innermost last.
    prefixes: HashMap<&'a str, Vec<String>>,
    /// The namespaces of those prefixes, in the order they were bound.
    bound: Vec<&'a str>,
    invented: usize,
}

pub(super) fn serialize<'a>(dom: &'a Dom, node: NodeId, with_node: bool, mask: Mask<'a>) -> Xml {
    let mut writer = Writer {
        dom,
        mask,
        out: String::new(),
        well_formed: true,
        steps: Vec::new(),
        prefixes: HashMap::from([("http://www.w3.org/XML/1998/namespace", vec!["xml".to_owned()])]),
        bound: Vec::new(),
        invented: 0,
    };
    if with_node {
        writer.node(node, "")
    } else {
        writer.plan_content(node, "")
    }
    while let Some(step) = writer.steps.pop() {
        match step {
            Step::Run(node, default) => {
                writer.steps.extend(dom.next_sibling(node).map(|next| Step::Run(next, default)));
                writer.node(node, default);
            }
            Step::End(tag, outer_bindings) => {
                writer.out.push_str(&tag);
                for namespace in writer.bound.drain(outer_bindings..) {
                    writer.prefixes.get_mut(namespace).and_then(Vec::pop);
                }
            }
        }
    }
    Xml { text: writer.out, well_formed: writer.well_formed }
}

fn is_xml_text(text: &str) -> bool {
    !text.contains(
        |c| matches!(c, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}'),
    )
}

fn is_local_name(name: &str) -> bool {
    names::is_xml_name(name) && !name.contains(':')
}

/// The prefix that an `xmlns:prefix` attribute declares.
fn declared_prefix(attr: &Attribute) -> Option<&str> {
    (attr.name.ns == ns!(xmlns) && attr.name.prefix.is_some()).then_some(&attr.name.local)
}

fn declares_default(attr: &Attribute) -> bool {
    attr.name.prefix.is_none()
        && &*attr.name.local == "xmlns"
        && (attr.name.ns == ns!(xmlns) || attr.name.ns == ns!())
}

impl<'a> Writer<'a> {
    fn plan_content(&mut self, node: NodeId, default: &'a str) {
        let first = self.dom.first_child(self.dom.template_content(node).unwrap_or(node));
        self.steps.extend(first.map(|first| Step::Run(first, default)));
    }

    fn node(&mut self, node: NodeId, default: &'a str) {
        self.well_formed &= self.dom.character_data(node).is_none_or(is_xml_text);
        match self.dom.data(node) {
            NodeData::Element(element) => self.element(node, element, default),
            NodeData::Text(text) => push_escaped(&mut self.out, text, markup_entity),
            NodeData::CData(text) => self.out.extend(["<![CDATA[", text, "]]>"]),
            NodeData::Comment(text) => {
                self.well_formed &= !text.contains("--") && !text.ends_with('-');
                self.out.extend(["<!--", text, "-->"]);
            }
            NodeData::Instruction(instruction) => {
                self.well_formed &= is_local_name(&instruction.target) && !instruction.data.contains("?>");
                self.out.extend(["<?", &instruction.target, " ", &instruction.data, "?>"]);
            }
            NodeData::Doctype(doctype) => self.doctype(doctype),
            NodeData::Document(_) | NodeData::Fragment { .. } | NodeData::ShadowRoot(_) => {
                self.plan_content(node, default)
            }
            NodeData::Attr(_) => {}
        }
    }

    fn doctype(&mut self, Doctype { name, public_id, system_id }: &Doctype) {
        self.out.extend(["<!DOCTYPE ", name]);
        if !public_id.is_empty() {
            self.out.extend([" PUBLIC \"", public_id, "\""]);
        }
        if !system_id.is_empty() {
            self.out.extend([if public_id.is_empty() { " SYSTEM \"" } else { " \"" }, system_id, "\""]);
        }
        self.out.push('>');
    }

    fn bind(&mut self, prefix: &str, namespace: &'a str) {
        self.prefixes.entry(namespace).or_default().push(prefix.to_owned());
        self.bound.push(namespace);
    }

    fn is_bound(&self, prefix: &str, namespace: &str) -> bool {
        self.prefixes.get(namespace).is_some_and(|prefixes| prefixes.iter().any(|bound| bound == prefix))
    }

    /// A prefix in scope for the namespace: `preferred` if it is one, else the innermost.
    fn prefix_for(&self, namespace: &str, preferred: Option<&str>) -> Option<String> {
        let preferred = preferred.filter(|prefix| self.is_bound(prefix, namespace)).map(str::to_owned);
        preferred.or_else(|| self.prefixes.get(namespace)?.last().cloned())
    }

    fn invent_prefix(&mut self) -> String {
        self.invented += 1;
        format!("ns{}", self.invented)
    }

    fn element(&mut self, node: NodeId, element: &'a Element, outer_default: &'a str) {
        let outer_bindings = self.bound.len();
        self.well_formed &= is_local_name(&element.name.local);
        // Declarations that repeat one already in scope are left out.
        let mut attrs: Vec<_> = element.attrs.iter().collect();
        attrs.retain(|attr| match declared_prefix(attr) {
            Some(prefix) if self.is_bound(prefix, &attr.value) || *attr.value == *ns!(xml) => false,
            Some(prefix) => {
                self.bind(prefix, &attr.value);
                true
            }
            None => true,
        });
        let (name, default) = self.open_tag(element, &mut attrs, outer_default);
        for attr in attrs {
            self.element_attribute(node, attr);
        }
        let is_empty = self.dom.first_child(node).is_none();
        let (close, end_tag) = match self.dom.tag(node) {
            "" if is_empty => ("/>", String::new()),
            tag if is_empty && (is_void(tag) || tag == "menuitem") => (" />", String::new()),
            _ => (">", format!("</{name}>")),
        };
        self.out.push_str(close);
        self.steps.push(Step::End(end_tag, outer_bindings));
        self.plan_content(node, default);
    }

    /// Writes `<name` and any declaration that it needs. Gives the name, and the default namespace inside.
    fn open_tag(
        &mut self,
        element: &'a Element,
        attrs: &mut Vec<&'a Attribute>,
        outer: &'a str,
    ) -> (String, &'a str) {
        let (namespace, local): (&str, &str) = (&element.name.ns, &element.name.local);
        let own_prefix = element.name.prefix.as_deref();
        let own_default = attrs.iter().find(|attr| declares_default(attr)).map(|attr| &*attr.value);
        let known = match own_prefix {
            _ if namespace.is_empty() || (namespace == outer && element.name.ns != ns!(xml)) => None,
            None if own_default == Some(namespace) => None,
            Some("xmlns") => Some("xmlns".to_owned()),
            _ => self.prefix_for(namespace, own_prefix),
        };
        let (prefix, is_new) = match (known, own_prefix.filter(|_| namespace != outer)) {
            (Some(known), _) => (known, false),
            (None, Some(own)) if attrs.iter().any(|attr| declared_prefix(attr) == Some(own)) => {
                (self.invent_prefix(), true)
            }
            (None, Some(own)) => (own.to_owned(), true),
            (None, None) => {
                self.out.extend(["<", local]);
                let is_declared = own_default == Some(namespace);
                if !is_declared
                    || (namespace == outer && !attrs.iter().any(|attr| declared_prefix(attr).is_some()))
                {
                    attrs.retain(|attr| !declares_default(attr));
                }
                if !is_declared && namespace != outer {
                    self.attribute("xmlns", namespace);
                }
                return (local.to_owned(), namespace);
            }
        };
        let name = format!("{prefix}:{local}");
        self.out.extend(["<", &name]);
        if is_new {
            self.declare(&prefix, namespace);
        }
        (name, own_default.unwrap_or(outer))
    }

    fn declare(&mut self, prefix: &str, namespace: &'a str) {
        self.bind(prefix, namespace);
        self.attribute(&format!("xmlns:{prefix}"), namespace);
    }

    fn element_attribute(&mut self, node: NodeId, attr: &'a Attribute) {
        let value = (self.mask)(node, &attr.name.local).unwrap_or(&attr.value);
        self.well_formed &= is_local_name(&attr.name.local) && is_xml_text(value);
        if attr.name.ns == ns!() || attr.name.ns == ns!(xmlns) {
            return self.attribute(&names::qualified(&attr.name), value);
        }
        let own = attr.name.prefix.as_deref();
        let prefix = self.prefix_for(&attr.name.ns, own).unwrap_or_else(|| {
            let is_free = |prefix: &&str| !self.prefixes.values().flatten().any(|bound| bound == prefix);
            let prefix = own.filter(is_free).map(str::to_owned).unwrap_or_else(|| self.invent_prefix());
            self.declare(&prefix, &attr.name.ns);
            prefix
        });
        self.attribute(&format!("{prefix}:{}", attr.name.local), value);
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.out.extend([" ", name, "=\""]);
        push_escaped(&mut self.out, value, |c| match c {
            '"' => Some("&quot;"),
            '\t' => Some("&#9;"),
            '\n' => Some("&#10;"),
            '\r' => Some("&#13;"),
            _ => markup_entity(c),
        });
        self.out.push('"');
    }
}
