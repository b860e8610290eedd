//! Turning the mutator's reactions into calls, in the standard's order.
//! <https://html.spec.whatwg.org/#custom-element-reactions>
//!
//! Each element has a queue of its own, and each native call a list of the elements that it touched. The list is
//! collected before inserted scripts run and invoked after them, so that their calls get lists of their own.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use ::dom::Reaction;
use rustc_hash::FxHashMap;

use super::construct::upgrade;
use super::definition::{Definition, definition_of, look_up};
use crate::bindings::*;

enum Pending {
    Upgrade(Rc<Definition>),
    Callback(Value, Vec<Value>),
}

/// What a form-associated element was last told.
#[derive(Clone, Copy, Default)]
struct FormContext {
    form: Option<NodeId>,
    disabled: bool,
}

#[derive(Default)]
struct Reactions {
    queues: RefCell<FxHashMap<NodeId, VecDeque<Pending>>>,
    stack: RefCell<Vec<Vec<NodeId>>>,
    form_contexts: RefCell<FxHashMap<NodeId, FormContext>>,
}

/// Starts a list with what the mutator has recorded. [`invoke_reactions`] must follow.
pub fn collect_reactions(cx: &Realm) {
    let reactions = cx.mutate(Dom::take_reactions).into_iter();
    let touched = reactions
        .filter_map(|(element, reaction)| enqueue(cx, element, reaction).then_some(element))
        .collect();
    cx.page.state::<Reactions>().stack.borrow_mut().push(touched);
}

pub fn invoke_reactions(cx: &Realm) {
    let touched = cx.page.state::<Reactions>().stack.borrow_mut().pop();
    touched.into_iter().flatten().for_each(|element| drain(cx, element));
}

fn drain(cx: &Realm, element: NodeId) {
    let reactions = cx.page.state::<Reactions>();
    let cx = &cx.page.home_of(element).unwrap_or_else(|| cx.handle());
    let next = || reactions.queues.borrow_mut().get_mut(&element)?.pop_front();
    while let Some(pending) = next() {
        match (pending, cx.wrap(element)) {
            (Pending::Upgrade(definition), _) => upgrade(cx, element, &definition),
            (Pending::Callback(callback, arguments), Ok(this)) => {
                drop(cx.invoke(&callback, &this, &arguments))
            }
            (_, Err(error)) => cx.report_exception(error),
        }
    }
    discard(cx, element);
}

pub fn discard(cx: &Realm, element: NodeId) {
    cx.page.state::<Reactions>().queues.borrow_mut().remove(&element);
}

pub fn forget_form_context(cx: &Realm, element: NodeId) {
    cx.page.state::<Reactions>().form_contexts.borrow_mut().remove(&element);
}

/// Whether the element's definition has any use for the reaction.
pub fn enqueue(cx: &Realm, element: NodeId, reaction: Reaction) -> bool {
    let pending = match reaction {
        Reaction::TryUpgrade => Vec::from_iter(look_up(cx, element).map(Pending::Upgrade)),
        _ => definition_of(cx, element).map_or_else(Vec::new, |definition| {
            let calls = calls(cx, element, &definition, reaction).map_err(|error| cx.report_exception(error));
            let bind =
                |(name, arguments)| Some(Pending::Callback(definition.callback(name)?.clone(), arguments));
            calls.into_iter().flatten().filter_map(bind).collect()
        }),
    };
    let is_wanted = !pending.is_empty();
    if is_wanted {
        cx.page.state::<Reactions>().queues.borrow_mut().entry(element).or_default().extend(pending);
    }
    is_wanted
}

type Calls = Vec<(&'static str, Vec<Value>)>;

/// The callbacks that a reaction stands for, with their arguments.
fn calls(cx: &Realm, element: NodeId, definition: &Definition, reaction: Reaction) -> Result<Calls> {
    let without_arguments = |names: &[&'static str]| names.iter().map(|&name| (name, Vec::new())).collect();
    Ok(match reaction {
        Reaction::Connected => without_arguments(&["connectedCallback"]),
        Reaction::Disconnected => without_arguments(&["disconnectedCallback"]),
        Reaction::Moved if definition.callback("connectedMoveCallback").is_some() => {
            without_arguments(&["connectedMoveCallback"])
        }
        Reaction::Moved => without_arguments(&["disconnectedCallback", "connectedCallback"]),
        Reaction::FormReset => without_arguments(&["formResetCallback"]),
        Reaction::Adopted { from, to } => vec![("adoptedCallback", vec![cx.wrap(from)?, cx.wrap(to)?])],
        Reaction::AttributeChanged { name, old, new }
            if definition.observed_attributes.contains(&*name.local) =>
        {
            let parts = [
                Some(&*name.local),
                old.as_deref(),
                new.as_deref(),
                Some(&*name.ns).filter(|ns| !ns.is_empty()),
            ];
            vec![(
                "attributeChangedCallback",
                parts.into_iter().map(|part| cx.ret(part)).collect::<Result<_>>()?,
            )]
        }
        Reaction::FormContextChanged if definition.form_associated => form_calls(cx, element)?,
        Reaction::AttributeChanged { .. } | Reaction::FormContextChanged | Reaction::TryUpgrade => Vec::new(),
    })
}

fn form_calls(cx: &Realm, element: NodeId) -> Result<Calls> {
    let now = FormContext { form: cx.dom().form_owner(element), disabled: cx.dom().is_disabled(element) };
    let before =
        cx.page.state::<Reactions>().form_contexts.borrow_mut().insert(element, now).unwrap_or_default();
    let mut calls = Vec::new();
    if now.form != before.form {
        calls.push(("formAssociatedCallback", vec![cx.ret(now.form)?]));
    }
    if now.disabled != before.disabled {
        calls.push(("formDisabledCallback", vec![now.disabled.into()]));
    }
    Ok(calls)
}
