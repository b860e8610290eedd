//! What all the realms of one top-level document share: the DOM, the script heap and the event loop.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use dom::{Dom, NodeId};
use js::Value;
use style::Styles;

use crate::bindings::Census;
use crate::event_loop::EventLoop;
use crate::journal::Journal;
use crate::realm::Realm;
use crate::type_map::TypeMap;
use crate::{Host, Leave};

pub struct Page {
    pub host: Host,
    pub dom: Rc<RefCell<Dom>>,
    pub styles: Rc<Styles>,
    pub journal: Journal,
    pub(crate) runtime: js::Runtime,
    pub(crate) event_loop: EventLoop,
    /// Every realm that was ever made, the top-level window first.
    pub(crate) all_realms: RefCell<Vec<Rc<Realm>>>,
    /// By node index; `undefined` where a node has none.
    pub(crate) wrappers: RefCell<Vec<Value>>,
    /// Where the top-level document has asked to go. Nothing more runs while this is set.
    pub(crate) leaving: RefCell<Option<Leave>>,
    /// Whether one of the user's actions is being performed.
    pub(crate) user_is_acting: Cell<bool>,
    pub(crate) census: Census,
    state: TypeMap,
}

impl Page {
    pub(crate) fn new(host: Host, dom: Rc<RefCell<Dom>>, styles: Rc<Styles>) -> Rc<Self> {
        dom.borrow_mut().record_for_scripts();
        Rc::new(Self {
            runtime: js::Runtime::new(host.limits.heap_bytes, host.cancel.clone()),
            host,
            dom,
            styles,
            journal: Journal::default(),
            event_loop: EventLoop::new(),
            all_realms: RefCell::default(),
            wrappers: RefCell::default(),
            leaving: RefCell::default(),
            user_is_acting: Cell::new(false),
            census: Census::default(),
            state: TypeMap::default(),
        })
    }

    /// The page's one value of a module's own type.
    pub fn state<T: Any + Default>(&self) -> Rc<T> {
        self.state.get()
    }

    /// The realm of the top-level window.
    pub fn top(&self) -> Rc<Realm> {
        self.all_realms.borrow()[0].clone()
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
        for realm in self.all_realms.take() {
            realm.forget_state();
        }
    }
}
