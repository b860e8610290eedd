//! `changes`: a short account of what an action did, or that it did nothing.

use std::collections::HashMap;

use dom::{Edge, NodeId, Ref};
use reader::Presence;
use serde::Serialize;
use url::Url;

use crate::browser::Browser;
use crate::page::{Page, frames};
use crate::strings::shorten;

const MAX_ITEMS: usize = 6;
const MAX_ITEM_CHARS: usize = 160;
/// Attributes through which a page shows state without changing its text.
const STATE_ATTRIBUTES: [&str; 5] =
    ["aria-expanded", "aria-checked", "aria-selected", "aria-pressed", "open"];

#[derive(Clone, Default, Serialize)]
pub(crate) struct Changes {
    /// Which of the other fields are present, in words, or "nothing changed".
    summary: String,
    pub changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    appeared: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    vanished: Vec<String>,
    /// Controls whose value or state is now different.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    controls: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    requests: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dialogs: Vec<web::Dialog>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    validation: Vec<Invalid>,
    /// Script errors, failed requests and limits met during the action.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<String>,
    #[serde(skip)]
    pub new_page: bool,
    #[serde(skip)]
    pub request_count: usize,
}

#[derive(Clone, Serialize)]
struct Invalid {
    #[serde(rename = "ref")]
    reference: Ref,
    field: String,
    message: String,
}

/// The page as a user saw it before an action.
pub(super) struct Before {
    navigation_id: String,
    url: Url,
    view: View,
    problems: Vec<String>,
    earlier_requests: usize,
}

impl Before {
    pub fn take(browser: &mut Browser) -> Self {
        browser.collect_activity();
        let page = &browser.page;
        Self {
            navigation_id: page.navigation_id.clone(),
            url: page.url(),
            view: View::of(page),
            problems: problems(page),
            earlier_requests: browser.call.activity.requests.len(),
        }
    }

    pub fn compare(self, browser: &mut Browser) -> Changes {
        browser.collect_activity();
        let (page, activity) = (&browser.page, std::mem::take(&mut browser.call.activity));
        let (url, new_page) = (page.url(), page.navigation_id != self.navigation_id);
        let requests = &activity.requests[self.earlier_requests..];
        let mut changes = Changes {
            url: (new_page || url != self.url).then(|| url.to_string()),
            requests: abridge(requests.iter().map(|request| describe_request(request, &url))),
            request_count: requests.len(),
            dialogs: activity.dialogs.into_iter().take(MAX_ITEMS).collect(),
            new_page,
            ..Changes::default()
        };
        // After a link, everything is new. After a form, what is new is the answer: a notice or an error.
        if !new_page || browser.call.submitted.is_some() {
            let now = View::of(page);
            let fresh = minus(&now.lines, &self.view.lines);
            let flashed = activity.transient_text.iter().filter(|text| !now.lines.contains(text));
            changes.appeared = abridge(notices_first(fresh, &now).into_iter().chain(flashed).cloned());
            if !new_page {
                changes.vanished = abridge(minus(&self.view.lines, &now.lines).into_iter().cloned());
                changes.controls = abridge(now.controls_changed_since(&self.view, page));
                changes.problems = abridge(minus(&problems(page), &self.problems).into_iter().cloned());
            }
        }
        let invalid_fields = std::mem::take(&mut browser.call.invalid_fields);
        changes.validation =
            invalid_fields.into_iter().map(|field| describe_invalid(&browser.page, field)).collect();
        changes.sum_up(browser);
        changes
    }
}

impl Changes {
    pub fn changed_in_place(&self) -> bool {
        !(self.appeared.is_empty() && self.vanished.is_empty() && self.controls.is_empty())
    }

    fn sum_up(&mut self, browser: &Browser) {
        let parts = [
            (self.new_page, "loaded a page"),
            (!self.new_page && self.url.is_some(), "the URL changed"),
            (!self.appeared.is_empty(), "text appeared"),
            (!self.vanished.is_empty(), "text went"),
            (!self.controls.is_empty(), "controls changed"),
            (!self.new_page && !self.requests.is_empty(), "requests were made"),
            (!self.dialogs.is_empty(), "a dialog was answered"),
            (!self.validation.is_empty(), "the form is invalid"),
        ];
        let happened: Vec<_> = parts.into_iter().filter_map(|(did, words)| did.then_some(words)).collect();
        self.changed = !happened.is_empty();
        self.summary = if self.changed { happened.join(", ") } else { "nothing changed".into() };
        if let Some(scheme) = &browser.call.unfollowed_scheme {
            self.summary += &format!("; a {scheme:.20}: link is not followed");
        }
        if !self.changed && browser.page.has_idle_scripts() {
            self.summary += "; the page's scripts are off, so if it needs them, reload with exec_scripts";
        }
    }
}

/// What a user can see of a page and its frames.
#[derive(Default)]
struct View {
    lines: Vec<String>,
    /// The lines, by index, that stand in an alert or an error message.
    notices: Vec<usize>,
    controls: Vec<(NodeId, String)>,
}

