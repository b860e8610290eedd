//! `HTMLInputElement`. <https://html.spec.whatwg.org/multipage/input.html#the-input-element>

use ::dom::InputType;

use super::{CONTROL, SUBMITTER, TEXT_FIELD, files, set_state, set_value, value};
use crate::bindings::*;
use crate::html::reflect::*;
use crate::html::{element_interface as element, node_from};

pub static INPUT: Interface = element(
    "HTMLInputElement",
    &[
        attribute("type", |c| c.ret(kind(c).as_str()), set_string),
        attribute("value", value, set_input_value),
        string("defaultValue").key("value"),
        attribute("checked", |c| c.ret(c.dom().checked(c.node())), |c| set_state(c, Dom::set_checked)),
        flag("defaultChecked").key("checked"),
        attribute("indeterminate", indeterminate, |c| {
            set_state(c, |dom, input, on| dom.control_mut(input).indeterminate = on)
        }),
        attribute("valueAsNumber", |c| c.ret(number(c).unwrap_or(f64::NAN)), set_number),
        attribute("valueAsDate", date, set_date),
        method("stepUp", 0, |c| step(c, 1.0)),
        method("stepDown", 0, |c| step(c, -1.0)),
        attribute("files", files::get, files::set),
        getter("list", |c| {
            node_from(c, |dom, input| {
                dom.attr_element(input, "list").filter(|&list| dom.tag(list) == "datalist")
            })
        }),
        strings(&["accept", "alt", "max", "min", "pattern", "step", "align", "useMap"]),
        urls(&["src"]),
        flag("multiple"),
        positive("size", 20),
        unsigned("width", 0),
        unsigned("height", 0),
        include(CONTROL),
        include(SUBMITTER),
        include(TEXT_FIELD),
    ],
);

fn kind(c: &Call) -> InputType {
    c.dom().input_type(c.node())
}

pub(super) fn not_applicable(c: &Call) -> Error {
    dom_error(
        "InvalidStateError",
        format!("'{}' does not apply to an input of type '{}'.", c.member().name, kind(c).as_str()),
    )
}

fn set_input_value(c: &Call) -> Result {
    match c.text_or_empty(0)? {
        value if kind(c) == InputType::File && !value.is_empty() => Err(dom_error(
            "InvalidStateError",
            "The value of a file input may only be set to the empty string.",
        )),
        value => set_value(c, &value),
    }
}

fn indeterminate(c: &Call) -> Result {
    c.ret(c.dom().control(c.node()).is_some_and(|state| state.indeterminate))
}

fn number(c: &Call) -> Option<f64> {
    kind(c).to_number(&c.dom().value(c.node()))
}

fn set_number(c: &Call) -> Result {
    match c.arg::<f64>(0)? {
        number if number.is_infinite() => Err(type_error("The value provided is infinite.")),
        _ if !kind(c).is_numeric() => Err(not_applicable(c)),
        number => set_value(c, &kind(c).to_text(number)),
    }
}

fn has_date(kind: InputType) -> bool {
    kind.is_temporal() && kind != InputType::DateTimeLocal
}

fn date(c: &Call) -> Result {
    let epoch_ms = match kind(c) {
        InputType::Month => InputType::Date.to_number(&format!("{}-01", c.dom().value(c.node()))),
        kind => number(c).filter(|_| has_date(kind)),
    };
    c.ret(epoch_ms.map(|ms| c.date(ms)))
}

fn set_date(c: &Call) -> Result {
    if !has_date(kind(c)) {
        return Err(not_applicable(c));
    }
    let given = c.value(0);
    let epoch_ms =
        if given.is_nullish() { f64::NAN } else { c.to_number(&c.call_method(&given, "getTime", &[])?)? };
    match kind(c) {
        InputType::Month => {
            set_value(c, InputType::Date.to_text(epoch_ms).rsplit_once('-').map_or("", |(month, _)| month))
        }
        kind => set_value(c, &kind.to_text(epoch_ms)),
    }
}

fn step(c: &Call, direction: f64) -> Result {
    let count = direction * f64::from(c.optional::<i32>(0)?.unwrap_or(1));
    let range = c.dom().numeric_range(c.node());
    if !kind(c).is_numeric() || range.step.is_none() {
        return Err(not_applicable(c));
    }
    range
        .stepped(number(c), count)
        .map_or(Ok(Value::UNDEFINED), |number| set_value(c, &kind(c).to_text(number)))
}
