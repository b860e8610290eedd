//! Watches a page through an action, and writes the receipt.

use browsing::{PageId, Problem, Report, RequestRecord, TabId};
use net::Destination;
use reader::snapshot::{Controls, KnownControls};
use tab::{InvalidField, Mode, Page};
use url::Url;

use super::sight::{Sight, Zone};
use crate::changes::{Changes, Invalid};
use crate::context::Context;
use crate::records::Activity;
use crate::strings::shorten;

const MAX_ITEMS: usize = 6;
const MAX_ITEM_CHARS: usize = 160;
/// The room for controls that an action brought into view, so that a menu or dialog needs no snapshot.
const NEW_CONTROL_BYTES: usize = 900;
/// Each look reads the whole page, and an animation would ask for one in every frame.
const MAX_LOOKS: usize = 12;

pub(super) struct Watch {
    tab: TabId,
    page: PageId,
    url: Url,
    /// `None` where the page is only being left.
    before: Option<Sight>,
    controls: Option<KnownControls>,
    /// What had already gone wrong, which is not told again.
    known: Report,
    /// Text that was there at some moment, such as "Saved".
    passing: Vec<String>,
    looks: usize,
    version: u64,
    pub invalid_fields: Vec<InvalidField>,
}

fn version_of(page: &Page) -> u64 {
    page.peek(|page| page.dom.version())
}

impl Watch {
    pub fn start(cx: &Context, is_leaving: bool) -> Self {
        let page = cx.page();
        let before = (!is_leaving).then(|| Sight::of(page));
        cx.records.activity.take();
        Self {
            tab: page.tab().id,
            page: page.id(),
            url: page.url(),
            controls: (cx.call.wants_text && !is_leaving).then(|| page.read(Controls::of).known()),
            before,
            known: page.report(),
            passing: Vec::new(),
            looks: 0,
            version: version_of(page),
            invalid_fields: Vec::new(),
        }
    }

    /// To be called whenever a user would have had time to read the page.
    pub fn look(&mut self, page: &Page) {
        let Some(before) = self.before.as_ref().filter(|_| page.id() == self.page && self.looks < MAX_LOOKS)
        else {
            return;
        };
        if std::mem::replace(&mut self.version, version_of(page)) != self.version {
            self.looks += 1;
            for (line, _) in Sight::of(page).lines_beyond(before).into_iter().take(MAX_ITEMS) {
                if !self.passing.iter().any(|known| known == line) {
                    self.passing.push(line.into());
                }
            }
        }
    }

    pub fn finish(self, cx: &Context) -> Changes {
        let (page, mut activity) = (cx.page(), cx.records.activity.take());
        let (url, tab, new_page) = (page.url(), page.tab().id, page.id() != self.page);
        activity.requests.sort_by_key(|request| {
            (matches!(request.destination, Destination::Script | Destination::Style), !is_notable(request))
        });
        // The verdict on a new page has its errors.
        activity
            .problems
            .retain(|problem| self.is_news(problem) && (!new_page || matches!(problem, Problem::Refused(_))));
        let mut changes = Changes {
            url: (new_page || url != self.url).then(|| url.to_string()),
            tab: (tab != self.tab).then(|| tab.to_string()),
            file: activity.file.take(),
            requests: abridge(describe_traffic(&activity, &url)),
            notable_requests: abridge(
                activity
                    .requests
                    .iter()
                    .filter(|request| is_notable(request))
                    .map(|request| describe_request(request, &url)),
            ),
            is_new_route: names_another_route(&self.url, &url),
            request_count: activity.requests.len()
                + activity.messages.values().map(|[_, sent]| sent).sum::<usize>(),
            dialogs: activity.dialogs.iter().take(MAX_ITEMS).cloned().collect(),
            problems: abridge(activity.problems.iter().map(ToString::to_string)),
            submitted: activity.submitted,
            new_page,
            ..Changes::default()
        };
        // After a link, everything is new. After a form, what is new is the answer: a notice or an error.
        if let Some(before) = self.before.as_ref().filter(|_| !new_page || activity.submitted.is_some()) {
            let now = Sight::of(page);
            changes.new_controls = self.controls.as_ref().filter(|_| !new_page).map(|known| {
                page.read(|page| Controls::of(page).beyond(known).highlights(page, "", NEW_CONTROL_BYTES))
            });
            let is_untold =
                |line: &&str| changes.new_controls.as_ref().is_none_or(|shown| !shown.account_for(line));
            let fresh = now
                .lines_beyond(before)
                .into_iter()
                .filter(|(_, zone)| !new_page || *zone != Zone::Furniture);
            let flashed = self.passing.iter().map(String::as_str).filter(|line| !now.has_line(line));
            changes.appeared =
                abridge(fresh.map(|(line, _)| line).chain(flashed).filter(is_untold).map(Into::into));
            if !new_page {
                changes.vanished =
                    abridge(before.lines_beyond(&now).into_iter().map(|(line, _)| line.into()));
                changes.controls = abridge(now.controls_changed_since(before, page));
            }
        }
        let describe = |field: InvalidField| Invalid {
            reference: field.element,
            field: shorten(&field.name, MAX_ITEM_CHARS),
            message: field.message,
        };
        changes.validation = self.invalid_fields.into_iter().map(describe).collect();
        sum_up(&mut changes, &activity, page);
        changes
    }

