//! Deadlines, cancellation and limits: each ends in a clear answer, and the session goes on.

use serde_json::json;
use testkit::{Reply, Server};
use unbrowser_session::ErrorKind;

use crate::driver::{Driver, assert_mentions, echo_site};

#[test]
fn a_page_over_the_node_limit_is_a_partial_result() {
    for exec_scripts in [false, true] {
        let mut page =
            Driver::with(echo_site(&"<p>word</p>".repeat(20_000)), |config| config.max_nodes = 1000);
        let nav = page.call("navigate", json!({ "url": page.site.url("/"), "exec_scripts": exec_scripts }));
        assert_eq!(nav["escalation"]["reason"], "partial_result");
        assert_mentions(&nav["escalation"]["evidence"], "--max-nodes");
    }
}

#[test]
fn a_built_in_that_never_returns_costs_the_page_but_not_the_cookies() {
    let site = Server::routes([("/", Reply::html("<h1>Home</h1>").header("set-cookie", "sid=1"))]);
    let mut page = Driver::with(site, |config| config.timeout_ms = 1000);
    page.open("/");
    let error =
        page.fail("eval", json!({ "code": "Array.prototype.lastIndexOf.call({ length: 2 ** 33 }, 1)" }));
    assert_eq!(error.kind(), ErrorKind::Timeout, "{error}");
    page.open("/");
    assert_eq!(page.site.last("/").header("cookie"), Some("sid=1"));
}

#[test]
fn a_cancelled_call_ends_and_the_next_one_runs() {
    let (arrived, arrival) = std::sync::mpsc::channel();
    let mut page = Driver::new(Server::start(move |request| match request.path() {
        "/slow" => arrived.send(()).map(|()| Reply::never()).unwrap(),
        _ => Reply::html("<h1>Home</h1>"),
    }));
    let canceller = page.session.canceller();
    std::thread::spawn(move || arrival.recv().map(|()| canceller.cancel()));
    assert_eq!(page.fail("navigate", json!({ "url": page.site.url("/slow") })).kind(), ErrorKind::Cancelled);
    assert_eq!(page.open("/")["status"], 200);
}
