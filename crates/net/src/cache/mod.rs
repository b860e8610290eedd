//! A private HTTP cache in memory, for subresources: <https://www.rfc-editor.org/rfc/rfc9111>
//!
//! Freshness is never guessed: a response without a stated lifetime is revalidated each time, so a file
//! just edited on a development server is never served stale.

mod encoding;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use http::HeaderMap;
use http::header::{self, HeaderName};
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::headers::list;
use crate::{AddressSpace, Claim, Tally};

/// No single body may take more than this share of the cache.
const MAX_SHARE: usize = 4;
/// Charged for each entry beside its text, so that tiny responses cannot pile up without bound.
const ENTRY_OVERHEAD_BYTES: usize = 1024;

/// A lifetime is the server's number, and must not overflow the clock.
const MAX_LIFETIME: Duration = Duration::from_secs(366 * 24 * 3600);

pub struct Cache {
    capacity: usize,
    shelf: Mutex<Shelf>,
    incoming: Tally,
}

/// An entry whose body is still arriving.
pub(crate) struct Incoming {
    entry: Entry,
    body: Vec<u8>,
    claim: Claim,
    capacity: usize,
}

/// A cache that clients in several processes can have in common.
pub trait SharedCache: Send + Sync {
    fn get(&self, url: &Url) -> Option<Arc<Entry>>;
    fn put(&self, entry: Arc<Entry>);
}

#[derive(Default)]
struct Shelf {
    entries: HashMap<String, (u64, Arc<Entry>)>,
    /// Keys by their latest use.
    by_use: BTreeMap<u64, String>,
    uses: u64,
    bytes: usize,
}

/// A 200 response to a GET.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    key: String,
    /// The request's, for `Vary`.
    #[serde(with = "encoding::headers")]
    asked_with: HeaderMap,
    fresh_until: SystemTime,
    #[serde(with = "encoding::headers")]
    pub(crate) headers: HeaderMap,
    pub(crate) space: AddressSpace,
    #[serde(with = "encoding::body")]
    pub(crate) body: Bytes,
}

impl Cache {
    pub fn new(capacity: usize) -> Cache {
        Cache { capacity, shelf: Mutex::default(), incoming: Tally::default() }
    }

    pub(crate) fn expect(&self, entry: Entry) -> Incoming {
        Incoming { entry, body: Vec::new(), claim: self.incoming.claim(), capacity: self.capacity }
    }

    /// Whether the request is one that the cache may answer; conditions and ranges are the caller's business.
    pub(crate) fn understands(request: &HeaderMap) -> bool {
        !request.keys().any(|name| name == header::RANGE || name.as_str().starts_with("if-"))
            && !has_directive(request, "no-store")
    }

    pub(crate) fn forget(&self, url: &Url) {
        self.shelf().remove(key(url));
    }

