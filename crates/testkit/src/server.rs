//! The listener and its connections, a thread each.

use std::io::{self, BufReader, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use crate::reply::Ending;
use crate::{Reply, Request};

/// Listens on a free port of 127.0.0.1 until it is dropped.
pub struct Server {
    port: u16,
    shared: Arc<Shared>,
}

struct Shared {
    handler: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    requests: Mutex<Vec<Request>>,
    stopped: Mutex<bool>,
    stopping: Condvar,
}

impl Server {
    pub fn start(handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Server {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free loopback port");
        let port = listener.local_addr().expect("a bound listener").port();
        let shared = Arc::new(Shared {
            handler: Box::new(handler),
            requests: Mutex::default(),
            stopped: Mutex::default(),
            stopping: Condvar::new(),
        });
        let accepting = shared.clone();
        thread::spawn(move || {
            for (connection, stream) in listener.incoming().flatten().enumerate() {
                if *accepting.stopped.lock().unwrap() {
                    break;
                }
                let shared = accepting.clone();
                thread::spawn(move || shared.serve(&stream, connection));
            }
        });
        Server { port, shared }
    }

    /// Serves a fixed reply for each path, and 404 for the rest.
    pub fn routes<'a>(routes: impl IntoIterator<Item = (&'a str, Reply)>) -> Server {
        let routes: Vec<_> = routes.into_iter().map(|(path, reply)| (path.to_owned(), reply)).collect();
        Server::start(move |request| {
            let found = routes.iter().find(|(path, _)| path == request.path());
            found.map_or(Reply::status(404), |(_, reply)| reply.clone())
        })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self, target: &str) -> String {
        format!("http://127.0.0.1:{}{target}", self.port)
    }

    /// The same server as another site: `localhost`.
    pub fn other_url(&self, target: &str) -> String {
        format!("http://localhost:{}{target}", self.port)
    }

    /// Every request so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().clone()
    }

    /// The target of every request so far.
    pub fn targets(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.target).collect()
    }

    /// The latest request for `path`. Panics when there was none.
    #[track_caller]
    pub fn last(&self, path: &str) -> Request {
        match self.requests().into_iter().rfind(|request| request.path() == path) {
            Some(request) => request,
            None => panic!("no request for {path} among {:?}", self.targets()),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        *self.shared.stopped.lock().unwrap() = true;
        self.shared.stopping.notify_all();
        // Wakes the accepting thread; if that fails, it has already gone.
        let _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

impl Shared {
    fn serve(&self, mut stream: &TcpStream, connection: usize) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut input = BufReader::new(Peeker { stream, peeked: 0 });
        while let Some(request) = Request::read(&mut input, connection) {
            self.requests.lock().unwrap().push(request.clone());
            let reply = (self.handler)(&request);
            reply.write(&mut stream, request.method == "HEAD", |pause| self.wait(pause))?;
            match reply.ending {
                Ending::Reset => return Ok(()),
                Ending::Takeover(takeover) => {
                    input.get_mut().consume()?;
                    takeover.0(stream.try_clone()?);
                    return Ok(());
                }
                Ending::KeepAlive if request.header("connection") != Some("close") => {}
                _ => break,
            }
        }
        input.get_mut().consume()
    }

    /// Sleeps, but fails as soon as the server is dropped.
    fn wait(&self, pause: Duration) -> io::Result<()> {
        let stopped = self.stopped.lock().unwrap();
        let (stopped, _) = self.stopping.wait_timeout_while(stopped, pause, |stopped| !*stopped).unwrap();
        if *stopped { Err(io::ErrorKind::ConnectionAborted.into()) } else { Ok(()) }
    }
}

/// Leaves the latest bytes in the socket: closing it with unread input is how std can reset a connection.
struct Peeker<'a> {
    stream: &'a TcpStream,
    peeked: usize,
}

impl Peeker<'_> {
    fn consume(&mut self) -> io::Result<()> {
        self.stream.read_exact(&mut vec![0; std::mem::take(&mut self.peeked)])
    }
}

impl Read for Peeker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.consume()?;
        self.peeked = self.stream.peek(buffer)?;
        Ok(self.peeked)
    }
}
