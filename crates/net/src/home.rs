//! The way back from a public sign-in page to the private site that sent the user there.

use std::sync::{Mutex, MutexGuard, PoisonError};

use url::Origin;

use crate::{AddressSpace, Destination, Request};

/// The origin of the page that the user named last, if that was private. Whatever is open has been reached
/// from there, so it may navigate back, and to no other private place.
#[derive(Default)]
pub(crate) struct Home(Mutex<Option<Origin>>);

impl Home {
    /// For the first hop of a request that the user made.
    pub fn note(&self, request: &Request, answered_from: AddressSpace) {
        if request.destination == Destination::Document {
            *self.origin() = (answered_from == AddressSpace::Private).then(|| request.url.origin());
        }
    }

    /// The space that this hop counts as led from.
    pub fn source(&self, request: &Request, led_from: Option<AddressSpace>) -> Option<AddressSpace> {
        let returns =
            request.destination == Destination::Document && *self.origin() == Some(request.url.origin());
        led_from.map(|space| if returns { space.max(AddressSpace::Private) } else { space })
    }

    fn origin(&self) -> MutexGuard<'_, Option<Origin>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
