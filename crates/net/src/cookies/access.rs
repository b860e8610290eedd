//! Who is reading or writing cookies, which decides what `SameSite` and `HttpOnly` let through.

use url::Url;

use super::{Cookie, Partition, Refusal, SameSite};
use crate::Request;
use crate::site::is_same_site;

/// For this long, a cookie without `SameSite` goes with a cross-site POST, as single sign-on needs.
const LAX_POST_GRACE_SECONDS: i64 = 120;

#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    pub(super) by_script: bool,
    relation: Relation,
    /// The top-level page, unless the request is for a new one.
    top: Option<&'a Url>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    SameSite,
    /// A top-level navigation from another site.
    Arriving {
        safe_method: bool,
    },
    CrossSite,
}

impl<'a> Access<'a> {
    pub(super) const USER: Access<'static> =
        Access { by_script: false, relation: Relation::SameSite, top: None };

    pub fn of_request(request: &'a Request) -> Access<'a> {
        let Some(initiator) = &request.initiator else { return Access::USER };
        let same_site = |url| is_same_site(url, &request.url);
        let top_level = request.destination.is_top_level();
        let relation = if initiator.origin.is_tuple()
            && same_site(&initiator.url)
            && (top_level || same_site(&initiator.top))
        {
            Relation::SameSite
        } else if top_level {
            Relation::Arriving { safe_method: request.method.is_safe() }
        } else {
            Relation::CrossSite
        };
        Access { by_script: false, relation, top: (!top_level).then_some(&initiator.top) }
    }

    pub(super) fn of_script(document: &Url, top: &'a Url) -> Access<'a> {
        let relation = if is_same_site(document, top) { Relation::SameSite } else { Relation::CrossSite };
        Access { by_script: true, relation, top: Some(top) }
    }

    pub(super) fn partition(self, url: &Url) -> Partition {
        Partition::new(self.top.unwrap_or(url), self.relation == Relation::CrossSite)
    }

    pub(super) fn may_touch(self, cookie: &Cookie) -> bool {
        !(self.by_script && cookie.http_only)
    }

    pub(super) fn may_read(self, cookie: &Cookie, age_seconds: i64) -> bool {
        self.may_touch(cookie)
            && match (self.relation, cookie.same_site) {
                (Relation::SameSite, _) | (_, SameSite::None) => true,
                (Relation::CrossSite, _) | (_, SameSite::Strict) => false,
                (Relation::Arriving { safe_method }, SameSite::Lax) => safe_method,
                (Relation::Arriving { safe_method }, SameSite::Unspecified) => {
                    safe_method || age_seconds <= LAX_POST_GRACE_SECONDS
                }
            }
    }

    pub(super) fn check_write(self, cookie: &Cookie) -> Result<(), Refusal> {
        if !self.may_touch(cookie) {
            Err(Refusal::HttpOnly)
        } else if self.relation == Relation::CrossSite && cookie.same_site != SameSite::None {
            Err(Refusal::CrossSite)
        } else {
            Ok(())
        }
    }
}
