//! What a script may do with the window of another origin or another tab.
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#cross-origin-objects>

use std::cell::RefCell;
use std::rc::Rc;

use browsing::Frame;
use rustc_hash::FxHashMap;

use super::{child_by_key, children, close, is_closed, is_same_origin, messages, relative, window_of};
use crate::bindings::*;

pub static WINDOW_PROXY: Interface = Interface::new("WindowProxy")
    .exposed(Exposure::Nowhere)
    .exotic(&Exotic::new().named(|_| Ok(Vec::new()), get).set_named(set).overrides_builtins());

/// It follows its frame from one document to the next.
#[derive(Clone)]
struct Proxy {
    viewer: Rc<Realm>,
    frame: Rc<Frame>,
    /// Whether it stands for the window's `location`.
    is_location: bool,
}

#[derive(Default)]
struct Proxies(RefCell<FxHashMap<*const Frame, Value>>);

pub fn exists(viewer: &Realm, frame: &Rc<Frame>) -> bool {
    viewer.state::<Proxies>().0.borrow().contains_key(&Rc::as_ptr(frame))
}

/// Always the same object, for one viewer and one frame.
pub fn of(viewer: &Realm, frame: &Rc<Frame>) -> Result {
    let known = viewer.state::<Proxies>();
    if let Some(object) = known.0.borrow().get(&Rc::as_ptr(frame)) {
        return Ok(object.clone());
    }
    let object = Proxy { viewer: viewer.handle(), frame: frame.clone(), is_location: false }.create()?;
    known.0.borrow_mut().insert(Rc::as_ptr(frame), object.clone());
    Ok(object)
}

/// The window behind a proxy, if its viewer may use it.
pub fn unwrap(object: &Object) -> Option<Rc<Realm>> {
    std::ptr::eq(object.interface, &WINDOW_PROXY).then(|| object.data::<Proxy>())??.accessible()
}

impl Proxy {
    fn create(self) -> Result {
        let viewer = self.viewer.clone();
        let object = viewer.create(&WINDOW_PROXY, self)?;
        viewer.set_prototype(&object, &Value::NULL).map(|()| object)
    }

    fn accessible(&self) -> Option<Rc<Realm>> {
        self.viewer
            .page
            .window_in(&self.frame)
            .filter(|_| !self.is_location && is_same_origin(&self.viewer, &self.frame))
    }
}

fn blocked(name: &str) -> Error {
    dom_error("SecurityError", format!("Blocked a frame from accessing '{name}' of a cross-origin frame."))
}

fn get(c: &Call, name: &str) -> Result<Option<Value>> {
    let proxy = c.this::<Proxy>()?;
    let (viewer, frame) = (proxy.viewer.clone(), proxy.frame.clone());
    let value = match (name, proxy.is_location) {
        ("replace", true) => viewer.function(move |c| c.ret(c.navigate_frame(&frame, &c.text(0)?, true)?)),
        // The engine reads a property before it assigns to it, so this one cannot throw.
        ("href", true) | ("then", _) => Value::UNDEFINED,
        (_, true) => return Err(blocked(name)),
        ("postMessage", _) => viewer.function(move |c| messages::post(c, c, &frame)),
        ("window" | "self" | "frames", _) => c.this.clone(),
        ("top" | "parent" | "opener", _) => relative(&viewer, &frame, name)?,
        _ if let Some(window) = proxy.accessible() => viewer.get(&window.global, name)?,
        ("closed", _) => is_closed(&viewer, &frame).into(),
        ("length", _) => c.ret(children(&viewer, &frame).len())?,
        ("close", _) => viewer.function(move |c| c.ret(close(c, &frame))),
        ("focus" | "blur", _) => viewer.function(|c| c.ret(())),
        ("location", _) => Proxy { is_location: true, ..(*proxy).clone() }.create()?,
        _ if is_closed(&viewer, &frame) && is_same_origin(&viewer, &frame) => Value::UNDEFINED,
        _ => window_of(&viewer, &child_by_key(&viewer, &frame, name).ok_or_else(|| blocked(name))?)?,
    };
    Ok(Some(value))
}

fn set(c: &Call, name: &str, value: Value) -> Result<()> {
    let proxy = c.this::<Proxy>()?;
    match proxy.accessible() {
        Some(window) => c.set(&window.global, name, value),
        None if name == if proxy.is_location { "href" } else { "location" } => {
            proxy.viewer.navigate_frame(&proxy.frame, &c.to_string(&value)?, false)
        }
        None => Err(blocked(name)),
    }
}
