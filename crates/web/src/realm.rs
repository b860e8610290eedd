//! One global environment: the window of a document, or a worker.

use std::any::Any;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ops::Deref;
use std::rc::{Rc, Weak};

use browsing::{Environment, Frame, Happening, Limit, Problem};
use dom::{Dom, NodeId, ParseLimits};
use js::{Result, Value, range_error};
use net::Initiator;
use style::Styles;
use url::{Origin, Url};

use crate::bindings::{Installed, Interface, Intrinsics, Object};
use crate::page::Page;
use crate::type_map::TypeMap;

/// Of an error, a dialog or a line of the console.
const MAX_MESSAGE_BYTES: usize = 500;

/// Dereferences to its [`js::Context`]. The binding layer and the event loop add further methods.
pub struct Realm {
    js: js::Context,
    pub page: Rc<Page>,
    pub global: Value,
    /// A window's document; for a worker, that of the window that started it.
    pub document: NodeId,
    pub(crate) holder: Value,
    pub(crate) installed: Installed,
    pub(crate) intrinsics: Intrinsics,
    pub(crate) settings: Settings,
    state: TypeMap,
    active: Cell<bool>,
    this: Weak<Realm>,
}

/// What a realm is born with.
pub(crate) struct Settings {
    /// The frame that it, or the window that started it, was made for.
    pub frame: Rc<Frame>,
    pub environment: RefCell<Rc<Environment>>,
    /// A worker's script.
    pub worker_url: Option<Url>,
}

impl Deref for Realm {
    type Target = js::Context;

    fn deref(&self) -> &js::Context {
        &self.js
    }
}

impl Realm {
    pub(crate) fn new(
        page: &Rc<Page>,
        document: NodeId,
        interface: &'static Interface,
        settings: Settings,
    ) -> Result<Rc<Self>> {
        let js = js::Context::new(&page.runtime).ok_or_else(|| range_error("The script heap is full."))?;
        let intrinsics = Intrinsics::capture(&js)?;
        let realm = Rc::new_cyclic(|this: &Weak<Self>| {
            js.set_hooks(this.clone());
            Self {
                page: page.clone(),
                global: js.global(),
                document,
                holder: Object::global_holder(&js, interface),
                js,
                installed: Installed::default(),
                intrinsics,
                settings,
                state: TypeMap::default(),
                active: Cell::new(true),
                this: this.clone(),
            }
        });
        page.all_realms.borrow_mut().push(realm.clone());
        realm.install_global(interface)?;
        crate::window::fill_engine_gaps(&realm)?;
        Ok(realm)
    }

    /// A worker's realm. `interface` is that of its global object.
    pub fn new_worker(&self, url: Url, interface: &'static Interface) -> Result<Rc<Self>> {
        let environment = Rc::new(self.environment().of_worker(&url)).into();
        let settings = Settings { frame: self.frame().clone(), environment, worker_url: Some(url) };
        Self::new(&self.page, self.document, interface, settings)
    }

    /// The frame may have gone on to another document.
    pub fn frame(&self) -> &Rc<Frame> {
        &self.settings.frame
    }

    pub fn environment(&self) -> Rc<Environment> {
        self.settings.environment.borrow().clone()
    }

    pub fn handle(&self) -> Rc<Self> {
        self.this.upgrade().expect("a realm is always in an Rc")
    }

    /// The realm's one value of a module's own type.
    pub fn state<T: Any + Default>(&self) -> Rc<T> {
        self.state.get()
    }

    pub(crate) fn forget_state(&self) {
        self.state.clear();
    }

    pub fn dom(&self) -> Ref<'_, Dom> {
        self.page.dom.borrow()
    }

    pub fn dom_mut(&self) -> RefMut<'_, Dom> {
        self.page.dom.borrow_mut()
    }

    pub fn styles(&self) -> &Styles {
        &self.page.styles
    }

    pub fn is_worker(&self) -> bool {
        self.settings.worker_url.is_some()
    }

    /// False once its frame has been removed or navigated, or its worker ended.
    pub fn is_active(&self) -> bool {
        self.active.get()
    }

    /// Drops the realm's tasks, timers and requests, now and from now on.
    pub fn close(&self) {
        self.active.set(false);
        self.page.event_loop.drop_inactive();
    }

    pub fn url(&self) -> Url {
        self.settings.worker_url.clone().unwrap_or_else(|| self.dom().info(self.document).url.clone())
    }

    pub fn base_url(&self) -> Url {
        self.settings.worker_url.clone().unwrap_or_else(|| self.dom().base_url(self.document))
    }

    pub fn parse_url(&self, text: &str) -> Option<Url> {
        match &self.settings.worker_url {
            Some(base) => base.join(text).or_else(|_| Url::parse(text)).ok(),
            None => self.dom().resolve_url(self.document, text),
        }
    }

    pub fn origin(&self) -> Origin {
        self.environment().origin().clone()
    }

    /// Who this realm's requests come from.
    pub fn initiator(&self) -> Initiator {
        match self.is_worker() {
            true => self.environment().creator().clone(),
            false => self.environment().initiator(&self.dom(), self.document),
        }
    }

    pub fn parse_limits(&self) -> ParseLimits {
        self.page.host.parse_limits()
    }

    /// Adds to the events of this realm's tab.
    pub fn emit(&self, what: impl Into<Happening>) {
        self.frame().tab.emit(what);
    }

    /// Tells that the page asked for something that only a real browser has.
    pub fn needs_pixels(&self, what: &str) {
        self.emit(Happening::NeedsPixels(what.to_owned()));
    }

    /// Tells that a limit cut the page short.
    pub fn limit_hit(&self, limit: Limit) {
        self.emit(limit);
    }

    /// Tells that a script, a frame or data could not be had.
    pub fn fetch_error(&self, message: String) {
        self.emit(Problem::Fetch(shortened(message)));
    }

    /// Applies what follows from the DOM's latest changes: scripts, frames, observers and custom elements.
    pub fn flush_effects(&self) {
        if !self.page.dom.try_borrow().is_ok_and(|dom| dom.has_pending_work()) {
            return;
        }
        let effects = self.dom_mut().take_effects();
        for hook in crate::MODULES.iter().filter_map(|module| module.effects) {
            hook(self, &effects);
        }
    }
}

/// A page's text, cut to the length of a message.
pub(crate) fn shortened(mut text: String) -> String {
    if text.len() > MAX_MESSAGE_BYTES {
        text.truncate(text.floor_char_boundary(MAX_MESSAGE_BYTES));
        text.push('…');
    }
    text
}
