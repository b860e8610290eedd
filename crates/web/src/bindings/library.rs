//! APIs written in JavaScript. Each is an ES module that is compiled when something of it is first used.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Exposure, Flags, Member, Realm, Result, Value, registry, type_error};

/// Starts the names of library modules. Only they can import one another.
pub(super) const SCHEME: &str = "internal:/";

/// The [`Library`] at a path under `src`.
macro_rules! library {
    ($path:literal) => {
        Library::new($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/", $path)))
    };
}
pub(crate) use library;

/// ```ignore
/// static READABLE: Library = library!("streams/readable.js")
///     .globals(&["ReadableStream"])
///     .natives(&[method("decode", 1, decode)]);
/// ```
///
/// The module imports other libraries by relative path, finds its native helpers on `import.meta`
/// (`const { decode } = import.meta;`), and may extend native interfaces. It must not `await` at the top level.
pub struct Library {
    pub(super) path: &'static str,
    pub(super) source: &'static str,
    pub(super) globals: &'static [&'static str],
    pub(super) natives: &'static [Member],
    pub(super) exposure: Exposure,
}

impl Library {
    pub const fn new(path: &'static str, source: &'static str) -> Self {
        Self { path, source, globals: &[], natives: &[], exposure: Exposure::Everywhere }
    }

    /// The exports that are globals. A class gets enumerable members and a string tag, as an interface has.
    pub const fn globals(self, globals: &'static [&'static str]) -> Self {
        Self { globals, ..self }
    }

    pub const fn natives(self, natives: &'static [Member]) -> Self {
        Self { natives, ..self }
    }

    pub const fn exposed(self, exposure: Exposure) -> Self {
        Self { exposure, ..self }
    }
}

pub(crate) static INTERFACES: Library = library!("bindings/interfaces.js");

#[derive(Default)]
struct Namespaces(RefCell<FxHashMap<&'static str, Value>>);

impl Realm {
    /// An export of a library, which is loaded if need be.
    pub fn library_export(&self, library: &'static Library, name: &str) -> Result {
        let loaded = self.state::<Namespaces>();
        let known = loaded.0.borrow().get(library.path).cloned();
        let namespace = match known {
            Some(namespace) => namespace,
            None => {
                let namespace = self.import_now(SCHEME, &format!("./{}", library.path))?;
                loaded.0.borrow_mut().insert(library.path, namespace.clone());
                for name in library.globals.iter().filter(|name| name.starts_with(char::is_uppercase)) {
                    self.call_library(&INTERFACES, "asInterface", &[self.get(&namespace, *name)?])?;
                }
                namespace
            }
        };
        self.get(&namespace, name)
    }

    pub(crate) fn has_library(&self, library: &'static Library) -> bool {
        self.state::<Namespaces>().0.borrow().contains_key(library.path)
    }

    /// Calls a function that a library exports.
    pub fn call_library(&self, library: &'static Library, name: &str, args: &[Value]) -> Result {
        self.call(&self.library_export(library, name)?, &Value::UNDEFINED, args)
    }

    pub(super) fn add_natives(&self, path: &str, meta: &Value) -> Result<()> {
        for id in find(path)?.1.clone() {
            self.define_function(meta, id)?;
        }
        self.define(meta, "url", self.string(path), Flags::PLAIN)
    }
}

pub(super) fn find(path: &str) -> Result<&'static (&'static Library, std::ops::Range<usize>)> {
    registry().libraries.get(path).ok_or_else(|| type_error(format!("no module lists the library {path}")))
}
