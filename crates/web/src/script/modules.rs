//! Module scripts: their graphs are fetched in parallel, then handed to the engine as it asks.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use js::{DynamicImport, ModuleSource};
use url::Url;

use super::sources::{self, Kind};
use super::{import_map, specifiers};
use crate::bindings::*;

/// The referrer of a module that is named by its URL, to which no import map applies.
const NO_REFERRER: &str = "";

/// Whether the module being linked, or one of its imports, could not be fetched.
#[derive(Default)]
struct FetchFailed(Cell<bool>);

type Done = Box<dyn FnOnce(&Realm)>;

struct Graph {
    seen: RefCell<HashSet<Url>>,
    pending: Cell<usize>,
    done: Cell<Option<Done>>,
}

/// Fetches a module and all that it imports, then calls `done` in a task, whether or not that succeeded.
pub fn fetch_graph(cx: &Realm, root: Url, done: impl FnOnce(&Realm) + 'static) {
    visit(
        cx,
        root,
        &Rc::new(Graph {
            seen: RefCell::default(),
            pending: Cell::new(0),
            done: Cell::new(Some(Box::new(done))),
        }),
    );
}

fn visit(cx: &Realm, url: Url, graph: &Rc<Graph>) {
    if !graph.seen.borrow_mut().insert(url.clone()) {
        return;
    }
    graph.pending.update(|count| count + 1);
    let graph = graph.clone();
    sources::fetch(cx, &url, Kind::Module, move |cx, source| {
        if let Some(source) = source.filter(|source| sources::is_javascript(&source.mime)) {
            let imports = source.imports.get_or_init(|| {
                specifiers::static_imports(&source.text).into_iter().map(String::from).collect()
            });
            for url in imports
                .iter()
                .filter_map(|specifier| import_map::resolve(cx, &source.response.url, specifier).ok())
            {
                visit(cx, url, &graph);
            }
        }
        graph.pending.update(|count| count - 1);
        if graph.pending.get() == 0
            && let Some(done) = graph.done.take()
        {
            done(cx);
        }
    });
}

/// Evaluates a fetched graph, and reports what it throws. False if part of it could not be fetched.
pub fn run(cx: &Realm, url: &Url) -> bool {
    let failed = cx.state::<FetchFailed>();
    let mut fetched = true;
    cx.run_guarded(&mut || {
        failed.0.set(false);
        let evaluation = cx.import(NO_REFERRER, url.as_str())?;
        fetched = !failed.0.get();
        let report = cx.function(if fetched { crate::events::report_error } else { |c: &Call| c.ret(()) });
        cx.then(&evaluation, &Value::UNDEFINED, &report)
    });
    fetched
}

impl Realm {
    /// Fetches and evaluates a module. `done` gets an error if it could not be fetched.
    pub fn run_module(&self, url: &Url, done: impl FnOnce(&Realm, Result<()>) + 'static) {
        let url = url.clone();
        fetch_graph(self, url.clone(), move |cx| {
            done(cx, if run(cx, &url) { Ok(()) } else { Err(fetch_error(url.as_str())) })
        });
    }
}

fn fetch_error(name: &str) -> Error {
    type_error(format!("Failed to fetch dynamically imported module: {name}"))
}

/// The URL against which a script's specifiers are resolved.
fn base_of(cx: &Realm, referrer: &str) -> Url {
    match Url::parse(referrer) {
        Ok(url) if url != cx.url() => {
            sources::module(cx, &url).flatten().map_or(url, |source| source.response.url.clone())
        }
        _ => cx.base_url(),
    }
}

pub fn resolve(cx: &Realm, referrer: &str, specifier: &str) -> Result<String> {
    if referrer == NO_REFERRER {
        Ok(specifier.to_owned())
    } else {
        import_map::resolve(cx, &base_of(cx, referrer), specifier).map(String::from)
    }
}

pub fn load(cx: &Realm, name: &str, kind: Option<&str>) -> Result<ModuleSource> {
    let failure = || {
        cx.state::<FetchFailed>().0.set(true);
        fetch_error(name)
    };
    let source = Url::parse(name).ok().and_then(|url| sources::module_now(cx, &url)).ok_or_else(failure)?;
    match (kind, source.mime.as_str()) {
        (None, mime) if sources::is_javascript(mime) => {
            crate::window::prepare_for(cx, &source.text)?;
            crate::absent::remember_source(cx, name, source.text.clone());
            Ok(cx.page.host.code_cache.module(name, source.text.clone()))
        }
        (Some("json"), mime) if mime.ends_with("/json") || mime.ends_with("+json") => {
            cx.parse_json(&source.text).map(ModuleSource::Synthetic)
        }
        (Some("css"), "text/css") => {
            let sheet = cx.new_object(&cx.get(&cx.global, "CSSStyleSheet")?, &[])?;
            cx.call_method(&sheet, "replaceSync", &[cx.string(&source.text)])?;
            Ok(ModuleSource::Synthetic(sheet))
        }
        (_, mime) => {
            let wanted = kind.unwrap_or("JavaScript");
            cx.fetch_error(format!(
                "{}: a {wanted} module cannot have the type {mime:?}",
                net::describe_url(&source.response.url)
            ));
            Err(failure())
        }
    }
}

pub fn fill_import_meta(cx: &Realm, name: &str, meta: &Value) -> Result<()> {
    let base = base_of(cx, name);
    cx.set(meta, "url", cx.string(base.as_str()))?;
    cx.set(meta, "resolve", cx.function(move |c| c.ret(import_map::resolve(c, &base, &c.text(0)?)?.as_str())))
}

pub fn import_dynamically(cx: &Realm, import: DynamicImport) {
    match import_map::resolve(cx, &base_of(cx, &import.referrer), &import.specifier) {
        Ok(url) => fetch_graph(cx, url, |cx| {
            let _running = cx.page.event_loop.enter_script();
            cx.finish_import(import);
        }),
        Err(_) => cx.finish_import(import),
    }
}
