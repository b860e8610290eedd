//! Dedicated workers. They share the page's thread and event loop, each in a realm of its own.
//! <https://html.spec.whatwg.org/multipage/workers.html>

mod scope;

use std::rc::Rc;

use ::url::Url;
use net::{Destination, Mode};

use self::scope::{DEDICATED_SCOPE, Settings};
use crate::bindings::*;
use crate::idl::{from_handle, to_handle};

pub static MODULE: Module = Module::new()
    .interfaces(&[&scope::WORKER_SCOPE, &DEDICATED_SCOPE, &scope::WORKER_LOCATION, &scope::WORKER_NAVIGATOR])
    .libraries(&[&WORKER]);

static WORKER: Library = library!("worker/worker.js").globals(&["Worker"]).natives(&[
    method("spawn", 2, spawn),
    method("close", 1, |c| c.ret(from_handle::<Rc<Realm>>(&c.value(0))?.close())),
]);

/// `spawn({ url, name, isModule }, { endpoint, errors })`. The worker gets those two handles, and nothing else of its owner.
fn spawn(c: &Call) -> Result {
    let (options, link) =
        (c.dictionary(0)?, [c.get(&c.value(1), "endpoint")?, c.get(&c.value(1), "errors")?]);
    let text = options.required::<String>("url")?;
    let url = c
        .parse_url(&text)
        .ok_or_else(|| dom_error("SyntaxError", format!("'{text}' is not a valid URL.")))?;
    if url.scheme() != "data"
        && url.origin() != c.origin()
        && (url.scheme() != "blob" || c.origin().is_tuple())
    {
        return Err(dom_error(
            "SecurityError",
            format!("Script at '{url}' cannot be accessed from this origin."),
        ));
    }
    let limit = c.page.host.limits.workers;
    if c.page.realms().iter().filter(|realm| realm.is_worker()).count() >= limit {
        c.limit_hit(Limit::Workers(limit));
        return Err(dom_error("QuotaExceededError", "Too many workers."));
    }
    let settings = Settings {
        name: options.required("name")?,
        is_module: options.flag("isModule")?,
        endpoint: link[0].clone(),
    };
    let is_module = settings.is_module;
    let worker = c.new_worker(url.clone(), &DEDICATED_SCOPE)?;
    worker.state::<scope::State>().0.replace(settings);
    worker.call_library(&WORKER, "forwardErrors", &[worker.global.clone(), link[1].clone()])?;
    if is_module {
        worker.run_module(&url, move |cx, outcome| {
            started(cx, &link, outcome.is_ok()).unwrap_or_else(|error| cx.report_exception(error));
        });
    } else {
        run_classic(&worker, url, link);
    }
    Ok(to_handle(c, worker))
}

fn run_classic(worker: &Realm, url: Url, link: [Value; 2]) {
    let request = net::Request { mode: Mode::SameOrigin, ..worker.request(url, Destination::Script) };
    worker.fetch(request, move |cx, response| {
        let script = response.ok().filter(net::Response::is_success);
        if let Some(script) = &script {
            cx.run_script(&scope::source_of(script), &script.url);
        }
        started(cx, &link, script.is_some())
    });
}

/// Messages wait until the script has run, so that it can set its handler first.
fn started(worker: &Realm, [endpoint, errors]: &[Value; 2], loaded: bool) -> Result<()> {
    worker
        .call_library(
            &WORKER,
            "started",
            &[worker.global.clone(), endpoint.clone(), errors.clone(), loaded.into()],
        )
        .map(drop)
}
