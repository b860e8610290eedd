//! What a crawler needs of its clients: navigations taken a request at a time, and one cache for them all.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::cache::SharedCache;
use crate::{AddressSpace, Error, ErrorKind};

/// Sheets and scripts count as fresh for this long, or a site would be asked for each with every page.
pub(crate) const CRAWLERS_LIFETIME: Duration = Duration::from_secs(600);

/// Goes into one client's [`Config`](crate::Config). That client then sends one top-level GET for each
/// [`begin`](Self::begin), and holds back the next, be it a redirect, a refresh or a script's doing.
#[derive(Clone)]
pub struct Crawler {
    /// For sheets and scripts.
    pub cache: Arc<dyn SharedCache>,
    step: Arc<Mutex<Step>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Step {
    sent: bool,
    /// The least guarded space that has had a say in the step, the one that answered included.
    pub source: Option<AddressSpace>,
    /// Where the navigation would have gone next.
    pub onward: Option<Url>,
}

impl Crawler {
    pub fn new(cache: Arc<dyn SharedCache>) -> Crawler {
        Crawler { cache, step: Arc::default() }
    }

    /// To carry the step to a client in another process, and back.
    pub fn step(&self) -> Step {
        self.lock().clone()
    }

    pub fn set_step(&self, step: Step) {
        *self.lock() = step;
    }

    /// Lets one request through, as if a page in `source` had led to it.
    pub fn begin(&self, source: Option<AddressSpace>) {
        *self.lock() = Step { source, ..Step::default() };
    }

    pub fn end(&self) -> Step {
        std::mem::replace(&mut self.lock(), Step { sent: true, ..Step::default() })
    }

    /// Who led to the request, if it may be sent.
    pub fn admit(&self, url: &Url) -> Result<Option<AddressSpace>, Error> {
        let mut step = self.lock();
        if std::mem::replace(&mut step.sent, true) {
            step.onward = Some(url.clone());
            return Err(Error::at(ErrorKind::Blocked, url, "left for the crawler's next step"));
        }
        Ok(step.source)
    }

    pub fn answered_from(&self, space: AddressSpace) {
        let mut step = self.lock();
        step.source = Some(step.source.map_or(space, |source| source.min(space)));
    }

    fn lock(&self) -> MutexGuard<'_, Step> {
        self.step.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Crawler {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Crawler")
    }
}
