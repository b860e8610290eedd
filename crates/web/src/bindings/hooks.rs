//! Where the engine enters a realm: every native call, exotic property and module passes through here.

use std::sync::LazyLock;

use js::{Args, Bytecode, DynamicImport, Key, ModuleSource};
use url::Url;

use super::call::illegal_invocation;
use super::install::realise_global;
use super::library::{self, SCHEME};
use super::object::Closure;
use super::registry::{Entry, FUNCTIONS, Role};
use super::*;
use crate::script::modules;

/// The entry of closures and exotic hooks, which are in no table.
static ANONYMOUS: LazyLock<Entry> = LazyLock::new(|| Entry {
    member: method("function", 0, |c| c.ret(())),
    role: Role::Inert,
    interface: &FUNCTIONS,
    checks_this: false,
});

impl Realm {
    fn call_entry(&self, entry: &'static Entry, this: Value, args: Args) -> Result {
        let mut call = Call { realm: self, this, object: None, args, entry };
        if entry.checks_this {
            if call.this.is_nullish() {
                call.this = self.global.clone();
            }
            call.object = call.this.native();
            if let Some(window) = call.object.as_deref().and_then(crate::frames::unwrap) {
                (call.this, call.object) = (window.global.clone(), None);
            }
            if call.object.is_none() {
                // Members of a window act on their own realm.
                let realm = self.page.realm_with_global(&call.this).ok_or_else(illegal_invocation)?;
                let call = Call { realm: &realm, object: realm.holder.native(), ..call };
                return call.run();
            }
        }
        call.run()
    }

    /// Runs `body` with script on the stack, so that callbacks inside it do not drain the microtasks.
    fn nested<T>(&self, body: impl FnOnce() -> T) -> T {
        let _depth = self.page.event_loop.enter_script();
        body()
    }

    fn with_exotic<T>(
        &self,
        this: Value,
        args: Args,
        absent: T,
        body: impl FnOnce(&Exotic, &Call) -> Result<T>,
    ) -> Result<T> {
        let Some(object) = this.native() else { return Ok(absent) };
        let Some(exotic) = registry().layout(object.interface).exotic else { return Ok(absent) };
        self.nested(|| {
            body(exotic, &Call { realm: self, this, object: Some(object), args, entry: &ANONYMOUS })
        })
    }

    fn flushing<T>(&self, result: T) -> T {
        self.nested(|| self.flush_effects());
        result
    }
}

impl Call<'_> {
    fn run(&self) -> Result {
        let entry = self.entry;
        if entry.checks_this
            && !self.object.as_ref().is_some_and(|object| object.interface.is(entry.interface))
        {
            return Err(illegal_invocation());
        }
        let _depth = self.page.event_loop.enter_script();
        let (required, body) = match entry.role {
            Role::Getter(get) => return get(self),
            Role::Global(global, _) => return realise_global(self, global),
            Role::Method { required, call } => (required, call),
            Role::Setter(set) => (1, set),
            Role::Constructor => match entry.interface.constructor {
                Some(constructor) if self.this.is_object() => constructor,
                Some(_) => {
                    return Err(type_error(format!(
                        "Failed to construct '{}': Please use the 'new' operator.",
                        entry.member.name
                    )));
                }
                None => return Err(type_error("Illegal constructor")),
            },
            Role::Inert => return Err(illegal_invocation()),
        };
        if self.count() < required.into() {
            return Err(self.blame(type_error(format!(
                "{required} argument(s) required, but only {} present.",
                self.count()
            ))));
        }
        let result = body(self);
        self.page.enforce_node_limit();
        self.flush_effects();
        if matches!(entry.role, Role::Setter(_)) { result.map(|_| Value::UNDEFINED) } else { result }
    }
}

impl js::Hooks for Realm {
    fn call_native(&self, id: usize, this: Value, args: Args) -> Result {
        let entry = &registry().entries[id];
        match self.call_entry(entry, this, args) {
            Err(error) if entry.member.returns_promise => Ok(self.settled_promise(Err(error))),
            result => result,
        }
    }

    fn call_host(&self, object: Value, this: Value, args: Args) -> Result {
        let result = match object.host_data().and_then(|data| data.downcast::<Closure>().ok()) {
            Some(closure) => self.nested(|| {
                closure.0(&Call { realm: &closure.1, object: this.native(), this, args, entry: &ANONYMOUS })
            }),
            None => self.with_exotic(object, args, Value::UNDEFINED, |exotic, c| {
                exotic.call.ok_or_else(illegal_invocation)?(c)
            }),
        };
        self.flushing(result)
    }

    fn own_property(&self, object: Value, key: Key) -> Result<Option<(Value, Flags)>> {
        self.with_exotic(object, Args::none(self), None, |exotic, c| exotic.own_property(c, key))
    }

    fn own_keys(&self, object: Value) -> Result<Vec<Value>> {
        self.with_exotic(object, Args::none(self), Vec::new(), |exotic, c| exotic.own_keys(c))
    }

    fn define_property(&self, object: Value, key: Key, value: Option<Value>) -> Result<Option<bool>> {
        self.flushing(
            self.with_exotic(object, Args::none(self), None, |exotic, c| exotic.define(c, key, value)),
        )
    }

    fn delete_property(&self, object: Value, key: Key) -> Result<bool> {
        self.flushing(self.with_exotic(object, Args::none(self), true, |exotic, c| exotic.delete(c, key)))
    }

    fn resolve_module(&self, referrer: &str, specifier: &str) -> Result<String> {
        if !referrer.starts_with(SCHEME) {
            let url = modules::resolve(self, referrer, specifier)?;
            return if url.starts_with(SCHEME) {
                Err(type_error(format!("Failed to fetch module {url}")))
            } else {
                Ok(url)
            };
        }
        Url::parse(referrer)
            .and_then(|base| base.join(specifier))
            .map(String::from)
            .map_err(|error| type_error(error.to_string()))
    }

    fn load_module(&self, name: &str, kind: Option<&str>) -> Result<ModuleSource> {
        match name.strip_prefix(SCHEME) {
            Some(path) => Ok(self.page.host.code_cache.module(name, library::find(path)?.0.source.into())),
            None => modules::load(self, name, kind),
        }
    }

    fn module_compiled(&self, name: &str, source: &str, compiled: &dyn Fn() -> Option<Bytecode>) {
        self.page.host.code_cache.offer(name, source, true, compiled);
    }

    fn fill_import_meta(&self, name: &str, meta: &Value) -> Result<()> {
        match name.strip_prefix(SCHEME) {
            Some(path) => self.add_natives(path, meta),
            None => modules::fill_import_meta(self, name, meta),
        }
    }

    fn import_dynamically(&self, import: DynamicImport) {
        modules::import_dynamically(self, import);
    }

    fn track_rejection(&self, promise: Value, reason: Value, handled: bool) {
        crate::errors::track_rejection(self, promise, reason, handled);
    }

    fn panicked(&self, message: &str) {
        self.emit(browsing::Problem::Script(message.to_owned()));
    }
}
