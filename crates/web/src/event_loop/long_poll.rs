//! Tells a request that waits for news from one that is merely slow, before its silence has cost any time.

use std::hash::BuildHasher;
use std::time::Duration;

use net::{Destination, Method, Request, Response};
use rustc_hash::{FxBuildHasher, FxHashSet};
use url::Url;

/// How long a likely long poll is awaited: enough for news that was there already.
pub(super) const PATIENCE: Duration = Duration::from_millis(400);

/// As a segment of the path, or as a value in the query.
const NAMES: [&str; 6] = ["comet", "cometd", "long-poll", "longpoll", "longpolling", "polling"];
/// Parameters that ask for what is new, or say how long to wait for it.
const PARAMETERS: [&str; 4] = ["since", "timeout", "wait", "watch"];

/// What a server calls the state of a resource, as the last word of a header's name.
const VERSION_WORDS: [&str; 3] = ["index", "revision", "version"];

/// The states that answers have announced. To ask with one, as in `?index=7` after `X-Store-Index: 7`, is to wait
/// for the next.
#[derive(Default)]
pub(super) struct Versions(FxHashSet<u64>);

impl Versions {
    pub fn note(&mut self, response: &Response) {
        for (name, value) in &response.headers {
            if let Some(word) = name.as_str().rsplit('-').next().filter(|word| VERSION_WORDS.contains(word))
                && !name.as_str().contains("next")
            {
                self.0.insert(FxBuildHasher.hash_one((response.url.path(), word, value.as_bytes())));
            }
        }
    }

    pub fn is_named_in(&self, url: &Url) -> bool {
        url.query_pairs().any(|(key, value)| {
            self.0.contains(&FxBuildHasher.hash_one((url.path(), &*key, value.as_bytes())))
        })
    }
}

/// `repeats` says that it asks again for what was answered. `open` are the URLs of the page's other long polls.
pub(super) fn is_likely<'a>(
    request: &Request,
    repeats: bool,
    mut open: impl Iterator<Item = &'a Url>,
) -> bool {
    let url = &request.url;
    let is_named = url.path().split('/').any(|segment| NAMES.contains(&segment))
        || url.query_pairs().any(|(key, value)| PARAMETERS.contains(&&*key) || NAMES.contains(&&*value));
    is_possible(request) && (repeats || is_named || open.any(|poll| is_below(url, poll)))
}

/// What lies below a long poll's path is likely another, whichever was asked for first.
pub(super) fn is_below(url: &Url, poll: &Url) -> bool {
    poll.origin() == url.origin()
        && url.path().strip_prefix(poll.path()).is_some_and(|rest| rest.starts_with('/'))
}

pub(super) fn is_possible(request: &Request) -> bool {
    request.destination == Destination::Data && request.method == Method::GET
}
