//! Hands each call to the page thread, and holds it to its deadline.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Canceller, GRACE, Host, LOSS, Setup, overran};
use crate::context::Context;
use crate::dispatch::dispatch;
use crate::error::{Error, ErrorKind, Result};
use crate::reply::Reply;
use crate::tools::Tool;

/// How often a waiting call looks whether it was cancelled.
const CANCEL_POLL: Duration = Duration::from_millis(100);

pub(crate) struct ThreadHost {
    setup: Setup,
    thread: Option<PageThread>,
    /// The current page thread's flag. An abandoned thread keeps its own, raised for good.
    cancelled: Arc<Mutex<Arc<AtomicBool>>>,
}

impl Host for ThreadHost {
    fn run(&mut self, tool: &'static Tool, params: Value) -> Result<Reply> {
        let thread = match self.thread.take() {
            Some(thread) => thread,
            None => {
                let cancelled = Arc::<AtomicBool>::default();
                *self.cancelled.lock().unwrap_or_else(PoisonError::into_inner) = cancelled.clone();
                PageThread::start(self.setup.clone(), cancelled)?
            }
        };
        thread.cancelled.store(false, Ordering::Relaxed);
        let deadline = Instant::now() + self.setup.config.timeout();
        match thread.ask(Job { tool, params, deadline }) {
            Some(outcome) => {
                self.thread = Some(thread);
                outcome
            }
            None => Err(self.abandon(&thread, tool)),
        }
    }

    fn canceller(&self) -> Canceller {
        let (cancelled, client) = (self.cancelled.clone(), self.setup.profile.client.clone());
        Canceller::new(move || {
            cancelled.lock().unwrap_or_else(PoisonError::into_inner).store(true, Ordering::Relaxed);
            client.abort_all();
        })
    }
}

impl ThreadHost {
    pub fn new(setup: Setup) -> Self {
        Self { setup, thread: None, cancelled: Arc::default() }
    }

    /// Whether the latest call left its thread behind, perhaps still running.
    pub fn gave_up(&self) -> bool {
        self.thread.is_none()
    }

    /// A thread cannot be killed. It is told to stop, and the next call gets a new one.
    fn abandon(&mut self, thread: &PageThread, tool: &Tool) -> Error {
        let was_cancelled = thread.cancelled.swap(true, Ordering::Relaxed);
        self.setup.profile.client.abort_all();
        match was_cancelled {
            true => Error::new(ErrorKind::Cancelled, format!("{} was cancelled; {LOSS}", tool.name)),
            false => overran(tool, &self.setup.config),
        }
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
    fn start(Setup { config, profile, secrets }: Setup, cancelled: Arc<AtomicBool>) -> Result<Self> {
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
