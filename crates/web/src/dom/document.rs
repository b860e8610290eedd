//! The part of `Document` that the DOM standard defines. <https://dom.spec.whatwg.org/#interface-document>

use ::dom::{DocumentInfo, Instruction, NodeData, QualName, QuirksMode, names, ns};

use super::implementation::{DOM_IMPLEMENTATION, blank_xml};
use super::parent_child::PARENT_NODE;
use super::{NODE, attributes, nullable_text, query, range, selection, traversal, xpath};
use crate::bindings::*;
use crate::custom_elements;

pub static DOCUMENT: Interface = Interface::new("Document")
    .extends(&NODE)
    .constructor(0, |c| {
        let info = DocumentInfo { is_generic: true, ..blank_xml("application/xml") };
        c.construct_node(c.grow(|dom| dom.create_document(info))?)
    })
    .members(&[
        getter("implementation", |c| c.same_object(|| c.create_on(c.node(), &DOM_IMPLEMENTATION, ()))),
        getter("URL", url),
        getter("documentURI", url),
        getter("compatMode", |c| {
            c.ret(if c.dom().info(c.node()).quirks == QuirksMode::Quirks {
                "BackCompat"
            } else {
                "CSS1Compat"
            })
        }),
        getter("characterSet", encoding),
        getter("charset", encoding),
        getter("inputEncoding", encoding),
        getter("contentType", |c| c.ret(&c.dom().info(c.node()).content_type)),
        getter("doctype", |c| c.ret(c.dom().doctype(c.node()))),
        getter("documentElement", |c| c.ret(c.dom().document_element(c.node()))),
        query::BY_ID,
        include(query::BY_NAME),
        method("createElement", 1, |c| create_element(c, local_element_name(c, c.text(0)?)?, 1)),
        method("createElementNS", 2, |c| {
            create_element(c, qualified_name(c, names::is_valid_element_name)?, 2)
        }),
        method("createDocumentFragment", 0, |c| c.ret(c.grow(|dom| dom.create_fragment(c.node()))?)),
        method("createTextNode", 1, |c| {
            c.text(0).and_then(|data| c.ret(c.grow(|dom| dom.create_text(c.node(), data))?))
        }),
        method("createComment", 1, |c| {
            c.text(0).and_then(|data| c.ret(c.grow(|dom| dom.create_comment(c.node(), data))?))
        }),
        method("createCDATASection", 1, create_cdata),
        method("createProcessingInstruction", 2, create_instruction),
        method("createAttribute", 1, |c| {
            let name = attributes::new_name(&c.text(0)?, c.dom().info(c.node()).is_html)?;
            create_attribute(c, name)
        }),
        method("createAttributeNS", 2, |c| {
            create_attribute(c, qualified_name(c, names::is_valid_attribute_name)?)
        }),
        method("importNode", 1, import_node),
        method("adoptNode", 1, adopt_node),
        method("createRange", 0, |c| c.create_shared(&range::RANGE, range::at_start_of(c, c.node()))),
        method("getSelection", 0, selection::of_document),
        include(traversal::FACTORIES),
        include(xpath::EVALUATOR),
        include(PARENT_NODE),
    ]);

/// The standard makes this another name for `Document`; browsers derive it, and libraries test for it.
pub static HTML_DOCUMENT: Interface =
    Interface::new("HTMLDocument").extends(&DOCUMENT).exotic(&crate::html::DOCUMENT_NAMES);

pub static XML_DOCUMENT: Interface = Interface::new("XMLDocument").extends(&DOCUMENT);

fn url(c: &Call) -> Result {
    c.ret(c.dom().info(c.node()).url.as_str())
}

fn encoding(c: &Call) -> Result {
    c.ret(c.dom().info(c.node()).encoding.name())
}

fn qualified_name(c: &Call, is_valid: fn(&str) -> bool) -> Result<QualName> {
    names::validate_and_extract(&nullable_text(c, 0)?, &c.text(1)?, is_valid).or_throw()
}

fn local_element_name(c: &Call, mut local: String) -> Result<QualName> {
    if !names::is_valid_element_name(&local) {
        return Err(dom_error("InvalidCharacterError", format!("'{local}' is not a valid element name.")));
    }
    let dom = c.dom();
    let info = dom.info(c.node());
    if info.is_html {
        local.make_ascii_lowercase();
    }
    let namespace =
        if info.is_html || info.content_type == "application/xhtml+xml" { ns!(html) } else { ns!() };
    Ok(QualName::new(None, namespace, local.into()))
}

/// <https://dom.spec.whatwg.org/#flatten-element-creation-options>
fn create_element(c: &Call, name: QualName, options_index: usize) -> Result {
    // A string here is a legacy form, which means nothing.
    let options = Some(c.value(options_index)).filter(Value::is_object).unwrap_or_default();
    let options = Dictionary::new(c, options)?;
    let registry = custom_elements::registry_option(c, &options, c.node())?;
    let is: Option<String> = options.get("is")?;
    c.ret(custom_elements::create_element(c, c.node(), name, is.as_deref(), registry)?)
}

fn create_attribute(c: &Call, name: QualName) -> Result {
    c.ret(c.grow(|dom| dom.create_attr(c.node(), name, ""))?)
}

fn create_cdata(c: &Call) -> Result {
    let data = c.text(0)?;
    if c.dom().info(c.node()).is_html {
        return Err(dom_error("NotSupportedError", "An HTML document cannot have CDATA sections."));
    } else if data.contains("]]>") {
        return Err(dom_error("InvalidCharacterError", "A CDATA section cannot contain ']]>'."));
    }
    c.ret(c.grow(|dom| dom.create_cdata(c.node(), data))?)
}

fn create_instruction(c: &Call) -> Result {
    let (target, data) = (c.text(0)?, c.text(1)?);
    if !names::is_xml_name(&target) || data.contains("?>") {
        return Err(dom_error(
            "InvalidCharacterError",
            "The target is not a name, or the data contains '?>'.",
        ));
    }
    c.ret(c.grow(|dom| {
        dom.create_instruction(c.node(), Instruction { target: target.into(), data: data.into() })
    })?)
}

/// <https://dom.spec.whatwg.org/#dom-document-importnode>
fn import_node(c: &Call) -> Result {
    let node = c.arg(0)?;
    let has_options = c.value(1).is_object() || c.value(1).is_null();
    let options = Dictionary::new(c, if has_options { c.value(1) } else { Value::UNDEFINED })?;
    let registry = custom_elements::registry_option(c, &options, c.node())?;
    let deep = if has_options { !options.flag("selfOnly")? } else { c.flag(1) };
    if matches!(c.dom().data(node), NodeData::Document(_) | NodeData::ShadowRoot(_)) {
        return Err(dom_error("NotSupportedError", "A document or shadow root cannot be imported."));
    }
    c.ret(c.grow(|dom| dom.import_node(node, c.node(), deep, registry))?)
}

/// <https://dom.spec.whatwg.org/#dom-document-adoptnode>
fn adopt_node(c: &Call) -> Result {
    let (node, mut dom) = (c.arg(0)?, c.dom_mut());
    match dom.data(node) {
        NodeData::Document(_) => return Err(dom_error("NotSupportedError", "A document cannot be adopted.")),
        NodeData::ShadowRoot(_) => {
            return Err(dom_error("HierarchyRequestError", "A shadow root cannot be adopted."));
        }
        _ => dom.adopt(node, c.node()),
    }
    Ok(c.value(0))
}
