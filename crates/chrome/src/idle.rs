//! Keeps something for a while in case it is needed again, without anyone having to come back for it.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::lock;

pub(crate) struct Parked<T> {
    place: Arc<Mutex<Option<T>>>,
    /// Dropping it ends the timer's thread.
    _timer: Sender<()>,
}

impl<T: Send + 'static> Parked<T> {
    /// `value` is dropped after `time`, or with this.
    pub fn new(value: T, time: Duration) -> Option<Self> {
        let (place, (timer, stopped)) = (Arc::new(Mutex::new(Some(value))), mpsc::channel());
        let weak = Arc::downgrade(&place);
        let expire = move || {
            if stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                drop(weak.upgrade().and_then(|place| lock(&place).take()));
            }
        };
        thread::Builder::new().name("chrome-idle".into()).spawn(expire).ok()?;
        Some(Self { place, _timer: timer })
    }

    pub fn resume(self) -> Option<T> {
        lock(&self.place).take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_kept_until_its_time_is_up() {
        assert_eq!(Parked::new(7, Duration::from_secs(3600)).unwrap().resume(), Some(7));

        let (value, watcher) = mpsc::channel::<()>();
        let parked = Parked::new(value, Duration::ZERO).unwrap();
        assert!(watcher.recv().is_err());
        assert!(parked.resume().is_none());
    }
}
