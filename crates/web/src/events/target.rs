//! `EventTarget` and its listeners. <https://dom.spec.whatwg.org/#interface-eventtarget>

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use ::dom::Flags;

use super::{ABORT_SIGNAL, EVENT, EventData, abort, dispatch};
use crate::bindings::*;

pub static EVENT_TARGET: Interface =
    Interface::new("EventTarget").everywhere().constructor(0, |c| c.construct(())).members(&[
        method("addEventListener", 2, add_listener),
        method("removeEventListener", 2, remove_listener),
        method("dispatchEvent", 1, dispatch_event),
    ]);

/// An element with more listeners than this is the root of a framework, which listens for all inside it.
const MOST_OWN_LISTENERS: usize = 32;

/// The script values are kept on the target's holder.
pub(super) struct Listener {
    pub kind: Box<str>,
    pub callback: Cell<Kept>,
    pub role: Role,
    pub capture: bool,
    pub once: bool,
    pub passive: bool,
    pub signal: Option<Kept>,
    pub removed: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Listener,
    /// The callback is an `on` attribute's value, or as a string its source.
    Handler,
}

#[derive(Default)]
pub struct Listeners(RefCell<Vec<Rc<Listener>>>);

/// The listeners of one target, with the host object that keeps their values.
pub(super) struct Registered {
    pub holder: Value,
    object: Rc<Object>,
    dom: Rc<RefCell<Dom>>,
}

impl Registered {
    pub fn of(cx: &Realm, target: &Value) -> Result<Self> {
        let holder = cx.holder_of(target);
        let object = holder.native().ok_or_else(|| type_error("The value is not an EventTarget."))?;
        Ok(Self { holder, object, dom: cx.page.dom.clone() })
    }

    /// A copy, since listeners may be added and removed while these run.
    pub fn for_event(&self, kind: &str) -> Vec<Rc<Listener>> {
        self.object.listeners.0.borrow().iter().filter(|listener| *listener.kind == *kind).cloned().collect()
    }

    pub fn add(&self, listener: Listener) {
        self.object.listeners.0.borrow_mut().push(Rc::new(listener));
        self.mark_node();
    }

    /// Readers and images know no scripts, so what they need of the listeners is kept on the node.
    fn mark_node(&self) {
        // A handler in markup is stored while the DOM is being read. Its attribute says as much as a mark.
        let (Some(node), Ok(mut dom)) = (self.holder.node(), self.dom.try_borrow_mut()) else { return };
        let listeners = self.object.listeners.0.borrow();
        let hears = |kinds: &[&str]| {
            listeners.len() <= MOST_OWN_LISTENERS
                && listeners.iter().any(|listener| kinds.contains(&&*listener.kind))
        };
        dom.set_flag(
            node,
            Flags::HAS_CLICK_LISTENER,
            hears(&["click", "dblclick", "mousedown", "pointerdown"]),
        );
        dom.set_flag(node, Flags::HAS_DROP_LISTENER, hears(&["drop"]));
        dom.set_flag(node, Flags::HAS_LOAD_LISTENER, hears(&["load", "error"]));
    }

    pub fn remove(&self, listener: &Rc<Listener>) {
        if !listener.removed.replace(true) {
            self.object.listeners.0.borrow_mut().retain(|other| !Rc::ptr_eq(other, listener));
            self.holder.release(listener.callback.get());
            listener.signal.map(|signal| self.holder.release(signal));
            self.mark_node();
        }
    }

    /// Whether the listener is still registered. One whose signal has aborted is removed here.
    pub fn is_live(&self, listener: &Rc<Listener>) -> bool {
        if !listener.removed.get()
            && listener.signal.is_some_and(|signal| abort::is_aborted(&self.holder.kept(signal)))
        {
            self.remove(listener);
        }
        !listener.removed.get()
    }

    fn find(&self, kind: &str, callback: &Value, capture: bool) -> Option<Rc<Listener>> {
        self.for_event(kind).into_iter().find(|listener| {
            self.is_live(listener)
                && listener.role == Role::Listener
                && listener.capture == capture
                && self.holder.kept(listener.callback.get()) == *callback
        })
    }

