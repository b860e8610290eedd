//! What a session lends to a page's scripts.

use std::ops::Deref;
use std::rc::Rc;

use browsing::UserAgent;

use crate::{CodeCache, Storage};

/// Dereferences to the user agent, which has the client and the limits.
#[derive(Clone)]
pub struct Host {
    pub agent: Rc<UserAgent>,
    pub storage: Storage,
    pub code_cache: CodeCache,
}

impl Deref for Host {
    type Target = UserAgent;

    fn deref(&self) -> &UserAgent {
        &self.agent
    }
}
