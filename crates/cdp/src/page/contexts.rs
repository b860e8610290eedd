//! Execution contexts: the worlds of a document, and the scripts and bindings that clients put into each new one.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use dom::NodeId;
use js::{Flags, Value as Js};
use serde_json::{Value, json};
use web::bindings::{Realm, World};

use super::Page;
use super::frames::Document;
use crate::call::{Call, Error, Result, done, invalid};
use crate::new_id;
use crate::session::{Session, Topic};

pub const NO_CONTEXT: &str = "Cannot find context with specified id";
/// A world's memory is freed only with its page.
const MAX_WORLDS: usize = 64;

pub struct Context {
    pub id: u32,
    pub window: Rc<Realm>,
    unique_id: String,
    frame_id: String,
    /// `None` for the main world.
    name: Option<String>,
    /// Drivers ask for worlds that they never use, so one is made only when it is entered.
    world: OnceCell<Rc<World>>,
    /// The bindings that wait for that.
    unbound: std::cell::RefCell<Vec<(Arc<Session>, String)>>,
}

/// What `Page.addScriptToEvaluateOnNewDocument` or `Runtime.addBinding` added.
pub struct Addition {
    session: Arc<Session>,
    world: Option<String>,
    what: Added,
}

enum Added {
    Script { id: String, source: String },
    Binding(String),
}

impl Context {
    fn new(document: &Document, name: Option<&str>) -> Rc<Self> {
        static CONTEXTS: AtomicU32 = AtomicU32::new(1);
        Rc::new(Self {
            id: CONTEXTS.fetch_add(1, Ordering::Relaxed),
            window: document.window.clone(),
            unique_id: new_id(),
            frame_id: document.frame_id.clone(),
            name: name.map(str::to_owned),
            world: OnceCell::new(),
            unbound: Default::default(),
        })
    }

    /// Where its scripts run.
    pub fn realm(&self) -> Result<Rc<Realm>> {
        if self.name.is_some() && self.world.get().is_none() {
            let world = World::new(&self.window).map_err(|error| failure(&self.window, error))?;
            self.world.get_or_init(|| world);
            self.unbound.take().iter().for_each(|(session, name)| self.bind(session, name));
        }
        Ok(self.world.get().map_or(&self.window, |world| world.realm()).clone())
    }

    /// What its scripts see of a node.
    pub fn wrap(&self, node: NodeId) -> Result<Js> {
        self.realm()?;
        let seen =
            |wrapper| if let Some(world) = self.world.get() { world.outward(wrapper) } else { Ok(wrapper) };
        self.window.wrap(node).and_then(seen).map_err(|error| failure(&self.window, error))
    }

    fn describe(&self) -> Value {
        let is_main = self.name.is_none();
        json!({"context": {
            "id": self.id,
            "origin": if is_main { self.window.origin().ascii_serialization() } else { String::new() },
            "name": self.name.as_deref().unwrap_or_default(),
            "uniqueId": self.unique_id,
            "auxData": {"isDefault": is_main, "type": if is_main { "default" } else { "isolated" }, "frameId": self.frame_id},
        }})
    }

    /// Adds a global function that sends its argument to the session.
    fn bind(&self, session: &Arc<Session>, name: &str) {
        if self.name.is_some() && self.world.get().is_none() {
            return self.unbound.borrow_mut().push((session.clone(), name.to_owned()));
        }
        let Ok(cx) = self.realm() else { return };
        let (id, session, own_name) = (self.id, Arc::downgrade(session), name.to_owned());
        let function = cx.function(move |c| {
            if c.count() != 1 || !c.value(0).is_string() {
                return Err(js::type_error("Invalid arguments: should be exactly one string."));
            }
            let params = json!({"name": own_name, "payload": c.text(0)?, "executionContextId": id});
            let session = session.upgrade().filter(|session| session.state().bindings.contains(&own_name));
            session.inspect(|session| session.notify("Runtime.bindingCalled", &params));
            Ok(Js::UNDEFINED)
        });
        // A page can only make this fail by locking the name first, which leaves it without the binding.
        cx.define(&cx.global, name, function, Flags::PLAIN).ok();
    }

    fn run(&self, source: &str) {
        if !source.lines().all(|line| line.trim().is_empty() || line.trim().starts_with("//"))
            && let Ok(cx) = self.realm()
        {
            cx.as_script(|| {
                cx.evaluate(source, "", false).map_err(|error| self.window.report_exception(error)).ok()
            });
        }
    }
}

/// An exception where the protocol has no place for one.
pub fn failure(cx: &Realm, error: js::Error) -> Error {
    cx.describe_error(&cx.error_value(error)).into()
}

impl Page {
    fn contexts(&self) -> Vec<Rc<Context>> {
        self.documents().iter().flat_map(|document| document.contexts.borrow().clone()).collect()
    }

    pub fn context(&self, id: u32) -> Result<Rc<Context>> {
        self.contexts().into_iter().find(|context| context.id == id).ok_or_else(|| NO_CONTEXT.into())
    }

