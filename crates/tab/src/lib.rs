//! The native tabs: pages, their navigation, and what a user does to them.
//!
//! [`Tabs`] is the way in. Each [`Tab`] has a [`Page`] and loads the next one; [`Tabs::turn`] moves their navigations
//! on without blocking, and the calls in `driver` wait on top of that. `browsing` takes the decisions. A page with an
//! engine leaves the rest to `web`, and one without to `unscripted`. A page that a real browser runs is `mirrored`.

mod convert;
mod demand;
mod driver;
mod error;
mod group;
mod mirrored;
mod page;
mod profile;
mod refresh;
mod tab;
mod tabs;
mod unscripted;

pub use driver::{InvalidField, Look, Outcome};
pub use error::Error;
pub use group::Group;
pub use page::{Mode, Page};
pub use profile::{IdsGiven, Profile};
pub use refresh::Refresh;
pub use tab::Tab;
pub use tabs::{Progress, Tabs};
pub use web::{ScriptError, SettleReason, Settled, StoredItem, THREAD_STACK_BYTES};
