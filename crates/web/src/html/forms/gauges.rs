//! `progress` and `meter`. <https://html.spec.whatwg.org/multipage/form-elements.html#the-progress-element>

use ::dom::parse_float;

use super::LABELS;
use crate::bindings::*;
use crate::html::element_interface as element;
use crate::html::reflect::*;

pub static PROGRESS: Interface = element(
    "HTMLProgressElement",
    &[
        attribute("value", |c| c.ret(progress(c).0), set_double),
        positive_double("max", 1),
        getter("position", position),
        LABELS,
    ],
);

pub static METER: Interface = element(
    "HTMLMeterElement",
    &[attributes(&["value", "min", "max", "low", "high", "optimum"], meter_point, set_double), LABELS],
);

fn number(c: &Call, attribute: &str) -> Option<f64> {
    c.dom().attr(c.node(), attribute).and_then(parse_float)
}

/// The value and the maximum.
fn progress(c: &Call) -> (f64, f64) {
    let max = number(c, "max").filter(|&max| max > 0.0).unwrap_or(1.0);
    (number(c, "value").unwrap_or(0.0).clamp(0.0, max), max)
}

fn position(c: &Call) -> Result {
    let (value, max) = progress(c);
    c.ret(if c.dom().has_attr(c.node(), "value") { value / max } else { -1.0 })
}

fn meter_point(c: &Call) -> Result {
    let min = number(c, "min").unwrap_or(0.0);
    let max = number(c, "max").unwrap_or(1.0).max(min);
    let point = |name, default: f64| number(c, name).unwrap_or(default).clamp(min, max);
    c.ret(match c.member().name {
        "min" => min,
        "max" => max,
        "low" => point("low", min),
        "high" => point("high", max).max(point("low", min)),
        "optimum" => point("optimum", min.midpoint(max)),
        _ => point("value", 0.0),
    })
}
