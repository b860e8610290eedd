//! The store: cookies by site, bounded so that one site's flood cannot push out another's login.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use http::header::{COOKIE, SET_COOKIE};
use http::{HeaderMap, HeaderValue};
use url::Url;

use super::{Access, Cookie, Refusal, bytes, now};
use crate::Clock;
use crate::site::{is_trustworthy, site_of};

/// As in Chromium.
const MAX_PER_SITE: usize = 180;

pub struct Jar {
    capacity: usize,
    pub(crate) clock: Clock,
    store: Mutex<Store>,
    after_response: OnceLock<fn(&Jar)>,
}

/// A site, and all of its cookies, oldest first.
pub type SiteCookies = (String, Vec<Cookie>);

#[derive(Clone, Default)]
struct Store {
    sites: HashMap<String, Vec<Stored>>,
    count: usize,
    /// Ticks on every read and write, to order them.
    clock: u64,
    changes: u64,
    /// The seconds that pages have skipped so far.
    skipped: i64,
    /// The sites whose cookies have changed, while that is tracked.
    changed: Option<HashSet<String>>,
}

#[derive(Clone)]
struct Stored {
    cookie: Cookie,
    /// Seconds since 1970.
    written: i64,
    /// The store's `skipped` at that time.
    skipped: i64,
    created_tick: u64,
    used_tick: u64,
}

impl Stored {
    /// Its dates are in real time, so that they can be exported, but it also ages by what pages skip.
    fn is_expired(&self, now: i64, skipped: i64) -> bool {
        self.cookie.is_expired(now + skipped - self.skipped)
    }
}

impl Jar {
    pub fn new(capacity: usize) -> Jar {
        Jar { capacity, clock: Clock::default(), store: Mutex::default(), after_response: OnceLock::new() }
    }

    /// Stores a `Set-Cookie` value as if the user had fetched `url`.
    pub fn store(&self, url: &Url, set_cookie: &str) -> Result<(), Refusal> {
        self.write(url, Access::USER, set_cookie)
    }

    /// Stores a cookie that the user supplies. An expired one deletes its namesake.
    pub fn insert(&self, cookie: Cookie) -> Result<(), Refusal> {
        self.insert_all([cookie])
    }

    /// Stores all of the user's cookies or none, and never makes room by dropping others.
    pub fn insert_all(&self, cookies: impl IntoIterator<Item = Cookie>) -> Result<(), Refusal> {
        let mut store = self.lock();
        let mut draft = store.clone();
        draft.drop_expired();
        for cookie in cookies {
            cookie.validate()?;
            if draft.put(cookie) > MAX_PER_SITE || draft.count > self.capacity {
                return Err(Refusal::JarFull { total: self.capacity, per_site: MAX_PER_SITE });
            }
        }
        *store = draft;
        Ok(())
    }

    /// The live cookies, oldest first.
    pub fn all(&self) -> Vec<Cookie> {
        let mut store = self.lock();
        store.drop_expired();
        let mut all: Vec<_> = store.sites.values().flatten().collect();
        all.sort_by_key(|stored| stored.created_tick);
        all.into_iter().map(|stored| stored.cookie.clone()).collect()
    }

    pub fn clear(&self) {
        let mut store = self.lock();
        for site in store.sites.keys().cloned().collect::<Vec<_>>() {
            store.edit(&site, |cookies| !std::mem::take(cookies).is_empty());
        }
    }

    pub fn by_site(&self) -> Vec<SiteCookies> {
        let store = self.lock();
        store.sites.keys().map(|site| store.copy_of(site.clone())).collect()
    }

    /// `after_response` is called on the I/O thread, whenever a response has set cookies.
    pub fn track_changes(&self, after_response: fn(&Jar)) {
        self.lock().changed = Some(HashSet::new());
        let _ = self.after_response.set(after_response);
    }

