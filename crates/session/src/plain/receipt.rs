//! An action's receipt as text: the view of a new page, or else a line for each thing that changed.

use super::quoted;
use super::view::{control_lines, verdict, view};
use crate::actions::{Acted, After};
use crate::context::Context;

const MAX_MESSAGE_CHARS: usize = 200;

pub(crate) fn receipt<Detail>(cx: &Context, acted: &Acted<Detail>) -> String {
    let Acted { changes, after, error, .. } = acted;
    let failure = error.as_ref().map(|why| format!("Failed: {why}"));
    let escalation = match after {
        After::Page(nav) if changes.new_page => {
            let notes = failure.into_iter().chain(events(acted)).map(|note| (note, None));
            // The answer to a form: a notice that the start of the content may not reach.
            let answer = changes.appeared.first().map(|line| (format!("+ {line}"), Some(line.as_str())));
            return view(cx, nav, None, &notes.chain(answer).collect::<Vec<_>>());
        }
        After::Page(nav) => &nav.advice.escalation,
        After::Verdict { escalation } => escalation,
    };
    let mut lines = vec![failure.unwrap_or_else(|| match changes.changed {
        true => "Done.".into(),
        false => format!("Done, but {}.", changes.summary),
    })];
    lines.extend(escalation.as_ref().map(|wrong| verdict(wrong, None)));
    lines.extend(changes.url.as_ref().map(|url| format!("Now at {url}")));
    lines.extend(events(acted));
    lines.extend(changes.requests.iter().cloned());
    let names = changes.new_controls.as_ref().map_or(&[][..], |shown| &shown.names);
    let is_more_than_names = |line: &&String| {
        let rest = names.iter().fold((*line).clone(), |rest, name| rest.replacen(name, "", 1));
        rest.chars().any(char::is_alphanumeric)
    };
    lines.extend(changes.appeared.iter().filter(is_more_than_names).map(|line| format!("+ {line}")));
    lines.extend(changes.vanished.iter().map(|line| format!("- {line}")));
    lines.extend(changes.controls.iter().cloned());
    lines.extend(changes.new_controls.iter().flat_map(control_lines));
    lines.join("\n")
}

/// What happened beside the page.
fn events<Detail>(Acted { changes, warnings, .. }: &Acted<Detail>) -> impl Iterator<Item = String> {
    let sending = changes.sending.iter().map(|done| format!("submit: {done}"));
    let tab = changes.tab.iter().map(|tab| format!("Now in tab {tab}."));
    let file =
        changes.file.iter().map(|name| format!("{} is ready: download", quoted(name, MAX_MESSAGE_CHARS)));
    let dialogs = changes.dialogs.iter().map(|dialog| {
        format!("{} {} -> {}", dialog.kind, quoted(&dialog.message, MAX_MESSAGE_CHARS), dialog.answer)
    });
    let invalid = changes.validation.iter().map(|invalid| {
        let (field, message) = (quoted(&invalid.field, MAX_MESSAGE_CHARS), &invalid.message);
        format!("invalid {field} {}: {}", invalid.reference, quoted(message, MAX_MESSAGE_CHARS))
    });
    let problems = warnings.iter().chain(&changes.problems).map(|problem| format!("! {problem}"));
    sending.chain(tab).chain(file).chain(dialogs).chain(invalid).chain(problems)
}
