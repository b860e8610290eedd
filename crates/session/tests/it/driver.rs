//! A session and a site, with short ways to use them.

use serde_json::{Value, json};
use testkit::{Reply, Server};
use unbrowser_session::{Config, Error, Session};

pub struct Driver {
    pub session: Session,
    pub site: Server,
}

impl Driver {
    pub fn new(site: Server) -> Self {
        Self::with(site, |_| {})
    }

    pub fn with(site: Server, adjust: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config::default();
        config.proxy = Some(String::new());
        config.brave_api_key = None;
        adjust(&mut config);
        Self { session: Session::new(config).unwrap(), site }
    }

    /// Opens `html` at `/`. Any other path answers with its method, target and body.
    pub fn on(html: &str) -> Self {
        let mut driver = Self::new(echo_site(html));
        driver.open("/");
        driver
    }

    /// As [`Driver::on`], with scripts.
    pub fn running(html: &str) -> Self {
        let mut driver = Self::new(echo_site(html));
        driver.call("navigate", json!({ "url": driver.site.url("/"), "exec_scripts": true }));
        driver
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, params: Value) -> Value {
        self.session.call(tool, params).unwrap().value
    }

    #[track_caller]
    pub fn fail(&mut self, tool: &str, params: Value) -> Error {
        self.session.call(tool, params).unwrap_err()
    }

    #[track_caller]
    pub fn open(&mut self, path: &str) -> Value {
        self.call("navigate", json!({ "url": self.site.url(path) }))
    }

    #[track_caller]
    pub fn find(&mut self, selector: &str) -> Value {
        self.call("query", json!({ "selector": selector }))[0]["ref"].clone()
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) -> Value {
        let reference = self.find(selector);
        self.call("click", json!({ "ref": reference }))
    }

    #[track_caller]
    pub fn text(&mut self, selector: &str) -> Value {
        self.call("text", json!({ "selector": selector }))
    }

    pub fn posts(&self) -> usize {
        self.site.requests().iter().filter(|request| request.method == "POST").count()
    }
}

pub fn echo_site(html: &str) -> Server {
    let html = html.to_owned();
    Server::start(move |request| match request.target.as_str() {
        "/" => Reply::html(html.clone()),
        target => {
            let line = format!("{} {target} {}", request.method, request.body_text());
            Reply::html(format!("<h1>Echo</h1><p>{}</p>", line.replace('&', "&amp;").replace('<', "&lt;")))
        }
    })
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in {text}");
}
