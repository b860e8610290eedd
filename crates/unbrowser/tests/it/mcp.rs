//! MCP on standard input and output.

use serde_json::{Value, json};
use testkit::{Reply, Server};

use crate::support::{Peer, blocks, hello, quoted, site, unbrowser, wait_until, without_handshake};

fn connect(flags: &[&str]) -> Peer {
    let mut mcp = Peer::start(unbrowser(&["--mcp"]).args(flags));
    assert_eq!(mcp.request("initialize", hello())["result"]["serverInfo"]["name"], "unbrowser");
    mcp
}

fn call(mcp: &mut Peer, name: &str, arguments: Value) -> Vec<String> {
    blocks(&mcp.request("tools/call", json!({"name": name, "arguments": arguments})))
}

fn parse(block: &str) -> Value {
    serde_json::from_str(block).unwrap()
}

fn listed(mcp: &mut Peer, params: Value) -> Vec<Value> {
    mcp.request("tools/list", params)["result"]["tools"].as_array().unwrap().clone()
}

#[test]
fn tool_lists_stay_small() {
    for (profile, most) in
        [("agent", 6_000), ("full", 28_000), ("core", 7_000), ("minimal", 2_500), ("smart", 2_500)]
    {
        let bytes = json!(listed(&mut connect(&["--mcp-profile", profile]), json!({}))).to_string().len();
        assert!(bytes <= most, "{profile} is {bytes} bytes");
    }
}

#[test]
fn help_adds_tools_only_where_the_revision_allows() {
    let mut mcp = connect(&["--mcp-profile", "minimal"]);
    let asking = json!({"name": "help", "arguments": {"topic": "click"}});
    assert_eq!(mcp.request("tools/call", asking)["method"], "notifications/tools/list_changed");
    assert_eq!(parse(&blocks(&mcp.receive())[0])["profile"], "minimal");
    assert_eq!(listed(&mut mcp, json!({})).last().unwrap()["name"], "click");
    assert_eq!(listed(&mut mcp, without_handshake(json!({}))).len(), 4);
}

#[test]
fn untidy_hosts_are_understood() {
    let site = site();
    let mut mcp = Peer::start(&mut unbrowser(&["--mcp"]));
    mcp.send(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
    mcp.send("{bad");
    assert_eq!(mcp.receive()["error"]["code"], -32700);
    assert_eq!(call(&mut mcp, "cookies_get", Value::Null), ["[]"]);
    let quoted = json!({"url": site.url("/"), "include_ascii": "true", "cursor": "", "max_tokens": "2000"});
    assert!(parse(&call(&mut mcp, "navigate", quoted)[0])["blockmap"]["ascii"].is_string());
}

#[test]
fn named_sessions_have_their_own_cookies_and_a_cap() {
    let (site, mut mcp) = (site(), connect(&["--max-sessions", "3"]));
    for user in ["ann", "bob"] {
        call(&mut mcp, "navigate", json!({"url": site.url(&format!("/login?{user}")), "session": user}));
    }
    assert_eq!(call(&mut mcp, "text", json!({"selector": "h1", "session": "ann"})), [r#""user=ann""#]);
    assert_eq!(call(&mut mcp, "cookies_get", json!({})), ["[]"]);
    assert!(call(&mut mcp, "cookies_get", json!({"session": "cy"}))[0].contains("--max-sessions"));
}

#[test]
fn a_cancelled_call_ends_unanswered_and_holds_up_no_other_session() {
    let (site, mut mcp) = (site(), connect(&["--timeout-ms", "600000"]));
    let params = json!({"name": "navigate", "arguments": {"url": site.url("/never")}});
    mcp.send(json!({"jsonrpc": "2.0", "id": "slow", "method": "tools/call", "params": params}));
    wait_until(|| !site.targets().is_empty());
    assert_eq!(call(&mut mcp, "cookies_get", json!({"session": "other"})), ["[]"]);
    mcp.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "slow"}}));
    assert_eq!(parse(&call(&mut mcp, "navigate", json!({"url": site.url("/")}))[0])["status"], 200);
}

#[test]
fn files_are_off_without_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let export = json!({"path": folder.path().join("state.json")});
    assert!(call(&mut connect(&[]), "state_export", export.clone())[0].contains("--files"));
    call(&mut connect(&["--files", folder.path().to_str().unwrap()]), "state_export", export);
    assert!(folder.path().join("state.json").exists());
}

#[test]
fn cursors_lead_through_a_long_list() {
    let links: String = (0..1_000).map(|n| format!("<a href=/{n}>{n}</a>")).collect();
    let (site, mut mcp) = (Server::routes([("/", Reply::html(links))]), connect(&[]));
    call(&mut mcp, "navigate", json!({"url": site.url("/")}));
    let (mut texts, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(next) = cursor {
        let reply = call(&mut mcp, "query", json!({"selector": "a", "cursor": next}));
        assert!(reply.concat().len() <= 14_000);
        texts.extend(parse(&reply[0]).as_array().unwrap().iter().map(|link| link["text"].clone()));
        cursor = reply.get(1).map(|note| quoted(note).to_owned());
    }
    assert_eq!(texts, (0..1_000).map(|n| n.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_navigation_is_brief_and_its_cursor_loads_nothing() {
    let options: String = (0..200).map(|n| format!("<option>Country {n}")).collect();
    let stories: String =
        (0..100).map(|n| format!("<h2><a href=/story/{n}>The story numbered {n}</a></h2>")).collect();
    let login =
        "<form method=post><input name=user><input name=secret type=password><button>Go</button></form>";
    let page = format!("<form><select name=land>{options}</select></form><main>{stories}{login}</main>");
    let (site, mut mcp) = (Server::routes([("/", Reply::html(page))]), connect(&[]));

    let reply = call(&mut mcp, "navigate", json!({"url": site.url("/")}));
    assert!(reply.concat().len() < 5_000, "{reply:?}");
    let blockmap = &parse(&reply[0])["blockmap"];
    assert_eq!(blockmap["interactives"]["forms"][1]["controls"][1]["name"], "secret");
    assert_eq!(blockmap["headings"][0]["text"], "The story numbered 0");

    let whole = call(&mut mcp, "navigate", json!({"url": site.url("/"), "cursor": quoted(&reply[1])}));
    assert_eq!(parse(&whole[0])["blockmap"]["headings"].as_array().unwrap().len(), 20);
    assert_eq!(site.targets(), ["/"]);
}

#[test]
fn markdown_is_plain_text_and_advice_is_a_second_block() {
    let (site, mut mcp) = (site(), connect(&[]));
    call(&mut mcp, "navigate", json!({"url": site.url("/")}));
    assert!(call(&mut mcp, "read", json!({}))[0].starts_with("# "));
    let missed = call(&mut mcp, "query", json!({"selector": ".none"}));
    assert_eq!((missed[0].as_str(), missed.len()), ("[]", 2));
}

#[test]
fn empty_arguments_are_left_out_and_unknown_ones_reported() {
    let (site, mut mcp) = (site(), connect(&["--mcp-profile", "agent"]));
    let view =
        call(&mut mcp, "navigate", json!({"url": site.url("/login?ann"), "query": "", "max_tokens": 0}));
    assert!(view[0].starts_with("200 ") && view[0].contains("# user=ann") && view.len() == 1, "{view:?}");
    let read = call(&mut mcp, "read", json!({"url": "", "ref": "", "colour": "red"}));
    assert!(read[0].contains("user=ann") && read[1].contains(r#""colour" was ignored"#), "{read:?}");
}
