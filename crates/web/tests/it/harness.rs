//! Loads a page from a loopback server, as a tab would.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use browsing::{
    Action, Event, Frame, FrameTree, Happening, Limits, Report, Request, ScriptMode, Source, UserAgent, Visit,
};
use dom::{Activation, Dom, InputError, RefCounter};
use net::{Client, Destination};
use serde_json::Value;
use style::Styles;
use unbrowser_web::{Host, Patience, ScriptError, Scripts, THREAD_STACK_BYTES};

pub const SCRIPT_TIME: Duration = Duration::from_secs(60);
pub const LIMITS: Limits = Limits {
    heap_bytes: 256 << 20,
    requests: 500,
    frames: 32,
    workers: 8,
    storage_bytes: 5 << 20,
    nodes: 500_000,
    depth: 512,
    tabs: 4,
};

pub struct Tab {
    pub scripts: Scripts,
    pub dom: Rc<RefCell<Dom>>,
    /// The debug form of each event so far.
    pub events: Rc<RefCell<Vec<String>>>,
    tree: Rc<FrameTree>,
    frame: Rc<Frame>,
}

impl Tab {
    pub fn open(url: &str) -> Self {
        Self::open_with(url, LIMITS, SCRIPT_TIME)
    }

    pub fn open_with(url: &str, limits: Limits, script_time: Duration) -> Self {
        let client = Client::new(net::Config::default()).unwrap();
        let agent = Rc::new(UserAgent::new(client, limits, |_, _, _| {}, Default::default()));
        agent.deadline.set(Instant::now() + Duration::from_secs(600));
        let events = Rc::<RefCell<Vec<String>>>::default();
        let heard = events.clone();
        agent.events.subscribe(move |Event { what, .. }| {
            if matches!(
                what,
                Happening::Dialog(_) | Happening::Request(_) | Happening::Data(_) | Happening::Console { .. }
            ) {
                heard.borrow_mut().push(format!("{what:?}"));
            }
        });
        let visit = Visit::to(url.parse().unwrap(), ScriptMode::On);
        let response =
            agent.client.fetch(visit.request(Destination::Document, agent.deadline.get()).unwrap()).unwrap();
        let (source, tree) = (Source::new(&agent, visit, response), FrameTree::new(agent.clone()));
        let (frame, mut dom) = (tree.add_top(agent.new_tab(None), None), Dom::new(RefCounter::default()));
        let document = dom.document();
        tree.commit(&mut dom, &frame, document, &source, true);
        let dom = Rc::new(RefCell::new(dom));
        let host = Host { agent, storage: Default::default(), code_cache: Default::default() };
        let scripts = Scripts::new(host, dom.clone(), Rc::new(Styles::new()), tree.clone());
        scripts.allow(script_time);
        scripts.load(&frame, &source.body);
        scripts.settle(&mut Patience::for_load(), &mut || false);
        scripts.finish_loading(&frame);
        Self { scripts, dom, events, tree, frame }
    }

    pub fn try_eval(&self, code: &str) -> Result<Value, ScriptError> {
        self.scripts.allow(SCRIPT_TIME);
        let evaluation = self.scripts.start_evaluation(&self.frame, code).unwrap();
        if evaluation.is_pending() {
            self.scripts
                .settle(&mut Patience::for_everything(2 * SCRIPT_TIME), &mut || !evaluation.is_pending());
        }
        self.scripts.finish_evaluation(evaluation)
    }

    pub fn eval(&self, code: &str) -> Value {
        self.try_eval(code).unwrap()
    }

    pub fn perform(&self, action: Action) -> Result<Activation, InputError> {
        self.scripts.allow(SCRIPT_TIME);
        self.tree.agent.user.set_acting(true);
        let activation = self.scripts.perform(action);
        self.scripts.settle(&mut Patience::for_action(), &mut || false);
        activation
    }

    pub fn report(&self) -> Report {
        self.frame.tab.report().clone()
    }

    /// Where the page has asked to go.
    pub fn take_visit(&self) -> Option<Visit> {
        let Request::Load(_, visit) = self.tree.take_request()? else { return None };
        Some(*visit)
    }
}

/// Runs `test` on a thread with the stack that scripts need.
pub fn on_page_thread<T: Send>(test: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(THREAD_STACK_BYTES).spawn_scoped(scope, test);
        thread.unwrap().join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
