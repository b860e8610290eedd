//! The limit on all that one page holds of responses and messages.

use url::Url;

use crate::{Claim, Config, Error, ErrorKind, Request, Tally};

/// What a chunk or a message costs in a queue, beyond its payload. Without it, tiny ones would be nearly free.
pub(crate) const QUEUE_OVERHEAD: usize = 128;

/// One request's way into its page's memory.
#[derive(Clone)]
pub(crate) struct Intake {
    received: Tally,
    limit: usize,
}

impl Intake {
    pub fn of(request: &Request, config: &Config) -> Intake {
        // A full page can still be left.
        let page = request.initiator.as_ref().filter(|_| !request.destination.is_top_level());
        Intake {
            received: page.map(|page| page.received.clone()).unwrap_or_default(),
            limit: config.max_received(),
        }
    }

    pub fn claim(&self, bytes: usize, url: &Url) -> Result<Claim, Error> {
        let mut claim = self.received.claim();
        self.raise(&mut claim, bytes, url).map(|()| claim)
    }

    pub fn raise(&self, claim: &mut Claim, bytes: usize, url: &Url) -> Result<(), Error> {
        if claim.raise_to(bytes, self.limit) {
            return Ok(());
        }
        let cause = format!(
            "the page would hold more than {} bytes of responses; raise --max-body-bytes",
            self.limit
        );
        Err(Error::at(ErrorKind::TooLarge, url, cause))
    }
}