    /// The sites that have changed since the last time.
    pub fn take_changed(&self) -> Vec<SiteCookies> {
        let mut store = self.lock();
        let sites = store.changed.as_mut().map(std::mem::take).unwrap_or_default();
        sites.into_iter().map(|site| store.copy_of(site)).collect()
    }

    /// Makes these sites' cookies those of another jar, which has seen to the limits.
    pub fn replace_sites(&self, sites: Vec<SiteCookies>) {
        let mut store = self.lock();
        for (site, cookies) in sites {
            let kept: HashSet<_> = cookies.iter().map(Cookie::identity).collect();
            store.edit(&site, |old| {
                old.extract_if(.., |old| !kept.contains(&old.cookie.identity())).count() > 0
            });
            for cookie in cookies {
                store.put(cookie);
            }
        }
    }

    /// Rises whenever the contents change, so a caller knows when to save them.
    pub fn changes(&self) -> u64 {
        self.lock().changes
    }

    /// Reads `document.cookie` of the document at `url`, in a page whose top-level URL is `top`.
    pub fn document_cookie(&self, url: &Url, top: &Url) -> String {
        self.read(url, Access::of_script(url, top)).replace(bytes::is_stand_in, "\u{fffd}")
    }

    /// Assigns to `document.cookie`.
    pub fn set_document_cookie(&self, url: &Url, top: &Url, text: &str) -> Result<(), Refusal> {
        self.write(url, Access::of_script(url, top), text)
    }

    pub(crate) fn add_header(&self, url: &Url, access: Access, headers: &mut HeaderMap) {
        let ours = self.read(url, access);
        let given = headers.get(COOKIE).map_or(&[][..], HeaderValue::as_bytes);
        let separator: &[u8] = if given.is_empty() { b"" } else { b"; " };
        if !ours.is_empty()
            && let Ok(value) = HeaderValue::from_bytes(&[given, separator, &bytes::to_bytes(&ours)].concat())
        {
            headers.insert(COOKIE, value);
        }
    }

    pub(crate) fn store_headers(&self, url: &Url, access: Access, headers: &HeaderMap) {
        for value in headers.get_all(SET_COOKIE) {
            // A browser ignores a bad cookie; the response is still good.
            let _ = self.write(url, access, &bytes::to_text(value.as_bytes()));
        }
        self.after_response.get().filter(|_| headers.contains_key(SET_COOKIE)).inspect(|tell| tell(self));
    }

    fn read(&self, url: &Url, access: Access) -> String {
        let (mut store, now) = (self.lock(), now());
        let (tick, skipped) = (store.tick(), store.skipped);
        let site = store.sites.get_mut(site_of(url.host_str().unwrap_or_default()));
        let mut found: Vec<_> = (site.into_iter().flatten())
            .filter(|stored| {
                let Stored { cookie, written, .. } = stored;
                !stored.is_expired(now, skipped)
                    && cookie.belongs_to(url)
                    && access.may_read(cookie, now - written)
            })
            .collect();
        found.retain(|stored| {
            stored.cookie.partition.as_ref().is_none_or(|own| *own == access.partition(url))
        });
        found.sort_by_key(|stored| (Reverse(stored.cookie.path.len()), stored.created_tick));
        let pairs = found.into_iter().map(|stored| {
            stored.used_tick = tick;
            let Cookie { name, value, .. } = &stored.cookie;
            if name.is_empty() { value.clone() } else { format!("{name}={value}") }
        });
        pairs.collect::<Vec<_>>().join("; ")
    }

