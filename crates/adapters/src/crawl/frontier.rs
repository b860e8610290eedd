//! The URLs that a crawl has met, and those that it has yet to fetch.
//!
//! Each row lists the links that were first met on its page, so the output alone restores all of this.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use net::AddressSpace;
use url::Url;

use super::scope::{Refusal, Scope};
use crate::Outcome;
use crate::batch::{EarlierRow, Failure, Job, Place, Plan, Row, fingerprint, normalise, without_login};

pub struct Bounds {
    pub depth: u32,
    pub pages: u64,
}

pub struct Frontier {
    /// With the login, if the user gave one.
    start: Url,
    bounds: Bounds,
    state: Mutex<State>,
    released: Condvar,
}

struct State {
    scope: Scope,
    /// Where the start has led, and the space that that is in.
    home: (Url, Option<AddressSpace>),
    seen: HashMap<Key, Seen>,
    current: VecDeque<Link>,
    depth: u32,
    /// The links that wait, by their depth.
    later: BTreeMap<u32, VecDeque<Link>>,
    /// Rows in the output, and jobs that may yet become one.
    rows: u64,
    refused: BTreeMap<Refusal, u64>,
}

/// Bytes, because a `u128`'s alignment would double the size of an entry.
type Key = [u8; 16];

#[derive(Clone, Copy, Default)]
struct Seen {
    /// A row of the output names it among its `found`.
    listed: bool,
    /// It has been taken from the frontier, to be fetched or refused.
    taken: bool,
    progress: Progress,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Open,
    Loading,
    /// It has a row, or leads to one.
    Done,
}

struct Link {
    url: Box<str>,
    from: Option<Arc<str>>,
    source: Option<AddressSpace>,
}

impl Frontier {
    pub fn new(mut start: Url, scope: Scope, bounds: Bounds) -> Self {
        start.set_fragment(None);
        let link = Link { url: without_login(start.as_str()).into(), from: None, source: None };
        let state = State {
            scope,
            home: (start.clone(), None),
            seen: HashMap::new(),
            current: [link].into(),
            depth: 0,
            later: BTreeMap::new(),
            rows: 0,
            refused: BTreeMap::new(),
        };
        Self { start, bounds, state: Mutex::new(state), released: Condvar::new() }
    }

    /// Takes in a row that the output already has.
    pub fn resume(&self, row: EarlierRow) -> Outcome {
        let (mut state, depth) = (self.lock(), row.depth.ok_or("is a row of a batch")?);
        if row.from.is_none() {
            if row.url != without_login(self.start.as_str()) {
                return Err(format!("is of a crawl that starts at {:.200}", row.url).into());
            }
            state.settle(&self.start, row.final_url.as_deref(), row.private);
        }
        state.rows += 1;
        for url in [Some(&row.url), row.final_url.as_ref()].into_iter().flatten() {
            state.entry(url).progress = Progress::Done;
        }
        for url in &row.found {
            state.entry(url).listed = true;
        }
        state.wait(depth.saturating_add(1), &row.url, space(row.private), row.found);
        Ok(())
    }

    /// Takes in a row of `--since`, whose page is to be asked for again.
    pub fn recall(&self, row: EarlierRow) {
        let mut state = self.lock();
        if let Some((depth, from)) = row.depth.zip(row.from.as_deref()).filter(|_| !row.failed()) {
            // No further than the start may lead: the row does not say where `from` was.
            let source = state.home.1.unwrap_or_default();
            state.wait(depth, from, source, vec![row.url]);
        }
    }

    /// Adds a sitemap's pages, which count as starts.
    pub fn seed(&self, sitemap: &str, space: AddressSpace, pages: Vec<String>) {
        let mut state = self.lock();
        let pages = pages.iter().filter_map(|page| Url::parse(page).ok()).filter_map(|mut url| {
            url.set_fragment(None);
            let is_new = state.entry(url.as_str()).progress == Progress::Open;
            (is_new && state.judge(&url)).then(|| url.into())
        });
        let pages = pages.collect();
        state.wait(0, &without_login(sitemap), space, pages);
    }

