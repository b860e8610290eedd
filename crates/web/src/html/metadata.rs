//! The root element, and the elements that describe a document or bring in its scripts and styles.

use super::element_interface as element;
use super::reflect::*;
use crate::bindings::*;
use crate::dom::{SupportedTokens, token_list};

pub static HTML: Interface = element("HTMLHtmlElement", &[string("version")]);
pub static HEAD: Interface = element("HTMLHeadElement", &[]);
pub static TITLE: Interface = element("HTMLTitleElement", &[CHILD_TEXT]);
pub static BASE: Interface =
    element("HTMLBaseElement", &[attribute("href", base_href, set_string), string("target")]);
pub static META: Interface = element(
    "HTMLMetaElement",
    &[strings(&["name", "content", "media", "scheme"]), string("httpEquiv").key("http-equiv")],
);
pub static STYLE: Interface = element("HTMLStyleElement", &[strings(&["media", "type"]), BLOCKING]);

pub static LINK: Interface = element(
    "HTMLLinkElement",
    &[
        urls(&["href"]),
        strings(&[
            "rel",
            "media",
            "integrity",
            "hreflang",
            "type",
            "imageSrcset",
            "imageSizes",
            "charset",
            "rev",
            "target",
        ]),
        enumerated("as", &Keywords::only(DESTINATIONS)),
        token_list("relList", "rel").with(&SupportedTokens(LINK_RELATIONS)),
        token_list("sizes", "sizes"),
        flag("disabled"),
        BLOCKING,
        CROSS_ORIGIN,
        FETCH_PRIORITY,
        REFERRER_POLICY,
    ],
);

pub static SCRIPT: Interface = element(
    "HTMLScriptElement",
    &[
        urls(&["src"]),
        strings(&["type", "integrity", "charset", "event"]),
        string("htmlFor").key("for"),
        flags(&["noModule", "defer"]),
        CHILD_TEXT,
        BLOCKING,
        CROSS_ORIGIN,
        FETCH_PRIORITY,
        REFERRER_POLICY,
    ],
);

const BLOCKING: Member = token_list("blocking", "blocking").with(&SupportedTokens(&["render"]));
const CHILD_TEXT: Member = attribute("text", |c| c.ret(c.dom().child_text(c.node())), set_text);
const LINK_RELATIONS: &[&str] = &[
    "alternate",
    "canonical",
    "dns-prefetch",
    "icon",
    "manifest",
    "modulepreload",
    "next",
    "preconnect",
    "prefetch",
    "preload",
    "stylesheet",
];
const DESTINATIONS: &[&str] = &[
    "audio",
    "document",
    "embed",
    "fetch",
    "font",
    "image",
    "json",
    "manifest",
    "object",
    "report",
    "script",
    "sharedworker",
    "style",
    "track",
    "video",
    "worker",
    "xslt",
];

/// Replaces the element's children with the text assigned.
pub(super) fn set_text(c: &Call) -> Result {
    let text = c.text(0)?;
    c.dom_mut().set_text(c.node(), &text);
    c.ret(())
}

fn base_href(c: &Call) -> Result {
    let dom = c.dom();
    let href = dom.attr(c.node(), "href").unwrap_or("");
    c.ret(dom.info(c.node()).fallback_base().join(href).map_or_else(|_| href.to_owned(), String::from))
}
