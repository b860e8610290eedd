//! Parsing and serialising whole documents.

use std::rc::{Rc, Weak};

use ::dom::{DocumentInfo, QualName};

use super::ensure_whole;
use crate::bindings::*;

const XML_TYPES: [&str; 4] = ["text/xml", "application/xml", "application/xhtml+xml", "image/svg+xml"];
const PARSER_ERROR_NAMESPACE: &str = "http://www.mozilla.org/newlayout/xml/parsererror.xml";

pub static DOM_PARSER: Interface = Interface::new("DOMParser")
    .constructor(0, |c| c.construct(Rc::downgrade(&c.handle())))
    .members(&[method("parseFromString", 2, parse_from_string)]);

pub static XML_SERIALIZER: Interface = Interface::new("XMLSerializer")
    .constructor(0, |c| c.construct(()))
    .members(&[method("serializeToString", 1, |c| c.ret(c.dom().xml(c.arg(0)?)))]);

pub const DOCUMENT: &[Member] =
    &[method("parseHTMLUnsafe", 1, |c| c.ret(parse_document(c, DocumentInfo::default(), &c.text(0)?)?))
        .on_interface()];

/// <https://html.spec.whatwg.org/#dom-domparser-parsefromstring>
fn parse_from_string(c: &Call) -> Result {
    let (source, content_type) = (c.text(0)?, c.text(1)?);
    // The URL is that of the parser's window, whichever window the method came from.
    let url = c.this::<Weak<Realm>>()?.upgrade().map_or_else(|| c.url(), |window| window.url());
    let info = match &*content_type {
        "text/html" => DocumentInfo { declarative_shadow_roots: false, ..DocumentInfo::html(url) },
        xml if XML_TYPES.contains(&xml) => DocumentInfo::xml(url, xml),
        other => return Err(type_error(format!("'{other}' is not a type that can be parsed."))),
    };
    c.ret(parse_document(c, info, &source)?)
}

fn parse_document(cx: &Realm, info: DocumentInfo, source: &str) -> Result<NodeId> {
    let parse = if info.is_html { Dom::parse_html } else { Dom::parse_xml };
    let (document, limits) = (cx.grow(|dom| dom.create_document(info))?, cx.parse_limits());
    let parsed = cx.mutate(|dom| parse(dom, document, source, limits));
    ensure_whole(cx, parsed.cut_short)?;
    if let Some(reason) = parsed.malformed {
        let mut dom = cx.dom_mut();
        let name = QualName::new(None, PARSER_ERROR_NAMESPACE.into(), "parsererror".into());
        let error = dom.create_element(document, name, Vec::new());
        dom.set_text(error, &format!("The XML is not well-formed: {reason}"));
        dom.replace_children(document, Some(error));
    }
    Ok(document)
}
