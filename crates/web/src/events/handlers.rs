//! `onclick` and its kind, as properties and in markup.
//! <https://html.spec.whatwg.org/multipage/webappapis.html#event-handler-attributes>

use std::cell::Cell;
use std::rc::Rc;

use dom::Effect;

use super::target::{Listener, Registered, Role};
use super::{ERROR_EVENT, EventData, handler_names as names};
use crate::bindings::*;

/// Event handler attributes, named in full: `handlers(&["onload"])`.
pub const fn handlers(names: &'static [&'static str]) -> Member {
    attributes(
        names,
        |c| {
            owner(c, &c.this, c.member().name)
                .map_or(Ok(Value::NULL), |target| get(c, &target, &c.member().name[2..]))
        },
        |c| {
            owner(c, &c.this, c.member().name)
                .map_or(c.ret(()), |target| set(c, &target, &c.member().name[2..], c.value(0)))
        },
    )
}

fn is_forwarded(dom: &Dom, node: NodeId, name: &str) -> bool {
    matches!(dom.tag(node), "body" | "frameset")
        && (names::WINDOW.contains(&name) || names::FORWARDED.contains(&name))
}

/// The target whose handler this attribute of `object` is.
fn owner(cx: &Realm, object: &Value, name: &str) -> Option<Value> {
    match object.node().filter(|&node| is_forwarded(&cx.dom(), node, name)) {
        Some(body) => cx.page.realm_of(body).map(|window| window.global.clone()),
        None => Some(object.clone()),
    }
}

fn find(registered: &Registered, kind: &str) -> Option<Rc<Listener>> {
    registered.for_event(kind).into_iter().find(|listener| listener.role == Role::Handler)
}

/// The handler, compiled if it is still source.
pub(super) fn get(cx: &Realm, target: &Value, kind: &str) -> Result {
    let registered = Registered::of(cx, target)?;
    let Some(listener) = find(&registered, kind) else { return Ok(Value::NULL) };
    let value = registered.holder.kept(listener.callback.get());
    if !value.is_string() {
        return Ok(value);
    }
    let home = target.node().map_or_else(|| cx.page.realm_with_global(target), |node| cx.page.realm_of(node));
    let Some(home) = home.filter(|home| home.dom().info(home.document).scripting) else {
        return Ok(Value::NULL);
    };
    let compiled = compile(&home, target.node(), kind, &cx.to_string(&value)?);
    store(&registered, kind, Some(compiled.clone().unwrap_or(Value::NULL)));
    Ok(compiled.map_err(|error| home.report_exception(error)).unwrap_or(Value::NULL))
}

pub(super) fn set(cx: &Realm, target: &Value, kind: &str, value: Value) -> Result {
    store(&Registered::of(cx, target)?, kind, Some(value).filter(Value::is_object));
    cx.ret(())
}

/// A handler keeps its place among the listeners until it is removed.
fn store(registered: &Registered, kind: &str, value: Option<Value>) {
    let holder = &registered.holder;
    match (find(registered, kind), value) {
        (Some(listener), Some(value)) => drop(holder.release(listener.callback.replace(holder.keep(value)))),
        (Some(listener), None) => registered.remove(&listener),
        (None, Some(value)) => registered.add(Listener {
            kind: kind.into(),
            callback: Cell::new(holder.keep(value)),
            role: Role::Handler,
            capture: false,
            once: false,
            passive: false,
            signal: None,
            removed: Cell::new(false),
        }),
        (None, None) => {}
    }
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#getting-the-current-value-of-the-event-handler>
fn compile(cx: &Realm, element: Option<NodeId>, kind: &str, body: &str) -> Result {
    let parameters = match element {
        None if kind == "error" => "event, source, lineno, colno, error",
        Some(element)
            if cx.dom().element(element).is_some_and(|element| element.name.ns == dom::ns!(svg)) =>
        {
            "evt"
        }
        _ => "event",
    };
    let function = format!("function on{kind}({parameters}) {{\n{body}\n}}");
    let scopes: Vec<_> = element
        .into_iter()
        .flat_map(|element| [Some(cx.document), cx.dom().form_owner(element), Some(element)])
        .flatten()
        .collect();
    let withs: String = (0..scopes.len()).map(|index| format!("with (this[{index}]) ")).collect();
    let maker = cx.eval(&format!("(function () {{ {withs}return {function}; }})"), cx.url().as_str())?;
    cx.call(&maker, &cx.ret(scopes)?, &[])
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#the-event-handler-processing-algorithm>
pub(super) fn run(cx: &Realm, target: &Value, event: &Value, data: &EventData) -> Result {
    let (kind, handler) = (data.kind(), get(cx, target, &data.kind())?);
    if !cx.is_function(&handler) {
        return cx.ret(());
    }
    let is_window_error =
        &*kind == "error" && event.implements(&ERROR_EVENT) && cx.page.realm_with_global(target).is_some();
    let args = if is_window_error {
        ["message", "filename", "lineno", "colno", "error"]
            .into_iter()
            .map(|name| cx.get(event, name))
            .collect::<Result<_>>()?
    } else {
        vec![event.clone()]
    };
    let returned = cx.call(&handler, target, &args)?;
    let asks_to_stay = event.implements(&super::BEFORE_UNLOAD_EVENT) && !returned.is_nullish();
    if asks_to_stay || returned.as_bool() == Some(is_window_error) {
        data.cancel();
    }
    cx.ret(())
}

/// Whether the element's markup has a handler for this type of event.
pub(super) fn is_in_markup(dom: &Dom, node: NodeId, kind: &str) -> bool {
    dom.attrs(node).iter().any(|attr| attr.name.local.strip_prefix("on") == Some(kind))
}

/// Registers the handlers in the markup of a node that has just been wrapped.
pub fn adopt_attributes(cx: &Realm, node: NodeId, wrapper: &Value) {
    for attr in cx.dom().attrs(node).iter().filter(|attr| attr.name.local.starts_with("on")) {
        follow_attribute(cx, node, wrapper, &attr.name.local);
    }
}

fn follow_attribute(cx: &Realm, node: NodeId, wrapper: &Value, name: &str) {
    let dom = cx.dom();
    if (names::GLOBAL.contains(&name)
        || names::CONTENT_ONLY.contains(&name)
        || is_forwarded(&dom, node, name))
        && let Some(Ok(registered)) = owner(cx, wrapper, name).map(|target| Registered::of(cx, &target))
    {
        store(&registered, &name[2..], dom.attr(node, name).map(|source| cx.string(source)));
    }
}

pub(super) fn follow_attributes(cx: &Realm, effects: &[Effect]) {
    for effect in effects {
        match effect {
            Effect::AttributeChanged { element, name, .. } if name.starts_with("on") => {
                cx.wrap(*element).iter().for_each(|wrapper| follow_attribute(cx, *element, wrapper, name));
            }
            // Wrapping it hands its handlers to the window.
            Effect::Connected(element) if matches!(cx.dom().tag(*element), "body" | "frameset") => {
                drop(cx.wrap(*element))
            }
            _ => {}
        }
    }
}
