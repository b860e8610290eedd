//! How other threads reach the thread that owns the pages. Every inbox wakes the same [`wait`], so one loop can
//! serve the network of all its pages and the commands of its clients.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, Thread};
use std::time::Instant;

pub struct Inbox<T> {
    receiver: Receiver<T>,
    address: Address<T>,
}

pub struct Address<T> {
    sender: Sender<T>,
    owner: Thread,
}

impl<T> Default for Inbox<T> {
    /// An inbox of the current thread.
    fn default() -> Self {
        let (sender, receiver) = channel();
        Self { receiver, address: Address { sender, owner: thread::current() } }
    }
}

impl<T> Inbox<T> {
    pub fn address(&self) -> Address<T> {
        self.address.clone()
    }

    pub fn take(&self) -> Option<T> {
        self.receiver.try_recv().ok()
    }
}

impl<T> Clone for Address<T> {
    fn clone(&self) -> Self {
        Self { sender: self.sender.clone(), owner: self.owner.clone() }
    }
}

impl<T> Address<T> {
    /// A message to an inbox that is gone is dropped.
    pub fn send(&self, message: T) {
        if self.sender.send(message).is_ok() {
            self.owner.unpark();
        }
    }
}

/// Sleeps until one of this thread's inboxes may have something, or until then. Look in them all before calling it.
pub fn wait(until: Instant) {
    thread::park_timeout(until.saturating_duration_since(Instant::now()));
}
