//! `HTMLFormElement`. <https://html.spec.whatwg.org/multipage/forms.html#the-form-element>

use ::dom::Submission;

use super::collections::{self, CONTROLS_COLLECTION, RADIO_NODE_LIST, controls_of, is_named, named_control};
use super::{ENCTYPES, METHODS};
use crate::bindings::*;
use crate::dom::Nodes;
use crate::html::reflect::*;
use crate::html::{HTML_ELEMENT, element_interface as element, hyperlink, item_of, length_of, one_or_list};
use crate::input::submission;

pub static FORM: Interface = element(
    "HTMLFormElement",
    &[
        string("acceptCharset").key("accept-charset"),
        action_url("action"),
        enumerated("autocomplete", &Keywords::first_by_default(&["on", "off"])),
        enumerated("enctype", &Keywords::first_by_default(ENCTYPES)),
        enumerated("encoding", &Keywords::first_by_default(ENCTYPES)).key("enctype"),
        enumerated("method", &Keywords::first_by_default(METHODS)),
        strings(&["name", "target", "rel"]),
        flag("noValidate"),
        hyperlink::REL_LIST,
        getter("elements", elements),
        getter("length", |c| c.get(&elements(c)?, "length")),
        method("submit", 0, |c| c.ret(submission::send(c, Submission { form: c.node(), submitter: None })?)),
        method("requestSubmit", 0, request_submit),
        method("reset", 0, |c| c.ret(submission::reset(c, c.node())?)),
        method("checkValidity", 0, |c| c.ret(submission::check_validity(c, &controls(c))?)),
        method("reportValidity", 0, |c| c.ret(submission::report_validity(c, &controls(c))?)),
        indexed_iterator(),
    ],
)
.exotic(
    &Exotic::new()
        .indexed(|c| Ok(length_of(c, &elements(c)?)), |c, index| item_of(c, &elements(c)?, index))
        .named(|c| Ok(controls_of(c.node(), |_, _| true).names(&c.dom())), named)
        .unenumerable_names()
        .overrides_builtins(),
);

fn controls(c: &Call) -> Vec<NodeId> {
    c.dom().form_controls(c.node())
}

fn elements(c: &Call) -> Result {
    collections::cached(c, "elements", &CONTROLS_COLLECTION, || controls_of(c.node(), |_, _| true))
}

fn named(c: &Call, name: &str) -> Result<Option<Value>> {
    let found = currently_named(c, name)?;
    // A name goes on giving its one control after that is renamed: the standard's "past names map".
    let past = c.this.slot("past names");
    match &found {
        Some(control) if control.node().is_some() => {
            let past = past.unwrap_or_else(|| c.object_with_prototype(&Value::NULL));
            c.set(&past, name, control.clone())?;
            c.this.set_slot("past names", past);
        }
        None if let Some(past) = past => {
            let is_ours = |node| c.dom().form_owner(node) == Some(c.node());
            return Ok(Some(c.get(&past, name)?).filter(|control| control.node().is_some_and(is_ours)));
        }
        _ => {}
    }
    Ok(found)
}

fn currently_named(c: &Call, name: &str) -> Result<Option<Value>> {
    // This runs for every member of a form, so the indexes must rule out nearly all of them.
    let root = c.dom().root(c.node());
    if c.dom().element_by_name(root, name).or_else(|| c.dom().element_by_id(root, name)).is_none() {
        return Ok(None);
    }
    let (is_named, form) = (is_named(name), c.node());
    let images = Nodes::matching(form, move |dom, node| dom.tag(node) == "img" && is_named(dom, node));
    named_control(c, name)?.map_or_else(|| one_or_list(c, images, &RADIO_NODE_LIST), |found| Ok(Some(found)))
}

fn request_submit(c: &Call) -> Result {
    let submitter = if c.value(0).is_nullish() { None } else { Some(c.node_arg(0, &HTML_ELEMENT)?) };
    let checked = submission::checked(c, c.node(), submitter)?;
    c.ret(submission::request(c, checked)?)
}
