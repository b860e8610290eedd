//! A worker's global object.

use std::borrow::Cow;
use std::cell::RefCell;

use net::{Destination, Response};

use crate::bindings::*;
use crate::messaging::ENDPOINT;
use crate::url::{component, origin_of};

#[derive(Default)]
pub(super) struct State(pub RefCell<Settings>);

#[derive(Default)]
pub(super) struct Settings {
    pub name: String,
    pub is_module: bool,
    /// The worker's end of the channel to its owner.
    pub endpoint: Value,
}

pub(super) static WORKER_SCOPE: Interface =
    Interface::new("WorkerGlobalScope").extends(&EVENT_TARGET).global().exposed(Exposure::Worker).members(&[
        getter("self", |c| c.ret(&c.global)),
        getter("location", |c| c.same_object(|| c.create(&WORKER_LOCATION, ()))),
        getter("navigator", |c| c.same_object(|| c.create(&WORKER_NAVIGATOR, ()))),
        method("importScripts", 0, import_scripts),
        handlers(&["onerror", "onunhandledrejection", "onrejectionhandled"]),
    ]);

pub(super) static DEDICATED_SCOPE: Interface = Interface::new("DedicatedWorkerGlobalScope")
    .extends(&WORKER_SCOPE)
    .global()
    .exposed(Exposure::Worker)
    .members(&[
        replaceable("name", |c| c.ret(&c.state::<State>().0.borrow().name)),
        method("postMessage", 1, |c| {
            let endpoint = c.state::<State>().0.borrow().endpoint.clone();
            c.call_library(&ENDPOINT, "post", &[endpoint, c.value(0), c.value(1)])
        }),
        method("close", 0, |c| c.ret(c.close())),
        handlers(&["onmessage", "onmessageerror"]),
    ]);

pub(super) static WORKER_LOCATION: Interface =
    Interface::new("WorkerLocation").exposed(Exposure::Worker).members(&[
        getter("href", location_part),
        getter("origin", |c| c.ret(origin_of(&c.url()))),
        getter("protocol", location_part),
        getter("host", location_part),
        getter("hostname", location_part),
        getter("port", location_part),
        getter("pathname", location_part),
        getter("search", location_part),
        getter("hash", location_part),
        method("toString", 0, location_part),
    ]);

/// Its members are those that `Navigator` shares with it.
pub(super) static WORKER_NAVIGATOR: Interface = Interface::new("WorkerNavigator")
    .exposed(Exposure::Worker)
    .members(&[include(crate::window::navigator::IDENTITY)]);

fn location_part(c: &Call) -> Result {
    c.ret(component(&c.url(), c.member().name))
}

/// Worker scripts are always UTF-8.
pub(super) fn source_of(script: &Response) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_with_bom_removal(&script.body).0
}

fn import_scripts(c: &Call) -> Result {
    if c.state::<State>().0.borrow().is_module {
        return Err(type_error("Module scripts don't support importScripts()."));
    }
    for text in c.rest::<String>(0)? {
        let url = c
            .parse_url(&text)
            .ok_or_else(|| dom_error("SyntaxError", format!("The URL '{text}' is invalid.")))?;
        let is_script =
            |script: &Response| script.mime().is_some_and(|mime| mime.essence.ends_with("script"));
        let script = c.fetch_now(c.request(url, Destination::Script)).ok();
        // Running another origin's data as a script would reveal it in the error.
        let script = script.filter(|script| {
            script.is_success() && (is_script(script) || script.tainting != net::Tainting::Opaque)
        });
        let script = script
            .ok_or_else(|| dom_error("NetworkError", format!("The script at '{text}' failed to load.")))?;
        c.evaluate_script(&source_of(&script), &script.url)?;
    }
    c.ret(())
}
