//! One call on the page thread: runs its tool, and keeps passwords out of what comes back.

use std::sync::atomic::Ordering;
use std::time::Instant;

use browsing::Problem;
use serde_json::Value;

use crate::context::Context;
use crate::error::{Result, from_tab};
use crate::reply::Reply;
use crate::strings::shorten;
use crate::tools::Tool;

/// Errors quote what the caller or the page said, which can be of any length.
const MAX_MESSAGE_CHARS: usize = 4000;
const MAX_PROBLEM_NOTES: usize = 3;

pub(crate) fn dispatch(cx: &mut Context, tool: &Tool, params: Value, deadline: Instant) -> Result<Reply> {
    cx.begin_call(deadline);
    let outcome = tool.run(cx, params);
    if cx.tabs.agent.cancel.load(Ordering::Relaxed) {
        return Err(from_tab(tab::Error::Cancelled));
    }
    advise_of_problems(cx);

    let passwords = cx.records.passwords.borrow();
    let tidy = |message| shorten(&passwords.mask_text(message), MAX_MESSAGE_CHARS);
    let mut value = outcome.map_err(|error| error.map_message(tidy))?;
    // Exported state has to come back exactly as it left.
    if !matches!(tool.name, "cookies_get" | "state_export") {
        passwords.mask_json(&mut value);
    }
    let mut events = std::mem::take(&mut cx.call.events);
    events.iter_mut().for_each(|event| passwords.mask_json(&mut event.data));
    let advice = (!cx.call.advice.is_empty()).then(|| passwords.mask_text(cx.call.advice.join("\n")));
    Ok(Reply { value, advice, events })
}

/// What went wrong in reading a static page, such as a frame that did not load, has no receipt or verdict to be in.
fn advise_of_problems(cx: &mut Context) {
    let is_static = cx.page().mode() != tab::Mode::Scripted;
    let problems = cx.records.activity.take().problems.into_iter();
    let untold = problems.filter(|problem| is_static && !matches!(problem, Problem::Script(_)));
    untold.take(MAX_PROBLEM_NOTES).for_each(|problem| cx.advise(format!("Note: {problem}.")));
}
