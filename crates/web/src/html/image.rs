//! `HTMLImageElement`. <https://html.spec.whatwg.org/multipage/embedded-content.html#the-img-element>
//!
//! Deviation: nothing is drawn, so an image is fetched only when a script waits on it: by a listener, by
//! `decode()`, or by asking whether it is complete or how large it is. It does not delay the window's `load`.

use std::cell::{Cell, RefCell};

use ::dom::{Flags, Url, parse_non_negative};

use super::element_interface as element;
use super::image_files::{self, Outcome};
use super::reflect::*;
use crate::bindings::*;
use crate::events::Event;
use crate::geometry::with_layout;

/// React listens on every image, and a gallery must not use up the page's requests. The rest never load.
const MOST_REQUESTS: usize = 100;
/// How far below the viewport a lazy image starts to load, as in Chromium.
const LAZY_MARGIN: f32 = 1250.0;

/// The slot on an image's wrapper that holds its `Stage`.
const STAGE: &str = "image stage";

#[derive(Clone, Copy)]
enum Stage {
    /// Its source has just been set, and its listeners may be still to come.
    Queued,
    Unasked,
    Asked,
    Settled,
}

impl Stage {
    fn holds(self, image: &Value) -> bool {
        image.slot(STAGE).and_then(|stage| stage.as_number()) == Some(f64::from(self as u8))
    }

    fn enter(self, image: &Value) {
        image.set_slot(STAGE, f64::from(self as u8).into());
    }
}

/// A window's images on which nothing has waited yet.
#[derive(Default)]
struct Unasked(RefCell<Vec<Value>>);

#[derive(Default)]
struct LoadsAll(Cell<bool>);

/// Makes every window of the page fetch its images as a browser does, whether or not a script waits.
pub fn load_all_images(cx: &Realm, loads_all: bool) {
    cx.page.state::<LoadsAll>().0.set(loads_all);
    ask_for_awaited(cx);
}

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
        getter("naturalWidth", |c| c.ret(natural_size(c).unwrap_or_default()[0])),
        getter("naturalHeight", |c| c.ret(natural_size(c).unwrap_or_default()[1])),
        getter("complete", complete),
        getter("currentSrc", |c| c.ret(source_url(&c.dom(), c.node()).map(String::from).unwrap_or_default())),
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
    let first_candidate =
        || Some(dom.attr(image, "srcset")?.split_ascii_whitespace().next()?.trim_end_matches(','));
    dom.attr(image, "src").or_else(first_candidate)
}

fn source_url(dom: &Dom, image: NodeId) -> Option<Url> {
    dom.resolve_url(image, source(dom, image).filter(|source| !source.trim().is_empty())?)
}

fn is_affordable(cx: &Realm, url: &Url) -> bool {
    cx.page.state::<LoadsAll>().0.get() || image_files::cost(cx, url).is_none_or(|made| made < MOST_REQUESTS)
}

fn complete(c: &Call) -> Result {
    let is_pending = [Stage::Queued, Stage::Unasked, Stage::Asked].iter().any(|stage| stage.holds(&c.this));
    let url = source_url(&c.dom(), c.node()).filter(|_| is_pending);
    if url.is_some() {
        ask(c, c.this.clone(), c.node());
    }
    c.ret(url.is_none_or(|url| image_files::known(c, &url).is_some()))
}

/// A browser would have the file by now if nothing has asked for it, so this waits.
fn natural_size(c: &Call) -> Outcome {
    let url = source_url(&c.dom(), c.node())?;
    let is_overdue = Stage::Unasked.holds(&c.this) && is_affordable(c, &url);
    image_files::known(c, &url).or_else(|| is_overdue.then(|| image_files::fetch_now(c, url)))?
}

fn size(c: &Call, attribute: &str, axis: usize) -> Result {
    let written = c
        .dom()
        .attr(c.node(), attribute)
        .and_then(parse_non_negative)
        .and_then(|size| i32::try_from(size).ok());
    let laid_out = || with_layout(c, |layout| layout.content_box(c.node())).map(|rect| rect.size());
    c.ret(
        written.unwrap_or_else(|| {
            laid_out().or_else(|| natural_size(c)).unwrap_or_default()[axis].round() as i32
        }),
    )
}

