//! Dispatch along the event path, across shadow trees. <https://dom.spec.whatwg.org/#dispatching-events>

use std::cell::RefCell;
use std::rc::Rc;

use super::event::{AT_TARGET, BUBBLING, CAPTURING};
use super::target::{Listener, Registered, Role};
use super::{EventData, MOUSE_EVENT, handlers};
use crate::bindings::*;

/// An event target. A node stays an id, so that dispatch wraps only the nodes that listeners get to see.
#[derive(Clone, PartialEq)]
pub enum Target {
    Node(NodeId),
    Object(Value),
}

impl From<NodeId> for Target {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl From<Value> for Target {
    fn from(value: Value) -> Self {
        value.node().map_or(Self::Object(value), Self::Node)
    }
}

impl From<&Value> for Target {
    fn from(value: &Value) -> Self {
        value.clone().into()
    }
}

impl Target {
    fn node(&self) -> Option<NodeId> {
        if let Self::Node(node) = self { Some(*node) } else { None }
    }

    fn value(&self, cx: &Realm) -> Result {
        match self {
            Self::Node(node) => cx.wrap(*node),
            Self::Object(value) => Ok(value.clone()),
        }
    }

    /// The window that it belongs to, or else `cx`.
    pub(super) fn realm(&self, cx: &Realm) -> Rc<Realm> {
        let home = match self {
            Self::Node(node) => cx.page.home_of(*node),
            Self::Object(value) => cx.page.realm_with_global(value),
        };
        home.unwrap_or_else(|| cx.handle())
    }

    fn retargeted(&self, dom: &Dom, against: &Target) -> Self {
        self.node().map_or_else(|| self.clone(), |node| Self::Node(dom.retarget(node, against.node())))
    }