    /// Whether more sitemaps would only add to what --max-pages leaves out.
    pub fn has_enough(&self) -> bool {
        let state = self.lock();
        state.rows + state.later.get(&0).map_or(0, VecDeque::len) as u64 > self.bounds.pages.saturating_mul(2)
    }

    pub fn home(&self) -> (Url, Option<AddressSpace>) {
        let (mut url, source) = self.lock().home.clone();
        self.sign_in(&mut url);
        (url, source)
    }

    /// Goes on to the next depth. False when the crawl is over.
    pub fn advance(&self) -> bool {
        let state = &mut *self.lock();
        let next = state.later.first_entry().filter(|next| *next.key() <= self.bounds.depth);
        let Some(next) = next.filter(|_| state.rows < self.bounds.pages) else { return false };
        let (depth, mut links) = next.remove_entry();
        links.retain(|link| state.take(link));
        (state.depth, state.current) = (depth, links);
        true
    }

    /// The next job of the current depth, as far as --max-pages allows.
    pub fn next(&self) -> Option<Job> {
        let mut state = self.lock();
        while state.rows < self.bounds.pages {
            let Link { url, from, source } = state.current.pop_front()?;
            if state.entry(&url).progress != Progress::Done {
                state.rows += 1;
                let mut job = Job::new(&url, Place::Link { depth: state.depth, from }, source);
                job.target.iter_mut().for_each(|target| self.sign_in(target));
                return Some(job);
            }
        }
        None
    }

    pub fn rows(&self) -> u64 {
        self.lock().rows
    }

    /// How many rows there will be once the current depth is done.
    pub fn expected_rows(&self) -> u64 {
        let state = self.lock();
        (state.rows + state.current.len() as u64).min(self.bounds.pages).max(state.rows)
    }

    /// For the closing summary: a line for each reason why links were not followed.
    pub fn left_out(&self) -> Vec<String> {
        let state = &mut *self.lock();
        let current = std::mem::take(&mut state.current);
        let mut over_pages =
            current.iter().filter(|link| state.entry(&link.url).progress != Progress::Done).count();
        let mut too_deep = 0;
        for (depth, links) in std::mem::take(&mut state.later) {
            let count = if depth > self.bounds.depth { &mut too_deep } else { &mut over_pages };
            *count += links.iter().filter(|link| state.take(link)).count();
        }
        let bounded = [
            (over_pages as u64, "over --max-pages; raise it and run this again to go on"),
            (too_deep as u64, "beyond --depth"),
        ];
        let refused = state.refused.iter().map(|(&refusal, &count)| (count, describe(refusal)));
        let reasons = bounded.into_iter().chain(refused).filter(|&(count, _)| count > 0);
        reasons.map(|(count, why)| format!("{count} not fetched: {why}")).collect()
    }

