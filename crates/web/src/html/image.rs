//! `HTMLImageElement`. <https://html.spec.whatwg.org/multipage/embedded-content.html#the-img-element>
//!
//! Deviation: no image is fetched. One whose URL parses loads at once, at the size that its attributes give.

use ::dom::parse_non_negative;

use super::element_interface as element;
use super::reflect::*;
use crate::bindings::*;
use crate::events::Event;

/// On an image's wrapper: false while its `load` or `error` event is queued, and true afterwards.
const SETTLED: &str = "image settled";
/// CSS's default object size.
const DEFAULT_SIZE: [i64; 2] = [300, 150];

pub(super) static IMAGE: Interface = element(
    "HTMLImageElement",
    &[
        urls(&["src", "lowsrc", "longDesc"]),
        strings(&["alt", "srcset", "sizes", "useMap", "name", "align"]),
        legacy_strings(&["border"]),
        flag("isMap"),
        unsigned("hspace", 0),
        unsigned("vspace", 0),
        attribute("width", |c| size(c, "width", 0), set_unsigned),
        attribute("height", |c| size(c, "height", 1), set_unsigned),
        getter("naturalWidth", |c| if is_loaded(c) { size(c, "width", 0) } else { c.ret(0) }),
        getter("naturalHeight", |c| if is_loaded(c) { size(c, "height", 1) } else { c.ret(0) }),
        getter("complete", |c| c.ret(!is_queued(&c.this))),
        getter("currentSrc", |c| c.ret(source_url(&c.dom(), c.node()).unwrap_or_default())),
        method("decode", 0, decode).promise(),
        enumerated("decoding", &Keywords::first_by_default(&["auto", "async", "sync"])),
        CROSS_ORIGIN,
        FETCH_PRIORITY,
        LOADING,
        REFERRER_POLICY,
    ],
);

pub(super) static IMAGE_FACTORY: Interface = Interface::factory("Image", &IMAGE, 0, new_image);

fn source(dom: &Dom, image: NodeId) -> Option<&str> {
    let first_candidate = || dom.attr(image, "srcset")?.split_ascii_whitespace().next();
    dom.attr(image, "src").or_else(first_candidate)
}

fn source_url(dom: &Dom, image: NodeId) -> Option<String> {
    dom.resolve_url(image, source(dom, image).filter(|source| !source.trim().is_empty())?).map(String::from)
}

fn is_queued(image: &Value) -> bool {
    image.slot(SETTLED) == Some(false.into())
}

fn is_loaded(c: &Call) -> bool {
    !is_queued(&c.this) && source_url(&c.dom(), c.node()).is_some()
}

fn size(c: &Call, attribute: &str, axis: usize) -> Result {
    let written = c
        .dom()
        .attr(c.node(), attribute)
        .and_then(parse_non_negative)
        .and_then(|size| i32::try_from(size).ok());
    c.ret(written.map_or_else(|| if is_loaded(c) { DEFAULT_SIZE[axis] } else { 0 }, i64::from))
}

/// Queues `load` or `error`: when the source has changed, or else once for each image.
pub(super) fn load(cx: &Realm, image: NodeId, source_changed: bool) -> Result<()> {
    if source(&cx.dom(), image).is_none() || !cx.dom().has_window(image) {
        return Ok(());
    }
    let wrapper = cx.wrap(image)?;
    if is_queued(&wrapper) || wrapper.slot(SETTLED).is_some() && !source_changed {
        return Ok(());
    }
    wrapper.set_slot(SETTLED, false.into());
    cx.queue_task(move |cx| {
        wrapper.set_slot(SETTLED, true.into());
        let kind = if source_url(&cx.dom(), image).is_some() { "load" } else { "error" };
        Event::new(kind).fire(cx, image).map(drop)
    });
    Ok(())
}

fn decode(c: &Call) -> Result {
    source_url(&c.dom(), c.node()).ok_or_else(|| dom_error("EncodingError", "The image has no source."))?;
    let (promise, resolver) = c.promise();
    c.queue_task(move |_| {
        resolver.resolve(Value::UNDEFINED);
        Ok(())
    });
    Ok(promise)
}

fn new_image(c: &Call) -> Result {
    let image = c.dom_mut().create_html_element(c.document, "img");
    for (index, attribute) in ["width", "height"].into_iter().enumerate() {
        if let Some(size) = c.optional::<u32>(index)? {
            c.dom_mut().set_attr(image, attribute, &size.to_string());
        }
    }
    c.construct_node(image)
}
