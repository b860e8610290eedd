//! JSON-RPC on standard input and output.

use serde_json::json;
use testkit::{Reply, Server};

use crate::support::{Peer, site, unbrowser};

#[test]
fn bad_lines_are_answered_and_the_session_survives() {
    let site = site();
    let mut rpc = Peer::start(&mut unbrowser(&["--max-request-bytes", "200"]));
    rpc.request("navigate", json!({"url": site.url("/login?ann")}));

    let too_long = rpc.request("query", json!({"selector": "a".repeat(300)}));
    assert_eq!(too_long["error"]["data"]["kind"], "too_large");
    rpc.send("[]");
    assert_eq!(rpc.receive()["error"]["code"], -32700);
    assert!(rpc.request("qeury", json!({}))["error"]["message"].as_str().unwrap().contains("`query`"));

    rpc.send(r#"{"method": "text", "params": {"selector": "h1"}}"#);
    assert_eq!(rpc.receive(), json!({"id": null, "result": "user=ann"}));
    assert_eq!(rpc.request("close", json!({}))["result"], "bye");
    assert!(rpc.process.0.wait().unwrap().success());
}

#[test]
fn results_are_never_cut() {
    let site = Server::routes([("/", Reply::html("<a href=/x>A link</a>".repeat(2_000)))]);
    let mut rpc = Peer::start(&mut unbrowser(&[]));
    rpc.request("navigate", json!({"url": site.url("/")}));
    assert_eq!(rpc.request("query", json!({"selector": "a"}))["result"].as_array().unwrap().len(), 2_000);
}
