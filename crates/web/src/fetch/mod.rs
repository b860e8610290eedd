//! `fetch` and its classes, `navigator.sendBeacon` and `EventSource`.

mod network;

use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .libraries(&[&network::NETWORK, &HEADERS, &BODY, &REQUEST, &RESPONSE, &FETCH, &EVENT_SOURCE])
    .partials(&[("WindowOrWorkerGlobalScope", GLOBAL), ("Navigator", NAVIGATOR)]);

static HEADERS: Library = Library::new("fetch/headers.js", include_str!("headers.js")).globals(&["Headers"]);
static BODY: Library = Library::new("fetch/body.js", include_str!("body.js"));
static REQUEST: Library = Library::new("fetch/request.js", include_str!("request.js")).globals(&["Request"]);
static RESPONSE: Library =
    Library::new("fetch/response.js", include_str!("response.js")).globals(&["Response"]);
static FETCH: Library = Library::new("fetch/fetch.js", include_str!("fetch.js"));
static EVENT_SOURCE: Library =
    Library::new("fetch/event_source.js", include_str!("event_source.js")).globals(&["EventSource"]);

// Native, so that a page that only checks for these loads nothing, and finds no polyfill.
static GLOBAL: &[Member] = &[method("fetch", 1, forward).promise()];
static NAVIGATOR: &[Member] = &[method("sendBeacon", 1, forward)];

fn forward(c: &Call) -> Result {
    c.call_library(&FETCH, c.member().name, &[c.value(0), c.value(1)])
}
