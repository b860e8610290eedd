//! The page's requests: counted against its limit, and answered as tasks.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use js::Result;
use net::{Destination, ErrorKind, Progress, Request, Response};
use rustc_hash::FxHashMap;
use url::Url;

use super::pacing::{Lineage, Patience};
use super::traffic::Exchange;
use super::{Steps, Task};
use crate::page::Page;
use crate::realm::Realm;

/// A request may outlive the call that made it, as a stream does, but not for ever.
const LONGEST_REQUEST: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RequestId(usize);

type Fetched = Result<Response, net::Error>;
type OnFetched = Box<dyn FnOnce(&Realm, Fetched) -> Result<()>>;
type OnProgress = Rc<RefCell<dyn FnMut(&Realm, Progress) -> Result<()>>>;

pub(super) enum Arrival {
    Whole(Box<Fetched>),
    Part(Progress),
}

enum Listener {
    Whole(OnFetched),
    Parts(OnProgress),
}

struct Pending {
    realm: Rc<Realm>,
    lineage: Lineage,
    exchange: Exchange,
    listener: Listener,
    abort: net::Abort,
    started: Instant,
    in_background: bool,
}

pub(super) struct Requests {
    pending: RefCell<FxHashMap<RequestId, Pending>>,
    last_id: Cell<usize>,
    sent: Cell<usize>,
    pub completed: Cell<usize>,
    sender: Sender<(RequestId, Arrival)>,
    pub inbox: Receiver<(RequestId, Arrival)>,
}

impl Requests {
    pub fn new() -> Self {
        let (sender, inbox) = mpsc::channel();
        Self {
            pending: RefCell::default(),
            last_id: Cell::new(0),
            sent: Cell::new(0),
            completed: Cell::new(0),
            sender,
            inbox,
        }
    }

    pub fn abort_where(&self, unwanted: fn(&Realm) -> bool) {
        let aborted: Vec<_> =
            self.pending.borrow_mut().extract_if(|_, pending| unwanted(&pending.realm)).collect();
        aborted.iter().for_each(|(_, pending)| pending.abort.abort());
    }

    /// How many are neither streams nor polls.
    pub fn awaited(&self) -> usize {
        self.pending.borrow().values().filter(|pending| !pending.in_background).count()
    }

    pub fn is_empty(&self) -> bool {
        self.pending.borrow().is_empty()
    }

    /// Until when the requests in flight hold the page open, if they do.
    pub fn held_until(&self, patience: &Patience) -> Option<Instant> {
        let until = |pending: &Pending| match pending.exchange.destination {
            _ if pending.in_background => None,
            Destination::Script => Some(pending.started + patience.total.max(patience.per_request)),
            _ => Some(pending.started + patience.per_request),
        };
        self.pending.borrow().values().filter_map(until).max().filter(|&until| until > Instant::now())
    }
}

impl Page {
    pub(crate) fn awaited_requests(&self) -> usize {
        self.event_loop.requests.awaited()
    }

    /// The task that hands an arrival to its listener. `None` if the request was aborted.
    pub(super) fn receive(&self, id: RequestId, arrival: Arrival) -> Option<Task> {
        let requests = &self.event_loop.requests;
        let mut pending = requests.pending.borrow_mut().remove(&id)?;
        let (realm, lineage) = (pending.realm.clone(), pending.lineage);
        let steps: Steps = match arrival {
            Arrival::Whole(fetched) => {
                let Listener::Whole(listener) = pending.listener else { return None };
                pending.exchange.record_whole(&self.journal, &fetched);
                requests.completed.update(|count| count + 1);
                Box::new(|cx| listener(cx, *fetched))
            }
            Arrival::Part(progress) => {
                pending.exchange.record_part(&self.journal, &progress);
                let Listener::Parts(listener) = &pending.listener else { return None };
                let listener = listener.clone();
                if let Progress::Head(head) = &progress {
                    pending.in_background |=
                        head.mime().is_some_and(|mime| mime.essence == "text/event-stream");
                }
                if matches!(progress, Progress::End(_)) {
                    requests.completed.update(|count| count + 1);
                } else {
                    requests.pending.borrow_mut().insert(id, pending);
                }
                Box::new(move |cx| listener.borrow_mut()(cx, progress))
            }
        };
        Some(Task { realm, lineage, steps })
    }
}

