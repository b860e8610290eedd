//! The page's WebSockets: their events as tasks, and how long each holds the page open.
//!
//! Nothing says whether a message will be answered, or by how many. So opening and sending each begin a
//! conversation, which lasts until the socket has been quiet for a moment.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use browsing::{Happening, RequestRecord, SocketMessage};
use js::Result;
use net::websocket::{Close, Event, Message, Socket};
use net::{Destination, ErrorKind};
use url::Url;

use super::Task;
use super::pacing::{Lineage, Patience};
use super::requests::{Arrival, RequestId};
use crate::page::Page;
use crate::realm::Realm;

/// How long the first message is awaited, after the handshake or after one that was sent.
const REPLY_TIME: Duration = Duration::from_millis(500);
/// How long each further one is.
const QUIET_TIME: Duration = Duration::from_millis(200);
/// A conversation that goes on for longer is a feed.
const LONGEST_CONVERSATION: Duration = Duration::from_secs(3);

type OnEvent = Rc<RefCell<dyn FnMut(&Realm, Event) -> Result<()>>>;

pub(super) struct Connection {
    pub realm: Rc<Realm>,
    /// That of its messages, which take after the latest that the page sent.
    lineage: Lineage,
    url: Url,
    socket: Socket,
    listener: OnEvent,
    /// When the handshake began, until it is done.
    connecting: Option<Instant>,
    conversation: Conversation,
}

#[derive(Clone, Copy)]
struct Conversation {
    began: Instant,
    until: Instant,
}

impl Conversation {
    fn begin(at: Instant) -> Self {
        Self { began: at, until: at + REPLY_TIME }
    }

    /// One that has ended stays so.
    fn go_on(&mut self, at: Instant, pause: Duration) {
        if at <= self.until {
            self.until = (at + pause).min(self.began + LONGEST_CONVERSATION);
        }
    }

    /// The page may take longer to reply than the quiet lasts.
    fn reply(&mut self, at: Instant) {
        self.until = (at + REPLY_TIME).min(self.began + LONGEST_CONVERSATION);
    }
}

impl Connection {
    pub fn is_connecting(&self) -> bool {
        self.connecting.is_some()
    }

    pub fn held_until(&self, patience: &Patience) -> Option<Instant> {
        let until = self.connecting.map_or(self.conversation.until, |began| began + patience.per_request);
        (!self.lineage.is_polling()).then_some(until)
    }

    /// The running task has sent something. A heartbeat expects nothing that is worth waiting for.
    fn expect_answer(&mut self) {
        let running = &self.realm.page.event_loop.lineage;
        running.update(Lineage::after_request);
        match running.get() {
            lineage if lineage.is_polling() => return,
            lineage if lineage.is_from_socket => self.conversation.reply(Instant::now()),
            _ => self.conversation = Conversation::begin(Instant::now()),
        }
        self.lineage = running.get();
    }

    fn record_handshake(&self, status: Option<u16>) {
        let (method, url) = ("GET".into(), self.url.clone());
        self.realm.emit(Happening::Request(RequestRecord {
            method,
            url,
            status,
            destination: Destination::Data,
        }));
    }

    fn record_message(&self, message: &Message, was_sent: bool) {
        let (url, message) = (self.url.clone(), message.clone());
        self.realm.emit(Happening::Message(SocketMessage { url, was_sent, message }));
    }

    fn note(&mut self, event: &Event, at: Instant) {
        let was_connecting = self.connecting.take().is_some();
        match event {
            Event::Open { .. } => {
                self.record_handshake(Some(101));
                self.conversation = Conversation::begin(at);
            }
            Event::Message(message, _) => {
                self.record_message(message, false);
                // It may have come before something that was sent since, whose answer is still due.
                if at >= self.conversation.began {
                    self.conversation.go_on(at, QUIET_TIME);
                }
            }
            Event::Closed(Err(error)) if error.kind != ErrorKind::Cancelled => {
                if was_connecting {
                    self.record_handshake(None);
                }
                self.realm.fetch_error(error.message.clone());
            }
            Event::Closed(_) => {}
        }
    }
}

impl Page {
    /// The task that hands a socket's event to its listener. `None` if its realm has gone.
    pub(super) fn receive_on_socket(&self, id: RequestId, event: Event, at: Instant) -> Option<Task> {
        let sockets = &self.event_loop.requests.sockets;
        let mut connection = sockets.borrow_mut().remove(&id)?;
        connection.note(&event, at);
        let (realm, listener) = (connection.realm.clone(), connection.listener.clone());
        let lineage = connection.lineage.after_message();
        if !matches!(event, Event::Closed(_)) {
            sockets.borrow_mut().insert(id, connection);
        }
        Some(Task { realm, lineage, steps: Box::new(move |cx| listener.borrow_mut()(cx, event)) })
    }
}

impl Realm {
    /// Calls `listener` in a task for each event. The handshake counts as a request.
    pub(crate) fn open_socket(
        &self,
        url: Url,
        protocols: Vec<String>,
        mut listener: impl FnMut(&Realm, Event) -> Result<()> + 'static,
    ) -> RequestId {
        let event_loop = &self.page.event_loop;
        let (id, send) = event_loop.requests.next_id();
        event_loop.lineage.update(Lineage::after_request);
        if let Err(error) = self.count_request() {
            self.queue_task(move |cx| listener(cx, Event::Closed(Err(error))));
        } else if self.is_active() {
            let (mut request, now) = (self.request(url.clone(), Destination::Data), Instant::now());
            request.requester = self.frame().requester();
            let report = move |event| send(Arrival::Socket(event));
            let connection = Connection {
                realm: self.handle(),
                lineage: event_loop.lineage.get(),
                url,
                socket: self.page.host.client.open_socket(request, protocols, report),
                listener: Rc::new(RefCell::new(listener)),
                connecting: Some(now),
                conversation: Conversation::begin(now),
            };
            event_loop.requests.sockets.borrow_mut().insert(id, connection);
        }
        id
    }

    pub(crate) fn send_on_socket(&self, id: RequestId, message: Message) {
        self.with_socket(id, |connection| {
            connection.expect_answer();
            connection.record_message(&message, true);
            connection.socket.send(message);
        });
    }

    pub(crate) fn close_socket(&self, id: RequestId, close: Option<Close>) {
        self.with_socket(id, |connection| {
            connection.expect_answer();
            connection.socket.close(close);
        });
    }

    pub(crate) fn unsent_on_socket(&self, id: RequestId) -> usize {
        self.with_socket(id, |connection| connection.socket.buffered_amount()).unwrap_or(0)
    }

    /// `None` once it has closed.
    fn with_socket<T>(&self, id: RequestId, work: impl FnOnce(&mut Connection) -> T) -> Option<T> {
        self.page.event_loop.requests.sockets.borrow_mut().get_mut(&id).map(work)
    }
}
