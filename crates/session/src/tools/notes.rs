//! Notes that several tools add to a bare list or string.

use crate::context::Context;
use crate::nav::assess;

pub(super) const SELECTOR_MISSED: &str = "The selector matched nothing. query_debug lists the page's tags, \
    classes and ids; snapshot shows shadow roots and frames.";

/// Runs a reader that depends on what is visible, and passes on what is known to be wrong with the page.
pub(super) fn read_visible<T>(
    cx: &mut Context,
    include_hidden: bool,
    reader: impl FnOnce(&reader::Page) -> T,
) -> T {
    let result = cx.page().read(|page| reader(&page.with_hidden(include_hidden)));
    warn_if_incomplete(cx);
    result
}

pub(super) fn warn_if_incomplete(cx: &mut Context) {
    if cx.page().source.is_none() {
        return cx.advise("No page is open; call navigate first.");
    }
    // Scripts may have finished the page since, or the warning may be another page's.
    let (page, warning) = &cx.warning;
    if *page != cx.page().id() || (warning.is_some() && cx.page().mode() == tab::Mode::Scripted) {
        drop(assess(cx));
    }
    if let Some(warning) = cx.warning.1.clone() {
        cx.advise(warning);
    }
}

pub(super) fn advise_on_miss(cx: &mut Context) {
    cx.advise(SELECTOR_MISSED);
    warn_if_incomplete(cx);
}

/// The first `limit` items. Ask a reader for one more than that, so that this can tell if any are left.
pub(super) fn limited<T>(cx: &mut Context, mut items: Vec<T>, limit: usize) -> Vec<T> {
    if items.len() > limit {
        cx.advise(format!("There are more than these {limit}; raise `limit` to see them."));
        items.truncate(limit);
    }
    items
}
