//! The page's requests: counted against its limit, and answered as tasks.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;
use std::time::{Duration, Instant};

use browsing::Limit;
use browsing::inbox::Inbox;
use js::Result;
use net::{Destination, ErrorKind, Progress, Request, Response};
use rustc_hash::{FxBuildHasher, FxHashMap};
use url::Url;

use super::pacing::{Lineage, Patience};
use super::sockets::Connection;
use super::traffic::Exchange;
use super::{Steps, Task, long_poll};
use crate::page::Page;
use crate::realm::Realm;

/// A request may outlive the call that made it, as a stream does, but not for ever.
const LONGEST_REQUEST: Duration = Duration::from_secs(600);
/// A poll this young will probably be answered soon.
const JUST_STARTED: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RequestId(usize);

type Fetched = Result<Response, net::Error>;
type OnFetched = Box<dyn FnOnce(&Realm, Fetched) -> Result<()>>;
type OnProgress = Rc<RefCell<dyn FnMut(&Realm, Progress) -> Result<()>>>;

pub(super) enum Arrival {
    Whole(Box<Fetched>),
    Part(Progress),
    Socket(net::websocket::Event),
}

impl Arrival {
    /// How much memory is freed with it.
    fn own_bytes(&self) -> usize {
        let own = |bytes: &net::Bytes| if bytes.is_unique() { bytes.len() } else { 0 };
        match self {
            Self::Whole(fetched) => fetched.iter().map(|response| own(&response.body)).sum(),
            Self::Part(Progress::Chunk(chunk, _)) => own(chunk),
            Self::Socket(net::websocket::Event::Message(message, _)) => message.as_bytes().len(),
            Self::Part(_) | Self::Socket(_) => 0,
        }
    }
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
    /// Its answer has begun, and is not meant to end.
    is_stream: bool,
    may_be_long_poll: bool,
    is_long_poll: bool,
}

pub(super) struct Requests {
    pending: RefCell<FxHashMap<RequestId, Pending>>,
    pub sockets: RefCell<FxHashMap<RequestId, Connection>>,
    last_id: Cell<usize>,
    sent: Cell<usize>,
    versions: RefCell<long_poll::Versions>,
    pub completed: Cell<usize>,
    /// The copies of responses that are being captured.
    pub capturing: net::Tally,
    inbox: Inbox<(Instant, RequestId, Arrival)>,
    /// The first of the inbox, once it has been looked at.
    next: RefCell<Option<(Instant, RequestId, Arrival)>>,
}

impl Requests {
    pub fn new() -> Self {
        Self {
            pending: RefCell::default(),
            sockets: RefCell::default(),
            last_id: Cell::new(0),
            sent: Cell::new(0),
            versions: RefCell::default(),
            completed: Cell::new(0),
            capturing: net::Tally::default(),
            inbox: Inbox::default(),
            next: RefCell::default(),
        }
    }

    /// An id, and the way by which other threads deliver to it.
    pub fn next_id(&self) -> (RequestId, impl Fn(Arrival) + Send + use<>) {
        self.last_id.update(|id| id + 1);
        let (id, address) = (RequestId(self.last_id.get()), self.inbox.address());
        (id, move |arrival| address.send((Instant::now(), id, arrival)))
    }

    /// When the first arrival that has not been received came.
    pub fn next_arrival(&self) -> Option<Instant> {
        let mut next = self.next.borrow_mut();
        if next.is_none() {
            *next = self.inbox.take();
        }
        next.as_ref().map(|(at, ..)| *at)
    }

    pub fn may_still_answer(&self) -> bool {
        self.pending.borrow().values().any(|pending| !pending.is_stream)
            || self.sockets.borrow().values().any(Connection::is_connecting)
    }

    pub fn has_sockets(&self) -> bool {
        !self.sockets.borrow().is_empty()
    }

    pub fn has_just_started_one(&self) -> bool {
        self.pending.borrow().values().any(|pending| pending.started.elapsed() < JUST_STARTED)
    }

    pub fn abort_where(&self, unwanted: fn(&Realm) -> bool) {
        let aborted: Vec<_> =
            self.pending.borrow_mut().extract_if(|_, pending| unwanted(&pending.realm)).collect();
        aborted.iter().for_each(|(_, pending)| pending.abort.abort());
        let _closed: Vec<_> =
            self.sockets.borrow_mut().extract_if(|_, socket| unwanted(&socket.realm)).collect();
    }

    /// How many are neither streams nor polls.
    pub fn awaited(&self) -> usize {
        self.pending
            .borrow()
            .values()
            .filter(|pending| !pending.in_background && !pending.is_long_poll)
            .count()
    }

    pub fn is_empty(&self) -> bool {
        self.pending.borrow().is_empty() && !self.has_sockets()
    }

    /// Until when the requests in flight hold the page open, if they do.
    pub fn held_until(&self, patience: &Patience) -> Option<Instant> {
        let until = |pending: &Pending| match pending.exchange.destination {
            _ if pending.in_background => None,
            _ if pending.is_long_poll => Some(pending.started + long_poll::PATIENCE),
            Destination::Script => Some(patience.end.max(pending.started + patience.per_request)),
            _ => Some(pending.started + patience.per_request),
        };
        let by_requests = self.pending.borrow().values().filter_map(until).max();
        let by_sockets =
            self.sockets.borrow().values().filter_map(|socket| socket.held_until(patience)).max();
        by_requests.max(by_sockets).filter(|&until| until > Instant::now())
    }
}

