//! The members of `Document` that come from its window.

use std::rc::Rc;

use super::location;
use crate::bindings::*;

pub static MEMBERS: &[Member] = &[
    getter("defaultView", |c| c.ret(window(c).map(|window| window.global.clone()))),
    forwarding("location", |c| window(c).map_or(Ok(Value::NULL), |window| location::of(&window)), "href")
        .unforgeable(),
    getter("referrer", |c| {
        c.ret(window(c).map(|window| window.environment().referrer.clone()).unwrap_or_default())
    }),
    attribute("domain", |c| c.ret(domain(c)), set_domain),
    attribute("cookie", cookie, set_cookie),
    getter("lastModified", |c| c.ret(last_modified())),
    // There is no screen to fill.
    getter("fullscreenEnabled", |c| c.ret(false)),
    getter("fullscreenElement", |_| Ok(Value::NULL)),
    getter("hidden", |c| c.ret(window(c).is_none())),
    getter("visibilityState", |c| c.ret(if window(c).is_some() { "visible" } else { "hidden" })),
];

fn window(c: &Call) -> Option<Rc<Realm>> {
    c.page.realm_of(c.node()).filter(|window| window.is_active())
}

/// The standard's answer for a document whose date is unknown: now.
fn last_modified() -> String {
    jiff::tz::TimeZone::system().to_datetime(jiff::Timestamp::now()).strftime("%m/%d/%Y %H:%M:%S").to_string()
}

fn domain(c: &Call) -> String {
    match c.origin() {
        url::Origin::Tuple(_, host, _) => host.to_string(),
        url::Origin::Opaque(_) => String::new(),
    }
}

/// As in Chromium, a valid value is accepted but does not relax the same-origin policy.
fn set_domain(c: &Call) -> Result {
    let (wanted, actual) = (c.text(0)?, domain(c));
    if actual != wanted && !actual.ends_with(&format!(".{wanted}")) {
        return Err(dom_error("SecurityError", format!("'{wanted}' is not a suffix of '{actual}'.")));
    }
    c.ret(())
}

/// Whose cookies the document has, if any.
fn cookie_owner(c: &Call) -> Result<Option<net::Initiator>> {
    match window(c) {
        Some(window) if !window.origin().is_tuple() && window.url().scheme() != "about" => {
            Err(dom_error("SecurityError", "A document with an opaque origin has no cookies."))
        }
        window => Ok(window.filter(|window| window.origin().is_tuple()).map(|window| window.initiator())),
    }
}

fn cookie(c: &Call) -> Result {
    let jar = c.page.host.client.cookies();
    c.ret(cookie_owner(c)?.map(|owner| jar.document_cookie(&owner.url, &owner.top)).unwrap_or_default())
}

fn set_cookie(c: &Call) -> Result {
    let text = c.text(0)?;
    if let Some(owner) = cookie_owner(c)? {
        // A cookie that the jar refuses is dropped in silence, as in a browser.
        let _ = c.page.host.client.cookies().set_document_cookie(&owner.url, &owner.top, &text);
    }
    c.ret(())
}
