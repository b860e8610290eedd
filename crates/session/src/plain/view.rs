//! The view: one short reply that says where a page is, what it says and what can be done on it.

use reader::markdown::{Extras, Request};
use reader::snapshot::{Controls, Highlights};
use serde_json::Value;

use super::{grouped, quoted};
use crate::content::{self, Scope};
use crate::context::Context;
use crate::nav::Nav;
use crate::strings::shorten;
use crate::verdict::{Escalation, MicroHint};

/// The start of the content, which is enough to tell whether to read on.
const CONTENT_BYTES: usize = 1050;
/// A rest of up to this much costs less than the call that would fetch it.
const SHORT_REST_BYTES: usize = 400;
const PASSAGE_BYTES: usize = 2400;
/// What a view comes to on a page to read, and on one whose content fits, where the controls are the point.
const ARTICLE_BYTES: usize = 1900;
const APP_BYTES: usize = 3000;
const MIN_CONTROL_BYTES: usize = 400;
const MAX_TITLE_CHARS: usize = 100;
const MAX_URL_CHARS: usize = 200;
const MAX_EVIDENCE_CHARS: usize = 300;

/// `notes` are what an action has to add, each with any words of the page that would make it a repetition.
pub(crate) fn view(cx: &Context, nav: &Nav, query: Option<&str>, notes: &[(String, Option<&str>)]) -> String {
    let page = cx.page();
    let heading = format!(
        "{} {} {}",
        nav.status,
        quoted(&page.title(), MAX_TITLE_CHARS),
        shorten(&nav.url, MAX_URL_CHARS)
    );
    let mut lines = vec![heading];
    lines.extend(nav.advice.escalation.as_ref().map(|wrong| verdict(wrong, nav.advice.micro_hint.as_ref())));
    lines.extend(nav.refused.iter().map(|refusal| format!("! {}", shorten(refusal, MAX_EVIDENCE_CHARS))));
    lines.extend(
        nav.refresh
            .as_ref()
            .map(|refresh| format!("The page moves on to {}", shorten(refresh.url.as_str(), MAX_URL_CHARS))),
    );

    let (content, left_out) = excerpt(cx, query);
    let is_news = |words: &Option<&str>| words.is_none_or(|words| !content.contains(words));
    lines.extend(notes.iter().filter(|(_, words)| is_news(words)).map(|(note, _)| note.clone()));
    lines.push(content);
    lines.extend((left_out > 0).then(|| format!("({} more characters: read)", grouped(left_out))));

    let used: usize = lines.iter().map(String::len).sum();
    let whole = if left_out > CONTENT_BYTES { ARTICLE_BYTES } else { APP_BYTES };
    let room = whole.saturating_sub(used).max(MIN_CONTROL_BYTES);
    let shown = page.read(|page| Controls::of(page).highlights(page, query.unwrap_or_default(), room));
    lines.extend(control_lines(&shown));
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

pub(super) fn control_lines(shown: &Highlights) -> impl Iterator<Item = String> {
    let more = (shown.left_out > 0).then(|| {
        let noun = if shown.left_out == 1 { "control" } else { "controls" };
        format!("({} more {noun}: snapshot)", grouped(shown.left_out))
    });
    shown.lines.iter().cloned().chain(more)
}

/// What is wrong, what shows it, and what to do, each said once.
pub(super) fn verdict(escalation: &Escalation, next: Option<&MicroHint>) -> String {
    let reason = serde_json::to_value(escalation.reason).unwrap_or_default();
    let mut line = format!("! {}: {}", reason.as_str().unwrap_or_default(), escalation.warning());
    if let Some(next) = next.filter(|next| next.params != Value::Object(Default::default())) {
        line += &format!(" Next: {} {}", next.tool, shorten(&next.params.to_string(), MAX_EVIDENCE_CHARS));
    }
    line
}

/// The passages that answer `query`, or else the start of what the URL names, and how many characters follow that.
fn excerpt(cx: &Context, query: Option<&str>) -> (String, usize) {
    let read = |request| content::read(cx, Scope::default(), Request { extras: Extras::NONE, ..request });
    let text_of = |request| read(request).ok().map(|reading| reading.text).filter(|text| !text.is_empty());
    let passages =
        query.and_then(|query| text_of(Request { query: Some(query.into()), ..Request::default() }));
    let part = content::anchor(cx)
        .and_then(|anchor| text_of(Request { section: Some(anchor), ..Request::default() }));
    let text = match part.map_or_else(|| read(Request::default()).map(|reading| reading.text), Ok) {
        Ok(text) => text,
        Err(unreadable) => return (format!("({unreadable})"), 0),
    };
    let total = text.chars().count();
    let (shown, max_bytes) = match (passages, query) {
        (Some(passages), _) => (passages, PASSAGE_BYTES),
        (None, Some(_)) => (format!("(no passage matches the query)\n{text}"), CONTENT_BYTES),
        (None, None) => (text, CONTENT_BYTES),
    };
    // Masked first, since a cut could leave half of a password.
    let shown = cx.mask(shown);
    let start =
        if shown.len() > max_bytes + SHORT_REST_BYTES { whole_words(&shown, max_bytes) } else { &shown };
    let left_out = if start.len() == shown.len() && query.is_none() { 0 } else { total };
    (start.trim_end().replace("\n\n", "\n"), left_out.saturating_sub(start.chars().count()))
}

fn whole_words(text: &str, max_bytes: usize) -> &str {
    let start = &text[..text.floor_char_boundary(max_bytes)];
    let is_late = |at: &usize| *at > start.len() * 4 / 5;
    let end = start.rfind('\n').filter(is_late).or_else(|| start.rfind(' ').filter(is_late));
    end.map_or(start, |end| &start[..end])
}
