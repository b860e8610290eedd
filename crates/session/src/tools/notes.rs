//! Notes that several tools add to a bare list or string.

use crate::browser::Browser;

pub(super) const SELECTOR_MISSED: &str = "The selector matched nothing. query_debug lists the page's tags, \
    classes and ids; snapshot shows shadow roots and frames.";

impl Browser {
    pub(super) fn advise_on_miss(&mut self) {
        self.advise(SELECTOR_MISSED);
        self.warn_if_incomplete();
    }

    /// The first `limit` items. Ask a reader for one more than that, so that this can tell if any are left.
    pub(super) fn limited<T>(&mut self, mut items: Vec<T>, limit: usize) -> Vec<T> {
        if items.len() > limit {
            self.advise(format!("There are more than these {limit}; raise `limit` to see them."));
            items.truncate(limit);
        }
        items
    }
}
