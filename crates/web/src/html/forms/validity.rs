//! The constraint validation API.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#the-constraint-validation-api>

use ::dom::Validity;

use crate::bindings::*;
use crate::input::submission;

pub const FLAGS: &[(&str, Validity)] = &[
    ("badInput", Validity::BAD_INPUT),
    ("customError", Validity::CUSTOM_ERROR),
    ("patternMismatch", Validity::PATTERN_MISMATCH),
    ("rangeOverflow", Validity::RANGE_OVERFLOW),
    ("rangeUnderflow", Validity::RANGE_UNDERFLOW),
    ("stepMismatch", Validity::STEP_MISMATCH),
    ("tooLong", Validity::TOO_LONG),
    ("tooShort", Validity::TOO_SHORT),
    ("typeMismatch", Validity::TYPE_MISMATCH),
    ("valueMissing", Validity::VALUE_MISSING),
];

pub static VALIDITY_STATE: Interface = Interface::new("ValidityState").members(&[
    generated(|| {
        FLAGS.iter().map(|(name, flag)| getter(name, has_flag).with(flag)).collect::<Vec<_>>().leak()
    }),
    getter("valid", |c| c.ret(c.dom().validity(c.node()).is_empty())),
]);

/// What elements share with `ElementInternals`.
pub const QUERIES: [Member; 5] = [
    getter("willValidate", |c| c.ret(c.dom().will_validate(control(c)?))),
    getter("validity", |c| c.same_object(|| c.create_on(control(c)?, &VALIDITY_STATE, ()))),
    getter("validationMessage", |c| c.ret(c.dom().validation_message(control(c)?).unwrap_or_default())),
    method("checkValidity", 0, |c| c.ret(submission::check_validity(c, &[control(c)?])?)),
    method("reportValidity", 0, |c| c.ret(submission::report_validity(c, &[control(c)?])?)),
];

pub static CONSTRAINTS: &[Member] = &[include(&QUERIES), method("setCustomValidity", 1, set_custom_validity)];

/// The element of `this`, unless that is a custom element that takes no part in forms.
pub fn control(c: &Call) -> Result<NodeId> {
    let not_associated =
        || dom_error("NotSupportedError", "The target element is not a form-associated custom element.");
    c.dom().is_listed(c.node()).then(|| c.node()).ok_or_else(not_associated)
}

fn has_flag(c: &Call) -> Result {
    c.ret(c.member().detail().is_some_and(|&flag| c.dom().validity(c.node()).contains(flag)))
}

fn set_custom_validity(c: &Call) -> Result {
    let message = c.text(0)?.replace("\r\n", "\n").replace('\r', "\n");
    c.dom_mut().control_mut(c.node()).custom_error = message;
    c.ret(())
}
