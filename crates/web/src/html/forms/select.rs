//! `select`, `datalist` and their options.
//!
//! <https://html.spec.whatwg.org/multipage/form-elements.html#the-select-element>

use super::collections::{self, OPTIONS_COLLECTION};
use super::{CONTROL, VALUE, set_state, value};
use crate::bindings::*;
use crate::dom::Nodes;
use crate::html::metadata::set_text;
use crate::html::reflect::*;
use crate::html::{
    HTML_ELEMENT, collection, element_interface as element, item_of, length_of, matching, node_from,
};

/// The standard ignores requests for more options than this.
const MAX_OPTIONS: usize = 100_000;

pub static SELECT: Interface = element(
    "HTMLSelectElement",
    &[
        getter("type", |c| {
            c.ret(if c.dom().has_attr(c.node(), "multiple") { "select-multiple" } else { "select-one" })
        }),
        VALUE,
        getter("options", options),
        getter("selectedOptions", |c| collection(c, Dom::selected_options)),
        attribute("length", |c| c.ret(length(c)?), set_length),
        method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?)),
        method("namedItem", 1, |c| c.call_method(&options(c)?, "namedItem", &[c.value(0)])),
        method("remove", 0, remove_at),
        super::autofill::AUTOCOMPLETE,
        flags(&["multiple", "required"]),
        unsigned("size", 0),
        include(LIST),
        include(CONTROL),
        indexed_iterator(),
    ],
)
.exotic(&Exotic::new().indexed(length, item).set_item(set_item));

/// What a `select` shares with its `options`.
pub(super) static LIST: &[Member] =
    &[attribute("selectedIndex", selected_index, set_selected_index), method("add", 1, add)];

pub static DATA_LIST: Interface = element(
    "HTMLDataListElement",
    &[getter("options", |c| matching(c, |dom, node| dom.tag(node) == "option"))],
);
pub static OPT_GROUP: Interface = element("HTMLOptGroupElement", &[flag("disabled"), string("label")]);

pub static OPTION: Interface = element(
    "HTMLOptionElement",
    &[
        attribute("value", value, set_string),
        attribute("text", |c| c.ret(c.dom().option_text(c.node())), set_text),
        attribute("label", label, set_string),
        attribute("selected", |c| c.ret(c.dom().selected(c.node())), |c| set_state(c, Dom::set_selected)),
        flag("defaultSelected").key("selected"),
        flag("disabled"),
        getter("index", option_index),
        getter("form", |c| node_from(c, |dom, option| dom.form_owner(dom.select_of(option)?))),
    ],
);
pub static OPTION_FACTORY: Interface = Interface::factory("Option", &OPTION, 0, new_option);

fn options(c: &Call) -> Result {
    let select = c.node();
    let is_listed = move |dom: &Dom, node| dom.tag(node) == "option" && dom.select_of(node) == Some(select);
    collections::cached(c, "options", &OPTIONS_COLLECTION, || Nodes::with_name(select, is_listed))
}

fn length(c: &Call) -> Result<usize> {
    Ok(length_of(c, &options(c)?))
}

fn item(c: &Call, index: usize) -> Result<Option<Value>> {
    item_of(c, &options(c)?, index)
}

fn option_at(c: &Call, index: i32) -> Option<NodeId> {
    c.dom().option_list(c.node()).nth(index.try_into().ok()?)
}

fn selected_index(c: &Call) -> Result {
    let dom = c.dom();
    let index = dom.option_list(c.node()).position(|option| dom.selected(option));
    c.ret(index.map_or(-1, |index| index as i64))
}

fn set_selected_index(c: &Call) -> Result {
    let option = option_at(c, c.arg(0)?);
    c.dom_mut().select_only(c.node(), option.as_slice());
    c.ret(())
}

fn add(c: &Call) -> Result {
    let added = c.node_arg(0, &OPTION).or_else(|_| c.node_arg(0, &OPT_GROUP))?;
    let before = match c.value(1) {
        value if value.is_nullish() => None,
        value if value.implements(&HTML_ELEMENT) => value.node(),
        _ => option_at(c, c.arg(1)?),
    };
    let dom = &mut *c.dom_mut();
    let parent =
        before.and_then(|before| dom.parent(before)).filter(|&parent| dom.contains(c.node(), parent));
    dom.try_insert(parent.unwrap_or(c.node()), added, before).or_throw()?;
    Ok(Value::UNDEFINED)
}

pub(super) fn remove_at(c: &Call) -> Result {
    // Without an index, this is the `remove()` of any element.
    let removed = if c.count() == 0 { Some(c.node()) } else { option_at(c, c.arg(0)?) };
    if let Some(removed) = removed {
        c.dom_mut().remove(removed);
    }
    c.ret(())
}

/// Appends blank options until there are `length`.
fn pad(dom: &mut Dom, select: NodeId, length: usize) {
    for _ in dom.option_list(select).count()..length {
        let option = dom.create_html_element(dom.owner(select), "option");
        dom.append(select, option);
    }
}

pub(super) fn set_length(c: &Call) -> Result {
    let length = c.arg::<u32>(0)? as usize;
    if length <= MAX_OPTIONS {
        let dom = &mut *c.dom_mut();
        dom.options(c.node()).into_iter().skip(length).for_each(|option| dom.remove(option));
        pad(dom, c.node(), length);
    }
    c.ret(())
}

pub(super) fn set_item(c: &Call, index: usize, value: Value) -> Result<()> {
    if !value.is_nullish() && !value.implements(&OPTION) {
        return Err(type_error("The value is not of type 'HTMLOptionElement'."));
    }
    let (dom, select) = (&mut *c.dom_mut(), c.node());
    let old = dom.option_list(select).nth(index);
    match (old.and_then(|old| Some((dom.parent(old)?, old))), value.node()) {
        (Some((parent, old)), Some(new)) => dom.try_replace(parent, new, old).or_throw()?,
        (Some((_, old)), None) => dom.remove(old),
        (None, Some(new)) if index < MAX_OPTIONS => {
            pad(dom, select, index);
            dom.try_insert(select, new, None).or_throw()?;
        }
        (None, _) => {}
    }
    Ok(())
}

fn label(c: &Call) -> Result {
    let dom = c.dom();
    c.ret(dom.attr(c.node(), "label").map_or_else(|| dom.option_text(c.node()), Into::into))
}

fn option_index(c: &Call) -> Result {
    let dom = c.dom();
    let index = dom
        .select_of(c.node())
        .and_then(|select| dom.option_list(select).position(|option| option == c.node()));
    c.ret(index.unwrap_or(0))
}

fn new_option(c: &Call) -> Result {
    let (text, value) = (c.optional::<String>(0)?.unwrap_or_default(), c.optional::<String>(1)?);
    let mut dom = c.dom_mut();
    let option = dom.create_html_element(c.document, "option");
    dom.set_text(option, &text);
    if let Some(value) = value {
        dom.set_attr(option, "value", &value);
    }
    dom.toggle_attr(option, "selected", c.flag(2));
    dom.set_selectedness(option, c.flag(3));
    drop(dom);
    c.construct_node(option)
}
