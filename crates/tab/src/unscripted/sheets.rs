//! Linked style sheets, fetched only once a reader needs to know what is visible.

use std::time::{Duration, Instant};

use browsing::sheets;
use dom::{Dom, NodeId};
use url::Url;

use crate::Group;

/// Slow sheets are not worth more: without them, some hidden text is merely read too.
const PATIENCE: Duration = Duration::from_secs(1);
/// Sheets fetched for one call, imports included.
const MAX_SHEETS: usize = 100;

pub(crate) fn load(group: &Group) {
    let (dom, agent) = (group.dom.borrow(), &group.tree.agent);
    let deadline = agent.deadline.get().min(Instant::now() + PATIENCE);
    let mut allowance = if agent.stylesheets { MAX_SHEETS } else { 0 };
    // Each round can bring new imports to light.
    loop {
        let wanted = missing(group, &dom, allowance);
        if wanted.is_empty() {
            return;
        }
        allowance -= wanted.len();
        let request = |(owner, initiator, url): &(NodeId, net::Initiator, Url)| {
            let request = net::Request::get(url.clone(), net::Destination::Style, deadline);
            sheets::cross_origin(&dom, *owner, url).apply(request.initiated_by(initiator.clone()))
        };
        let responses = agent.client.fetch_all(wanted.iter().map(request).collect());
        for ((owner, _, url), response) in wanted.into_iter().zip(responses) {
            let text =
                response.ok().and_then(|response| sheets::accept(&group.tree, &dom, owner, &url, &response));
            group.styles.provide(url, text.as_deref());
        }
    }
}

/// Up to `limit` sheets, each with the element and the document that want it.
fn missing(group: &Group, dom: &Dom, limit: usize) -> Vec<(NodeId, net::Initiator, Url)> {
    let mut urls = if limit > 0 { group.styles.missing_sheets(dom) } else { Vec::new() };
    urls.truncate(limit);
    let mut wanted = Vec::new();
    for frame in group.tree.frames() {
        let Some(document) = frame.document() else { continue };
        let mut owners = dom
            .composed_descendants(document)
            .filter(|&node| matches!(dom.local_name(node), "link" | "style"));
        while !urls.is_empty()
            && let Some(owner) = owners.next()
        {
            let own = group.styles.missing_sheets_of(dom, owner);
            let found = urls.extract_if(.., |url| own.contains(url));
            wanted.extend(found.map(|url| (owner, frame.environment().initiator(dom, document), url)));
        }
    }
    wanted
}