    fn write(&self, url: &Url, access: Access, text: &str) -> Result<(), Refusal> {
        let lead = if access.by_script { self.clock.lead().as_secs() as i64 } else { 0 };
        let mut cookie = Cookie::parse(text, url, lead)?;
        cookie.partition = cookie.partition.map(|_| access.partition(url));
        access.check_write(&cookie)?;
        let (mut store, now, site) = (self.lock(), now(), cookie.site().to_owned());
        let neighbours = store.sites.get(&site).into_iter().flatten();
        let mut live = neighbours.filter(|old| !old.is_expired(now, store.skipped)).map(|old| &old.cookie);
        if !is_trustworthy(url)
            && (cookie.secure || live.clone().any(|old| old.secure && cookie.shadows(old)))
        {
            return Err(Refusal::Insecure);
        }
        if live.any(|old| old.identity() == cookie.identity() && !access.may_touch(old)) {
            return Err(Refusal::HttpOnly);
        }
        if store.put(cookie) > MAX_PER_SITE {
            store.evict_from(&site);
        }
        if store.count > self.capacity {
            store.drop_expired();
        }
        if store.count > self.capacity {
            let fullest = store.sites.iter().max_by_key(|(name, cookies)| (cookies.len(), **name == site));
            let fullest = fullest.map_or(site, |(name, _)| name.clone());
            store.evict_from(&fullest);
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Store> {
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        store.skipped = self.clock.skipped().as_secs() as i64;
        store
    }
}

impl Store {
    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// Adds, replaces or deletes a cookie, and returns how many its site then has.
    fn put(&mut self, cookie: Cookie) -> usize {
        let (tick, now, skipped, site) = (self.tick(), now(), self.skipped, cookie.site().to_owned());
        self.edit(&site, |cookies| {
            let old = cookies.iter().position(|stored| stored.cookie.identity() == cookie.identity());
            let old = old.map(|index| cookies.swap_remove(index));
            let new = (!cookie.is_expired(now)).then_some(cookie);
            let changed = old.as_ref().map(|old| &old.cookie) != new.as_ref();
            let created_tick = old.map_or(tick, |old| old.created_tick);
            cookies.extend(new.map(|cookie| Stored {
                cookie,
                written: now,
                skipped,
                created_tick,
                used_tick: tick,
            }));
            changed
        })
    }

    /// Drops the cookie least likely to be missed. Logins are `HttpOnly` or `Secure`, so those go last.
    fn evict_from(&mut self, site: &str) {
        let (now, skipped) = (now(), self.skipped);
        self.edit(site, |cookies| {
            let worth = |stored @ Stored { cookie, used_tick, .. }: &Stored| {
                (!stored.is_expired(now, skipped), cookie.http_only, cookie.secure, *used_tick)
            };
            let least = (0..cookies.len()).min_by_key(|&index| worth(&cookies[index]));
            least.map(|index| cookies.swap_remove(index)).is_some()
        });
    }

    /// Keeps the counters true across `change`, which says whether it changed anything.
    fn edit(&mut self, site: &str, change: impl FnOnce(&mut Vec<Stored>) -> bool) -> usize {
        let (site, mut cookies) =
            self.sites.remove_entry(site).unwrap_or_else(|| (site.to_owned(), Vec::new()));
        let before = cookies.len();
        if change(&mut cookies) {
            self.changes += 1;
            self.changed.as_mut().map(|changed| changed.insert(site.clone()));
        }
        let after = cookies.len();
        self.count = self.count + after - before;
        if after > 0 {
            self.sites.insert(site, cookies);
        }
        after
    }

    fn copy_of(&self, site: String) -> SiteCookies {
        let (now, cookies) = (now(), self.sites.get(&site).into_iter().flatten());
        let mut live: Vec<_> = cookies.filter(|stored| !stored.is_expired(now, self.skipped)).collect();
        live.sort_by_key(|stored| stored.created_tick);
        (site, live.into_iter().map(|stored| stored.cookie.clone()).collect())
    }

    fn drop_expired(&mut self) {
        let (now, skipped) = (now(), self.skipped);
        self.sites.retain(|_, cookies| {
            cookies.retain(|stored| !stored.is_expired(now, skipped));
            !cookies.is_empty()
        });
        self.count = self.sites.values().map(Vec::len).sum();
    }
}
