//! The states and the value on a node's line. Defaults are left out.

use dom::{Dom, NodeId};

use super::gesture::is_gesture;
use super::role;
use crate::Page;
use crate::blockmap::frame_url;
use crate::shared::element::{LABEL_NODES, filled_attr, heading_level, shown_value};
use crate::shared::strings::{excerpt, head, quoted};

const VALUE_CHARS: usize = 500;
const HINT_CHARS: usize = 60;
const MAX_OPTIONS: usize = 25;

pub fn states(page: &Page, element: NodeId, role: &str, name: &str) -> Vec<String> {
    let dom = page.dom;
    let mut states = Vec::new();
    if role == "heading" {
        states.extend(heading_level(dom, element).map(|level| format!("level={level}")));
    }
    if role == "iframe" {
        states.extend(frame_url(page, element).map(|url| setting("url", &url, VALUE_CHARS)));
    }
    states.extend(
        flags(dom, element, role).into_iter().filter(|&(is_set, _)| is_set).map(|(_, flag)| flag.into()),
    );
    if role::is_field(role) || matches!(role, "progressbar" | "meter") || dom.tag(element) == "input" {
        describe_field(page, element, role, name, &mut states);
    }
    let has_text = || {
        let mut inner = dom.descendants(element).take(LABEL_NODES);
        inner.any(|node| dom.text(node).is_some_and(|text| !text.trim().is_empty()))
    };
    if name.is_empty() && role::is_control(role) && (!is_gesture(role) || !has_text()) {
        states.extend(identifying_attribute(dom, element));
    }
    states
}

fn setting(key: &str, value: &str, max_chars: usize) -> String {
    let kept = head(value, max_chars);
    format!("{key}={}{}", quoted(kept), if kept.len() < value.len() { "…" } else { "" })
}

pub fn is_disabled(dom: &Dom, element: NodeId) -> bool {
    dom.is_disabled(element) || dom.attr(element, "aria-disabled") == Some("true")
}

fn flags(dom: &Dom, element: NodeId, role: &str) -> [(bool, &'static str); 13] {
    let is = |name, value| dom.attr(element, name) == Some(value);
    let is_affirmed = |name| filled_attr(dom, element, name).is_some_and(|value| value != "false");
    let is_native = matches!(dom.tag(element), "input" | "select" | "textarea");
    let is_box = dom.tag(element) == "input" && dom.input_type(element).is_checkable();
    let details = dom.summarized_details(element);
    let is_open = details.map(|details| dom.has_attr(details, "open"));
    [
        (if is_box { dom.checked(element) } else { is("aria-checked", "true") }, "checked"),
        (
            is("aria-checked", "mixed") || (role == "checkbox" && dom.is_indeterminate(element)),
            "checked=mixed",
        ),
        (is("aria-pressed", "true"), "pressed"),
        (is("aria-selected", "true"), "selected"),
        (is_open.unwrap_or(is("aria-expanded", "true")), "expanded"),
        (is_open.map_or(is("aria-expanded", "false"), |is_open| !is_open), "expanded=false"),
        (is_affirmed("aria-current"), "current"),
        (role::is_control(role) && is_disabled(dom, element), "disabled"),
        ((is_native && dom.has_attr(element, "required")) || is("aria-required", "true"), "required"),
        ((is_native && dom.has_attr(element, "readonly")) || is("aria-readonly", "true"), "readonly"),
        (is_affirmed("aria-invalid"), "invalid"),
        (is("aria-busy", "true"), "busy"),
        (dom.info(dom.owner(element)).focused == Some(element), "focused"),
    ]
}

fn describe_field(page: &Page, element: NodeId, role: &str, name: &str, states: &mut Vec<String>) {
    let dom = page.dom;
    let attr = |name| filled_attr(dom, element, name);
    let input_type = (dom.tag(element) == "input").then(|| dom.input_type(element).as_str());
    // These types want their text in a certain form, or none at all.
    if let Some(
        kind @ ("color" | "date" | "datetime-local" | "file" | "month" | "password" | "time" | "week"),
    ) = input_type
    {
        states.push(format!("type={kind}"));
    }
    let value = match dom.tag(element) {
        "select" => chosen_options(dom, element).join(", "),
        "input" if !role::is_field(role) && input_type != Some("file") => String::new(),
        "input" | "textarea" => shown_value(dom, element),
        "progress" | "meter" => attr("value").unwrap_or_default().to_owned(),
        _ if role::is_editing_host(dom, element) => page.text_up_to(element, VALUE_CHARS + 1),
        _ => attr("aria-valuetext").or(attr("aria-valuenow")).unwrap_or_default().to_owned(),
    };
    if !value.is_empty() {
        states.push(setting("value", &value, VALUE_CHARS));
    } else if let Some(hint) = attr("placeholder").filter(|hint| *hint != name) {
        states.push(setting("placeholder", hint, HINT_CHARS));
    }
    if dom.tag(element) == "select" {
        states.push(options(dom, element));
    }
}

pub fn chosen_options(dom: &Dom, select: NodeId) -> Vec<String> {
    dom.selected_options(select).into_iter().map(|option| dom.option_label(option)).collect()
}

/// A `select` is set by the text of an option, so its options need no lines or refs of their own.
fn options(dom: &Dom, select: NodeId) -> String {
    let options: Vec<_> =
        dom.options(select).into_iter().filter(|&option| !dom.is_disabled(option)).collect();
    let texts = options
        .iter()
        .take(MAX_OPTIONS)
        .map(|&option| quoted(&excerpt(&dom.option_label(option), HINT_CHARS)));
    let rest = (options.len() > MAX_OPTIONS).then(|| format!("+{} more", options.len() - MAX_OPTIONS));
    format!("options=[{}]", texts.chain(rest).collect::<Vec<_>>().join(", "))
}

/// The best clue to what a nameless control is for.
fn identifying_attribute(dom: &Dom, element: NodeId) -> Option<String> {
    let is_clue = |value: &&str| *value != "#" && !value.starts_with("javascript:");
    let clue =
        |key, node, name| Some(setting(key, filled_attr(dom, node, name).filter(is_clue)?, HINT_CHARS));
    let own = |name| clue(name, element, name);
    let icon = || clue("icon", dom.child_elements(element).next()?, "class");
    ["href", "name", "id", "data-testid"].into_iter().find_map(own).or_else(icon).or_else(|| own("class"))
}
