//! `DOMImplementation`, which makes documents and doctypes, and `DocumentType`.
//! <https://dom.spec.whatwg.org/#interface-domimplementation>

use ::dom::{Doctype, DocumentInfo, Namespace, NodeData, names, ns};

use super::parent_child::CHILD_NODE;
use super::{NODE, nullable_text};
use crate::bindings::*;

pub static DOM_IMPLEMENTATION: Interface = Interface::new("DOMImplementation").members(&[
    method("createDocumentType", 3, create_doctype),
    method("createDocument", 2, create_document),
    method("createHTMLDocument", 0, create_html_document),
    method("hasFeature", 0, |c| c.ret(true)),
]);

pub static DOCUMENT_TYPE: Interface = Interface::new("DocumentType").extends(&NODE).members(&[
    getter("name", |c| doctype_part(c, |doctype| &doctype.name)),
    getter("publicId", |c| doctype_part(c, |doctype| &doctype.public_id)),
    getter("systemId", |c| doctype_part(c, |doctype| &doctype.system_id)),
    include(CHILD_NODE),
]);

fn doctype_part(c: &Call, part: fn(&Doctype) -> &str) -> Result {
    match c.dom().data(c.node()) {
        NodeData::Doctype(doctype) => c.ret(part(doctype)),
        _ => c.ret(()),
    }
}

pub fn blank_xml(content_type: &str) -> DocumentInfo {
    DocumentInfo::xml(DocumentInfo::default().url, content_type)
}

fn create_doctype(c: &Call) -> Result {
    let doctype =
        Doctype { name: c.text(0)?.into(), public_id: c.text(1)?.into(), system_id: c.text(2)?.into() };
    if !names::is_valid_doctype_name(&doctype.name) {
        return Err(dom_error("InvalidCharacterError", "The doctype's name contains an invalid character."));
    }
    c.ret(c.grow(|dom| dom.create_doctype(c.node(), doctype))?)
}

fn create_document(c: &Call) -> Result {
    let (namespace, name) = (nullable_text(c, 0)?, c.text_or_empty(1)?);
    let doctype = (!c.value(2).is_nullish()).then(|| c.node_arg(2, &DOCUMENT_TYPE)).transpose()?;
    let name = (!name.is_empty())
        .then(|| names::validate_and_extract(&namespace, &name, names::is_valid_element_name));
    let name = name.transpose().or_throw()?;
    let content_type = match Namespace::from(namespace) {
        ns!(html) => "application/xhtml+xml",
        ns!(svg) => "image/svg+xml",
        _ => "application/xml",
    };
    c.ret(c.grow(|dom| {
        let document = dom.create_document(blank_xml(content_type));
        let root = name.map(|name| dom.create_element(document, name, Vec::new()));
        doctype.into_iter().chain(root).for_each(|child| dom.append(document, child));
        document
    })?)
}

fn create_html_document(c: &Call) -> Result {
    let title: Option<String> = c.optional(0)?;
    c.ret(c.grow(|dom| {
        let document =
            dom.create_document(DocumentInfo { declarative_shadow_roots: false, ..DocumentInfo::default() });
        let doctype = dom.create_doctype(
            document,
            Doctype { name: "html".into(), public_id: "".into(), system_id: "".into() },
        );
        let [html, head, body] = ["html", "head", "body"].map(|tag| dom.create_html_element(document, tag));
        let mut pairs = vec![(document, doctype), (document, html), (html, head), (html, body)];
        if let Some(title) = title {
            let element = dom.create_html_element(document, "title");
            pairs.extend([(head, element), (element, dom.create_text(document, title))]);
        }
        pairs.into_iter().for_each(|(parent, child)| dom.append(parent, child));
        document
    })?)
}
