//! What the mutator tells this module, and what follows from it.

use super::InputType;
use super::state::Choice;
use crate::{Dom, NodeId, Reaction};

/// Called for each element of an inserted subtree, in tree order.
pub(crate) fn inserted(dom: &mut Dom, element: NodeId) {
    forget_indexes_holding(dom, element);
    form_arrived_or_left(dom, element, element);
    match dom.tag(element) {
        "input" => dom.claim_radio_group(element),
        "option" => dom.option_inserted(element),
        "form" => dom.adopt_awaiting_radios(element),
        "details" => dom.close_details_if_group_is_open(element),
        _ => {}
    }
}

/// Called for each element of a removed subtree, whose root was a child of `old_parent`.
pub(crate) fn removed(dom: &mut Dom, element: NodeId, old_parent: NodeId) {
    forget_indexes_holding(dom, element);
    form_arrived_or_left(dom, element, old_parent);
    dom.leave_top_layer(element);
    let parser_form = dom.control(element).and_then(|state| state.parser_form);
    if parser_form.is_some_and(|form| dom.root(form) != dom.root(element)) {
        dom.control_mut(element).parser_form = None;
    }
    match dom.tag(element) {
        "input" => dom.claim_radio_group(element),
        "option" => dom.option_removed(element, old_parent),
        _ => {}
    }
}

/// Called after an attribute without a namespace is set or removed.
pub(crate) fn attribute_changed(dom: &mut Dom, element: NodeId, name: &str, old: Option<&str>) {
    if matches!(name, "id" | "form" | "for" | "type" | "name" | "required") {
        dom.forget_form_indexes();
    }
    if name == "type" && old.is_some_and(|old| old.eq_ignore_ascii_case("password")) {
        dom.set_flag(element, crate::Flags::WAS_PASSWORD, true);
    }
    dom.forget_explicit_elements(element, name);
    if name == "form" && dom.control(element).is_some() {
        dom.control_mut(element).parser_form = None;
    }
    match (dom.tag(element), name) {
        _ if !dom.forms.has_custom_controls => {}
        ("form", "id") => announce_form_context(dom, dom.root(element)),
        (_, "disabled" | "form") if dom.is_listed(element) => announce_form_context(dom, element),
        _ => {}
    }
    match (dom.tag(element), name) {
        ("input", "type") => {
            dom.input_type_changed(element, InputType::from_attribute(old));
            dom.claim_radio_group(element);
        }
        ("input", "checked") => {
            dom.follow_checked_attribute(element);
            dom.claim_radio_group(element);
        }
        ("input", "name" | "form") => dom.claim_radio_group(element),
        ("option", "selected") => dom.follow_selected_attribute(element),
        ("select", "multiple" | "size") => dom.select_kind_changed(element, name, old),
        ("form", "id") => dom.adopt_awaiting_radios(element),
        ("details", "open") if old.is_none() => dom.close_other_details(element),
        ("details", "name") => dom.close_details_if_group_is_open(element),
        (_, "popover") if dom.attr(element, name) != old => dom.set_popover_open(element, false),
        _ => {}
    }
}

/// The cloning steps of `input` and `textarea`.
pub(crate) fn cloned(dom: &mut Dom, source: NodeId, copy: NodeId) {
    let Some(state) = dom.control(source).filter(|_| matches!(dom.tag(source), "input" | "textarea")) else {
        return;
    };
    let kept = (state.value.clone(), state.checked, state.checked_is_dirty, state.indeterminate);
    let state = dom.control_mut(copy);
    (state.value, state.checked, state.checked_is_dirty, state.indeterminate) = kept;
}

/// Records the parser's form element pointer.
pub(crate) fn associate(dom: &mut Dom, control: NodeId, form: NodeId) {
    if dom.tag(control) != "img" {
        dom.control_mut(control).parser_form = Some(form);
    }
}

/// The nodes that an element's state points at, which must live as long as it does.
pub(crate) fn held(dom: &Dom, element: NodeId) -> impl Iterator<Item = NodeId> {
    dom.control(element).into_iter().flat_map(|state| {
        let chosen = if let Choice::Option(option) = state.choice { Some(option) } else { None };
        let explicit = state.explicit_elements.iter().flat_map(|(_, elements)| elements).copied();
        explicit.chain(state.parser_form).chain(chosen)
    })
}

/// Forgets released nodes, whose ids will be used again.
pub(crate) fn released(dom: &mut Dom, is_kept: impl Fn(NodeId) -> bool) {
    dom.forget_form_indexes();
    let registry = &mut dom.forms;
    for groups in [&mut registry.checked_radios, &mut registry.open_details] {
        groups.retain(|&(scope, _), &mut member| is_kept(scope) && is_kept(member));
    }
    registry.radios_awaiting_form.retain(|_, radios| {
        radios.retain(|&radio| is_kept(radio));
        !radios.is_empty()
    });
    for nodes in [&mut registry.open_popovers, &mut registry.modal_dialogs, &mut registry.design_mode] {
        nodes.retain(|&node| is_kept(node));
    }
}

/// A form with an ID may own controls anywhere in the tree that `place` is in.
fn form_arrived_or_left(dom: &mut Dom, element: NodeId, place: NodeId) {
    if dom.forms.has_custom_controls && dom.tag(element) == "form" && dom.has_attr(element, "id") {
        announce_form_context(dom, dom.root(place));
    }
}

/// Tells the form-associated custom elements in `scope` that their owner or disabled state may have changed.
fn announce_form_context(dom: &mut Dom, scope: NodeId) {
    let affected = dom.inclusive_descendants(scope).filter(|&node| dom.custom_control(node).is_some());
    for control in affected.collect::<Vec<_>>() {
        dom.react(control, Reaction::FormContextChanged);
    }
}

fn forget_indexes_holding(dom: &mut Dom, element: NodeId) {
    if dom.forms.indexes.get_mut().is_empty() {
        return;
    }
    let indexed = matches!(dom.tag(element), "form" | "label") || dom.is_listed(element);
    if indexed || dom.is_labelable(element) || dom.has_attr(element, "id") {
        dom.forget_form_indexes();
    }
}
