//! `URL`, `URLSearchParams` and `URLPattern`, and the parts of a URL for links and locations.
//! <https://url.spec.whatwg.org/#api>

mod components;
mod pattern;
mod search_params;

use std::cell::RefCell;
use std::rc::Rc;

use ::url::Url;

pub use self::components::{COMPONENTS, component, origin_of, parse, set_component};
use self::search_params::{SEARCH_PARAMS, SearchParams};
use crate::bindings::*;

pub static MODULE: Module = Module::new().interfaces(&[&URL, &SEARCH_PARAMS]).libraries(&[&pattern::PATTERN]);

type SharedUrl = RefCell<Url>;

static URL: Interface =
    Interface::new("URL").everywhere().aliases(&["webkitURL"]).constructor(1, construct).members(&[
        method("parse", 1, |c| {
            parse_arguments(c)?.map_or(Ok(Value::NULL), |url| c.create(&URL, SharedUrl::new(url)))
        })
        .on_interface(),
        method("canParse", 1, |c| c.ret(parse_arguments(c)?.is_some())).on_interface(),
        attribute("href", href, |c| {
            let url = parse(&c.text(0)?, None)
                .ok_or_else(|| type_error("Failed to set the 'href' property on 'URL': Invalid URL"))?;
            c.this::<SharedUrl>()?.replace(url);
            refresh_search_params(c)
        }),
        getter("origin", |c| c.ret(origin_of(&c.this::<SharedUrl>()?.borrow()))),
        attributes(
            COMPONENTS,
            |c| c.ret(component(&c.this::<SharedUrl>()?.borrow(), c.member().name)),
            assign,
        ),
        getter("searchParams", |c| {
            c.same_object(|| c.create(&SEARCH_PARAMS, SearchParams::of_url(c.this::<SharedUrl>()?)))
        }),
        method("toJSON", 0, href),
        method("toString", 0, href),
    ]);

fn construct(c: &Call) -> Result {
    let url = parse_arguments(c)?.ok_or_else(|| type_error("Failed to construct 'URL': Invalid URL"))?;
    c.construct(SharedUrl::new(url))
}

/// The `(url, base)` of the constructor and the static methods.
fn parse_arguments(c: &Call) -> Result<Option<Url>> {
    let text = c.text(0)?;
    Ok(match c.optional::<String>(1)? {
        Some(base) => parse(&base, None).and_then(|base| parse(&text, Some(&base))),
        None => parse(&text, None),
    })
}

fn href(c: &Call) -> Result {
    c.ret(c.this::<SharedUrl>()?.borrow().as_str())
}

fn assign(c: &Call) -> Result {
    let (name, value) = (c.member().name, c.text(0)?);
    set_component(&mut c.this::<SharedUrl>()?.borrow_mut(), name, &value);
    if name == "search" { refresh_search_params(c) } else { c.ret(()) }
}

fn refresh_search_params(c: &Call) -> Result {
    let params: Option<Rc<SearchParams>> = c.this.slot("searchParams").and_then(|params| params.data());
    params.inspect(|params| params.read_url());
    c.ret(())
}