impl Realm {
    /// A GET on behalf of this realm.
    pub fn request(&self, url: Url, destination: Destination) -> Request {
        Request::get(url, destination, Instant::now() + LONGEST_REQUEST).initiated_by(self.initiator())
    }

    /// Calls `done` in a task, with the whole response.
    pub fn fetch(
        &self,
        request: Request,
        done: impl FnOnce(&Realm, Fetched) -> Result<()> + 'static,
    ) -> RequestId {
        self.start(request, Listener::Whole(Box::new(done)))
    }

    /// Calls `progress` in a task for the head, for each chunk and for the end.
    pub fn stream(
        &self,
        request: Request,
        progress: impl FnMut(&Realm, Progress) -> Result<()> + 'static,
    ) -> RequestId {
        self.start(request, Listener::Parts(Rc::new(RefCell::new(progress))))
    }

    /// Blocks until the response is there, or the call's deadline.
    pub fn fetch_now(&self, mut request: Request) -> Fetched {
        request.deadline = request.deadline.min(self.page.event_loop.deadline());
        let mut exchange = Exchange::of(&request);
        let fetched = self
            .answer_locally(&request)
            .unwrap_or_else(|| self.page.waiting(|| self.page.host.client.fetch(request)));
        exchange.record_whole(&self.page.journal, &fetched);
        fetched
    }

    /// Its listener is not called again.
    pub fn abort_request(&self, id: RequestId) {
        let pending = self.page.event_loop.requests.pending.borrow_mut().remove(&id);
        pending.inspect(|pending| pending.abort.abort());
    }

    /// The request goes on, but no longer keeps the page from settling.
    pub fn background_request(&self, id: RequestId) {
        if let Some(pending) = self.page.event_loop.requests.pending.borrow_mut().get_mut(&id) {
            pending.in_background = true;
        }
    }

    fn start(&self, request: Request, listener: Listener) -> RequestId {
        let (event_loop, client) = (&self.page.event_loop, &self.page.host.client);
        let requests = &event_loop.requests;
        requests.last_id.update(|id| id + 1);
        event_loop.lineage.update(Lineage::after_request);
        let (id, sender, exchange) =
            (RequestId(requests.last_id.get()), requests.sender.clone(), Exchange::of(&request));
        // Sending fails only when the page is gone.
        let send = move |arrival| drop(sender.send((id, arrival)));
        let abort = match (self.answer_locally(&request), &listener) {
            (None, Listener::Whole(_)) => {
                client.start(request, move |fetched| send(Arrival::Whole(Box::new(fetched))))
            }
            (None, Listener::Parts(_)) => {
                client.stream(request, move |progress| send(Arrival::Part(progress)))
            }
            (Some(fetched), Listener::Whole(_)) => {
                send(Arrival::Whole(Box::new(fetched)));
                net::Abort::default()
            }
            (Some(fetched), Listener::Parts(_)) => {
                in_parts(fetched).into_iter().map(Arrival::Part).for_each(send);
                net::Abort::default()
            }
        };
        let lineage = event_loop.lineage.get();
        let in_background = lineage.is_polling() || !self.is_active();
        let pending = Pending {
            realm: self.handle(),
            lineage,
            exchange,
            listener,
            abort,
            started: Instant::now(),
            in_background,
        };
        requests.pending.borrow_mut().insert(id, pending);
        id
    }

    /// The answer to a request that does not reach the network: a local URL, or one past the page's limit.
    fn answer_locally(&self, request: &Request) -> Option<Fetched> {
        if matches!(request.url.scheme(), "data" | "blob") {
            return Some(super::local_urls::fetch(self, request));
        }
        let (sent, limit) = (&self.page.event_loop.requests.sent, self.page.host.limits.requests);
        sent.update(|count| count + 1);
        (sent.get() > limit).then(|| {
            let message = format!("the page made more than {limit} requests (--max-requests)");
            self.limit_hit(message.clone());
            Err(net::Error::new(ErrorKind::TooLarge, message))
        })
    }
}

fn in_parts(fetched: Fetched) -> Vec<Progress> {
    match fetched {
        Ok(mut response) => {
            let body = std::mem::take(&mut response.body);
            vec![Progress::Head(Box::new(response)), Progress::Chunk(body), Progress::End(Ok(()))]
        }
        Err(error) => vec![Progress::End(Err(error))],
    }
}
