//! Whether a site's robots.txt lets us fetch a URL. <https://www.rfc-editor.org/rfc/rfc9309>

mod rules;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use net::{Client, Destination, Request};
use session::Config;
use url::{Origin, Url};

use self::rules::{Rules, product_token};
use super::output::Failure;
use crate::Outcome;

/// The least that the standard lets a crawler parse.
const MAX_BYTES: usize = 500 << 10;
const SITES_KEPT: usize = 128;

/// Locked while it is fetched, so that workers on one site ask once. A failure is not kept.
type Slot = Arc<Mutex<Option<Arc<Rules>>>>;

pub struct Robots {
    client: Client,
    timeout: Duration,
    /// The first word of the `User-Agent`, which rules are addressed to.
    product: String,
    /// The most recently used is last.
    sites: Mutex<VecDeque<(Origin, Slot)>>,
}

impl Robots {
    pub fn new(config: &Config) -> Outcome<Self> {
        let net = config.net();
        let product = product_token(&net.user_agent).to_owned();
        let client = Client::new(net).map_err(session::Error::network)?;
        Ok(Self { client, timeout: config.timeout(), product, sites: Mutex::default() })
    }

    pub fn check(&self, url: &Url) -> Result<(), Failure> {
        let rules = {
            let slot = self.slot(url.origin());
            let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
            match &*slot {
                Some(rules) => rules.clone(),
                None => slot.insert(self.fetch(url)?.into()).clone(),
            }
        };
        match rules.allows(url) {
            true => Ok(()),
            false => Err(Failure::new(
                "robots",
                format!("robots.txt does not allow {} to fetch this", self.product),
            )),
        }
    }

    fn slot(&self, origin: Origin) -> Slot {
        let mut sites = self.sites.lock().unwrap_or_else(PoisonError::into_inner);
        let known = sites.iter().position(|(site, _)| *site == origin).and_then(|index| sites.remove(index));
        let rules = known.map(|(_, rules)| rules).unwrap_or_default();
        if sites.len() == SITES_KEPT {
            sites.pop_front();
        }
        sites.push_back((origin, rules.clone()));
        rules
    }

    /// A missing file allows everything, and one that cannot be reached allows nothing.
    fn fetch(&self, page: &Url) -> Result<Rules, Failure> {
        let url = page.join("/robots.txt").map_err(|cause| Failure::new("invalid_url", cause.to_string()))?;
        let request = Request::get(url, Destination::Document, Instant::now() + self.timeout);
        let response = self.client.fetch(request).map_err(session::Error::network)?;
        match response.status {
            200..300 => {
                let text = String::from_utf8_lossy(&response.body[..response.body.len().min(MAX_BYTES)]);
                Ok(Rules::parse(&text, &self.product))
            }
            status @ (429 | 500..) => Err(Failure::new(
                "robots",
                format!("robots.txt answered {status}, so its rules are unknown; try later"),
            )),
            _ => Ok(Rules::default()),
        }
    }
}
