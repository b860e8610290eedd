//! `DOMStringMap`: an element's `data-*` attributes.
//!
//! <https://html.spec.whatwg.org/multipage/dom.html#dom-dataset>

use ::dom::names;

use crate::bindings::*;

pub(super) static STRING_MAP: Interface = Interface::new("DOMStringMap").exotic(
    &Exotic::new().named(property_names, get).set_named(set).delete_named(delete).overrides_builtins(),
);

fn property_name(attribute: &str) -> Option<String> {
    let rest =
        attribute.strip_prefix("data-").filter(|rest| !rest.contains(|c: char| c.is_ascii_uppercase()))?;
    let mut name = String::new();
    for c in rest.chars() {
        let after_dash = c.is_ascii_lowercase() && name.ends_with('-');
        if after_dash {
            name.pop();
        }
        name.push(if after_dash { c.to_ascii_uppercase() } else { c });
    }
    Some(name)
}

/// `None` for a name that no attribute maps to.
fn attribute_name(property: &str) -> Option<String> {
    let mut name = String::from("data-");
    let mut previous = ' ';
    for c in property.chars() {
        match c {
            'a'..='z' if previous == '-' => return None,
            'A'..='Z' => name.extend(['-', c.to_ascii_lowercase()]),
            _ => name.push(c),
        }
        previous = c;
    }
    Some(name)
}

fn property_names(c: &Call) -> Result<Vec<String>> {
    let dom = c.dom();
    let plain = dom.attrs(c.node()).iter().filter(|attr| attr.name.ns.is_empty());
    Ok(plain.filter_map(|attr| property_name(&attr.name.local)).collect())
}

fn get(c: &Call, property: &str) -> Result<Option<Value>> {
    Ok(attribute_name(property).and_then(|name| c.dom().attr(c.node(), &name).map(|value| c.string(value))))
}

fn set(c: &Call, property: &str, value: Value) -> Result<()> {
    let value = c.to_string(&value)?;
    let invalid = |kind| dom_error(kind, format!("'{property}' is not a valid dataset property name."));
    let name = attribute_name(property).ok_or_else(|| invalid("SyntaxError"))?;
    if !names::is_valid_attribute_name(&name) {
        return Err(invalid("InvalidCharacterError"));
    }
    c.dom_mut().set_attr(c.node(), &name, &value);
    Ok(())
}

fn delete(c: &Call, property: &str) -> Result<()> {
    if let Some(name) = attribute_name(property) {
        c.dom_mut().remove_attr(c.node(), &name);
    }
    Ok(())
}
