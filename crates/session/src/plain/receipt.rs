//! An action's receipt as text: the view of a new page, or else a line for each thing that changed.

use super::quoted;
use super::view::{control_lines, verdict, view};
use crate::actions::{Acted, After};
use crate::context::Context;
use crate::error::Result;

const MAX_MESSAGE_CHARS: usize = 200;

pub(crate) fn receipt<Detail>(cx: &mut Context, acted: Acted<Detail>) -> Result<String> {
    let shows_another = acted.changes.is_new_route && acted.changes.changed_in_place();
    let acted = &if shows_another { acted.with_page(cx)? } else { acted };
    let Acted { changes, after, error, .. } = acted;
    let failure = error.as_ref().map(|why| format!("Failed: {why}"));
    let escalation = match after {
        After::Page(nav) if changes.new_page || shows_another => {
            let writes = changes.notable_requests.iter().filter(|_| !changes.new_page).cloned();
            let notes = failure.into_iter().chain(events(acted)).chain(writes).map(|note| (note, None));
            // The answer to a form: a notice that the start of the content may not reach.
            let answer =
                changes.appeared.first().filter(|_| changes.new_page || !changes.notable_requests.is_empty());
            let answer = answer.map(|line| (format!("+ {line}"), Some(line.as_str())));
            return Ok(view(cx, nav, None, &notes.chain(answer).collect::<Vec<_>>()));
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
    let shows_effect =
        changes.changed_in_place() || changes.new_controls.iter().any(|new| !new.lines.is_empty());
    lines.extend_from_slice(if shows_effect { &changes.notable_requests } else { &changes.requests });
    lines.extend(changes.appeared.iter().map(|line| format!("+ {line}")));
    lines.extend(changes.vanished.iter().map(|line| format!("- {line}")));
    lines.extend(changes.controls.iter().cloned());
    lines.extend(changes.new_controls.iter().flat_map(control_lines));
    Ok(lines.join("\n"))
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
