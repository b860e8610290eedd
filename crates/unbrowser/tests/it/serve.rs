//! `serve` and `demo`, through plain HTTP.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{
    Running, blocks, fails_with, first_news, hello, quoted, site, unbrowser, wait_until, without_handshake,
};

struct Service {
    address: String,
    _process: Running,
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Answer {
    /// The body, or the one event of a stream that carries a message.
    fn json(&self) -> Value {
        let event =
            self.body.lines().find_map(|line| line.strip_prefix("data: ").filter(|data| !data.is_empty()));
        serde_json::from_str(event.unwrap_or(&self.body)).unwrap_or_else(|_| panic!("{}", self.body))
    }
}

impl Service {
    fn start(args: &[&str]) -> Self {
        let mut child =
            unbrowser(args).args(["--listen", "127.0.0.1:0"]).stderr(Stdio::piped()).spawn().unwrap();
        let line = first_news(&mut child);
        let address = line.split('/').nth(2).unwrap_or_else(|| panic!("{line}")).to_owned();
        Self { address, _process: Running(child) }
    }

    /// HTTP/1.0, so that the body is never chunked.
    fn send(&self, request: &str, headers: &[&str], body: &str) -> Answer {
        let mut head = format!("{request} HTTP/1.0\r\nContent-Length: {}\r\n", body.len());
        let host = format!("Host: {}", self.address);
        let defaults =
            ["Content-Type: application/json", "Accept: application/json, text/event-stream", &host];
        let own_host = headers.iter().any(|header| header.starts_with("Host:"));
        head.extend(
            headers.iter().chain(&defaults[..if own_host { 2 } else { 3 }]).flat_map(|line| [line, "\r\n"]),
        );
        let (mut stream, mut text) = (TcpStream::connect(&self.address).unwrap(), String::new());
        stream.write_all(format!("{head}\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Answer { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn post(&self, headers: &[&str], method: &str, params: Value) -> Answer {
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.send("POST /mcp", headers, &message.to_string())
    }

    /// Returns the header that names the new connection.
    fn connect(&self) -> String {
        let head = self.post(&[], "initialize", hello()).head;
        let header = head.lines().find(|line| line.starts_with("mcp-session-id")).unwrap().to_owned();
        let initialized = r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#;
        assert_eq!(self.send("POST /mcp", &[&header], initialized).status, 202);
        header
    }

    fn call_connected(&self, connection: &str, name: &str, arguments: Value) -> Vec<String> {
        blocks(&self.post(&[connection], "tools/call", json!({"name": name, "arguments": arguments})).json())
    }

    fn call(&self, name: &str, arguments: Value) -> Vec<String> {
        let headers =
            ["MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", &format!("Mcp-Name: {name}")];
        let params = without_handshake(json!({"name": name, "arguments": arguments}));
        blocks(&self.post(&headers, "tools/call", params).json())
    }

    fn sessions(&self) -> Value {
        self.send("GET /health", &[], "").json()["sessions"].take()
    }
}

#[test]
fn requests_need_the_token_a_known_host_and_origin_and_a_modest_size() {
    let flags =
        ["serve", "--token", "sesame", "--allow-origin", "https://app.test", "--max-request-bytes", "500"];
    let service = Service::start(&flags);
    let token = "Authorization: Bearer sesame";
    let status = |headers: &[&str]| service.post(headers, "initialize", hello()).status;
    assert_eq!([status(&[]), status(&["Authorization: Bearer sesam"]), status(&[token])], [401, 401, 200]);
    assert_eq!(status(&[token, "Origin: https://app.test"]), 200);
    assert_eq!(status(&[token, "Origin: https://app.test:8443"]), 403);
    assert_eq!(status(&[token, "Host: rebound.test"]), 403);
    assert_eq!(service.send("POST /mcp", &[token], &" ".repeat(501)).status, 413);
}

#[test]
fn unsafe_settings_are_refused() {
    fails_with(&mut unbrowser(&["serve", "--listen", "0.0.0.0:0"]), "UNBROWSER_TOKEN");
    fails_with(&mut unbrowser(&["serve", "--state", "s.json"]), "leave out --state");
}

#[test]
fn callers_reach_neither_private_addresses_nor_files() {
    let (site, service) = (site(), Service::start(&["serve"]));
    assert!(service.call("navigate", json!({"url": site.url("/")}))[0].ends_with("[blocked]"));
    assert!(service.call("state_export", json!({"path": "state.json"}))[0].ends_with("[blocked]"));
    assert_eq!((site.targets().len(), service.sessions()), (0, json!(0)));
    assert_eq!(service.post(&["Origin: http://localhost"], "initialize", hello()).status, 403);
}

#[test]
fn connections_are_apart_capped_and_end_their_sessions() {
    let (site, service) = (site(), Service::start(&["serve", "--allow-private", "--max-sessions", "2"]));
    let (ann, bob) = (service.connect(), service.connect());
    assert_eq!(service.post(&[], "initialize", hello()).status, 503);
    service.call_connected(&ann, "navigate", json!({"url": site.url("/login?ann"), "session": "main"}));
    assert_eq!(service.call_connected(&bob, "cookies_get", json!({"session": "main"})), ["[]"]);
    assert!(service.call_connected(&ann, "cookies_get", json!({"session": "main"}))[0].contains("ann"));
    assert!(service.call("cookies_get", json!({}))[0].contains("--max-sessions"));

    assert_eq!(service.send("DELETE /mcp", &[&ann], "").status, 204);
    wait_until(|| service.sessions() == 1);
}

#[test]
fn a_handle_is_the_only_way_back_to_a_session() {
    let (site, service) = (site(), Service::start(&["serve", "--allow-private"]));
    let first = service.call("navigate", json!({"url": site.url("/login?ann")}));
    let handle = quoted(first.last().unwrap());
    assert_eq!(service.call("text", json!({"selector": "h1", "session": handle})), [r#""user=ann""#]);
    assert_eq!(service.call("cookies_get", json!({}))[0], "[]");
    assert!(service.call("cookies_get", json!({"session": "main"}))[0].contains("unknown"));
}

#[test]
fn one_shot_calls_give_way_to_each_other_and_not_to_a_session_in_use() {
    let service = Service::start(&["serve", "--max-sessions", "2"]);
    let first = service.call("cookies_get", json!({}));
    let in_use = json!({"session": quoted(first.last().unwrap())});
    for _ in 0..4 {
        assert_eq!(service.call("cookies_get", in_use.clone()), ["[]"]);
        assert_eq!(service.call("cookies_get", json!({}))[0], "[]");
    }
}

#[test]
fn an_idle_session_expires() {
    let service = Service::start(&["serve", "--idle-ms", "100"]);
    let first = service.call("cookies_get", json!({}));
    wait_until(|| service.sessions() == 0);
    assert!(service.call("cookies_get", json!({"session": quoted(&first[1])}))[0].contains("--idle-ms"));
}

#[test]
fn the_demo_gives_each_sample_its_verdict() {
    let demo = Service::start(&["demo"]);
    let inspect = |path| demo.send(&format!("GET /sources/{path}"), &[], "").json();
    let verdicts =
        ["0", "1", "2", "2?scripts=true", "3"].map(|path| inspect(path)["escalation"]["reason"].take());
    assert_eq!(json!(verdicts), json!([null, null, "thin_shell", null, "challenge"]));
    assert!(inspect("2?scripts=true")["markdown"].as_str().unwrap().contains("Kittiwake"));
    assert_eq!(demo.send("GET /sources/4", &[], "").status, 404);
    assert_eq!(demo.send("GET /", &["Host: rebound.test"], "").status, 403);
}

#[test]
fn the_demo_keeps_no_cookies_and_refuses_private_sources() {
    let site = site();
    let sources = ["demo", "--source", &site.url("/login?ann"), "--source", &site.url("/")];
    assert_eq!(Service::start(&sources).send("GET /sources/1", &[], "").status, 502);
    let demo = Service::start(&[&sources[..], &["--allow-private"]].concat());
    assert!(demo.send("GET /sources/0", &[], "").body.contains("user=ann"));
    assert!(demo.send("GET /sources/1", &["Cookie: user=me"], "").body.contains("nobody"));
}