    pub(crate) fn clear(&self) {
        *self.shelf() = Shelf::default();
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Incoming {
    /// False if the body is too large to keep, or more is arriving at once than the cache could hold.
    pub fn append(&mut self, chunk: &[u8]) -> bool {
        let size = self.body.len() + chunk.len();
        let fits = size <= self.capacity / MAX_SHARE && self.claim.raise_to(size, self.capacity);
        if fits {
            self.body.extend_from_slice(chunk);
        }
        fits
    }

    pub fn finish(mut self) -> Entry {
        self.body.shrink_to_fit();
        Entry { body: self.body.into(), ..self.entry }
    }
}

impl SharedCache for Cache {
    fn get(&self, url: &Url) -> Option<Arc<Entry>> {
        let mut shelf = self.shelf();
        shelf.remove(key(url)).inspect(|entry| shelf.add(entry.clone()))
    }

    fn put(&self, entry: Arc<Entry>) {
        let mut shelf = self.shelf();
        shelf.remove(&entry.key);
        shelf.add(entry);
        while shelf.bytes > self.capacity
            && let Some((_, oldest)) = shelf.by_use.pop_first()
        {
            shelf.remove(&oldest);
        }
    }
}

impl Shelf {
    fn add(&mut self, entry: Arc<Entry>) {
        self.uses += 1;
        self.bytes += entry.size();
        self.by_use.insert(self.uses, entry.key.clone());
        self.entries.insert(entry.key.clone(), (self.uses, entry));
    }

    fn remove(&mut self, key: &str) -> Option<Arc<Entry>> {
        let (used, entry) = self.entries.remove(key)?;
        self.by_use.remove(&used);
        self.bytes -= entry.size();
        Some(entry)
    }
}

impl Entry {
    /// An entry that waits for its body; `None` when the response may not be kept or could never be reused.
    pub(crate) fn new(
        url: &Url,
        asked_with: HeaderMap,
        response: &HeaderMap,
        space: AddressSpace,
        least_lifetime: Duration,
    ) -> Option<Entry> {
        let lifetime = lifetime(response).unwrap_or_default().max(least_lifetime);
        let has_validator =
            response.contains_key(header::ETAG) || response.contains_key(header::LAST_MODIFIED);
        let forbidden = has_directive(response, "no-store") || list(response, "vary").any(|name| name == "*");
        if forbidden || lifetime.is_zero() && !has_validator {
            return None;
        }
        let (key, headers) = (key(url).to_owned(), response.clone());
        Some(Entry {
            key,
            asked_with,
            fresh_until: SystemTime::now() + lifetime.min(MAX_LIFETIME),
            headers,
            space,
            body: Bytes::new(),
        })
    }

    /// `reach` keeps what came from a private address away from public pages.
    pub(crate) fn answers(&self, request: &HeaderMap, reach: AddressSpace) -> bool {
        let same = |name: &str| self.asked_with.get_all(name) == request.get_all(name);
        self.space <= reach && same("authorization") && list(&self.headers, "vary").all(same)
    }

    pub(crate) fn is_fresh_for(&self, request: &HeaderMap) -> bool {
        let asks_anew = has_directive(request, "no-cache") || has_directive(request, "max-age=0");
        !asks_anew && SystemTime::now() < self.fresh_until
    }

    /// Makes the request conditional on this entry being out of date.
    pub(crate) fn add_validators(&self, request: &mut HeaderMap) {
        for (validator, condition) in
            [(header::ETAG, header::IF_NONE_MATCH), (header::LAST_MODIFIED, header::IF_MODIFIED_SINCE)]
        {
            if let Some(value) = self.headers.get(validator) {
                request.insert(condition, value.clone());
            }
        }
    }

    /// The stored headers, updated with those of a 304.
    pub(crate) fn updated_headers(&self, mut update: HeaderMap) -> HeaderMap {
        update.remove(header::CONTENT_LENGTH);
        let mut headers = self.headers.clone();
        headers.remove(header::AGE);
        headers.extend(update);
        headers
    }

    fn size(&self) -> usize {
        let fields = self.headers.iter().chain(&self.asked_with);
        let header_bytes: usize = fields.map(|(name, value)| name.as_str().len() + value.len()).sum();
        ENTRY_OVERHEAD_BYTES + self.key.len() + header_bytes + self.body.len()
    }
}

fn key(url: &Url) -> &str {
    &url[..Position::AfterQuery]
}

fn has_directive(headers: &HeaderMap, directive: &str) -> bool {
    list(headers, "cache-control").any(|item| item.eq_ignore_ascii_case(directive))
}

/// How much longer the response stays fresh.
fn lifetime(headers: &HeaderMap) -> Option<Duration> {
    if has_directive(headers, "no-cache") {
        return None;
    }
    let seconds = |text: &str| text.trim_matches('"').parse().ok().map(Duration::from_secs);
    let date = |name: HeaderName| httpdate::parse_http_date(headers.get(name)?.to_str().ok()?).ok();
    let mut directives = list(headers, "cache-control").filter_map(|item| item.split_once('='));
    let total = match directives.find(|(name, _)| name.eq_ignore_ascii_case("max-age")) {
        Some((_, value)) => seconds(value)?,
        None => {
            date(header::EXPIRES)?.duration_since(date(header::DATE).unwrap_or_else(SystemTime::now)).ok()?
        }
    };
    total.checked_sub(list(headers, "age").find_map(seconds).unwrap_or_default())
}
