//! `fetch` and its classes, `navigator.sendBeacon` and `EventSource`.

mod network;

use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .libraries(&[&network::NETWORK, &HEADERS, &BODY, &REQUEST, &RESPONSE, &FETCH, &EVENT_SOURCE])
    .partials(&[("WindowOrWorkerGlobalScope", GLOBAL), ("Navigator", NAVIGATOR)]);

static HEADERS: Library = library!("fetch/headers.js").globals(&["Headers"]);
static BODY: Library = library!("fetch/body.js");
static REQUEST: Library = library!("fetch/request.js").globals(&["Request"]);
static RESPONSE: Library = library!("fetch/response.js").globals(&["Response"]);
static FETCH: Library = library!("fetch/fetch.js");
static EVENT_SOURCE: Library = library!("fetch/event_source.js").globals(&["EventSource"]);

// Native, so that a page that only checks for these loads nothing, and finds no polyfill.
static GLOBAL: &[Member] = &[method("fetch", 1, forward).promise()];
static NAVIGATOR: &[Member] = &[method("sendBeacon", 1, forward)];

fn forward(c: &Call) -> Result {
    c.call_library(&FETCH, c.member().name, &[c.value(0), c.value(1)])
}
