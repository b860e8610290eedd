//! One Chrome for several processes that may not start their own. Each speaks the protocol to its `lender` as it
//! would to Chrome, and sees only the browser contexts that it has made.

mod lender;
mod terms;

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, Weak};
use std::{fmt, io, thread};

pub use self::lender::lend;
use crate::connection::Connection;
use crate::{Error, Installed, Result, lock, pipe};

/// From the borrower: it needs Chrome no longer. From the lender: Chrome is gone. The next command starts a new loan.
const END: &str = "end";

/// The borrower's side.
#[derive(Clone)]
pub struct Loan {
    pub(crate) of: Installed,
    socket: Arc<UnixStream>,
    /// There from the first use of the socket.
    outbox: Arc<Mutex<Option<Sender<String>>>>,
    connection: Arc<Mutex<Weak<Connection>>>,
}

/// Tells the lender when a connection closes.
struct Outbox(Sender<String>);

impl Outbox {
    fn send(&self, message: String) {
        drop(self.0.send(message));
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        self.send(END.into());
    }
}

impl Loan {
    /// `socket` is the one that [`lend`] gave.
    pub fn new(of: Installed, socket: OwnedFd) -> Self {
        Self { of, socket: Arc::new(socket.into()), outbox: Arc::default(), connection: Arc::default() }
    }

    pub(crate) fn connect(&self) -> Result<Arc<Connection>> {
        let mut known = lock(&self.outbox);
        let sender = known.take().map_or_else(|| self.start_threads(), Ok);
        let sender = sender.map_err(|cause| Error::Unavailable(format!("cannot ask for Chrome: {cause}")))?;
        let (outbox, connection) = (Outbox(known.insert(sender).clone()), Arc::new(Connection::default()));
        connection.open(move |message| outbox.send(message));
        *lock(&self.connection) = Arc::downgrade(&connection);
        Ok(connection)
    }

    fn start_threads(&self) -> io::Result<Sender<String>> {
        let (socket, current) = (self.socket.try_clone()?, self.connection.clone());
        thread::Builder::new().name("chrome-in".into()).spawn(move || {
            for message in pipe::messages(socket) {
                let Some(connection) = lock(&current).upgrade() else { continue };
                if message == END.as_bytes() { connection.close() } else { connection.receive(message) }
            }
        })?;
        pipe::writer(self.socket.try_clone()?)
    }
}

impl fmt::Debug for Loan {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Loan({:?})", self.of)
    }
}
