//! Clients and pages that misbehave harm only themselves.

use serde_json::json;
use tungstenite::Message;

use super::Service;
use crate::support::{site, wait_until};

#[test]
fn rubbish_is_answered_and_the_connection_goes_on() {
    let service = Service::start(&[]);
    let mut client = service.open("");
    let deep = format!(r#"{{"id": 0, "method": "A.b", "params": {}"#, "[".repeat(100_000));
    for (message, code) in
        [("{", -32700), (&*deep, -32700), ("7", -32600), (r#"{"id": 0}"#, -32600), ("\0", -32700)]
    {
        client.socket.send(Message::text(message)).unwrap();
        assert_eq!(client.take(|message| message["error"].is_object())["error"]["code"], code);
    }
    client.fails("Page.captureScreenshot", json!({}), -32601, "'Page.captureScreenshot' wasn't found");
    let slow = json!({"offline": false, "latency": 0, "downloadThroughput": 1000, "uploadThroughput": -1});
    client.fails("Network.emulateNetworkConditions", slow, -32601, "a limit on throughput is not supported");
    let halves = r#"{"id": 99, "method": "A.\ud83d\ude00\ud83d\\ud83d"}"#;
    client.socket.send(Message::text(halves)).unwrap();
    assert_eq!(client.answer(99)["error"]["message"], "'A.😀\u{FFFD}\\ud83d' wasn't found");
    client.fails("nothing", json!({}), -32601, "wasn't found");
    client.fails("Runtime.evaluate", json!([1]), -32602, "expression is missing");
    client.fails("Page.navigate", json!({"url": 5}), -32602, "url");
    client.fails("DOM.describeNode", json!({"nodeId": u64::MAX}), -32000, "Could not find node");
    assert_eq!(client.eval("1 + 1"), 2);
}

#[test]
fn a_session_serves_only_its_own_connection() {
    let service = Service::start(&[]);
    let (owner, mut other) = (service.open(""), service.connect());
    other.fails("Target.detachFromTarget", json!({"sessionId": owner.session}), -32602, "No session");
    other.session = owner.session.clone();
    other.fails("Runtime.evaluate", json!({"expression": "1"}), -32001, "not found");
}

#[test]
fn a_huge_message_ends_only_its_connection() {
    let service = Service::start(&["--max-request-bytes", "1000"]);
    let (mut calm, mut loud) = (service.open(""), service.connect());
    loud.socket.send(Message::text("x".repeat(2000))).unwrap();
    let Ok(Message::Close(Some(frame))) = loud.socket.read() else { panic!("no closing frame") };
    assert!(frame.reason.contains("--max-request-bytes"));
    assert_eq!(calm.eval("1 + 1"), 2);
}

#[test]
fn a_client_that_stops_reading_is_dropped() {
    let service = Service::start(&["--script-eval-budget-ms", "100000"]);
    let (mut calm, mut deaf) = (service.connect(), service.open(""));
    let mut contexts = || calm.call("Target.getBrowserContexts", json!({}))["browserContextIds"].take();
    assert_ne!(contexts(), json!([]));
    deaf.call("Runtime.addBinding", json!({"name": "tell"}));
    deaf.send(
        "Runtime.evaluate",
        json!({"expression": "const text = 'x'.repeat(4e6); setInterval(() => tell(text))"}),
    );
    // Its context ends with its connection.
    wait_until(|| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        contexts() == json!([])
    });
}

#[test]
fn a_stuck_page_holds_up_no_other_and_can_be_closed() {
    let service = Service::start(&["--script-eval-budget-ms", "600000"]);
    let mut stuck = service.open("");
    let endless = stuck.send("Runtime.evaluate", json!({"expression": "for (;;);"}));
    assert_eq!(service.open(&site().url("/")).eval("document.title"), "Home");
    stuck.call("Page.close", json!({}));
    assert!(stuck.answer(endless)["error"].is_object());
}

#[test]
fn a_page_goes_on_after_a_limit_has_stopped_its_script() {
    let service = Service::start(&["--script-eval-budget-ms", "1000"]);
    let mut client = service.open("");
    client.fails("Runtime.evaluate", json!({"expression": "for (;;);"}), -32000, "--script-eval-budget-ms");
    assert_eq!(client.eval("1 + 1"), 2);
}

#[test]
fn what_a_client_left_waiting_goes_on_when_it_vanishes() {
    let (service, site) = (Service::start(&[]), site());
    let (mut first, mut second) = (service.connect(), service.connect());
    let target = first.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
    first.attach(&target);
    first.call("Page.enable", json!({}));
    first.call("Page.navigate", json!({"url": site.url("/")}));
    first.call("Fetch.enable", json!({}));
    first.send("Runtime.evaluate", json!({"expression": "window.got = fetch('/'); window.sure = confirm()"}));
    first.event("Fetch.requestPaused");
    first.event("Page.javascriptDialogOpening");
    second.attach(&target);
    drop(first);
    assert_eq!(second.eval("got.then(({status}) => [status, sure])"), json!([200, false]));
}
