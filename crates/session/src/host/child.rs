//! The page process: confines itself, and runs its parent's calls until the parent goes or a page is stuck.

use std::io::{self, BufRead};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::{panic, process, thread};

use serde_json::value::to_raw_value;

use super::link::{Link, report};
use super::wire::{self, Call, Changes, Done, Order, Report, Start};
use super::{Host, Setup, ThreadHost};
use crate::error::{Error, ErrorKind, Result};
use crate::tools;

/// With this as its only argument, [`Config::page_program`](crate::Config::page_program) must call
/// [`run_page_process`].
#[doc(hidden)]
pub const PAGE_PROCESS_ARGUMENT: &str = "__pages";

/// Call it before any thread is started, which would escape the confinement.
#[doc(hidden)]
pub fn run_page_process() -> ! {
    // A panic is its call's error.
    panic::set_hook(Box::new(|_| {}));
    if let Err(error) = serve(&mut io::stdin().lock()) {
        report(|| Report::Failed(error));
    }
    process::exit(0)
}

/// This thread only reads, so the end of the parent ends the process whatever its page does.
fn serve(input: &mut impl BufRead) -> Result<()> {
    let Some(start) = wire::read(input) else { return Ok(()) };
    let link = Arc::new(Link::default());
    let setup = set_up(start, &link)?;
    let host = ThreadHost::new(setup.clone());
    let (canceller, (calls, inbox)) = (host.canceller(), mpsc::channel());
    let caller = thread::Builder::new().name("calls".into()).spawn(move || {
        let _ = panic::catch_unwind(panic::AssertUnwindSafe(|| run_calls(host, &setup, inbox)));
        process::exit(0)
    });
    caller.map_err(|cause| Error::new(ErrorKind::Internal, format!("cannot start a thread: {cause}")))?;
    while let Some(order) = wire::read(input) {
        match order {
            Order::Call(call) => drop(calls.send(call)),
            Order::Cancel => canceller.cancel(),
            Order::Answer(number, answer) => link.receive(number, answer),
        }
    }
    Ok(())
}

fn set_up(Start { mut config, secrets, crawls, contents }: Start, link: &Arc<Link>) -> Result<Setup> {
    let asker = link.clone();
    config.resolver = net::Resolver::new(move |name| asker.look_up(name));
    config.crawler = crawls.then(|| net::Crawler::new(link.clone()));
    config.lent_chrome = super::loan::accept(&config);
    // This reads the client's certificate and key, which are out of reach afterwards.
    let profile = config.profile()?;
    config.confine(confine::Grants::default())?;

    contents.apply_to(&profile);
    profile.storage.track_changes();
    // A login must outlast a crash of the page that it leads to.
    profile.client.cookies().track_changes(|jar| {
        report(|| Report::Changed(Changes::of_cookies(jar)));
    });
    Ok(Setup { config: Arc::new(config), profile, secrets })
}

fn run_calls(mut host: ThreadHost, setup: &Setup, inbox: Receiver<Call>) -> serde_json::Result<()> {
    let crawler = setup.config.crawler.as_ref();
    for Call { tool, params, step } in inbox {
        crawler.zip(step).into_iter().for_each(|(crawler, step)| crawler.set_step(step));
        let outcome = tools::tool(&tool).and_then(|tool| host.run(tool, params));
        let (outcome, step) = (to_raw_value(&outcome)?, crawler.map(net::Crawler::step));
        report(|| Report::Changed(Changes::take_from(&setup.profile)));
        report(|| Report::Done(Done { outcome, step, is_last: host.gave_up() }));
        if host.gave_up() {
            break;
        }
    }
    Ok(())
}
