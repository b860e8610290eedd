//! `HTMLElement`, and what it shares with SVG and MathML elements.
//!
//! <https://html.spec.whatwg.org/multipage/dom.html#htmlelement>

use ::dom::parse_integer;

use super::reflect::*;
use super::{dataset, inner_text, internals, popover};
use crate::bindings::*;
use crate::input::{activation, focus};

pub static HTML_ELEMENT: Interface = Interface::new("HTMLElement")
    .extends(&crate::dom::ELEMENT)
    .constructor(0, crate::custom_elements::html_constructor)
    .members(&[
        strings(&["title", "lang", "accessKey"]),
        enumerated("dir", &DIRECTIONS),
        flag("inert"),
        attribute("hidden", hidden, set_hidden),
        attribute(
            "translate",
            |c| c.ret(inherited(c, "translate", "yes", "no").unwrap_or(true)),
            |c| set_switch(c, "yes", "no"),
        ),
        attribute(
            "spellcheck",
            |c| c.ret(inherited(c, "spellcheck", "true", "false").unwrap_or(true)),
            |c| set_switch(c, "true", "false"),
        ),
        attribute("draggable", draggable, |c| set_switch(c, "true", "false")),
        enumerated(
            "autocapitalize",
            &Keywords {
                known: &["none", "characters", "words", "sentences"],
                missing: Some(""),
                invalid: "sentences",
            },
        ),
        enumerated(
            "enterKeyHint",
            &Keywords::only(&["enter", "done", "go", "next", "previous", "search", "send"]),
        ),
        enumerated(
            "inputMode",
            &Keywords::only(&["none", "text", "tel", "url", "email", "numeric", "decimal", "search"]),
        ),
        attribute("contentEditable", content_editable, set_content_editable),
        getter("isContentEditable", |c| c.ret(c.dom().editing_host(c.node()).is_some())),
        method("click", 0, |c| c.ret(activation::click_from_script(c, c.node())?)),
        method("attachInternals", 0, internals::attach),
        include(inner_text::MEMBERS),
        include(popover::MEMBERS),
        include(HTML_OR_SVG),
    ]);

pub(super) static UNKNOWN: Interface = Interface::new("HTMLUnknownElement").extends(&HTML_ELEMENT);

pub static HTML_OR_SVG: &[Member] = &[
    getter("dataset", |c| c.same_object(|| c.create_on(c.node(), &dataset::STRING_MAP, ()))),
    attribute("nonce", |c| c.this.slot("nonce").map_or_else(|| get_string(c), Ok), set_nonce),
    flag("autofocus"),
    attribute("tabIndex", tab_index, set_long),
    method("focus", 0, |c| c.ret(focus::focus(c, focus_target(c))?)),
    method("blur", 0, |c| c.ret(focus::blur(c, c.node())?)),
];

pub(super) static DIRECTIONS: Keywords = Keywords::only(&["ltr", "rtl", "auto"]);

/// A label passes the focus on to its control.
fn focus_target(c: &Call) -> NodeId {
    let (dom, node) = (c.dom(), c.node());
    let passes = dom.tag(node) == "label" && !dom.has_attr(node, "tabindex");
    passes.then(|| dom.labeled_control(node)).flatten().unwrap_or(node)
}

fn hidden(c: &Call) -> Result {
    if c.dom().attr_is(c.node(), "hidden", "until-found") {
        c.ret("until-found")
    } else {
        c.ret(c.dom().has_attr(c.node(), "hidden"))
    }
}

fn set_hidden(c: &Call) -> Result {
    let until_found = c.value(0).is_string() && c.text(0)?.eq_ignore_ascii_case("until-found");
    write(c, c.flag(0).then_some(if until_found { "until-found" } else { "" }))
}

/// The nearest setting of an on/off attribute that is inherited, and on when empty.
fn inherited(c: &Call, name: &str, on: &str, off: &str) -> Option<bool> {
    let dom = c.dom();
    dom.inclusive_ancestors(c.node()).filter(|&node| !dom.tag(node).is_empty()).find_map(|node| {
        let is = |keyword| dom.attr_is(node, name, keyword);
        (is(on) || is("") || is(off)).then(|| !is(off))
    })
}

fn set_switch(c: &Call, on: &str, off: &str) -> Result {
    write(c, if c.flag(0) { on } else { off })
}

fn draggable(c: &Call) -> Result {
    c.ret(is_draggable(&c.dom(), c.node()))
}

pub(crate) fn is_draggable(dom: &Dom, node: NodeId) -> bool {
    let by_default = dom.tag(node) == "img" || dom.tag(node) == "a" && dom.has_attr(node, "href");
    dom.attr_is(node, "draggable", "true") || by_default && !dom.attr_is(node, "draggable", "false")
}

const EDITABLE: Keywords = Keywords::first_by_default(&["inherit", "true", "false", "plaintext-only"]);

fn content_editable(c: &Call) -> Result {
    match c.dom().attr(c.node(), "contenteditable") {
        Some("") => c.ret("true"),
        value => c.ret(EDITABLE.state(value)),
    }
}

fn set_content_editable(c: &Call) -> Result {
    match c.text(0)?.to_ascii_lowercase().as_str() {
        "inherit" => write(c, None),
        known if EDITABLE.known.contains(&known) => write(c, known),
        other => Err(dom_error(
            "SyntaxError",
            format!("'{other}' is not one of 'true', 'false', 'plaintext-only' or 'inherit'."),
        )),
    }
}

/// The attribute is left alone, so that styles and other scripts cannot read the value.
fn set_nonce(c: &Call) -> Result {
    c.this.set_slot("nonce", c.stringified(&c.value(0))?);
    c.ret(())
}

fn tab_index(c: &Call) -> Result {
    let written = read(c, parse_integer).and_then(|index| i32::try_from(index).ok());
    let dom = c.dom();
    let in_sequence = || {
        matches!(dom.local_name(c.node()), "a" | "area" | "input")
            || focus::is_natively_focusable(&dom, c.node())
    };
    c.ret(written.unwrap_or_else(|| if in_sequence() { 0 } else { -1 }))
}
