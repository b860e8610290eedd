//! <https://w3c.github.io/FileAPI/#url>

use std::cell::Cell;
use std::rc::Rc;

use crate::bindings::*;
use crate::event_loop::{ObjectUrl, ObjectUrls};

pub(super) static URL: &[Member] = &[
    method("createObjectURL", 1, create).on_interface(),
    method("revokeObjectURL", 1, revoke).on_interface(),
];

/// Charged for each URL beside its bytes.
const OVERHEAD_BYTES: usize = 256;

/// What the page's object URLs hold. It lives outside the script heap, so it is counted here.
#[derive(Default)]
struct Held(Cell<usize>);

fn create(c: &Call) -> Result {
    let blob =
        super::upload_of(c, &c.value(0))?.ok_or_else(|| type_error("parameter 1 is not of type 'Blob'."))?;
    let held = c.page.state::<Held>();
    let total = held.0.get() + OVERHEAD_BYTES + blob.bytes.len();
    if total > c.page.host.limits.heap_bytes {
        c.limit_hit(Limit::ObjectUrls);
        return Err(dom_error("QuotaExceededError", "Too many object URLs."));
    }
    held.0.set(total);
    let url = format!("blob:{}/{}", c.origin().ascii_serialization(), crate::crypto::random_uuid()?);
    let entry =
        ObjectUrl { content_type: blob.mime, bytes: blob.bytes.into(), creator: Rc::downgrade(&c.handle()) };
    c.page.state::<ObjectUrls>().0.borrow_mut().insert(url.clone(), entry);
    c.ret(url)
}

fn revoke(c: &Call) -> Result {
    let url = c.text(0)?;
    if let Some(ObjectUrl { bytes, .. }) = c.page.state::<ObjectUrls>().0.borrow_mut().remove(&url) {
        c.page.state::<Held>().0.update(|held| held - OVERHEAD_BYTES - bytes.len());
    }
    c.ret(())
}
