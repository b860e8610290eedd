//! Buttons, text areas, outputs, and the elements that label and group controls.
//!
//! <https://html.spec.whatwg.org/multipage/form-elements.html>

use ::dom::Command;

use super::{CONTROL, FORM_OWNER, LABELS, SUBMITTER, TEXT_FIELD, VALUE, set_value, validity, value};
use crate::bindings::*;
use crate::dom::token_list;
use crate::html::metadata::set_text;
use crate::html::reflect::*;
use crate::html::{collection, element_interface as element, node_from};

/// The `type` of these elements is their tag.
const TYPE: Member = getter("type", |c| c.ret(c.dom().tag(c.node())));

pub static BUTTON: Interface = element(
    "HTMLButtonElement",
    &[
        attribute("type", |c| c.ret(c.dom().input_type(c.node()).as_str()), set_string),
        string("value"),
        attribute("command", command, set_string),
        element_reference("commandForElement", "commandfor"),
        include(CONTROL),
        include(SUBMITTER),
    ],
);

pub static TEXT_AREA: Interface = element(
    "HTMLTextAreaElement",
    &[
        TYPE,
        attribute("value", value, |c| set_value(c, &c.text_or_empty(0)?)),
        attribute("defaultValue", default_value, set_text),
        getter("textLength", |c| c.ret(c.dom().value(c.node()).encode_utf16().count())),
        positive_with_fallback("cols", 20),
        positive_with_fallback("rows", 2),
        string("wrap"),
        include(CONTROL),
        include(TEXT_FIELD),
    ],
);

pub static OUTPUT: Interface = element(
    "HTMLOutputElement",
    &[
        TYPE,
        VALUE,
        attribute("defaultValue", default_value, set_output_default),
        token_list("htmlFor", "for"),
        string("name"),
        FORM_OWNER,
        LABELS,
        include(validity::CONSTRAINTS),
    ],
);

pub static FIELD_SET: Interface = element(
    "HTMLFieldSetElement",
    &[
        TYPE,
        getter("elements", |c| {
            collection(c, |dom, set| dom.descendants(set).filter(|&node| dom.is_listed(node)).collect())
        }),
        string("name"),
        flag("disabled"),
        FORM_OWNER,
        include(validity::CONSTRAINTS),
    ],
);

pub static LEGEND: Interface = element(
    "HTMLLegendElement",
    &[
        getter("form", |c| {
            node_from(c, |dom, legend| {
                dom.form_owner(dom.parent(legend).filter(|&set| dom.tag(set) == "fieldset")?)
            })
        }),
        string("align"),
    ],
);

pub static LABEL: Interface = element(
    "HTMLLabelElement",
    &[
        getter("control", |c| node_from(c, Dom::labeled_control)),
        getter("form", |c| node_from(c, |dom, label| dom.form_owner(dom.labeled_control(label)?))),
        string("htmlFor").key("for"),
    ],
);

fn command(c: &Call) -> Result {
    let known = |written: &str| match Command::parse(written)? {
        Command::Custom => Some(written.to_owned()),
        _ => Some(written.to_ascii_lowercase()),
    };
    c.ret(read(c, known).unwrap_or_default())
}

fn default_value(c: &Call) -> Result {
    c.ret(c.dom().default_value(c.node()))
}

fn set_output_default(c: &Call) -> Result {
    let value = c.text(0)?;
    c.dom_mut().set_output_default(c.node(), &value);
    c.ret(())
}
