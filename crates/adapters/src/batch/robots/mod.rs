//! What a site's robots.txt lets us fetch, and how fast. <https://www.rfc-editor.org/rfc/rfc9309>

mod rules;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use net::AddressSpace;
use url::{Origin, Url};

pub use self::rules::{Rules, matches, normalise, product_token};
use super::retry::Setback;
use super::{Failure, Run};

/// The least that the standard lets a crawler parse.
const MAX_BYTES: usize = 500 << 10;
const SITES_KEPT: usize = 512;
const RULES_LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// After its last try, how long a site's URLs fail without robots.txt being asked for again.
const FAILURE_LIFETIME: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Robots {
    /// The most recently used is last. A site is locked while it is asked, so that it is asked once.
    sites: Mutex<VecDeque<(Origin, Arc<Mutex<Site>>)>>,
}

#[derive(Default)]
struct Site {
    /// With the time until which it holds.
    answer: Option<(Result<Arc<Rules>, Failure>, Instant)>,
    tries: u32,
}

/// Why there are no rules, and how long the host is to be left alone.
pub struct Unknown {
    pub pause: Duration,
    /// `None` when it is worth asking again after the pause.
    pub failure: Option<Failure>,
}

impl Robots {
    pub fn rules(&self, run: &Run, page: &Url, source: Option<AddressSpace>) -> Result<Arc<Rules>, Unknown> {
        let site = self.site(page.origin());
        let mut site = site.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((answer, _)) = site.answer.as_ref().filter(|(_, until)| Instant::now() < *until) {
            return answer
                .clone()
                .map_err(|failure| Unknown { pause: Duration::ZERO, failure: Some(failure) });
        }
        let (failure, setback) = match fetch(run, page, source) {
            Ok(rules) => {
                *site = Site { answer: Some((Ok(rules.clone()), Instant::now() + RULES_LIFETIME)), tries: 0 };
                return Ok(rules);
            }
            Err(failed) => failed,
        };
        let max_wait = run.queue.max_wait;
        let pause = setback.map(|setback| setback.pause(site.tries, max_wait));
        if let Some(pause) = pause.filter(|&pause| pause <= max_wait && site.tries < run.options.retries) {
            site.tries += 1;
            return Err(Unknown { pause, failure: None });
        }
        // The address policy's answer depends on who asks.
        if failure.kind != session::ErrorKind::Blocked.as_str() {
            let lifetime = FAILURE_LIFETIME.max(pause.unwrap_or_default());
            site.answer = Some((Err(failure.clone()), Instant::now() + lifetime));
        }
        Err(Unknown { pause: Duration::ZERO, failure: Some(failure) })
    }

    fn site(&self, origin: Origin) -> Arc<Mutex<Site>> {
        let mut sites = self.sites.lock().unwrap_or_else(PoisonError::into_inner);
        let known = sites.iter().rposition(|(site, _)| *site == origin).and_then(|index| sites.remove(index));
        let site = known.map(|(_, site)| site).unwrap_or_default();
        if sites.len() == SITES_KEPT {
            sites.pop_front();
        }
        sites.push_back((origin, site.clone()));
        site
    }
}

/// A missing file allows everything, and one that cannot be reached allows nothing.
fn fetch(
    run: &Run,
    page: &Url,
    source: Option<AddressSpace>,
) -> Result<Arc<Rules>, (Failure, Option<Setback>)> {
    let mut url = page.clone();
    url.set_path("/robots.txt");
    url.set_query(None);
    let response = run.get(url, source).map_err(|error| {
        let setback = Setback::of_error(&error);
        (error.into(), setback)
    })?;
    match response.status {
        200..300 => {
            let text = String::from_utf8_lossy(&response.body[..response.body.len().min(MAX_BYTES)]);
            Ok(Arc::new(Rules { space: response.space, ..Rules::parse(&text, &run.product) }))
        }
        status @ (429 | 500..) => {
            let message = format!("robots.txt answered {status}, so its rules are unknown; try later");
            Err((Failure::new("robots", message), Setback::of_status(status, response.header("retry-after"))))
        }
        _ => Ok(Arc::new(Rules { space: response.space, ..Rules::default() })),
    }
}