/// Starts over when the source has changed, or else once for each image.
pub(super) fn load(cx: &Realm, image: NodeId, source_changed: bool) -> Result<()> {
    if source(&cx.dom(), image).is_none() || !cx.dom().is_displayed(image) {
        return Ok(());
    }
    let wrapper = cx.wrap(image)?;
    let is_unlisted = wrapper.slot(STAGE).is_none() || Stage::Unasked.holds(&wrapper);
    if !Stage::Queued.holds(&wrapper) && (source_changed || is_unlisted) {
        Stage::Queued.enter(&wrapper);
        cx.queue_task(move |cx| {
            if Stage::Queued.holds(&wrapper) {
                Stage::Unasked.enter(&wrapper);
                match is_awaited(cx, image) {
                    true => ask(cx, wrapper, image),
                    false => cx.state::<Unasked>().0.borrow_mut().push(wrapper),
                }
            }
            Ok(())
        });
    }
    Ok(())
}

fn is_awaited(cx: &Realm, image: NodeId) -> bool {
    let dom = cx.dom();
    let is_near = |layout: &mut style::Layout| {
        let port = layout.scrollport(dom.owner(image)).unwrap_or_default();
        layout.client_rect(image).is_some_and(|rect| rect.y < port.height + LAZY_MARGIN)
    };
    let has_handler = ["onload", "onerror"].iter().any(|name| dom.has_attr(image, name));
    (has_handler || dom.has_flag(image, Flags::HAS_LOAD_LISTENER) || cx.page.state::<LoadsAll>().0.get())
        && (dom.attr(image, "loading") != Some("lazy") || with_layout(cx, is_near))
}

/// Asks for the images that have gained a listener, or have come near the viewport.
pub(super) fn ask_for_awaited(cx: &Realm) {
    let unasked = cx.state::<Unasked>();
    for wrapper in unasked.0.take() {
        match wrapper.node().filter(|_| Stage::Unasked.holds(&wrapper)) {
            Some(image) if is_awaited(cx, image) => ask(cx, wrapper, image),
            Some(image) if cx.dom().is_connected(image) => unasked.0.borrow_mut().push(wrapper),
            _ => {}
        }
    }
}

/// Fetches the image, unless that has begun, and then fires `load` or `error`.
fn ask(cx: &Realm, wrapper: Value, image: NodeId) {
    let url = source_url(&cx.dom(), image);
    let is_due = Stage::Queued.holds(&wrapper) || Stage::Unasked.holds(&wrapper);
    if !is_due || url.as_ref().is_some_and(|url| !is_affordable(cx, url)) {
        return;
    }
    Stage::Asked.enter(&wrapper);
    let asked_for = url.clone();
    let settle = move |cx: &Realm, outcome: Outcome| {
        if !Stage::Asked.holds(&wrapper) || source_url(&cx.dom(), image) != asked_for {
            return Ok(());
        }
        Stage::Settled.enter(&wrapper);
        outcome.inspect(|&size| cx.styles().set_image_size(image, size));
        Event::new(if outcome.is_some() { "load" } else { "error" }).fire(cx, image).map(drop)
    };
    match url {
        Some(url) => image_files::fetch(cx, url, settle),
        None => cx.queue_task(move |cx| settle(cx, None)),
    }
}

fn decode(c: &Call) -> Result {
    let undecodable = || dom_error("EncodingError", "The source image cannot be decoded.");
    let url = source_url(&c.dom(), c.node()).ok_or_else(undecodable)?;
    let (promise, resolver) = c.promise();
    ask(c, c.this.clone(), c.node());
    image_files::fetch(c, url, move |cx, outcome| {
        resolver.resolve(cx.settled_promise(outcome.map(|_| Value::UNDEFINED).ok_or_else(undecodable)));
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