    fn is_in_shadow_tree(&self, dom: &Dom) -> bool {
        self.node().is_some_and(|node| dom.containing_shadow_root(node).is_some())
    }
}

/// One stop on the event path.
pub(super) struct Step {
    current: Target,
    /// `event.target` and `event.relatedTarget`, as seen from here.
    target: Target,
    related: Option<Target>,
    in_shadow_tree: bool,
    is_closed_root: bool,
    is_slot_in_closed_tree: bool,
}

/// `window.event`.
#[derive(Default)]
struct CurrentEvent(RefCell<Value>);

pub(super) fn current_event(c: &Call) -> Result {
    Ok(c.state::<CurrentEvent>().0.borrow().clone())
}

/// Dispatches an event object, and gives false if it was cancelled.
pub fn dispatch(cx: &Realm, event: &Value, target: impl Into<Target>) -> Result<bool> {
    dispatch_to(cx, event, target.into(), None)
}

/// Fires at a window with its document as the target, as `load` and `pageshow` are.
pub fn dispatch_for_document(cx: &Realm, event: &Value) -> Result<bool> {
    dispatch_to(cx, event, Target::Object(cx.global.clone()), Some(cx.document))
}

fn dispatch_to(cx: &Realm, event: &Value, target: Target, shown_as: Option<NodeId>) -> Result<bool> {
    let data = event.data::<EventData>().ok_or_else(|| type_error("The value is not an Event."))?;
    let home = target.realm(cx);
    let related = event.slot("relatedTarget").filter(Value::is_object).map(Target::from);
    let path: Rc<[Step]> = build_path(&home, &data, target, related).into();
    let Some(last) = path.last() else { return Ok(!data.canceled.get()) };
    let hide_targets = [Some(&last.target), last.related.as_ref()]
        .iter()
        .flatten()
        .any(|target| target.is_in_shadow_tree(&cx.dom()));
    data.dispatching.set(true);
    data.path.replace(path.clone());
    let activation = find_activation(&home, event, &data, &path);
    let run = Dispatch { cx: &home, event, data: &data, kind: data.kind(), shown_as };
    let outcome = run.traverse(&path).and_then(|()| run.show_targets(last));
    data.phase.set(0);
    data.path.take();
    for flag in [&data.dispatching, &data.stopped, &data.stopped_immediately] {
        flag.set(false);
    }
    event.take_slot("currentTarget");
    if hide_targets {
        event.take_slot("target");
        event.take_slot("relatedTarget");
    }
    if let Some(finish) = activation {
        finish(&home, data.canceled.get());
    }
    outcome.map(|()| !data.canceled.get())
}

fn build_path(cx: &Realm, data: &EventData, first: Target, related: Option<Target>) -> Vec<Step> {
    let dom = cx.dom();
    let is_closed = |root| dom.as_shadow_root(root).is_some_and(|root| root.init.closed);
    let first_root = first.node().and_then(|node| dom.containing_shadow_root(node));
    let (mut path, mut target) = (Vec::<Step>::new(), first.clone());
    let (mut next, mut via_slot) = (Some(first), false);
    while let Some(current) = next.take() {
        let seen_related = related.as_ref().map(|related| related.retargeted(&dom, &current));
        // An event between two nodes of one shadow tree does not leave it.
        if current == target
            && seen_related.as_ref() == Some(&current)
            && !(path.is_empty() && seen_related == related)
        {
            break;
        }
        let tree = current.node().and_then(|node| dom.containing_shadow_root(node));
        path.push(Step {
            target: target.clone(),
            related: seen_related,
            in_shadow_tree: tree.is_some(),
            is_closed_root: current.node().is_some_and(is_closed),
            is_slot_in_closed_tree: via_slot && tree.is_some_and(is_closed),
            current: current.clone(),
        });
        let node = match current {
            Target::Node(node) => node,
            Target::Object(object) => {
                next = object.slot("parent").filter(Value::is_object).map(Target::Object);
                continue;
            }
        };
        let slot = dom.assigned_slot(node);
        via_slot = slot.is_some();
        next = if let Some(host) = dom.as_shadow_root(node).and(dom.host(node)) {
            if target.node().and_then(|target| dom.containing_shadow_root(target)) == Some(node) {
                target = Target::Node(host);
            }
            (data.composed.get() || first_root != Some(node)).then_some(Target::Node(host))
        } else if node == cx.document {
            (&*data.kind() != "load" && cx.is_active()).then(|| Target::Object(cx.global.clone()))
        } else {
            slot.or(dom.parent(node)).map(Target::Node)
        };
    }
    path
}

fn find_activation(cx: &Realm, event: &Value, data: &EventData, path: &[Step]) -> Option<ActivationSteps> {
    if &*data.kind() != "click" || !event.implements(&MOUSE_EVENT) {
        return None;
    }
    let candidates = path.iter().filter(|step| data.bubbles.get() || step.current == step.target);
    candidates
        .filter_map(|step| step.current.node())
        .find_map(|node| crate::MODULES.iter().find_map(|module| module.activation?(cx, node, event)))
}

struct Dispatch<'a> {
    cx: &'a Realm,
    event: &'a Value,
    data: &'a EventData,
    kind: Rc<str>,
    shown_as: Option<NodeId>,
}

