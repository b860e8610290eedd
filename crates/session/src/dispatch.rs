//! One call on the page thread: runs its tool, and keeps passwords and secrets out of what comes back.

use std::sync::atomic::Ordering;
use std::time::Instant;

use browsing::Problem;
use serde_json::Value;

use crate::context::Context;
use crate::error::{Result, from_tab};
use crate::reply::Reply;
use crate::strings::shorten;
use crate::tools::{Tool, engine};

/// Errors quote what the caller or the page said, which can be of any length.
const MAX_MESSAGE_CHARS: usize = 4000;
const MAX_PROBLEM_NOTES: usize = 3;

pub(crate) fn dispatch(cx: &mut Context, tool: &Tool, mut params: Value, deadline: Instant) -> Result<Reply> {
    cx.begin_call(deadline);
    cx.call.wants_text = crate::tools::params::take_reply_format(&mut params)?;
    let outcome = engine::prepare(tool, cx, &params).and_then(|()| tool.run(cx, params));
    cx.tidy_engines();
    if cx.tabs.agent.cancel.load(Ordering::Relaxed) {
        return Err(from_tab(tab::Error::Cancelled));
    }
    advise_of_problems(cx);

    let mut events = std::mem::take(&mut cx.call.events);
    let (passwords, secrets) = (cx.records.passwords.borrow(), &cx.secrets);
    let mask = |text| cx.mask(text);
    let tidy = |message| shorten(&mask(message), MAX_MESSAGE_CHARS);
    let mut value = outcome.map_err(|error| error.map_message(tidy))?;
    if !passwords.is_empty() || !secrets.is_empty() {
        // Exported state has to come back as it left, and the caller knows the passwords that it typed.
        let is_state = matches!(tool.name, "cookies_get" | "state_export");
        mask_texts(&mut value, |text| if is_state { secrets.mask(text) } else { mask(text) });
        events.iter_mut().for_each(|event| mask_texts(&mut event.data, mask));
    }
    let advice = (!cx.call.advice.is_empty()).then(|| mask(cx.call.advice.join("\n")));
    Ok(Reply { value, advice, events, image: cx.call.image.take() })
}

/// Keys too, since a table's headings become those.
fn mask_texts(value: &mut Value, mask: impl Fn(String) -> String) {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => *text = mask(std::mem::take(text)),
            Value::Array(items) => pending.extend(items),
            Value::Object(members) => {
                *members =
                    std::mem::take(members).into_iter().map(|(key, member)| (mask(key), member)).collect();
                pending.extend(members.values_mut());
            }
            _ => {}
        }
    }
}

/// What went wrong in reading a static page, such as a frame that did not load, has no receipt or verdict to be in.
fn advise_of_problems(cx: &mut Context) {
    let is_static = cx.page().mode() != tab::Mode::Scripted;
    let problems = cx.records.activity.take().problems.into_iter();
    let untold = problems.filter(|problem| is_static && !matches!(problem, Problem::Script(_)));
    untold.take(MAX_PROBLEM_NOTES).for_each(|problem| cx.advise(format!("Note: {problem}.")));
}
