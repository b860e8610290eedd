//! The text of scripts, modules and style sheets, fetched once however many are waiting for it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use browsing::integrity;
use browsing::sheets::CrossOrigin;
use net::{Destination, Request, Response};
use url::Url;

use crate::bindings::*;

/// A sheet holds up the scripts after it, and is worth much less than they are.
const SHEET_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Classic(CrossOrigin),
    Module,
    Sheet(CrossOrigin),
}

pub struct Source {
    /// Without its bytes, if they are those of `text`.
    pub response: Response,
    /// Empty for a sheet, whose encoding depends on who links it.
    pub text: Rc<str>,
    /// The essence of its MIME type.
    pub mime: String,
    /// A module's specifiers, once they have been looked for.
    pub imports: OnceCell<Vec<String>>,
}

impl Source {
    /// Whether it fits an `integrity` attribute. If not, that is reported.
    pub fn has_integrity(&self, cx: &Realm, metadata: &str) -> bool {
        let Response { url, body, tainting, .. } = &self.response;
        let holds =
            integrity::holds(metadata, if body.is_empty() { self.text.as_bytes() } else { body }, *tainting);
        if !holds {
            cx.fetch_error(format!("{}: it does not fit its integrity attribute", net::describe_url(url)));
        }
        holds
    }
}

/// `None` if the fetch failed, which has been reported.
pub type Outcome = Option<Rc<Source>>;
type Waiter = Box<dyn FnOnce(&Realm, Outcome)>;

enum Entry {
    Pending(RequestId, Vec<Waiter>),
    Done(Outcome),
}

#[derive(Default)]
struct Sources(RefCell<HashMap<(Url, Kind), Entry>>);

/// <https://mimesniff.spec.whatwg.org/#javascript-mime-type>
pub fn is_javascript(mime: &str) -> bool {
    match mime.split_once('/') {
        Some(("text" | "application", "javascript" | "ecmascript" | "x-javascript" | "x-ecmascript")) => true,
        Some(("text", subtype)) => {
            matches!(subtype, "jscript" | "livescript")
                || subtype
                    .strip_prefix("javascript1.")
                    .is_some_and(|minor| matches!(minor.as_bytes(), [b'0'..=b'5']))
        }
        _ => false,
    }
}

fn request(cx: &Realm, url: &Url, kind: Kind) -> Request {
    match kind {
        Kind::Classic(cors) => cors.apply(cx.request(url.clone(), Destination::Script)),
        Kind::Module => CrossOrigin::Anonymous.apply(cx.request(url.clone(), Destination::Script)),
        Kind::Sheet(cors) => cors.apply(Request {
            deadline: Instant::now() + SHEET_TIMEOUT,
            ..cx.request(url.clone(), Destination::Style)
        }),
    }
}

fn decode(cx: &Realm, kind: Kind, mut response: Response) -> Outcome {
    let (mime, charset) = response.mime().map(|mime| (mime.essence, mime.charset)).unwrap_or_default();
    if !response.is_success() {
        return None;
    }
    let nosniff =
        response.header("x-content-type-options").is_some_and(|value| value.eq_ignore_ascii_case("nosniff"));
    let is_media = ["image/", "audio/", "video/", "text/csv"].iter().any(|prefix| mime.starts_with(prefix));
    if matches!(kind, Kind::Classic(_)) && (is_media || (nosniff && !is_javascript(&mime))) {
        cx.fetch_error(format!("{}: the type {mime:?} is not JavaScript", net::describe_url(&response.url)));
        return None;
    }
    let declared = charset.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    let encoding = if kind == Kind::Module {
        encoding_rs::UTF_8
    } else {
        declared.unwrap_or_else(|| cx.dom().info(cx.document).encoding)
    };
    let text: Rc<str> =
        if matches!(kind, Kind::Sheet(_)) { "".into() } else { encoding.decode(&response.body).0.into() };
    if text.as_bytes() == response.body {
        response.body = net::Bytes::new();
    }
    Some(Rc::new(Source { response, text, mime, imports: OnceCell::new() }))
}

