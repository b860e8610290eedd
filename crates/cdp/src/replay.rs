//! A conversation without a socket, for fuzzing.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::Browser;
use crate::connection::Connection;
use crate::session::Subject;

/// A command may wait for ever, as for a promise.
const PATIENCE: Duration = Duration::from_millis(100);

impl Browser {
    /// Sends messages to a new page, closes every page, and gives what came back.
    #[doc(hidden)]
    pub fn replay<'a>(self: &Arc<Self>, messages: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
        let Ok(page) = self.open_page(&self.default_context, "") else { return Vec::new() };
        let (connection, mut unsent) = Connection::new();
        let session = self.connect(Arc::new(connection), Subject::Page(page));
        messages.for_each(|message| self.receive(&session, message));
        let start = Instant::now();
        while session.connection.unanswered_bytes.load(Ordering::Relaxed) > 0 && start.elapsed() < PATIENCE {
            std::thread::yield_now();
        }
        self.detach(&session);
        self.pages().iter().for_each(|page| self.close_page(page));
        std::iter::from_fn(|| unsent.try_recv().ok()).collect()
    }
}
