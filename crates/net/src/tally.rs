//! Bytes that many holders keep in memory, counted together. A limit on each body says nothing of how many there are.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The sum of its claims. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Tally(Arc<AtomicUsize>);

/// One holder's part of a [`Tally`], until it is dropped. The default is counted with no other.
#[derive(Debug, Default)]
pub struct Claim {
    tally: Tally,
    bytes: usize,
}

impl Tally {
    /// A claim to nothing yet.
    pub fn claim(&self) -> Claim {
        Claim { tally: self.clone(), bytes: 0 }
    }
}

impl Claim {
    /// Claims at least `bytes` in all. False, with nothing changed, if that would take the tally past `limit`.
    #[must_use]
    pub fn raise_to(&mut self, bytes: usize, limit: usize) -> bool {
        let more = bytes.saturating_sub(self.bytes);
        let add = |sum: usize| sum.checked_add(more).filter(|&sum| more == 0 || sum <= limit);
        let is_granted = self.tally.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok();
        if is_granted {
            self.bytes += more;
        }
        is_granted
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.tally.0.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
