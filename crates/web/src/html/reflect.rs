//! Members that reflect a content attribute, one constructor for each of the standard's types.
//!
//! The attribute has the member's name in lower case, unless `.key()` gives another.
//! <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#reflect>

use std::borrow::Cow;

use ::dom::{format_float, parse_float, parse_integer, parse_non_negative};

use crate::bindings::*;

const MAX_LONG: i64 = i32::MAX as i64;

fn attribute_name(c: &Call) -> Cow<'static, str> {
    match *c.member() {
        Member { key: "", name, .. } if name.contains(|c: char| c.is_ascii_uppercase()) => {
            name.to_ascii_lowercase().into()
        }
        Member { key: "", name, .. } => name.into(),
        Member { key, .. } => key.into(),
    }
}

/// Reads the attribute of the member that is being called.
pub fn read<T>(c: &Call, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    c.dom().attr(c.node(), &attribute_name(c)).and_then(parse)
}

/// Sets the attribute of the member that is being called, or with `None` removes it.
pub fn write<'a>(c: &Call, value: impl Into<Option<&'a str>>) -> Result {
    match value.into() {
        Some(value) => c.dom_mut().set_attr(c.node(), &attribute_name(c), value),
        None => c.dom_mut().remove_attr(c.node(), &attribute_name(c)),
    }
    c.ret(())
}

pub fn get_string(c: &Call) -> Result {
    c.ret(c.dom().attr(c.node(), &attribute_name(c)).unwrap_or(""))
}

pub fn set_string(c: &Call) -> Result {
    write(c, c.text(0)?.as_str())
}

pub const fn string(name: &'static str) -> Member {
    attribute(name, get_string, set_string)
}

pub const fn strings(names: &'static [&'static str]) -> Member {
    attributes(names, get_string, set_string)
}

/// Strings for which assigning `null` means the empty string.
pub const fn legacy_strings(names: &'static [&'static str]) -> Member {
    attributes(names, get_string, |c| write(c, c.text_or_empty(0)?.as_str()))
}

pub const fn nullable_string(name: &'static str) -> Member {
    attribute(name, |c| read(c, |value| Some(c.ret(value))).unwrap_or(Ok(Value::NULL)), set_nullable)
}

pub fn set_nullable(c: &Call) -> Result {
    write(c, c.arg::<Option<String>>(0)?.as_deref())
}

pub fn get_url(c: &Call) -> Result {
    let resolve =
        |href: &str| Some(c.dom().resolve_url(c.node(), href).map_or_else(|| href.to_owned(), String::from));
    c.ret(read(c, resolve).unwrap_or_default())
}

pub const fn urls(names: &'static [&'static str]) -> Member {
    attributes(names, get_url, set_string)
}

/// A URL that is the document's own when the attribute is missing or empty.
pub const fn action_url(name: &'static str) -> Member {
    let get: Native = |c| match read(c, |action| Some(action.is_empty())) {
        Some(false) => get_url(c),
        _ => c.ret(c.dom().info(c.node()).url.as_str()),
    };
    attribute(name, get, set_string)
}

fn get_flag(c: &Call) -> Result {
    c.ret(read(c, |_| Some(())).is_some())
}

fn set_flag(c: &Call) -> Result {
    write(c, c.flag(0).then_some(""))
}

pub const fn flag(name: &'static str) -> Member {
    attribute(name, get_flag, set_flag)
}

pub const fn flags(names: &'static [&'static str]) -> Member {
    attributes(names, get_flag, set_flag)
}

/// The known values of an enumerated attribute. A `missing` of `None` makes the member nullable.
pub struct Keywords {
    pub known: &'static [&'static str],
    pub missing: Option<&'static str>,
    pub invalid: &'static str,
}

impl Keywords {
    /// Anything else reads as the empty string.
    pub const fn only(known: &'static [&'static str]) -> Self {
        Self { known, missing: Some(""), invalid: "" }
    }

    /// Anything else reads as the first.
    pub const fn first_by_default(known: &'static [&'static str]) -> Self {
        Self { known, missing: Some(known[0]), invalid: known[0] }
    }

    pub fn state(&self, value: Option<&str>) -> Option<&'static str> {
        let Some(value) = value else { return self.missing };
        Some(
            self.known
                .iter()
                .find(|known| known.eq_ignore_ascii_case(value))
                .map_or(self.invalid, |known| known),
        )
    }
}

pub const fn enumerated(name: &'static str, keywords: &'static Keywords) -> Member {
    let get: Native = |c| {
        let keywords = c.member().detail::<Keywords>();
        c.ret(keywords.and_then(|keywords| keywords.state(c.dom().attr(c.node(), &attribute_name(c)))))
    };
    attribute(name, get, if keywords.missing.is_some() { set_string } else { set_nullable }).with(keywords)
}

/// An integer whose `numbers` are its default and the least and greatest values that are read as written.
const fn integer(name: &'static str, default: i64, min: i64, set: Native) -> Member {
    let get: Native = |c| {
        let [default, min, max] = c.member().numbers;
        c.ret(read(c, parse_integer).filter(|number| (min..=max).contains(number)).unwrap_or(default))
    };
    attribute(name, get, set).numbers([default, min, MAX_LONG])
}

