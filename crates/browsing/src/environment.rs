//! Who a document is: its origin, its sandbox, and on whose behalf its requests are made.

use std::cell::Cell;
use std::sync::Arc;

use dom::{Dom, NodeId};
use net::{AddressSpace, Claim, Initiator, ReferrerPolicy};
use url::{Origin, Url};

use crate::Sandbox;
use crate::csp::{UPGRADE_INSECURE_REQUESTS, directive};

#[derive(Clone)]
pub struct Environment {
    /// As the document was loaded. One without an address of its own has its creator's.
    pub(crate) creator: Initiator,
    /// `document.referrer`.
    pub referrer: String,
    pub sandbox: Sandbox,
    /// From a `meta` element that the parser has not reached yet.
    pub announced_policy: Cell<Option<ReferrerPolicy>>,
    /// Counts the document's source against its page's limit.
    _claim: Arc<Claim>,
}

impl Environment {
    pub(crate) fn new(creator: Initiator, referrer: String, sandbox: Sandbox, claim: Arc<Claim>) -> Self {
        Self { creator, referrer, sandbox, announced_policy: Cell::new(None), _claim: claim }
    }

    /// That of a tab's first, blank page, which holds only what the caller puts there.
    pub(crate) fn blank(url: Url) -> Self {
        Self::new(
            Initiator::new(url, AddressSpace::Private),
            String::new(),
            Sandbox::default(),
            Arc::default(),
        )
    }

    /// That of a worker which this document starts from `script`.
    pub fn of_worker(&self, script: &Url) -> Self {
        let mut worker = self.clone();
        match script.scheme() {
            "data" => worker.creator.origin = Origin::new_opaque(),
            "http" | "https" => worker.creator.url = script.clone(),
            _ => {}
        }
        worker
    }

    pub fn origin(&self) -> &Origin {
        &self.creator.origin
    }

    pub fn space(&self) -> AddressSpace {
        self.creator.space
    }

    pub fn is_secure(&self) -> bool {
        net::is_trustworthy(&self.creator.url)
    }

    /// On whose behalf a worker's requests are made.
    pub fn creator(&self) -> &Initiator {
        &self.creator
    }

    /// On whose behalf the document's requests are made now, after any `pushState` or `meta` element.
    pub fn initiator(&self, dom: &Dom, document: NodeId) -> Initiator {
        let (mut initiator, url) = (self.creator.clone(), &dom.info(document).url);
        if url.has_host() {
            initiator.url = url.clone();
        }
        let metas = |attribute: &'static str, value: &'static str| {
            let head = dom.head(document).into_iter().flat_map(|head| dom.child_elements(head));
            head.filter(move |&meta| dom.tag(meta) == "meta" && dom.attr_is(meta, attribute, value))
                .filter_map(|meta| dom.attr(meta, "content"))
        };
        initiator.upgrades |= metas("http-equiv", "content-security-policy")
            .any(|policy| directive(policy, UPGRADE_INSECURE_REQUESTS).is_some());
        let declared = metas("name", "referrer").filter_map(ReferrerPolicy::parse).last();
        initiator.referrer_policy =
            declared.or(self.announced_policy.get()).unwrap_or(initiator.referrer_policy);
        initiator
    }
}
