//! Why a call on the tabs failed.

use browsing::TabId;
use dom::{InputError, Ref};

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Network(#[from] net::Error),
    #[error("the page kept refreshing or navigating, over {0} times (--max-redirects)")]
    TooManyNavigations(usize),
    #[error("the call was cancelled")]
    Cancelled,
    #[error("no page is open; call navigate first")]
    NoPage,
    #[error("{0} is not in the current page; get a new ref from query or snapshot")]
    StaleRef(Ref),
    #[error("{0} is in the tab {1}; select that with tabs first")]
    OtherTab(Ref, TabId),
    #[error("there is no tab {0}; tabs lists them")]
    NoSuchTab(TabId),
    #[error("{0} tabs are open (--max-tabs); close one first")]
    TooManyTabs(usize),
    #[error("there is no {} page", if *forward { "later" } else { "earlier" })]
    EndOfHistory { forward: bool },
    #[error("that page answered a POST; pass resubmit: true to send the form again")]
    NeedsResubmit,
    /// The engine of a mirrored page is missing, or has failed.
    #[error("{0}")]
    Engine(String),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Script(#[from] web::ScriptError),
}
