//! What all the realms of one frame tree share: the DOM, the script heap and the event loop.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use browsing::{Frame, FrameTree};
use dom::{Dom, NodeId};
use js::Value;
use rustc_hash::FxHashMap;
use style::Styles;

use crate::Host;
use crate::bindings::Census;
use crate::event_loop::EventLoop;
use crate::realm::Realm;
use crate::type_map::TypeMap;

pub struct Page {
    pub host: Host,
    pub dom: Rc<RefCell<Dom>>,
    pub styles: Rc<Styles>,
    pub tree: Rc<FrameTree>,
    pub(crate) runtime: js::Runtime,
    pub(crate) event_loop: EventLoop,
    /// Every realm that was ever made.
    pub(crate) all_realms: RefCell<Vec<Rc<Realm>>>,
    /// By node index; `undefined` where a node has none.
    pub(crate) wrappers: RefCell<Vec<Value>>,
    /// The realm that first used each document without a window, such as a `DOMParser`'s.
    pub(crate) makers: RefCell<FxHashMap<NodeId, Rc<Realm>>>,
    pub(crate) census: Census,
    state: TypeMap,
}

impl Page {
    pub(crate) fn new(
        host: Host,
        dom: Rc<RefCell<Dom>>,
        styles: Rc<Styles>,
        tree: Rc<FrameTree>,
    ) -> Rc<Self> {
        dom.borrow_mut().record_for_scripts();
        Rc::new(Self {
            runtime: js::Runtime::new(host.limits.heap_bytes, host.cancel.clone()),
            host,
            dom,
            styles,
            tree,
            event_loop: EventLoop::new(),
            all_realms: RefCell::default(),
            wrappers: RefCell::default(),
            makers: RefCell::default(),
            census: Census::default(),
            state: TypeMap::default(),
        })
    }

    /// The page's one value of a module's own type.
    pub fn state<T: Any + Default>(&self) -> Rc<T> {
        self.state.get()
    }

    /// The top-level window that has the focus.
    pub fn top(&self) -> Rc<Realm> {
        let document = self.dom.borrow().document();
        self.realm_of(document).unwrap_or_else(|| self.all_realms.borrow()[0].clone())
    }

    /// The window that is now in a frame.
    pub fn window_in(&self, frame: &Frame) -> Option<Rc<Realm>> {
        self.realm_of(frame.document()?)
    }

    /// The realm whose scripts a node belongs to. What is made for the node must be made there, or it would lead
    /// those scripts to another origin.
    pub fn home_of(&self, node: NodeId) -> Option<Rc<Realm>> {
        self.realm_of(node).or_else(|| self.makers.borrow().get(&self.dom.borrow().owner(node)).cloned())
    }

    /// The windows and workers that are running.
    pub fn realms(&self) -> Vec<Rc<Realm>> {
        self.all_realms.borrow().iter().filter(|realm| realm.is_active()).cloned().collect()
    }

    /// The window of the node's document, if it ever had one.
    pub fn realm_of(&self, node: NodeId) -> Option<Rc<Realm>> {
        let document = self.dom.borrow().owner(node);
        self.all_realms
            .borrow()
            .iter()
            .find(|realm| realm.document == document && !realm.is_worker())
            .cloned()
    }

    pub fn realm_with_global(&self, global: &Value) -> Option<Rc<Realm>> {
        self.all_realms.borrow().iter().find(|realm| realm.global == *global).cloned()
    }

    /// The node's wrapper, if a script has ever seen it.
    pub fn wrapper(&self, node: NodeId) -> Option<Value> {
        self.wrappers.borrow().get(node.index()).filter(|wrapper| wrapper.is_object()).cloned()
    }

    pub(crate) fn set_wrapper(&self, node: NodeId, wrapper: Value) {
        let mut wrappers = self.wrappers.borrow_mut();
        if wrappers.len() <= node.index() {
            wrappers.resize(node.index() + 1, Value::UNDEFINED);
        }
        wrappers[node.index()] = wrapper;
    }

    /// Breaks the reference cycles between the page, its realms and whatever they hold.
    pub(crate) fn close(&self) {
        self.runtime.close();
        self.event_loop.clear();
        self.state.clear();
        self.makers.take();
        for realm in self.all_realms.take() {
            realm.forget_state();
        }
    }
}
