//! What each pseudo-class asks of an element.
//!
//! <https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes>

use crate::{Dom, NodeId, Validity};

pub(super) type Test = fn(&Dom, NodeId) -> bool;

/// For states that need history, a held button, autofill, a screen or a scroll bar.
const NEVER: Test = |_, _| false;

pub(super) static STATES: &[(&str, Test)] = &[
    ("any-link", is_link),
    ("link", is_link),
    ("-webkit-any-link", is_link),
    ("target", is_target),
    ("hover", |dom, node| is_at_or_above(dom, node, dom.info(node).hovered)),
    ("focus", has_focus),
    ("focus-visible", has_focus),
    ("focus-within", |dom, node| is_at_or_above(dom, node, dom.info(node).focused)),
    ("defined", |dom, node| dom.is_defined(node)),
    ("enabled", |dom, node| dom.can_be_disabled(node) && !dom.is_disabled(node)),
    ("disabled", |dom, node| dom.is_disabled(node)),
    ("checked", |dom, node| {
        if dom.tag(node) == "option" {
            dom.selected(node)
        } else {
            is_checkable(dom, node) && dom.checked(node)
        }
    }),
    ("indeterminate", |dom, node| dom.is_indeterminate(node)),
    ("default", is_default),
    ("required", |dom, node| dom.is_required(node)),
    ("optional", |dom, node| {
        matches!(dom.tag(node), "input" | "select" | "textarea" | "button") && !dom.is_required(node)
    }),
    ("valid", |dom, node| {
        (dom.will_validate(node) || matches!(dom.tag(node), "form" | "fieldset")) && !dom.is_invalid(node)
    }),
    ("invalid", |dom, node| dom.is_invalid(node)),
    ("in-range", |dom, node| is_in_range(dom, node) == Some(true)),
    ("out-of-range", |dom, node| is_in_range(dom, node) == Some(false)),
    ("read-write", |dom, node| dom.is_read_write(node)),
    ("read-only", |dom, node| !dom.tag(node).is_empty() && !dom.is_read_write(node)),
    ("placeholder-shown", |dom, node| {
        dom.has_attr(node, "placeholder") && dom.is_text_control(node) && dom.value(node).is_empty()
    }),
    ("open", |dom, node| matches!(dom.tag(node), "details" | "dialog") && dom.has_attr(node, "open")),
    ("modal", |dom, node| dom.is_modal(node)),
    ("popover-open", |dom, node| dom.is_popover_open(node)),
    // For the user agent's sheet, which hides `noscript` only where scripts run.
    ("-internal-scripting", |dom, node| dom.info(node).scripting && !dom.tag(node).is_empty()),
    ("active", NEVER),
    ("active-view-transition", NEVER),
    ("autofill", NEVER),
    ("future", NEVER),
    ("fullscreen", NEVER),
    ("past", NEVER),
    ("picture-in-picture", NEVER),
    ("target-current", NEVER),
    ("user-invalid", NEVER),
    ("user-valid", NEVER),
    ("visited", NEVER),
    ("window-inactive", NEVER),
    ("-webkit-autofill", NEVER),
    ("-webkit-drag", NEVER),
    ("-webkit-full-screen", NEVER),
];

pub(super) fn is_link(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.local_name(node), "a" | "area") && dom.link_href(node).is_some()
}

fn is_checkable(dom: &Dom, node: NodeId) -> bool {
    dom.tag(node) == "input" && dom.input_type(node).is_checkable()
}

fn is_default(dom: &Dom, node: NodeId) -> bool {
    (dom.tag(node) == "option" && dom.has_attr(node, "selected"))
        || (is_checkable(dom, node) && dom.has_attr(node, "checked"))
        || (dom.is_submit_button(node)
            && dom.form_owner(node).and_then(|form| dom.default_button(form)) == Some(node))
}

/// `None` for an element with no range.
fn is_in_range(dom: &Dom, node: NodeId) -> Option<bool> {
    let range = (dom.tag(node) == "input" && dom.will_validate(node) && dom.input_type(node).is_numeric())
        .then(|| dom.numeric_range(node))?;
    range
        .min
        .or(range.max)
        .map(|_| !dom.validity(node).intersects(Validity::RANGE_UNDERFLOW | Validity::RANGE_OVERFLOW))
}

fn is_target(dom: &Dom, node: NodeId) -> bool {
    dom.fragment_target(dom.owner(node)) == Some(node)
}

fn is_at_or_above(dom: &Dom, node: NodeId, inner: Option<NodeId>) -> bool {
    inner.is_some_and(|inner| inner == node || dom.flat_ancestors(inner).any(|ancestor| ancestor == node))
}

/// A shadow host has the focus when an element inside its tree does.
fn has_focus(dom: &Dom, node: NodeId) -> bool {
    let hosts = |&inner: &NodeId| dom.host(dom.containing_shadow_root(inner)?);
    std::iter::successors(dom.info(node).focused, hosts).any(|focused| focused == node)
}

/// <https://drafts.csswg.org/selectors/#the-lang-pseudo>
pub(super) fn has_language(dom: &Dom, node: NodeId, range: &str) -> bool {
    let declared = |node| {
        dom.attr_ns(node, "http://www.w3.org/XML/1998/namespace", "lang").or_else(|| dom.attr(node, "lang"))
    };
    let language =
        declared(node).or_else(|| dom.composed_ancestors(node).find_map(declared)).unwrap_or_default();
    let prefix = language.split_at_checked(range.len());
    prefix.is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(range) && (rest.is_empty() || rest.starts_with('-'))
    })
}
