//! The files of images, each fetched once for a document. Only their headers are read.

use std::cell::RefCell;

use ::dom::Url;
use net::{Destination, Response};
use rustc_hash::FxHashMap;

use crate::bindings::*;

/// CSS's default object size, which a drawing gets.
const DEFAULT_SIZE: [f32; 2] = [300.0, 150.0];

/// The natural size, or `None` if the URL gave no image.
pub(super) type Outcome = Option<[f32; 2]>;
type Waiter = Box<dyn FnOnce(&Realm, Outcome) -> Result<()>>;

enum Entry {
    Pending(Vec<Waiter>),
    Done(Outcome),
}

#[derive(Default)]
struct Files(RefCell<FxHashMap<Url, Entry>>);

fn measure(response: &Response) -> Outcome {
    if response.mime().is_some_and(|mime| mime.essence == "image/svg+xml") {
        return response.body.windows(4).any(|bytes| bytes == b"<svg").then_some(DEFAULT_SIZE);
    }
    imagesize::blob_size(&response.body).ok().map(|size| [size.width as f32, size.height as f32])
}

/// Whether asking for the URL would make a request, and how many the document's images have made.
pub(super) fn cost(cx: &Realm, url: &Url) -> Option<usize> {
    let files = cx.state::<Files>();
    let files = files.0.borrow();
    let is_remote = |url: &Url| matches!(url.scheme(), "http" | "https");
    (is_remote(url) && !files.contains_key(url)).then(|| files.keys().filter(|url| is_remote(url)).count())
}

pub(super) fn known(cx: &Realm, url: &Url) -> Option<Outcome> {
    match cx.state::<Files>().0.borrow().get(url)? {
        Entry::Done(outcome) => Some(*outcome),
        Entry::Pending(_) => None,
    }
}

/// Calls `waiter` in a later task.
pub(super) fn fetch(cx: &Realm, url: Url, waiter: impl FnOnce(&Realm, Outcome) -> Result<()> + 'static) {
    let files = cx.state::<Files>();
    match files.0.borrow_mut().get_mut(&url) {
        Some(Entry::Pending(waiters)) => return waiters.push(Box::new(waiter)),
        Some(&mut Entry::Done(outcome)) => return cx.queue_task(move |cx| waiter(cx, outcome)),
        None => {}
    }
    files.0.borrow_mut().insert(url.clone(), Entry::Pending(vec![Box::new(waiter)]));
    cx.fetch(cx.request(url.clone(), Destination::Image), move |cx, fetched| {
        let outcome = fetched.ok().as_ref().and_then(measure);
        // A failure is not kept, since pages try again.
        let files = cx.state::<Files>();
        let waiting = match outcome {
            Some(_) => files.0.borrow_mut().insert(url, Entry::Done(outcome)),
            None => files.0.borrow_mut().remove(&url),
        };
        let Some(Entry::Pending(waiters)) = waiting else { return Ok(()) };
        waiters.into_iter().for_each(|waiter| cx.queue_task(move |cx| waiter(cx, outcome)));
        Ok(())
    });
}

/// Waits for the file.
pub(super) fn fetch_now(cx: &Realm, url: Url) -> Outcome {
    let outcome = cx.fetch_now(cx.request(url.clone(), Destination::Image)).ok().as_ref().and_then(measure);
    cx.state::<Files>().0.borrow_mut().entry(url).or_insert(Entry::Done(outcome));
    outcome
}
