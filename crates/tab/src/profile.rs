//! What a session keeps beyond its tabs, and beyond a page thread that had to be abandoned.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::time::Duration;

use browsing::{Limits, PageId};
use serde::{Deserialize, Serialize};

/// Clones share everything but the settings.
#[derive(Clone)]
pub struct Profile {
    pub client: net::Client,
    pub storage: web::Storage,
    pub code_cache: web::CodeCache,
    pub refs: dom::RefCounter,
    pub limits: Limits,
    /// Whether linked style sheets are fetched.
    pub stylesheets: bool,
    /// For a page's scripts, in one navigation or action.
    pub script_time: Duration,
    /// Counts the tabs. Several [`Tabs`](crate::Tabs) that run at once share one, so that their ids differ.
    pub tabs_made: Option<Arc<AtomicU32>>,
    pages_made: Arc<AtomicU64>,
}

/// How many refs and page ids a profile has given out.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct IdsGiven {
    refs: u64,
    pages: u64,
}

impl Profile {
    pub fn new(client: net::Client, limits: Limits, script_time: Duration) -> Self {
        Self {
            client,
            storage: Default::default(),
            code_cache: Default::default(),
            refs: Default::default(),
            limits,
            stylesheets: true,
            script_time,
            tabs_made: None,
            pages_made: Arc::default(),
        }
    }

    pub fn next_page_id(&self) -> PageId {
        PageId(self.pages_made.fetch_add(1, Ordering::Relaxed) + 1)
    }

    pub fn ids_given(&self) -> IdsGiven {
        IdsGiven { refs: self.refs.given(), pages: self.pages_made.load(Ordering::Relaxed) }
    }

    /// Never gives out the ids that a copy of this profile has.
    pub fn skip_ids(&self, given: IdsGiven) {
        self.refs.skip_to(given.refs);
        self.pages_made.fetch_max(given.pages, Ordering::Relaxed);
    }

    pub fn has_made(&self, page: PageId) -> bool {
        (1..=self.pages_made.load(Ordering::Relaxed)).contains(&page.0)
    }
}
