//! Loads a page from a loopback server, as a session would.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use dom::{Dom, RefCounter};
use net::{Client, Destination, Request};
use serde_json::Value;
use style::Styles;
use unbrowser_web::{Budget, Host, Limits, Scripts, THREAD_STACK_BYTES};

pub const LIMITS: Limits = Limits {
    heap_bytes: 256 << 20,
    requests: 500,
    frames: 32,
    workers: 8,
    storage_bytes: 5 << 20,
    nodes: 500_000,
    depth: 512,
};

pub fn budget() -> Budget {
    Budget { deadline: Instant::now() + Duration::from_secs(120), script_time: Duration::from_secs(60) }
}

pub struct Tab {
    pub scripts: Scripts,
    pub dom: Rc<RefCell<Dom>>,
}

impl Tab {
    pub fn open(url: &str) -> Self {
        Self::open_with(url, LIMITS, budget())
    }

    pub fn open_with(url: &str, limits: Limits, budget: Budget) -> Self {
        let client = Client::new(net::Config::default()).unwrap();
        let response = client
            .fetch(Request::get(url.parse().unwrap(), Destination::Document, self::budget().deadline))
            .unwrap();
        let mut dom = Dom::new(RefCounter::default());
        dom.info_mut(dom.document()).url = response.url.clone();
        let dom = Rc::new(RefCell::new(dom));
        let host = Host {
            client,
            storage: Default::default(),
            code_cache: Default::default(),
            limits,
            stylesheets: true,
            cancel: Default::default(),
        };
        let scripts =
            Scripts::new(host, dom.clone(), Rc::new(Styles::new()), response.as_initiator(), String::new());
        scripts.load(&String::from_utf8_lossy(&response.body), budget);
        Self { scripts, dom }
    }

    pub fn eval(&self, code: &str) -> Value {
        self.scripts.eval(code, budget()).unwrap()
    }
}

/// Runs `test` on a thread with the stack that scripts need.
pub fn on_page_thread<T: Send>(test: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(THREAD_STACK_BYTES).spawn_scoped(scope, test);
        thread.unwrap().join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
