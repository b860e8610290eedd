//! `a`, `area` and `map`. <https://html.spec.whatwg.org/multipage/links.html#htmlhyperlinkelementutils>

use ::dom::Url;

use super::element_interface as element;
use super::metadata::set_text;
use super::reflect::*;
use crate::bindings::*;
use crate::dom::{SupportedTokens, token_list};

pub static ANCHOR: Interface = element(
    "HTMLAnchorElement",
    &[
        include(HYPERLINK),
        strings(&["hreflang", "type", "charset", "name", "rev"]),
        attribute("text", |c| c.ret(c.dom().text_content(c.node())), set_text),
    ],
);
pub static AREA: Interface = element("HTMLAreaElement", &[include(HYPERLINK), string("alt"), flag("noHref")]);
pub static MAP: Interface = element(
    "HTMLMapElement",
    &[string("name"), getter("areas", |c| super::matching(c, |dom, node| dom.tag(node) == "area"))],
);

pub(super) const REL_LIST: Member =
    token_list("relList", "rel").with(&SupportedTokens(&["noopener", "noreferrer", "opener"]));

static HYPERLINK: &[Member] = &[
    urls(&["href"]),
    method("toString", 0, get_url).key("href"),
    getter("origin", |c| c.ret(target_url(c).as_ref().map(crate::url::origin_of).unwrap_or_default())),
    attributes(crate::url::COMPONENTS, part, set_part),
    strings(&["target", "download", "ping", "rel", "coords", "shape"]),
    REL_LIST,
    REFERRER_POLICY,
];

fn target_url(c: &Call) -> Option<Url> {
    let dom = c.dom();
    dom.resolve_url(c.node(), dom.attr(c.node(), "href")?)
}

fn part(c: &Call) -> Result {
    match (target_url(c), c.member().name) {
        (Some(url), name) => c.ret(crate::url::component(&url, name)),
        (None, "protocol") => c.ret(":"),
        (None, _) => c.ret(""),
    }
}

fn set_part(c: &Call) -> Result {
    let value = c.text(0)?;
    if let Some(mut url) = target_url(c) {
        crate::url::set_component(&mut url, c.member().name, &value);
        c.dom_mut().set_attr(c.node(), "href", url.as_str());
    }
    c.ret(())
}