impl Page {
    pub(crate) fn awaited_requests(&self) -> usize {
        self.event_loop.requests.awaited()
    }

    /// Whether a server can send the page something at any time.
    pub(crate) fn is_listening(&self) -> bool {
        let requests = &self.event_loop.requests;
        requests.has_sockets()
            || requests.pending.borrow().values().any(|pending| pending.is_stream || pending.is_long_poll)
    }

    /// The task that hands the next arrival to its listener. `None` if the request was aborted.
    pub(super) fn receive(&self) -> Option<Task> {
        let requests = &self.event_loop.requests;
        let (at, id, arrival) = requests.next.take()?;
        js::Meter::adopt(arrival.own_bytes());
        if let Arrival::Socket(event) = arrival {
            return self.receive_on_socket(id, event, at);
        }
        let mut pending = requests.pending.borrow_mut().remove(&id)?;
        let (realm, lineage) = (pending.realm.clone(), pending.lineage);
        let steps: Steps = match arrival {
            Arrival::Whole(fetched) => {
                let Listener::Whole(listener) = pending.listener else { return None };
                pending.exchange.record_whole(&realm, &fetched);
                requests.completed.update(|count| count + 1);
                Box::new(|cx| listener(cx, *fetched))
            }
            Arrival::Part(progress) => {
                pending.exchange.record_part(&realm, &progress);
                let Listener::Parts(listener) = &pending.listener else { return None };
                let listener = listener.clone();
                if let Progress::Head(head) = &progress {
                    requests.versions.borrow_mut().note(head);
                    pending.is_stream = head.mime().is_some_and(|mime| mime.essence == "text/event-stream");
                    pending.in_background |= pending.is_stream;
                }
                if matches!(progress, Progress::End(_)) {
                    requests.completed.update(|count| count + 1);
                } else {
                    requests.pending.borrow_mut().insert(id, pending);
                }
                Box::new(move |cx| listener.borrow_mut()(cx, progress))
            }
            Arrival::Socket(_) => return None,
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
        request.requester = self.frame().requester();
        request.deadline = request.deadline.min(self.page.deadline());
        let mut exchange = Exchange::of(&request);
        let fetched = self.answer_locally(&request).unwrap_or_else(|| self.page.host.client.fetch(request));
        exchange.record_whole(self, &fetched);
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

    fn start(&self, mut request: Request, listener: Listener) -> RequestId {
        request.requester = self.frame().requester();
        let (event_loop, client) = (&self.page.event_loop, &self.page.host.client);
        let requests = &event_loop.requests;
        event_loop.lineage.update(Lineage::after_request);
        let ((id, send), exchange) = (requests.next_id(), Exchange::of(&request));
        let (mut lineage, url_hash) = (event_loop.lineage.get(), FxBuildHasher.hash_one(&request.url));
        let is_long_poll = long_poll::is_likely(
            &request,
            std::mem::replace(&mut lineage.answered_by, url_hash) == url_hash
                || requests.versions.borrow().is_named_in(&request.url),
            requests
                .pending
                .borrow()
                .values()
                .filter(|other| other.is_long_poll)
                .map(|poll| &poll.exchange.url),
        );
        let may_be_long_poll = long_poll::is_possible(&request);
        if is_long_poll {
            for other in requests.pending.borrow_mut().values_mut().filter(|other| other.may_be_long_poll) {
                other.is_long_poll |= long_poll::is_below(&other.exchange.url, &request.url);
            }
        }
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
        let in_background = lineage.is_polling() || !self.is_active();
        let pending = Pending {
            realm: self.handle(),
            lineage,
            exchange,
            listener,
            abort,
            started: Instant::now(),
            in_background,
            is_stream: false,
            may_be_long_poll,
            is_long_poll,
        };
        requests.pending.borrow_mut().insert(id, pending);
        id
    }

    /// The answer to a request that does not reach the network: a local URL, or one past the page's limit.
    fn answer_locally(&self, request: &Request) -> Option<Fetched> {
        if matches!(request.url.scheme(), "data" | "blob") {
            return Some(super::local_urls::fetch(self, request));
        }
        self.count_request().err().map(Err)
    }

    pub(super) fn count_request(&self) -> Result<(), net::Error> {
        let (sent, limit) = (&self.page.event_loop.requests.sent, self.page.host.limits.requests);
        sent.update(|count| count + 1);
        if sent.get() <= limit {
            return Ok(());
        }
        self.limit_hit(Limit::Requests(limit));
        Err(net::Error::new(ErrorKind::TooLarge, Limit::Requests(limit).to_string()))
    }
}

fn in_parts(fetched: Fetched) -> Vec<Progress> {
    match fetched {
        Ok(mut response) => {
            let body = std::mem::take(&mut response.body);
            vec![
                Progress::Head(Box::new(response)),
                Progress::Chunk(body, net::Claim::default()),
                Progress::End(Ok(())),
            ]
        }
        Err(error) => vec![Progress::End(Err(error))],
    }
}
