//! `Location`. <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-location-interface>

use super::navigation;
use crate::bindings::*;
use crate::script::Loading;

pub static LOCATION: Interface = Interface::new("Location").members(&[
    attribute("href", href, |c| assign(c, &c.text(0)?, false)).unforgeable(),
    getter("origin", |c| c.ret(crate::url::origin_of(&c.url()))).unforgeable(),
    part("protocol"),
    part("host"),
    part("hostname"),
    part("port"),
    part("pathname"),
    part("search"),
    part("hash"),
    method("assign", 1, |c| assign(c, &c.text(0)?, false)).unforgeable(),
    method("replace", 1, |c| assign(c, &c.text(0)?, true)).unforgeable(),
    method("reload", 0, |c| navigation::reload(c).into_js(c)).unforgeable(),
    method("toString", 0, href).unforgeable(),
]);

const fn part(name: &'static str) -> Member {
    attribute(name, |c| c.ret(crate::url::component(&c.url(), c.member().name)), set_part).unforgeable()
}

pub fn of(window: &Realm) -> Result {
    if let Some(location) = window.holder.slot("location") {
        return Ok(location);
    }
    let (location, fixed) = (window.create(&LOCATION, ())?, Flags::new(false, false, false));
    window.define(&location, "valueOf", window.get(&location, "valueOf")?, fixed)?;
    window.define(&location, &window.symbol("toPrimitive")?, Value::UNDEFINED, fixed)?;
    window.holder.set_slot("location", location.clone());
    Ok(location)
}

fn href(c: &Call) -> Result {
    c.ret(c.url().as_str())
}

fn set_part(c: &Call) -> Result {
    let (mut url, value) = (c.url(), c.text(0)?);
    match c.member().name {
        "hash" => {
            url.set_fragment(Some(value.strip_prefix('#').unwrap_or(&value)));
            if url.fragment() == Some(c.url().fragment().unwrap_or_default()) {
                return c.ret(());
            }
        }
        "protocol" if !starts_with_scheme(&value) => {
            return Err(dom_error("SyntaxError", format!("'{value}' is an invalid protocol.")));
        }
        name => crate::url::set_component(&mut url, name, &value),
    }
    assign(c, url.as_str(), false)
}

fn starts_with_scheme(text: &str) -> bool {
    let scheme = text.split(':').next().unwrap_or_default().replace(['\t', '\n', '\r'], "");
    scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.chars().all(|next| next.is_ascii_alphanumeric() || matches!(next, '+' | '-' | '.'))
}

/// Navigates the window to a URL that a script wrote.
fn assign(window: &Realm, written: &str, replace: bool) -> Result {
    // As in browsers, a page that leaves by itself while it loads does not stay in history.
    let is_redirect = !window.state::<Loading>().is_complete() && !window.page.host.user.is_acting();
    window.ret(crate::frames::caller(window).navigate_frame(
        window.frame(),
        written,
        replace || is_redirect,
    )?)
}
