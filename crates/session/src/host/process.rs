//! Hands each call to a page process, and replaces one that has crashed or is stuck.

use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::Value;

use super::loan::Lender;
use super::wire::{self, Call, Changes, Done, Order, Start};
use super::{Canceller, GRACE, Host, LOSS, PAGE_PROCESS_ARGUMENT, Setup, overran, services};
use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use crate::reply::{self, Reply};
use crate::tools::Tool;

/// The child gives up on its page thread by itself. One that is this much later still is killed.
const PATIENCE: Duration = Duration::from_millis(900);
const PIPE_BYTES: usize = 64 << 10;

/// The variables that a child is given, by how their names start in upper case. Others may hold the user's keys.
const VARIABLES: &[&str] = &[
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "REQUEST_METHOD",
    "SSL_CERT_",
    "BRAVE_",
    // To tell whether a Chrome is at hand.
    "PATH",
    "TZ",
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
];

pub(crate) struct ProcessHost {
    program: PathBuf,
    setup: Setup,
    process: Option<Process>,
    /// The way to the latest child, for cancellers.
    orders: Arc<Mutex<Option<Sender<Order>>>>,
    lender: Lender,
}

impl ProcessHost {
    pub fn new(program: PathBuf, setup: Setup) -> Result<Self> {
        let mut host = Self {
            lender: Lender::new(&setup.config),
            program,
            setup,
            process: None,
            orders: Arc::default(),
        };
        // The child is then ready by the first call. A crawler's session may never get one.
        if host.setup.config.crawler.is_none() {
            host.process = Some(host.start()?);
        }
        Ok(host)
    }

    fn start(&self) -> Result<Process> {
        let process = Process::start(&self.program, &self.setup, &self.lender).map_err(|cause| {
            let program = self.program.display();
            Error::new(ErrorKind::Internal, format!("cannot start {program} to run pages in: {cause}"))
        })?;
        *self.orders.lock().unwrap_or_else(PoisonError::into_inner) = Some(process.orders.clone());
        Ok(process)
    }

    fn ask(&mut self, mut process: Process, tool: &Tool, params: Value) -> Result<Reply> {
        let (config, name) = (&self.setup.config, tool.name);
        self.lender.note_call(&params);
        let step = config.crawler.as_ref().map(net::Crawler::step);
        drop(process.orders.send(Order::Call(Call { tool: name.into(), params, step })));
        let done = match process.results.recv_timeout(config.timeout() + GRACE + PATIENCE) {
            Ok(done) => done?,
            Err(RecvTimeoutError::Timeout) => return Err(overran(tool, config)),
            Err(RecvTimeoutError::Disconnected) => {
                let message = format!("{name} did not finish: {}; {LOSS}", process.end());
                return Err(Error::new(ErrorKind::Crashed, message));
            }
        };
        config.crawler.as_ref().zip(done.step).into_iter().for_each(|(crawler, step)| crawler.set_step(step));
        self.process = Some(process).filter(|_| !done.is_last);
        serde_json::from_str(done.outcome.get()).map_err(|cause| {
            Error::new(
                ErrorKind::TooLarge,
                format!("{name} ran, but its result is nested too deep ({cause})"),
            )
        })?
    }
}

impl Host for ProcessHost {
    fn run(&mut self, tool: &'static Tool, params: Value) -> Result<Reply> {
        let ended = match self.process.as_ref().map(|process| process.results.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => None,
            Some(Ok(Err(failure))) => {
                self.process = None;
                return Err(failure);
            }
            Some(_) => self.process.take().map(|mut process| process.end()),
        };
        let process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let mut outcome = self.ask(process, tool, params);
        ended.inspect(|cause| reply::warn(&mut outcome, &format!("Before this call, {cause}; {LOSS}.")));
        outcome
    }

    fn canceller(&self) -> Canceller {
        let orders = self.orders.clone();
        Canceller::new(move || {
            if let Some(orders) = &*orders.lock().unwrap_or_else(PoisonError::into_inner) {
                drop(orders.send(Order::Cancel));
            }
        })
    }
}

/// Ends when it is dropped, or when its input closes because the parent was killed.
struct Process {
    child: Child,
    orders: Sender<Order>,
    results: Receiver<Result<Done>>,
    reader: Option<JoinHandle<()>>,
}

impl Process {
    fn start(program: &Path, setup: &Setup, lender: &Lender) -> io::Result<Self> {
        let start = wire::encode(&Start {
            config: Config { state: None, secrets: None, page_program: None, ..Config::clone(&setup.config) },
            secrets: setup.secrets.clone(),
            crawls: setup.config.crawler.is_some(),
            contents: Changes::all_of(&setup.profile),
        })?;
        let mut child = command(program).stderr(lender.offer(setup)?).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((orders, outbox), (finished, results)) = (mpsc::channel(), mpsc::channel());
        let mut process = Self { child, orders: orders.clone(), results, reader: None };
        let (mut input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        drop(process.child.stderr.take());

        // Writing has its own thread, since a child that has stopped reading must not hold up a deadline.
        thread::Builder::new().name("pages-out".into()).spawn(move || {
            input.write_all(&start)?;
            outbox.into_iter().try_for_each(|order| wire::write(&mut input, &order))
        })?;
        let (reports, setup) = (BufReader::with_capacity(PIPE_BYTES, output), setup.clone());
        let attend = move || services::attend(reports, &setup, &orders, &finished);
        process.reader = Some(thread::Builder::new().name("pages-in".into()).spawn(attend)?);
        Ok(process)
    }

    /// Says how it ended. All the changes that it reported are in the profile by then.
    fn end(&mut self) -> String {
        drop(self.child.kill());
        let status = self.child.wait().map_or_else(|cause| cause.to_string(), |status| status.to_string());
        self.reader.take().map(JoinHandle::join);
        format!("the page's process crashed or was killed ({status})")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

fn command(program: &Path) -> Command {
    let is_needed = |name: &str| VARIABLES.iter().any(|start| name.starts_with(start));
    let variables = std::env::vars_os().filter(|(name, _)| is_needed(&name.to_string_lossy().to_uppercase()));
    let mut command = Command::new(program);
    command.arg(PAGE_PROCESS_ARGUMENT).env_clear().envs(variables);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    // Ctrl-C is for the parent, which may let calls finish first.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}
