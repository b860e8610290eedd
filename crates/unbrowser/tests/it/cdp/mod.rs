//! `cdp`, through plain HTTP and WebSockets. The drivers' own checks are in `conformance/cdp`.

mod door;
mod misbehaving;
mod pages;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::support::{Running, first_news, unbrowser};

struct Service {
    address: String,
    process: Running,
}

impl Service {
    fn start(args: &[&str]) -> Self {
        Self::run(unbrowser(&["cdp"]).args(args))
    }

    fn run(command: &mut Command) -> Self {
        let mut child = command.args(["--listen", "127.0.0.1:0"]).stderr(Stdio::piped()).spawn().unwrap();
        let line = first_news(&mut child);
        let address =
            line.split(['/', '"']).find(|part| part.starts_with("127.")).unwrap_or_else(|| panic!("{line}"));
        Self { address: address.to_owned(), process: Running(child) }
    }

    fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream
    }

    /// The status and the body. `headers` may name another `Host`.
    fn http(&self, request: &str, headers: &[&str]) -> (u16, String) {
        let host = format!("Host: {}", self.address);
        let host = (!headers.iter().any(|header| header.starts_with("Host:"))).then_some(&*host);
        let head: String = headers.iter().copied().chain(host).flat_map(|line| [line, "\r\n"]).collect();
        let (mut stream, mut text) = (self.stream(), String::new());
        write!(stream, "{request} HTTP/1.0\r\n{head}\r\n").unwrap();
        stream.read_to_string(&mut text).unwrap();
        (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    /// Fails with the status that refused it.
    fn try_connect(&self, headers: &[(&'static str, &str)]) -> Result<Client, u16> {
        use tungstenite::client::IntoClientRequest;
        let mut request = format!("ws://{}/devtools/browser", self.address).into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        match tungstenite::client(request, self.stream()) {
            Ok((socket, _)) => Ok(Client { socket, session: Value::Null, last_id: 0, unread: Vec::new() }),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(answer))) => {
                Err(answer.status().as_u16())
            }
            Err(error) => panic!("{error}"),
        }
    }

    fn connect(&self) -> Client {
        self.try_connect(&[]).unwrap()
    }

    /// A client whose commands go to a page in a context of its own.
    fn open(&self, url: &str) -> Client {
        let mut client = self.connect();
        let context = client.call("Target.createBrowserContext", json!({"disposeOnDetach": true}));
        let params = json!({"url": "about:blank", "browserContextId": context["browserContextId"]});
        let target = client.call("Target.createTarget", params)["targetId"].take();
        client.attach(&target);
        client.call("Page.enable", json!({}));
        if !url.is_empty() {
            client.call("Page.navigate", json!({"url": url}));
            client.event("Page.loadEventFired");
        }
        client
    }
}

struct Client {
    socket: WebSocket<TcpStream>,
    session: Value,
    last_id: u64,
    unread: Vec<Value>,
}

impl Client {
    fn attach(&mut self, target: &Value) {
        self.session =
            self.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"]
                .take();
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let command =
            json!({"id": self.last_id, "method": method, "params": params, "sessionId": self.session});
        self.socket.send(Message::text(command.to_string())).unwrap();
        self.last_id
    }

    /// The first message that is wanted. The others are kept.
    fn take(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            self.unread.push(serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap());
        }
    }

    fn answer(&mut self, id: u64) -> Value {
        self.take(|message| message["id"] == id)
    }

    fn event(&mut self, method: &str) -> Value {
        self.take(|message| message["method"] == method)["params"].take()
    }

    #[track_caller]
    fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut answer = self.answer(id);
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    #[track_caller]
    fn fails(&mut self, method: &str, params: Value, code: i32, cause: &str) {
        let id = self.send(method, params);
        let error = self.answer(id)["error"].take();
        assert!(
            error["code"] == code && error["message"].as_str().unwrap().contains(cause),
            "{method}: {error}"
        );
    }

    #[track_caller]
    fn eval(&mut self, code: &str) -> Value {
        self.eval_in(&Value::Null, code)
    }

    #[track_caller]
    fn eval_in(&mut self, context: &Value, code: &str) -> Value {
        let params =
            json!({"expression": code, "contextId": context, "returnByValue": true, "awaitPromise": true});
        let mut outcome = self.call("Runtime.evaluate", params);
        assert!(outcome["exceptionDetails"].is_null(), "{outcome}");
        outcome["result"]["value"].take()
    }
}