impl View {
    fn of(page: &Page) -> Self {
        let mut view = Self::default();
        for document in frames::documents(&page.dom.borrow()) {
            page.read_at(document, false, |page| view.add(page));
        }
        view
    }

    fn add(&mut self, page: &reader::Page) {
        let (mut line, mut notice) = (String::new(), None);
        for edge in page.walk(page.body()) {
            let (Edge::Open(node) | Edge::Close(node)) = edge;
            if let Some(text) = page.dom.text(node) {
                if matches!(edge, Edge::Open(_)) && page.presence(node) == Presence::Shown {
                    line.push_str(text);
                }
                continue;
            }
            let ends_notice = notice == Some(node);
            if page.dom.tag(node) == "td" || page.dom.tag(node) == "th" {
                line.push(' ');
            } else if ends_notice || page.is_block(node) {
                self.end_line(&mut line, notice.is_some());
            }
            if ends_notice {
                notice = None;
            } else if matches!(edge, Edge::Open(_)) {
                notice = notice.or(is_notice(page.dom, node).then_some(node));
                self.controls.extend(state_of(page.dom, node).map(|state| (node, state)));
            }
        }
        self.end_line(&mut line, false);
    }

    fn end_line(&mut self, line: &mut String, is_notice: bool) {
        if !line.trim().is_empty() {
            self.notices.extend(is_notice.then_some(self.lines.len()));
            self.lines.push(line.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        line.clear();
    }

    fn controls_changed_since(&self, earlier: &Self, page: &Page) -> Vec<String> {
        let earlier: HashMap<_, _> = earlier.controls.iter().map(|(node, state)| (node, state)).collect();
        let dom = page.dom.borrow();
        let changed =
            self.controls.iter().filter(|(node, state)| earlier.get(node).is_some_and(|old| *old != state));
        let shown = |node, state| if dom.is_password(node) { crate::passwords::MASK } else { state };
        changed
            .map(|(node, state)| format!("{} {}", dom.reference(*node), shown(*node, state.as_str())))
            .collect()
    }
}

fn state_of(dom: &dom::Dom, node: NodeId) -> Option<String> {
    match dom.tag(node) {
        "input" if dom.input_type(node).is_checkable() => {
            Some(if dom.checked(node) { "checked" } else { "unchecked" }.into())
        }
        "select" => {
            let chosen = dom.selected_options(node).into_iter();
            Some(format!("{:?}", chosen.map(|option| dom.option_text(option)).collect::<Vec<_>>().join(", ")))
        }
        "input" | "textarea" => Some(format!("{:?}", dom.value(node))),
        "details" | "dialog" if !dom.has_attr(node, "open") => Some("closed".into()),
        _ => STATE_ATTRIBUTES.iter().find_map(|name| match dom.attr(node, name)? {
            "" => Some((*name).into()),
            value => Some(format!("{name}={value}")),
        }),
    }
}

/// By its role, or by the class names that form libraries give their messages.
fn is_notice(dom: &dom::Dom, node: NodeId) -> bool {
    const CLASS_WORDS: [&str; 7] =
        ["error", "invalid-feedback", "alert", "flash", "success", "notice", "message"];
    matches!(dom.attr(node, "role"), Some("alert" | "status"))
        || dom.attr(node, "class").is_some_and(|class| CLASS_WORDS.iter().any(|word| class.contains(word)))
}

fn notices_first<'a>(mut lines: Vec<&'a String>, view: &View) -> Vec<&'a String> {
    let notices: std::collections::HashSet<_> =
        view.notices.iter().map(|&index| &view.lines[index]).collect();
    lines.sort_by_key(|line| !notices.contains(line));
    lines
}

/// The lines that `others` does not account for, counting repeats.
fn minus<'a>(lines: &'a [String], others: &[String]) -> Vec<&'a String> {
    let mut left: HashMap<&str, isize> = HashMap::new();
    others.iter().for_each(|line| *left.entry(line).or_default() += 1);
    let is_new = |line: &&String| {
        left.get_mut(line.as_str()).is_none_or(|count| {
            *count -= 1;
            *count < 0
        })
    };
    lines.iter().filter(is_new).collect()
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

fn problems(page: &Page) -> Vec<String> {
    let report = page.scripts.as_ref().map(web::Scripts::report);
    report.map(|report| [report.errors, report.fetch_errors, report.limits_hit].concat()).unwrap_or_default()
}

/// The query is left out: it is long, and shortening could cut a password out of reach of its mask.
fn describe_request(request: &web::RequestRecord, page: &Url) -> String {
    let url = &request.url;
    let address = if url.origin() == page.origin() { url.path().into() } else { net::describe_url(url) };
    let outcome = request.status.map_or("no answer".into(), |status| status.to_string());
    format!("{} {address} -> {outcome}", request.method)
}

fn describe_invalid(page: &Page, (node, message): (NodeId, String)) -> Invalid {
    page.read_at(node, true, |page| Invalid {
        reference: page.dom.reference(node),
        field: super::fields::display_name(page, node),
        message,
    })
}
