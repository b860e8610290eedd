//! Running the executable, and a site to log in to.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Reply, Server};

/// The executable, untouched by the developer's own settings.
pub fn unbrowser(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_unbrowser"));
    for (name, _) in std::env::vars() {
        if name.starts_with("UNBROWSER_") || name.to_uppercase().ends_with("_PROXY") {
            command.env_remove(name);
        }
    }
    command.args(args).stdin(Stdio::null());
    command
}

/// Standard output and standard error of a command that must succeed.
#[track_caller]
pub fn succeeds(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{errors}");
    (String::from_utf8(output.stdout).unwrap(), errors)
}

#[track_caller]
pub fn json_of(command: &mut Command) -> Value {
    serde_json::from_str(&succeeds(command).0).unwrap()
}

#[track_caller]
pub fn fails_with(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(1), &b""[..]), "{errors}");
    assert!(errors.starts_with("Error: ") && errors.contains(cause), "{errors}");
}

/// A server's first line on standard error, after the warning of a kernel that cannot confine it.
pub fn first_news(server: &mut Child) -> String {
    let mut lines = BufReader::new(server.stderr.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| !line.contains("--unconfined")).unwrap()
}

pub fn wait_until(mut condition: impl FnMut() -> bool) {
    for _ in 0..3_000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the condition never held");
}

/// A child that is killed when the test ends, however it ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A child that exchanges lines of JSON.
pub struct Peer {
    pub process: Running,
    output: BufReader<ChildStdout>,
}

impl Peer {
    pub fn start(command: &mut Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), process: Running(child) }
    }

    pub fn send(&mut self, line: impl std::fmt::Display) {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        self.receive()
    }
}

/// `params` with what a request of MCP 2026-07-28 must carry.
pub fn without_handshake(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    params
}

pub fn hello() -> Value {
    json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}})
}

/// The text blocks of an MCP tool result.
pub fn blocks(response: &Value) -> Vec<String> {
    let content = response["result"]["content"].as_array().unwrap_or_else(|| panic!("{response}"));
    content.iter().map(|block| block["text"].as_str().unwrap().to_owned()).collect()
}

/// The last thing that a note quotes: its cursor or its handle.
pub fn quoted(note: &str) -> &str {
    note.rsplit('"').nth(1).unwrap()
}

/// `/login?NAME` sets a cookie, every page's `h1` shows the cookies, and `/never` does not answer.
pub fn site() -> Server {
    Server::start(|request| match request.path() {
        "/login" => Reply::redirect(303, "/").header("Set-Cookie", &format!("user={}", request.query())),
        "/never" => Reply::never(),
        _ => Reply::html(format!(
            "<title>Home</title><h1>{}</h1>",
            request.header("cookie").unwrap_or("nobody")
        )),
    })
}
