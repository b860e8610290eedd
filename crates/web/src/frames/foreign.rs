//! What a script may do with a window of another origin.
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#cross-origin-objects>

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{child_by_key, children, content, messages, relative, window_of_frame};
use crate::bindings::*;

pub static FOREIGN_WINDOW: Interface = Interface::new("ForeignWindow")
    .exposed(Exposure::Nowhere)
    .exotic(&Exotic::new().named(|_| Ok(Vec::new()), get).set_named(set).overrides_builtins());

/// A stand-in follows its frame from one document to the next.
#[derive(Clone)]
struct Foreign {
    viewer: Rc<Realm>,
    /// The frame's wrapper; `None` for the top-level window.
    frame: Option<Value>,
    /// Whether it stands for the window's `location`.
    is_location: bool,
}

#[derive(Default)]
struct StandIns(RefCell<FxHashMap<Option<NodeId>, Value>>);

pub fn stand_in(viewer: &Realm, frame: Option<NodeId>) -> Result {
    let known = viewer.state::<StandIns>();
    if let Some(object) = known.0.borrow().get(&frame) {
        return Ok(object.clone());
    }
    let object = Foreign {
        viewer: viewer.handle(),
        frame: frame.map(|frame| viewer.wrap(frame)).transpose()?,
        is_location: false,
    }
    .create()?;
    known.0.borrow_mut().insert(frame, object.clone());
    Ok(object)
}

impl Foreign {
    fn create(self) -> Result {
        let viewer = self.viewer.clone();
        let object = viewer.create(&FOREIGN_WINDOW, self)?;
        viewer.set_prototype(&object, &Value::NULL).map(|()| object)
    }

    fn window(&self) -> Option<Rc<Realm>> {
        self.frame
            .as_ref()
            .map_or_else(|| Some(self.viewer.page.top()), |frame| content(&self.viewer, frame.node()?))
    }

    /// The real window, if it has come to be of the viewer's origin.
    fn accessible(&self) -> Option<Value> {
        self.window()
            .filter(|window| !self.is_location && window.origin() == self.viewer.origin())
            .map(|window| window.global.clone())
    }

    fn navigate(&self, written: &str) -> Result<()> {
        let url = self
            .viewer
            .parse_url(written)
            .ok_or_else(|| dom_error("SyntaxError", "The URL is not valid."))?;
        let navigation = dom::Navigation::get(url, self.viewer.document);
        match self.window() {
            _ if self.frame.is_none() => {
                self.viewer.navigate(dom::Navigation { target: "_top".into(), ..navigation })
            }
            Some(window) if navigation.url.scheme() != "javascript" => super::navigate(&window, navigation),
            _ => {}
        }
        Ok(())
    }
}

fn blocked(name: &str) -> Error {
    dom_error("SecurityError", format!("Blocked a frame from accessing '{name}' of a cross-origin frame."))
}

fn get(c: &Call, name: &str) -> Result<Option<Value>> {
    let foreign = c.this::<Foreign>()?;
    let (viewer, window) = (foreign.viewer.clone(), foreign.window());
    let value = match (name, foreign.is_location) {
        ("replace", true) => viewer.function(move |c| foreign.navigate(&c.text(0)?)?.into_js(c)),
        // The engine reads a property before it assigns to it, so this one cannot throw.
        ("href", true) | ("then", _) => Value::UNDEFINED,
        (_, true) => return Err(blocked(name)),
        ("postMessage", _) => viewer
            .function(move |c| foreign.window().map_or(c.ret(()), |window| messages::post(c, c, &window))),
        _ if foreign.accessible().is_some() => c.get(&foreign.accessible().unwrap_or_default(), name)?,
        ("window" | "self" | "frames", _) => c.this.clone(),
        ("top" | "parent", _) => {
            window.map_or(Ok(Value::NULL), |window| relative(&viewer, &window, name == "top"))?
        }
        ("opener", _) => Value::NULL,
        ("closed", _) => window.is_none().into(),
        ("length", _) => c.ret(window.map_or(0, |window| children(&window).len()))?,
        ("close" | "focus" | "blur", _) => viewer.function(|c| c.ret(())),
        ("location", _) => Foreign { is_location: true, ..(*foreign).clone() }.create()?,
        _ => window_of_frame(
            &viewer,
            window.and_then(|window| child_by_key(&window, name)).ok_or_else(|| blocked(name))?,
        )?,
    };
    Ok(Some(value))
}

fn set(c: &Call, name: &str, value: Value) -> Result<()> {
    let foreign = c.this::<Foreign>()?;
    match foreign.accessible() {
        Some(global) => c.set(&global, name, value),
        None if name == if foreign.is_location { "href" } else { "location" } => {
            foreign.navigate(&c.to_string(&value)?)
        }
        None => Err(blocked(name)),
    }
}