fn write_integer(c: &Call, number: i64) -> Result {
    write(c, number.to_string().as_str())
}

fn too_small(number: i64) -> Error {
    dom_error("IndexSizeError", format!("The value provided ({number}) is too small."))
}

pub fn set_long(c: &Call) -> Result {
    write_integer(c, c.arg::<i32>(0)?.into())
}

pub const fn long(name: &'static str, default: i64) -> Member {
    integer(name, default, i32::MIN as i64, set_long)
}

pub const fn non_negative_long(name: &'static str) -> Member {
    integer(name, -1, 0, |c| match c.arg::<i32>(0)?.into() {
        number @ ..0 => Err(too_small(number)),
        number => write_integer(c, number),
    })
}

fn write_unsigned(c: &Call, number: u32, min: i64) -> Result {
    let in_range = Some(number.into()).filter(|number| (min..=MAX_LONG).contains(number));
    write_integer(c, in_range.unwrap_or(c.member().numbers[0]))
}

pub fn set_unsigned(c: &Call) -> Result {
    write_unsigned(c, c.arg(0)?, 0)
}

pub const fn unsigned(name: &'static str, default: i64) -> Member {
    integer(name, default, 0, set_unsigned)
}

/// Assigning zero throws.
pub const fn positive(name: &'static str, default: i64) -> Member {
    integer(name, default, 1, |c| match c.arg(0)? {
        0 => Err(too_small(0)),
        number => write_unsigned(c, number, 1),
    })
}

/// Assigning zero sets the default.
pub const fn positive_with_fallback(name: &'static str, default: i64) -> Member {
    integer(name, default, 1, |c| write_unsigned(c, c.arg(0)?, 1))
}

pub const fn clamped(name: &'static str, default: i64, min: i64, max: i64) -> Member {
    let get: Native = |c| {
        let [default, min, max] = c.member().numbers;
        c.ret(read(c, parse_non_negative).map_or(default, |number| (number as i64).clamp(min, max)))
    };
    attribute(name, get, set_unsigned).numbers([default, min, max])
}

pub fn set_double(c: &Call) -> Result {
    write(c, format_float(c.finite(0)?).as_str())
}

/// Assigning a number that is not positive does nothing.
pub const fn positive_double(name: &'static str, default: i64) -> Member {
    let get: Native =
        |c| c.ret(read(c, parse_float).filter(|&n| n > 0.0).unwrap_or(c.member().numbers[0] as f64));
    let set: Native = |c| match c.finite(0)? {
        ..=0.0 => c.ret(()),
        number => write(c, format_float(number).as_str()),
    };
    attribute(name, get, set).numbers([default, 0, 0])
}

/// An attribute that names an element by ID.
pub const fn element_reference(name: &'static str, key: &'static str) -> Member {
    let get: Native = |c| {
        let element = c.dom().attr_element(c.node(), c.member().key);
        c.ret(element)
    };
    let set: Native = |c| {
        if c.value(0).is_nullish() {
            return write(c, None);
        }
        point_at(c, vec![c.instance(0, &crate::dom::ELEMENT)?])
    };
    attribute(name, get, set).key(key)
}

/// An attribute that names elements by ID. It gives the same frozen array while they are the same.
pub const fn element_references(name: &'static str, key: &'static str) -> Member {
    let get: Native = |c| {
        let Member { name, key, .. } = *c.member();
        if !c.dom().has_attr(c.node(), key) {
            return Ok(Value::NULL);
        }
        let elements = c.dom().attr_elements(c.node(), key);
        if let Some(cached) = c.this.slot(name)
            && c.convert::<Vec<NodeId>>(&cached)? == elements
        {
            return Ok(cached);
        }
        let array = c.ret(elements)?;
        c.freeze(&array)?;
        c.this.set_slot(name, array.clone());
        Ok(array)
    };
    let set: Native = |c| match c.arg::<Option<Vec<Value>>>(0)? {
        Some(elements) if elements.iter().all(|element| element.implements(&crate::dom::ELEMENT)) => {
            point_at(c, elements)
        }
        Some(_) => Err(type_error("The value is not a sequence of elements.")),
        None => write(c, None),
    };
    attribute(name, get, set).key(key)
}

fn point_at(c: &Call, elements: Vec<Value>) -> Result {
    c.dom_mut().set_attr_elements(
        c.node(),
        c.member().key,
        elements.iter().filter_map(Value::node).collect(),
    );
    c.ret(())
}

pub const CROSS_ORIGIN: Member = enumerated(
    "crossOrigin",
    &Keywords { known: &["anonymous", "use-credentials"], missing: None, invalid: "anonymous" },
);
pub const FETCH_PRIORITY: Member =
    enumerated("fetchPriority", &Keywords::first_by_default(&["auto", "high", "low"]));
pub const LOADING: Member = enumerated("loading", &Keywords::first_by_default(&["eager", "lazy"]));
pub const REFERRER_POLICY: Member = enumerated(
    "referrerPolicy",
    &Keywords::only(&[
        "no-referrer",
        "no-referrer-when-downgrade",
        "same-origin",
        "origin",
        "strict-origin",
        "origin-when-cross-origin",
        "strict-origin-when-cross-origin",
        "unsafe-url",
    ]),
);
