//! Tells a request that waits for news from one that is merely slow, before its silence has cost any time.

use std::time::Duration;

use net::{Destination, Method, Request};
use url::Url;

/// How long a likely long poll is awaited: enough for news that was there already.
pub(super) const PATIENCE: Duration = Duration::from_millis(400);

/// As a segment of the path, or as a value in the query.
const NAMES: [&str; 6] = ["comet", "cometd", "long-poll", "longpoll", "longpolling", "polling"];
/// Parameters that ask for what is new, or say how long to wait for it.
const PARAMETERS: [&str; 4] = ["since", "timeout", "wait", "watch"];

/// `repeats` says that the answer from the same URL led to it. `open` are the URLs of the page's other long polls.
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
