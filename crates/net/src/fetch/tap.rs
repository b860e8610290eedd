//! Watching and intercepting a client's requests, a hop at a time, as a debugger does.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;

use bytes::Bytes;
use http::header::{COOKIE, USER_AGENT};
use http::{HeaderMap, Method};
use url::Url;

use super::{Answer, Journey};
use crate::body::{SizeLimit, Source};
use crate::headers::set_default;
use crate::{AddressSpace, Claim, Error, Progress, Request, Response, websocket};

/// The tab and the frame that a request is for. Only an [`Observer`] reads it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requester {
    pub tab: u32,
    /// 0 for the tab's top level.
    pub frame: u32,
}

pub trait Observer: Send + Sync {
    /// Called on the thread that starts the request, before anything is sent.
    fn tap(&self, request: &Request) -> Option<Arc<dyn Tap>>;
}

pub type Answering<'a> = Pin<Box<dyn Future<Output = Result<HopAnswer, Error>> + Send + 'a>>;

/// Follows one request. It runs on the I/O thread, and must not block.
pub trait Tap: Send + Sync {
    /// Answers one hop, usually with [`Hop::send`].
    fn answer<'a>(&'a self, hop: Hop<'a, '_>) -> Answering<'a>;
    /// A piece of the final response's body.
    fn data(&self, chunk: &Bytes);
    fn end(&self, outcome: Result<(), &Error>);
    /// For a WebSocket, these two follow its handshake in place of `data` and `end`.
    fn socket_sent(&self, _message: &websocket::Message) {}
    fn socket_event(&self, _event: &websocket::Event) {}
}

impl fmt::Debug for dyn Tap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Tap")
    }
}

impl dyn Tap {
    pub(crate) fn report_whole(&self, fetched: &Result<Response, Error>) {
        fetched.iter().for_each(|response| self.data(&response.body));
        self.end(fetched.as_ref().map(drop));
    }

    pub(crate) fn report(&self, progress: &Progress) {
        match progress {
            Progress::Head(_) => {}
            Progress::Chunk(chunk, _) => self.data(chunk),
            Progress::End(outcome) => self.end(outcome.as_ref().copied()),
        }
    }
}

/// One URL of a request, about to be asked for.
pub struct Hop<'a, 'client> {
    pub(super) journey: &'a mut Journey<'client>,
}

/// What is sent for a hop. Its page sees nothing of a change, and the next hop starts afresh.
#[derive(Clone)]
pub struct Message {
    pub url: Url,
    pub method: Method,
    /// Without `Cookie`, which always comes from the jar.
    pub headers: HeaderMap,
    pub body: Option<Bytes>,
    pub cache: bool,
}

pub struct HopAnswer {
    pub status: u16,
    pub headers: HeaderMap,
    space: AddressSpace,
    body: Source,
    /// For a body that was read early.
    claim: Claim,
}

impl HopAnswer {
    /// Whether the body comes from the HTTP cache. Ask before [`Hop::body`].
    pub fn is_cached(&self) -> bool {
        self.status == 200 && matches!(self.body, Source::Memory(ref body) if !body.is_empty())
    }
}

impl From<HopAnswer> for Answer {
    fn from(HopAnswer { status, headers, space, body, .. }: HopAnswer) -> Self {
        Self { status, headers, space, body }
    }
}

impl Hop<'_, '_> {
    /// What would be sent if nobody interfered.
    pub fn message(&self) -> Message {
        let Request { url, method, headers, body, cache, .. } = self.journey.request.clone();
        let mut headers = self.journey.introduce(headers);
        set_default(&mut headers, USER_AGENT, &self.journey.context.config.user_agent);
        Message { url, method, headers, body, cache }
    }

    /// The message's headers, with the cookies that go with them.
    pub fn wire_headers(&self, message: &Message) -> HeaderMap {
        let mut headers = message.headers.clone();
        if let Some(access) = self.journey.cookie_access() {
            self.journey.context.jar.add_header(&message.url, access, &mut headers);
        }
        headers
    }

    /// Asks the cache or the network. The address policy holds for a changed URL too.
    pub async fn send(&mut self, message: Message) -> Result<HopAnswer, Error> {
        let journey = &mut *self.journey;
        let Message { url, method, mut headers, body, cache } = message;
        journey.context.transport.gate.admit(&url, journey.hop_source())?;
        journey.preflight().await?;
        headers.remove(COOKIE);
        let changed = Request { url, method, headers, body, cache, ..journey.request.clone() };
        let original = std::mem::replace(&mut journey.request, changed);
        let answer = journey.ask().await;
        journey.request = original;
        let Answer { status, headers, space, body } = answer?;
        Ok(HopAnswer { status, headers, space, body, claim: Claim::default() })
    }

    /// An answer that no server gave. Its cookies are stored as a server's would be.
    pub fn fulfil(&self, status: u16, headers: HeaderMap, body: Bytes) -> HopAnswer {
        let Journey { context, request, .. } = &*self.journey;
        if let Some(access) = self.journey.cookie_access() {
            context.jar.store_headers(&request.url, access, &headers);
        }
        let space = AddressSpace::of_host(&request.url).unwrap_or_default();
        HopAnswer { status, headers, space, body: Source::Memory(body), claim: Claim::default() }
    }

    /// Reads the whole body of an answer, which can still be passed on.
    pub async fn body(&self, answer: &mut HopAnswer) -> Result<Bytes, Error> {
        let source = std::mem::replace(&mut answer.body, Source::Memory(Bytes::new()));
        let limit =
            SizeLimit { bytes: self.journey.context.config.max_body as u64, flag: "--max-body-bytes" };
        let (bytes, claim) = self.journey.body(source, limit).collect().await?;
        answer.claim = claim;
        answer.body = Source::Memory(bytes.clone());
        Ok(bytes)
    }
}

impl Journey<'_> {
    /// Answers the current hop, through the request's tap if it has one.
    pub(super) async fn exchange(&mut self) -> Result<Answer, Error> {
        if let Some(tap) = self.request.tap.clone() {
            return tap.answer(Hop { journey: self }).await.map(Answer::from);
        }
        self.preflight().await?;
        self.ask().await
    }
}
