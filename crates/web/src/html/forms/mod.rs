//! The interfaces of forms and their controls. Their state and rules are in `dom::forms`.

mod autofill;
pub mod collections;
pub mod controls;
pub mod files;
pub mod form;
pub mod gauges;
pub mod input;
pub mod select;
mod text_selection;
pub mod validity;

use super::node_from;
use super::reflect::*;
use crate::bindings::*;
use crate::dom::Nodes;

pub const FORM_OWNER: Member = getter("form", |c| node_from(c, Dom::form_owner));
const LABELS: Member = getter("labels", labels);
const VALUE: Member = attribute("value", value, |c| set_value(c, &c.text(0)?));
const ENCTYPES: &[&str] = &["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"];
const METHODS: &[&str] = &["get", "post", "dialog"];

/// What `button`, `input`, `select` and `textarea` share.
static CONTROL: &[Member] =
    &[FORM_OWNER, LABELS, string("name"), flag("disabled"), include(validity::CONSTRAINTS)];

/// What `button` and `input` share.
static SUBMITTER: &[Member] = &[
    action_url("formAction"),
    enumerated(
        "formEnctype",
        &Keywords { known: ENCTYPES, missing: Some(""), invalid: "application/x-www-form-urlencoded" },
    ),
    enumerated("formMethod", &Keywords { known: METHODS, missing: Some(""), invalid: "get" }),
    flag("formNoValidate"),
    string("formTarget"),
    element_reference("popoverTargetElement", "popovertarget"),
    enumerated("popoverTargetAction", &Keywords::first_by_default(&["toggle", "show", "hide"])),
];

/// What `input` and `textarea` share.
static TEXT_FIELD: &[Member] = &[
    autofill::AUTOCOMPLETE,
    strings(&["dirName", "placeholder"]),
    flags(&["readOnly", "required"]),
    non_negative_long("maxLength"),
    non_negative_long("minLength"),
    include(text_selection::MEMBERS),
];

pub fn labels(c: &Call) -> Result {
    if !c.dom().is_labelable(c.node()) {
        return Ok(Value::NULL);
    }
    let control = c.node();
    c.same_object(|| Nodes::computed(control, move |dom| dom.labels(control)).list(c))
}

fn value(c: &Call) -> Result {
    c.ret(c.dom().value(c.node()))
}

fn set_value(c: &Call, value: &str) -> Result {
    c.dom_mut().set_value(c.node(), value);
    c.ret(())
}

fn set_state(c: &Call, set: fn(&mut Dom, NodeId, bool)) -> Result {
    set(&mut c.dom_mut(), c.node(), c.flag(0));
    c.ret(())
}