    /// Each worker has its own session, so the start's login goes with every URL of its origin.
    fn sign_in(&self, url: &mut Url) {
        if self.start.password().is_some() && url.origin() == self.start.origin() {
            let _ = (url.set_username(self.start.username()), url.set_password(self.start.password()));
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Plan for Frontier {
    fn follows_links(&self) -> bool {
        true
    }

    fn admit(&self, job: &Job) -> Result<(), Failure> {
        let redirected = job.target.as_ref().ok().filter(|_| !job.hops.is_empty() && !is_start(job));
        redirected.map_or(Ok(()), |url| {
            self.lock().scope.judge(url).map_err(|refusal| {
                let message =
                    format!("it redirects to {}, which is {}", net::describe_url(url), describe(refusal));
                Failure::new("out_of_scope", message)
            })
        })
    }

    fn claim(&self, job: &Job) -> bool {
        let Ok(url) = &job.target else { return true };
        let loading = |state: &mut State| state.entry(url.as_str()).progress == Progress::Loading;
        let mut state =
            self.released.wait_while(self.lock(), loading).unwrap_or_else(PoisonError::into_inner);
        let seen = state.entry(url.as_str());
        if seen.progress == Progress::Open {
            seen.progress = Progress::Loading;
            return true;
        }
        state.rows -= 1;
        state.close_hops(job);
        false
    }

    fn release(&self, job: &Job) {
        job.target.iter().for_each(|url| self.lock().entry(url.as_str()).progress = Progress::Open);
        self.released.notify_all();
    }

    /// Under one lock, so that no row relies on the `found` of a row that was never written.
    fn record(&self, job: &Job, mut row: Row, write: &dyn Fn(&Row) -> Outcome) -> Outcome {
        let mut state = self.lock();
        if is_start(job) {
            state.settle(&self.start, row.text("final_url"), row.private);
        }
        for url in [job.target.as_ref().ok().map(Url::as_str), row.text("final_url")].into_iter().flatten() {
            state.entry(url).progress = Progress::Done;
        }
        state.close_hops(job);
        self.released.notify_all();
        row.found = row.found.iter().map(|url| without_login(url).into_owned()).collect();
        row.found.retain(|url| !std::mem::replace(&mut state.entry(url).listed, true));
        write(&row)?;
        let depth = state.depth.saturating_add(1);
        state.wait(depth, &row.url, space(row.private), row.found);
        Ok(())
    }
}

impl State {
    fn entry(&mut self, url: &str) -> &mut Seen {
        self.seen.entry(key(url)).or_default()
    }

    fn settle(&mut self, start: &Url, home: Option<&str>, private: bool) {
        if let Some(home) = home.and_then(|home| Url::parse(home).ok()) {
            self.scope.settle(start, &home);
            self.home = (home, Some(space(private)));
        }
    }

    fn wait(&mut self, depth: u32, from: &str, source: AddressSpace, urls: Vec<String>) {
        let from = Arc::<str>::from(from);
        let link = |url: String| Link { url: url.into(), from: Some(from.clone()), source: Some(source) };
        if !urls.is_empty() {
            self.later.entry(depth).or_default().extend(urls.into_iter().map(link));
        }
    }

    /// Whether the link is to be fetched, which it is at most once.
    fn take(&mut self, link: &Link) -> bool {
        let seen = self.entry(&link.url);
        let is_new = !std::mem::replace(&mut seen.taken, true) && seen.progress != Progress::Done;
        is_new && Url::parse(&link.url).is_ok_and(|url| self.judge(&url))
    }

    fn judge(&mut self, url: &Url) -> bool {
        self.scope.judge(url).map_err(|refusal| *self.refused.entry(refusal).or_default() += 1).is_ok()
    }

    /// Redirects need not be asked for again, except a check that sends each visitor back where they were.
    fn close_hops(&mut self, job: &Job) {
        let came_back = job
            .target
            .as_ref()
            .is_ok_and(|target| job.hops.iter().any(|hop| key(hop.as_str()) == key(target.as_str())));
        for hop in job.hops.iter().filter(|_| !came_back) {
            let seen = self.entry(hop.as_str());
            if seen.progress == Progress::Open {
                seen.progress = Progress::Done;
            }
        }
    }
}

/// One for all spellings of a URL: with a fragment, a login, an empty query, or needless escapes.
fn key(url: &str) -> Key {
    let url = without_login(url);
    let url = url.split('#').next().unwrap_or_default();
    fingerprint(&normalise(url.strip_suffix('?').unwrap_or(url))).to_le_bytes()
}

fn is_start(job: &Job) -> bool {
    matches!(job.place, Place::Link { from: None, .. })
}

fn space(private: bool) -> AddressSpace {
    if private { AddressSpace::Private } else { AddressSpace::Public }
}

fn describe(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::Outside => "outside the start's folder, or --include",
        Refusal::Excluded => "matched by --exclude",
        Refusal::NotText => "an image, an archive or the like",
        Refusal::Trap => "a path that repeats itself, or is over 2,000 characters",
    }
}
