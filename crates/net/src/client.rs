//! The ways to make a request: blocking, in parallel, with a callback, streamed, into a file, or as a
//! WebSocket.

use std::io::Write;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use bytes::Bytes;
use http::HeaderValue;
use tokio::sync::{Notify, watch};

use crate::body::SizeLimit;
use crate::cache::Cache;
use crate::fetch::{Context, fetch};
use crate::intake::Intake;
use crate::transport::Transport;
use crate::websocket::{self, Socket};
use crate::{Claim, Config, Error, ErrorKind, Jar, Request, Response, describe_url, io_thread};

/// One session's view of the network: its cookies, cache and connections. Clones share them.
#[derive(Clone)]
pub struct Client {
    context: Arc<Context>,
    /// Signalled by `abort_all`.
    cancellations: watch::Sender<()>,
    observer: Option<Arc<dyn crate::Observer>>,
}

/// Ends one request, which then fails as `Cancelled`. Dropping it does nothing.
#[derive(Clone, Debug, Default)]
pub struct Abort(Arc<Notify>);

impl Abort {
    pub fn abort(&self) {
        self.0.notify_one();
    }
}

/// A streamed response: the head, any number of chunks, and always one `End`, which may come first.
#[derive(Debug)]
pub enum Progress {
    Head(Box<Response>),
    Chunk(Bytes, Claim),
    End(Result<(), Error>),
}

impl Client {
    /// Cheap: threads, connections and certificates wait for the first request that needs them.
    pub fn new(config: Config) -> Result<Client, Error> {
        let user_agent = HeaderValue::try_from(config.user_agent.as_str())
            .map_err(|_| Error::new(ErrorKind::InvalidUrl, "the user agent holds a control character"))?;
        let context = Context {
            transport: Transport::new(&config, user_agent)?,
            jar: Jar::new(config.max_cookies),
            logins: Default::default(),
            cache: Cache::new(config.cache_bytes),
            home: Default::default(),
            config,
        };
        Ok(Client { context: Arc::new(context), cancellations: watch::Sender::new(()), observer: None })
    }

    /// The same cookies, cache and connections, for requests that `observer` follows and that are aborted apart.
    pub fn observed_by(&self, observer: Arc<dyn crate::Observer>) -> Client {
        Client {
            context: self.context.clone(),
            cancellations: watch::Sender::new(()),
            observer: Some(observer),
        }
    }

    pub fn config(&self) -> &Config {
        &self.context.config
    }

    pub fn cookies(&self) -> &Jar {
        &self.context.jar
    }

    pub fn clock(&self) -> &crate::Clock {
        &self.context.jar.clock
    }

    /// For when the user changes: cached responses may belong to the previous login.
    pub fn clear_cache(&self) {
        self.context.cache.clear();
    }

    /// Blocks until the whole body is there. Any status is a response.
    pub fn fetch(&self, request: Request) -> Result<Response, Error> {
        self.begin(request)()
    }

    /// Fetches in parallel. The results are in the order of the requests.
    pub fn fetch_all(&self, requests: Vec<Request>) -> Vec<Result<Response, Error>> {
        let begun: Vec<_> = requests.into_iter().map(|request| self.begin(request)).collect();
        begun.into_iter().map(|finish| finish()).collect()
    }

    /// Calls `done` once, on the I/O thread, where it must not block.
    pub fn start(
        &self,
        mut request: Request,
        done: impl FnOnce(Result<Response, Error>) + Send + 'static,
    ) -> Abort {
        let tap = self.tap(&mut request);
        let (context, watchman, limit) = (self.context.clone(), self.watch(&request), self.body_limit());
        let abort = watchman.abort.clone();
        io_thread::handle().spawn(async move {
            let whole = async {
                let (response, body) = fetch(&context, request, limit).await?;
                let (body, claim) = body.collect().await?;
                Ok(Response { body, claim: claim.into(), ..response })
            };
            let fetched = watchman.guard(whole).await;
            tap.inspect(|tap| tap.report_whole(&fetched));
            done(fetched);
        });
        abort
    }

    /// Reports the response as it arrives, on the I/O thread, where `report` must not block.
    pub fn stream(&self, mut request: Request, mut report: impl FnMut(Progress) + Send + 'static) -> Abort {
        let tap = self.tap(&mut request);
        let mut report = move |progress| {
            tap.iter().for_each(|tap| tap.report(&progress));
            report(progress);
        };
        let (context, watchman, limit) = (self.context.clone(), self.watch(&request), self.body_limit());
        let abort = watchman.abort.clone();
        io_thread::handle().spawn(async move {
            let pieces = async {
                let (response, body) = fetch(&context, request, limit).await?;
                report(Progress::Head(Box::new(response)));
                body.queue_each(|chunk, claim| report(Progress::Chunk(chunk, claim))).await
            };
            let outcome = watchman.guard(pieces).await;
            report(Progress::End(outcome.map(drop)));
        });
        abort
    }