/// Starts to fetch what will probably be wanted.
pub fn prefetch(cx: &Realm, url: &Url, kind: Kind) {
    let (sources, key) = (cx.state::<Sources>(), (url.clone(), kind));
    if !sources.0.borrow().contains_key(&key) {
        let url = url.clone();
        let id = cx.fetch(request(cx, &url, kind), move |cx, fetched| {
            finish(cx, url, kind, fetched.ok().and_then(|response| decode(cx, kind, response)));
            Ok(())
        });
        sources.0.borrow_mut().insert(key, Entry::Pending(id, Vec::new()));
    }
}

fn finish(cx: &Realm, url: Url, kind: Kind, outcome: Outcome) {
    let sources = cx.state::<Sources>();
    let Some(Entry::Pending(_, waiters)) =
        sources.0.borrow_mut().insert((url.clone(), kind), Entry::Done(outcome.clone()))
    else {
        return;
    };
    if !waiters.is_empty() {
        used(cx, url, kind);
    }
    waiters.into_iter().for_each(|waiter| waiter(cx, outcome.clone()));
}

/// A module is fetched once. A classic script is fetched each time, as JSONP expects.
fn used(cx: &Realm, url: Url, kind: Kind) {
    if kind != Kind::Module {
        cx.state::<Sources>().0.borrow_mut().remove(&(url, kind));
    }
}

/// Calls `waiter` in a later task.
pub fn fetch(cx: &Realm, url: &Url, kind: Kind, waiter: impl FnOnce(&Realm, Outcome) + 'static) {
    prefetch(cx, url, kind);
    let outcome = match cx.state::<Sources>().0.borrow_mut().get_mut(&(url.clone(), kind)) {
        Some(Entry::Pending(_, waiters)) => return waiters.push(Box::new(waiter)),
        Some(Entry::Done(outcome)) => outcome.clone(),
        None => None,
    };
    used(cx, url.clone(), kind);
    cx.queue_task(move |cx| {
        waiter(cx, outcome);
        Ok(())
    });
}

/// A module that has been fetched.
pub fn module(cx: &Realm, url: &Url) -> Option<Outcome> {
    match cx.state::<Sources>().0.borrow().get(&(url.clone(), Kind::Module))? {
        Entry::Done(outcome) => Some(outcome.clone()),
        Entry::Pending(..) => None,
    }
}

/// A module, waiting for it if need be.
pub fn module_now(cx: &Realm, url: &Url) -> Outcome {
    module(cx, url).unwrap_or_else(|| {
        let outcome = cx
            .fetch_now(request(cx, url, Kind::Module))
            .ok()
            .and_then(|response| decode(cx, Kind::Module, response));
        if let Some(Entry::Pending(id, waiters)) = store_module(cx, url.clone(), outcome.clone()) {
            cx.abort_request(id);
            waiters.into_iter().for_each(|waiter| fetch(cx, url, Kind::Module, waiter));
        }
        outcome
    })
}

fn store_module(cx: &Realm, name: Url, outcome: Outcome) -> Option<Entry> {
    cx.state::<Sources>().0.borrow_mut().insert((name, Kind::Module), Entry::Done(outcome))
}

/// Registers an inline module under a name of its own.
pub fn add_inline_module(cx: &Realm, text: &str) -> Url {
    let (url, count) = (
        cx.base_url(),
        cx.state::<Sources>().0.borrow().keys().filter(|(_, kind)| *kind == Kind::Module).count(),
    );
    let mut name = url.clone();
    name.set_fragment(Some(&format!("inline-{count}")));
    store_module(
        cx,
        name.clone(),
        Some(Rc::new(Source {
            response: Response::local(url, "text/javascript", ""),
            text: text.into(),
            mime: "text/javascript".into(),
            imports: OnceCell::new(),
        })),
    );
    name
}