    fn clear(&self) {
        for listener in self.object.listeners.0.take() {
            self.remove(&listener);
        }
    }
}

/// Removes all of a target's listeners and handlers, as `document.open()` does.
pub fn erase_listeners(cx: &Realm, target: &Value) {
    Registered::of(cx, target).iter().for_each(Registered::clear);
}

/// A listener, as an inspector sees it.
pub struct Listening {
    pub kind: String,
    pub callback: Value,
    pub capture: bool,
    pub once: bool,
    pub passive: bool,
}

pub fn listeners_of(cx: &Realm, target: &Value) -> Vec<Listening> {
    let Ok(target) = Registered::of(cx, target) else { return Vec::new() };
    let listeners = target.object.listeners.0.borrow().clone();
    let describe = |listener: &Rc<Listener>| Listening {
        kind: listener.kind.to_string(),
        callback: target.holder.kept(listener.callback.get()),
        capture: listener.capture,
        once: listener.once,
        passive: listener.passive,
    };
    listeners.iter().filter(|listener| target.is_live(listener)).map(describe).collect()
}

/// The type, the callback and `capture`, which both methods read alike.
fn listener_key(c: &Call) -> Result<(String, Value, bool)> {
    let (kind, callback, options) = (c.text(0)?, c.value(1), c.value(2));
    if !callback.is_object() && !callback.is_nullish() {
        return Err(type_error("The listener is not an object."));
    }
    let capture = if options.is_object() { c.get(&options, "capture")? } else { options };
    Ok((kind, callback, c.to_bool(&capture)))
}

fn add_listener(c: &Call) -> Result {
    let (kind, callback, capture) = listener_key(c)?;
    let options = Dictionary::new(c, Some(c.value(2)).filter(Value::is_object).unwrap_or_default())?;
    let (once, passive, signal) =
        (options.flag("once")?, options.get("passive")?, options.get::<Value>("signal")?);
    if signal.as_ref().is_some_and(|signal| !signal.implements(&ABORT_SIGNAL)) {
        return Err(type_error("'signal' is not of type 'AbortSignal'."));
    }
    let target = Registered::of(c, &c.this)?;
    if callback.is_object()
        && !signal.as_ref().is_some_and(abort::is_aborted)
        && target.find(&kind, &callback, capture).is_none()
    {
        target.add(Listener {
            passive: passive.unwrap_or_else(|| is_passive_by_default(c, &kind)),
            kind: kind.into(),
            callback: Cell::new(target.holder.keep(callback)),
            role: Role::Listener,
            capture,
            once,
            signal: signal.map(|signal| target.holder.keep(signal)),
            removed: Cell::new(false),
        });
    }
    c.ret(())
}

/// <https://dom.spec.whatwg.org/#default-passive-value>
fn is_passive_by_default(c: &Call, kind: &str) -> bool {
    let is_root = |node| {
        let dom = c.dom();
        let document = dom.owner(node);
        [Some(document), dom.document_element(document), dom.body(document)].contains(&Some(node))
    };
    matches!(kind, "touchstart" | "touchmove" | "wheel" | "mousewheel")
        && (c.this == c.global || c.this.node().is_some_and(is_root))
}

fn remove_listener(c: &Call) -> Result {
    let (kind, callback, capture) = listener_key(c)?;
    let target = Registered::of(c, &c.this)?;
    if let Some(listener) = target.find(&kind, &callback, capture) {
        target.remove(&listener);
    }
    c.ret(())
}

fn dispatch_event(c: &Call) -> Result {
    let event = c.data_arg::<EventData>(0, &EVENT)?;
    if event.dispatching.get() || event.blank.get() {
        return Err(dom_error(
            "InvalidStateError",
            "The event is uninitialized, or is already being dispatched.",
        ));
    }
    event.trusted.set(false);
    c.ret(dispatch(c, &c.value(0), &c.this)?)
}