    /// Opens a WebSocket to the request's `ws:` or `wss:` URL, offering these subprotocols. The deadline bounds
    /// only the handshake. `report` runs on the I/O thread, where it must not block.
    pub fn open_socket(
        &self,
        mut request: Request,
        protocols: Vec<String>,
        mut report: impl FnMut(websocket::Event) + Send + 'static,
    ) -> Socket {
        let (context, watchman, limit) = (self.context.clone(), self.watch(&request), self.body_limit());
        let tap = self.tap(&mut request);
        let (socket, connection) =
            websocket::pair(request.url.clone(), limit, Intake::of(&request, self.config()), tap.clone());
        let report = move |event| {
            tap.iter().for_each(|tap| tap.socket_event(&event));
            report(event);
        };
        let handshake =
            async move { watchman.guard(websocket::handshake(&context, request, protocols, limit)).await };
        io_thread::handle().spawn(connection.run(handshake, report));
        socket
    }

    /// Writes the body to `output` as it arrives, and returns its size. Not for use inside an async runtime.
    pub fn download(
        &self,
        request: Request,
        output: &mut dyn Write,
        max_bytes: u64,
    ) -> Result<(Response, u64), Error> {
        let limit = SizeLimit { bytes: max_bytes, flag: "--max-download-bytes" };
        io_thread::handle().block_on(self.watch(&request).guard(async {
            let (response, body) = fetch(&self.context, request, limit).await?;
            let unwritable =
                |error| Error::at(ErrorKind::Write, &response.url, format!("cannot write the file: {error}"));
            let size = body.for_each(|chunk| output.write_all(&chunk).map_err(unwritable)).await?;
            Ok((response, size))
        }))
    }

    /// Judges a URL by the address policy, as far as that can be done before its name is resolved.
    /// `source` is the space of the page that leads there, or `None` for the user.
    pub fn admit(&self, url: &url::Url, source: Option<crate::AddressSpace>) -> Result<(), Error> {
        self.context.transport.gate.admit(url, source)
    }

    /// Starts a proxy on loopback, which holds another program to this client's policy and proxy settings.
    pub fn relay(&self) -> std::io::Result<crate::Relay> {
        crate::Relay::start(self.context.clone())
    }

    /// Ends every request in flight as `Cancelled`. Later requests are not affected.
    pub fn abort_all(&self) {
        self.cancellations.send_replace(());
    }

    /// Starts the request, and returns what waits for it.
    fn begin(&self, request: Request) -> impl FnOnce() -> Result<Response, Error> {
        let (sender, receiver) = mpsc::sync_channel(1);
        self.start(request, move |result| drop(sender.send(result)));
        move || receiver.recv().unwrap_or_else(|_| Err(lost()))
    }

    fn tap(&self, request: &mut Request) -> Option<Arc<dyn crate::Tap>> {
        request.tap = self.observer.as_ref()?.tap(request);
        request.tap.clone()
    }

    fn body_limit(&self) -> SizeLimit {
        SizeLimit { bytes: self.config().max_body as u64, flag: "--max-body-bytes" }
    }

    fn watch(&self, request: &Request) -> Watchman {
        Watchman {
            url: describe_url(&request.url),
            deadline: request.deadline,
            abort: Abort::default(),
            cancellations: self.cancellations.subscribe(),
        }
    }
}

/// Everything that can end a request early.
struct Watchman {
    url: String,
    deadline: Instant,
    abort: Abort,
    cancellations: watch::Receiver<()>,
}

impl Watchman {
    async fn guard<T>(mut self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let (kind, cause) = tokio::select! {
            biased;
            () = self.abort.0.notified() => (ErrorKind::Cancelled, "aborted"),
            Ok(()) = self.cancellations.changed() => (ErrorKind::Cancelled, "cancelled"),
            () = tokio::time::sleep_until(self.deadline.into()) => {
                (ErrorKind::Timeout, "timed out before the response was complete; retry, or raise --timeout-ms")
            }
            result = work => return result,
        };
        Err(Error::new(kind, format!("{}: {cause}", self.url)))
    }
}

/// The request's task panicked.
fn lost() -> Error {
    Error::new(ErrorKind::Connect, "the request was lost to an internal error")
}
