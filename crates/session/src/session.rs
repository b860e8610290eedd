//! The caller's side of a session: hands each call to the page thread and holds it to its deadline.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::config::Config;
use crate::context::Context;
use crate::dispatch::dispatch;
use crate::error::{Error, ErrorKind, Result};
use crate::reply::Reply;
use crate::secrets::Secrets;
use crate::state::StateFile;
use crate::tools::{self, Tool};

/// After the deadline, how long the page thread has to answer by itself and so keep its page.
const GRACE: Duration = Duration::from_millis(1000);
/// How often a waiting call looks whether it was cancelled.
const CANCEL_POLL: Duration = Duration::from_millis(100);

/// Cookies, storage and tabs. Calls run one at a time.
pub struct Session {
    config: Arc<Config>,
    profile: tab::Profile,
    secrets: Secrets,
    state_file: Option<StateFile>,
    thread: Option<PageThread>,
    canceller: Canceller,
}

/// Ends a session's running call from another thread.
#[derive(Clone)]
pub struct Canceller {
    /// The current page thread's flag. An abandoned thread keeps its own, raised for good.
    flag: Arc<Mutex<Arc<AtomicBool>>>,
    client: net::Client,
}

impl Canceller {
    /// Makes the running call, if any, fail with [`ErrorKind::Cancelled`].
    pub fn cancel(&self) {
        self.current().store(true, Ordering::Relaxed);
        self.client.abort_all();
    }

    fn current(&self) -> std::sync::MutexGuard<'_, Arc<AtomicBool>> {
        self.flag.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

impl Session {
    /// Starts a session, loading [`Config::state`] if that file exists.
    pub fn new(config: Config) -> std::result::Result<Self, Error> {
        let profile = config.profile()?;
        let secrets = config.secrets.as_deref().map(Secrets::load).transpose()?.unwrap_or_default();
        let state_file = config.state.as_deref().map(|path| StateFile::open(path, &profile)).transpose()?;
        let canceller = Canceller { flag: Arc::default(), client: profile.client.clone() };
        Ok(Self { config: Arc::new(config), profile, secrets, state_file, thread: None, canceller })
    }

    /// Runs the tool `name`. `params` is a JSON object, or null for none.
    ///
    /// Returns within [`Config::timeout_ms`] and a second of grace, whatever the page does.
    pub fn call(&mut self, name: &str, params: Value) -> std::result::Result<Reply, Error> {
        let mut outcome = self.run(tools::tool(name)?, params);
        // Even a failed call may have been given cookies on its way.
        if let Some(file) = &mut self.state_file {
            file.save_if_changed(&self.profile);
            match (&mut outcome, file.take_warning()) {
                (Ok(reply), Some(warning)) => reply.warn(warning),
                (Err(error), Some(warning)) => {
                    *error = error.clone().map_message(|cause| format!("{cause}\n{warning}"))
                }
                (_, None) => {}
            }
        }
        outcome
    }

    /// A handle that cancels this session's calls.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    fn run(&mut self, tool: &'static Tool, params: Value) -> Result<Reply> {
        let thread = match self.thread.take() {
            Some(thread) => thread,
            None => PageThread::start(
                self.config.clone(),
                self.profile.clone(),
                self.secrets.clone(),
                self.canceller.current().clone(),
            )?,
        };
        thread.cancelled.store(false, Ordering::Relaxed);
        let deadline = Instant::now() + self.config.timeout();
        match thread.ask(Job { tool, params, deadline }) {
            Some(outcome) => {
                self.thread = Some(thread);
                outcome
            }
            None => Err(self.abandon(&thread, tool)),
        }
    }

    /// A thread cannot be killed. It is told to stop, and the next call gets a new one.
    fn abandon(&mut self, thread: &PageThread, tool: &Tool) -> Error {
        let was_cancelled = thread.cancelled.swap(true, Ordering::Relaxed);
        self.profile.client.abort_all();
        *self.canceller.current() = Arc::default();
        let loss = "the tabs were closed, and cookies and storage are kept";
        if was_cancelled {
            return Error::new(ErrorKind::Cancelled, format!("{} was cancelled; {loss}", tool.name));
        }
        let limit = self.config.timeout().as_millis();
        Error::new(ErrorKind::Timeout, format!("{} took over {limit} ms (--timeout-ms); {loss}", tool.name))
    }
}

struct Job {
    tool: &'static Tool,
    params: Value,
    deadline: Instant,
}

/// The thread that owns the page. It ends when this handle is dropped.
struct PageThread {
    jobs: Sender<Job>,
    outcomes: Receiver<Result<Reply>>,
    cancelled: Arc<AtomicBool>,
}

impl PageThread {
    fn start(
        config: Arc<Config>,
        profile: tab::Profile,
        secrets: Secrets,
        cancelled: Arc<AtomicBool>,
    ) -> Result<Self> {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let (outbox, outcomes) = mpsc::channel();
        let flag = cancelled.clone();
        let serve = move || {
            let mut cx = Context::new(config, profile, secrets, flag);
            for job in inbox {
                let outcome =
                    catch_unwind(AssertUnwindSafe(|| dispatch(&mut cx, job.tool, job.params, job.deadline)));
                if outbox
                    .send(outcome.unwrap_or_else(|panic| Err(describe_panic(job.tool, &*panic))))
                    .is_err()
                {
                    break;
                }
            }
        };
        std::thread::Builder::new()
            .name("page".into())
            .stack_size(tab::THREAD_STACK_BYTES)
            .spawn(serve)
            .map_err(|cause| {
                Error::new(ErrorKind::Internal, format!("cannot start the page thread: {cause}"))
            })?;
        Ok(Self { jobs, outcomes, cancelled })
    }

    /// `None` when the thread did not answer in time.
    fn ask(&self, job: Job) -> Option<Result<Reply>> {
        let mut give_up = job.deadline + GRACE;
        self.jobs.send(job).ok()?;
        while let Some(left) = give_up.checked_duration_since(Instant::now()) {
            match self.outcomes.recv_timeout(left.min(CANCEL_POLL)) {
                Ok(outcome) => return Some(outcome),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) if self.cancelled.load(Ordering::Relaxed) => {
                    give_up = give_up.min(Instant::now() + GRACE);
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        None
    }
}

fn describe_panic(tool: &Tool, panic: &(dyn std::any::Any + Send)) -> Error {
    let cause =
        panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    Error::new(
        ErrorKind::Internal,
        format!("{} met a bug in unbrowser: {}", tool.name, cause.unwrap_or("a panic")),
    )
}
