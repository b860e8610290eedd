//! What a browser decides about frames, history and navigation. It is decided here once, and carried out by
//! `tab` for a page without scripts and by `web` for a page with them.
//!
//! A [`UserAgent`] has tabs. A [`TabState`] has one [`History`]. A [`FrameTree`] has the [`Frame`]s whose
//! documents share a `Dom`: those of one tab, and of the windows that it opened. A navigation is routed
//! ([`FrameTree::route`]), fetched as a [`Visit`], received as a [`Source`] and committed
//! ([`FrameTree::commit`]). Whatever happens on the way is an [`Event`].

mod action;
mod agent;
mod body;
mod csp;
mod embedding;
mod environment;
mod events;
mod history;
mod ids;
pub mod inbox;
pub mod integrity;
mod keys;
mod limits;
mod report;
mod route;
mod sandbox;
pub mod sheets;
mod source;
mod tab;
mod traversal;
mod tree;
mod visit;

pub use action::{Action, Button, Click, Modifiers};
pub use agent::{User, UserAgent};
pub use body::{Body, Converter, Format};
pub use embedding::{documents, frames_in, is_frame};
pub use environment::Environment;
pub use events::{
    Capture, Dialog, Event, Events, File, Happening, Problem, Refusal, RequestRecord, SocketMessage, Stage,
};
pub use history::{History, Place};
pub use ids::{PageId, TabId};
pub use keys::{Chord, Key};
pub use limits::{Limit, Limits};
pub use report::Report;
pub use route::{NewWindow, Route};
pub use sandbox::{Permission, Sandbox};
pub use source::Source;
pub use tab::TabState;
pub use traversal::Step;
pub use tree::{Frame, FrameTree, Request};
pub use visit::{Landing, ScriptMode, Visit, is_fragment_of, without_fragment};