    fn is_news(&self, problem: &Problem) -> bool {
        match problem {
            Problem::Script(message) => !self.known.errors.contains(message),
            // One more request has failed, and it is this action's.
            Problem::Fetch(_) | Problem::Limit(_) | Problem::Refused(_) => true,
        }
    }
}

/// Whether it wrote or failed. A busy page's other requests are mostly polls.
fn is_notable(request: &RequestRecord) -> bool {
    request.method != "GET" || request.status.is_none_or(|status| status >= 400)
}

/// Whether an app has gone to another of its pages, by its path or by a fragment that is one.
fn names_another_route(old: &Url, new: &Url) -> bool {
    let route = |url: &Url| url.fragment().filter(|fragment| fragment.contains('/')).map(str::to_owned);
    old.path() != new.path() || route(old) != route(new)
}

fn sum_up(changes: &mut Changes, activity: &Activity, page: &Page) {
    let has_opened = activity.opened.contains(&page.tab().id);
    let has_new_controls = changes.new_controls.as_ref().is_some_and(|shown| !shown.lines.is_empty());
    let parts = [
        (has_opened, "opened a tab, which is now current"),
        (!activity.closed.is_empty(), "a window closed itself"),
        (changes.tab.is_some() && !has_opened, "another tab is current"),
        (changes.new_page && changes.tab.is_none(), "loaded a page"),
        (!changes.new_page && changes.url.is_some(), "the URL changed"),
        (changes.file.is_some(), "a file is ready for download"),
        (!changes.appeared.is_empty(), "text appeared"),
        (!changes.vanished.is_empty(), "text went"),
        (!changes.controls.is_empty() || has_new_controls, "controls changed"),
        (!changes.new_page && !changes.requests.is_empty(), "requests were made"),
        (!changes.dialogs.is_empty(), "a dialog was answered"),
        (!changes.validation.is_empty(), "the form is invalid"),
    ];
    let happened: Vec<_> = parts.into_iter().filter_map(|(did, words)| did.then_some(words)).collect();
    changes.changed = !happened.is_empty();
    changes.summary = if changes.changed { happened.join(", ") } else { "nothing changed".into() };
    if let Some(refusal) = activity.problems.iter().find(|problem| matches!(problem, Problem::Refused(_))) {
        changes.summary += &format!("; {refusal}");
    }
    if !changes.changed && page.mode() != Mode::Scripted && page.has_idle_scripts() {
        changes.summary += "; the page's scripts are off, so if it needs them, reload with exec_scripts";
    }
}

fn abridge(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut items = items.into_iter();
    let mut kept: Vec<_> =
        items.by_ref().take(MAX_ITEMS).map(|item| shorten(&item, MAX_ITEM_CHARS)).collect();
    match items.count() {
        0 => {}
        more => kept.push(format!("… and {more} more")),
    }
    kept
}

fn describe_traffic(activity: &Activity, page: &Url) -> impl Iterator<Item = String> {
    let sockets = activity.messages.iter().map(|(url, [received, sent])| {
        format!("WS {} -> {sent} sent, {received} received", address(url, page))
    });
    sockets.chain(activity.requests.iter().map(|request| describe_request(request, page)))
}

fn describe_request(request: &RequestRecord, page: &Url) -> String {
    let outcome = request.status.map_or("no answer".into(), |status| status.to_string());
    format!("{} {} -> {outcome}", request.method, address(&request.url, page))
}

/// The query is left out: it is long, and shortening could cut a password out of reach of its mask.
fn address(url: &Url, page: &Url) -> String {
    let is_own = url.host() == page.host() && url.port_or_known_default() == page.port_or_known_default();
    if is_own { url.path().into() } else { net::describe_url(url) }
}