impl Dispatch<'_> {
    fn traverse(&self, path: &[Step]) -> Result<()> {
        let capturing = path.iter().enumerate().rev().map(|step| (step, CAPTURING));
        for ((position, step), direction) in
            capturing.chain(path.iter().enumerate().map(|step| (step, BUBBLING)))
        {
            let phase = if step.current == step.target { AT_TARGET } else { direction };
            if self.data.stopped.get() {
                break;
            }
            if phase != BUBBLING || self.data.bubbles.get() {
                self.data.phase.set(phase);
                self.data.position.set(position);
                self.visit(step, direction == CAPTURING)?;
            }
        }
        Ok(())
    }

    fn show_targets(&self, step: &Step) -> Result<()> {
        self.event.set_slot(
            "target",
            self.shown_as.map_or_else(|| step.target.clone(), Target::Node).value(self.cx)?,
        );
        if let Some(related) = &step.related {
            self.event.set_slot("relatedTarget", related.value(self.cx)?);
        }
        Ok(())
    }

    fn visit(&self, step: &Step, capture: bool) -> Result<()> {
        let cx = self.cx;
        if step.current.node().is_some_and(|node| {
            cx.page.wrapper(node).is_none() && !handlers::is_in_markup(&cx.dom(), node, &self.kind)
        }) {
            return Ok(());
        }
        let current = step.current.value(cx)?;
        let registered = Registered::of(cx, &current)?;
        for listener in registered.for_event(&self.kind).iter().filter(|listener| listener.capture == capture)
        {
            if self.data.stopped_immediately.get() {
                break;
            }
            if registered.is_live(listener) {
                self.show_targets(step)?;
                self.event.set_slot("currentTarget", current.clone());
                self.call(&registered, listener, &current, step.in_shadow_tree);
            }
        }
        Ok(())
    }

    /// <https://dom.spec.whatwg.org/#concept-event-listener-inner-invoke>
    fn call(&self, registered: &Registered, listener: &Rc<Listener>, current: &Value, in_shadow_tree: bool) {
        let (cx, args) = (self.cx, std::slice::from_ref(self.event));
        let callback = registered.holder.kept(listener.callback.get());
        if listener.once {
            registered.remove(listener);
        }
        let window_event = cx.state::<CurrentEvent>();
        let outer = (!in_shadow_tree).then(|| window_event.0.replace(self.event.clone()));
        self.data.in_passive_listener.set(listener.passive);
        let maker = cx.maker_of(&callback, |realm| &realm.intrinsics.function_prototype);
        let outcome = maker.run_guarded(&mut || match listener.role {
            Role::Handler => handlers::run(cx, current, self.event, self.data),
            Role::Listener if cx.is_function(&callback) => cx.call(&callback, current, args),
            Role::Listener => cx.call_method(&callback, "handleEvent", args),
        });
        self.data.listener_threw.update(|threw| threw || outcome.is_none());
        self.data.in_passive_listener.set(false);
        outer.map(|outer| window_event.0.replace(outer));
    }
}

/// The path without the closed trees that the current target is outside of.
/// <https://dom.spec.whatwg.org/#dom-event-composedpath>
pub(super) fn composed_path(cx: &Realm, data: &EventData) -> Result {
    let (path, here) = (data.path.borrow().clone(), data.position.get());
    let Some(current) = path.get(here) else { return Ok(cx.array(Vec::new())) };
    let mut inward = visible(
        path[..here].iter().rev(),
        |step| (step.is_closed_root, step.is_slot_in_closed_tree),
        current.is_slot_in_closed_tree,
    );
    let outward = visible(
        path[here + 1..].iter(),
        |step| (step.is_slot_in_closed_tree, step.is_closed_root),
        current.is_closed_root,
    );
    inward.reverse();
    let steps = inward.into_iter().chain([current]).chain(outward);
    Ok(cx.array(steps.map(|step| step.current.value(cx)).collect::<Result<_>>()?))
}

/// The steps that are no deeper in closed trees than the start. `crossing` says whether a step enters one and
/// whether it is the last in one; `starts_by_leaving` says the latter of the start.
fn visible<'a>(
    steps: impl Iterator<Item = &'a Step>,
    crossing: fn(&Step) -> (bool, bool),
    starts_by_leaving: bool,
) -> Vec<&'a Step> {
    let mut level = -i32::from(starts_by_leaving);
    let mut shallowest = level;
    let is_visible = |step: &&Step| {
        let (enters, leaves) = crossing(step);
        level += i32::from(enters);
        let visible = level <= shallowest;
        level -= i32::from(leaves);
        shallowest = shallowest.min(level);
        visible
    };
    steps.filter(is_visible).collect()
}