    /// The context that a command names by `parameter` or by `uniqueContextId`, if it does.
    pub fn context_named(&self, call: &Call, parameter: &str) -> Result<Option<Rc<Context>>> {
        match (call.get::<Option<u32>>(parameter)?, call.get::<Option<&str>>("uniqueContextId")?) {
            (Some(id), _) => self.context(id).map(Some),
            (_, Some(id)) => {
                let found = self.contexts().into_iter().find(|context| context.unique_id == id);
                found.map(Some).ok_or_else(|| invalid("uniqueContextId not found"))
            }
            (None, None) => Ok(None),
        }
    }

    pub fn replay_contexts(&self, session: &Session) {
        self.contexts()
            .iter()
            .for_each(|context| session.notify("Runtime.executionContextCreated", &context.describe()));
    }

    /// The document's world of this name, which is made if need be. `None` names the main world.
    pub fn world(&self, document: &Document, name: Option<&str>) -> Result<Rc<Context>> {
        let known = document.contexts.borrow().clone();
        if let Some(context) =
            known.iter().find(|context| context.name.as_deref() == name && name != Some(""))
        {
            return Ok(context.clone());
        }
        if known.len() >= MAX_WORLDS {
            return Err(format!("A document can have at most {MAX_WORLDS} worlds").into());
        }
        let context = Context::new(document, name);
        document.contexts.borrow_mut().push(context.clone());
        self.target.emit(Topic::Runtime, "Runtime.executionContextCreated", || context.describe());
        for Addition { session, world, what } in
            self.additions.borrow().clone().iter().map(|addition| &**addition)
        {
            if let Added::Binding(binding) = what
                && world.as_deref().is_none_or(|world| Some(world) == name)
            {
                context.bind(session, binding);
            }
        }
        Ok(context)
    }

    pub fn start_contexts(&self, document: &Document, runs_main_scripts: bool) {
        self.world(document, None).ok();
        let additions = self.additions.borrow().clone();
        for Addition { world, what, .. } in additions.iter().map(|addition| &**addition) {
            if let Added::Script { source, .. } = what
                && let Ok(context) = self.world(document, world.as_deref())
                && (runs_main_scripts || (world.is_some() && document.is_prepared))
            {
                context.run(source);
            }
        }
    }

    pub fn end_contexts(&self, document: &Document) {
        for context in document.contexts.take() {
            self.objects.borrow_mut().release_context(context.id);
            let params =
                || json!({"executionContextId": context.id, "executionContextUniqueId": context.unique_id});
            self.target.emit(Topic::Runtime, "Runtime.executionContextDestroyed", params);
        }
        if document.is_top() {
            self.target.emit(Topic::Runtime, "Runtime.executionContextsCleared", || json!({}));
        }
    }

    pub fn add_script(&self, call: &Call) -> Result {
        let (id, source) = (new_id(), call.get::<String>("source")?);
        let world = call.get::<Option<String>>("worldName")?.filter(|name| !name.is_empty());
        if call.or_default("runImmediately")? {
            for document in self.documents().iter().filter(|document| document.is_prepared) {
                self.world(document, world.as_deref())?.run(&source);
            }
        }
        let what = Added::Script { id: id.clone(), source };
        self.additions.borrow_mut().push(Rc::new(Addition { session: call.session.clone(), world, what }));
        Ok(json!({"identifier": id}))
    }

    pub fn remove_script(&self, call: &Call) -> Result {
        let (wanted, mut additions) = (call.get::<&str>("identifier")?, self.additions.borrow_mut());
        let index = additions
            .iter()
            .position(|addition| matches!(&addition.what, Added::Script { id, .. } if id == wanted));
        additions.remove(index.ok_or("Script not found")?);
        done()
    }

    pub fn add_binding(&self, call: &Call) -> Result {
        let (name, world) = (call.get::<&str>("name")?, call.get::<Option<String>>("executionContextName")?);
        call.session.state().bindings.insert(name.to_owned());
        if let Some(context) = self.context_named(call, "executionContextId")? {
            context.bind(&call.session, name);
            return done();
        }
        let contexts = self.contexts().into_iter().filter(|context| world.is_none() || context.name == world);
        contexts.for_each(|context| context.bind(&call.session, name));
        let is_same = |addition: &Rc<Addition>| addition.is_binding(call, name) && addition.world == world;
        self.additions.borrow_mut().retain(|addition| !is_same(addition));
        let what = Added::Binding(name.to_owned());
        self.additions.borrow_mut().push(Rc::new(Addition { session: call.session.clone(), world, what }));
        done()
    }

    /// The function stays where it is, and its calls are no longer reported.
    pub fn remove_binding(&self, call: &Call) -> Result {
        let name = call.get::<&str>("name")?;
        call.session.state().bindings.remove(name);
        self.additions.borrow_mut().retain(|addition| !addition.is_binding(call, name));
        done()
    }

    pub fn forget_additions(&self, session_id: &str) {
        self.additions.borrow_mut().retain(|addition| addition.session.id != session_id);
    }
}

impl Addition {
    fn is_binding(&self, call: &Call, name: &str) -> bool {
        self.session.id == call.session.id && matches!(&self.what, Added::Binding(own) if own == name)
    }
}
