//! The `autocomplete` property of controls, which gives only a well-formed value.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#autofill-processing-model>

use ::dom::InputType;

use crate::bindings::*;
use crate::html::reflect::set_string;

pub(super) const AUTOCOMPLETE: Member = attribute("autocomplete", get, set_string);

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "additional-name", "address-level1", "address-level2", "address-level3", "address-level4", "address-line1",
    "address-line2", "address-line3", "bday", "bday-day", "bday-month", "bday-year", "cc-additional-name",
    "cc-csc", "cc-exp", "cc-exp-month", "cc-exp-year", "cc-family-name", "cc-given-name", "cc-name",
    "cc-number", "cc-type", "country", "country-name", "current-password", "family-name", "given-name",
    "honorific-prefix", "honorific-suffix", "language", "name", "new-password", "nickname", "one-time-code",
    "organization", "organization-title", "photo", "postal-code", "sex", "street-address",
    "transaction-amount", "transaction-currency", "url", "username",
];

#[rustfmt::skip]
const CONTACT_FIELDS: &[&str] = &[
    "email", "impp", "tel", "tel-area-code", "tel-country-code", "tel-extension", "tel-local",
    "tel-local-prefix", "tel-local-suffix", "tel-national",
];

fn get(c: &Call) -> Result {
    let dom = c.dom();
    let value = dom.attr(c.node(), "autocomplete").unwrap_or("").to_ascii_lowercase();
    let tokens: Vec<_> = value.split_ascii_whitespace().collect();
    let is_valid = match tokens[..] {
        ["on" | "off"] => dom.input_type(c.node()) != InputType::Hidden,
        ["webauthn"] => true,
        _ => names_a_field(&tokens),
    };
    c.ret(if is_valid { tokens.join(" ") } else { String::new() })
}

fn names_a_field(tokens: &[&str]) -> bool {
    let mut rest = tokens.iter().copied().peekable();
    rest.next_if(|token| token.starts_with("section-"));
    rest.next_if(|token| matches!(*token, "shipping" | "billing"));
    let is_contact =
        rest.next_if(|token| matches!(*token, "home" | "work" | "mobile" | "fax" | "pager")).is_some();
    let field = rest.next_if(|token| CONTACT_FIELDS.contains(token) || !is_contact && FIELDS.contains(token));
    rest.next_if_eq(&"webauthn");
    field.is_some() && rest.next().is_none()
}
