//! One global environment: the window of a document, or a worker.

use std::any::Any;
use std::cell::{Cell, Ref, RefMut};
use std::ops::Deref;
use std::rc::{Rc, Weak};

use dom::{Dom, NodeId, ParseLimits};
use js::{Result, Value, range_error};
use net::Initiator;
use style::Styles;
use url::{Origin, Url};

use crate::bindings::{Installed, Interface, Intrinsics, Object};
use crate::page::Page;
use crate::type_map::TypeMap;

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
#[derive(Clone)]
pub(crate) struct Settings {
    pub origin: Origin,
    pub initiator: Initiator,
    pub referrer: String,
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

    /// A worker's realm, of this realm's origin. `interface` is that of its global object.
    pub fn new_worker(&self, url: Url, interface: &'static Interface) -> Result<Rc<Self>> {
        Self::new(
            &self.page,
            self.document,
            interface,
            Settings { worker_url: Some(url), ..self.settings.clone() },
        )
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
        self.settings.origin.clone()
    }

    /// Who this realm's requests come from.
    pub fn initiator(&self) -> Initiator {
        let (mut initiator, url) = (self.settings.initiator.clone(), self.url());
        if url.has_host() && url.origin() == self.settings.origin {
            initiator.url = url;
        }
        initiator
    }

    pub fn parse_limits(&self) -> ParseLimits {
        let limits = self.page.host.limits;
        ParseLimits {
            deadline: self.page.event_loop.deadline(),
            max_nodes: limits.nodes,
            max_depth: limits.depth,
        }
    }

    /// Records that the page asked for something that only a real browser has.
    pub fn needs_pixels(&self, what: &str) {
        self.page.journal.report().needs_pixels.get_or_insert_with(|| what.to_owned());
    }

    /// Records that a limit cut the page short. The message names the limit's flag.
    pub fn limit_hit(&self, message: impl Into<String>) {
        self.page.journal.limit_hit(message.into());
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
