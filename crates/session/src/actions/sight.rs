//! What a user can see of a page and its frames at one moment, in a form that can be compared.

use std::collections::{HashMap, HashSet};

use dom::{Dom, Edge, NodeId};
use reader::Presence;
use tab::Page;

use crate::passwords::MASK;

/// Attributes through which a page shows state without changing its text.
const STATE_ATTRIBUTES: [&str; 5] =
    ["aria-expanded", "aria-checked", "aria-selected", "aria-pressed", "open"];

/// Where a line stands, from the most telling to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Zone {
    /// An alert or an error message.
    Notice,
    Content,
    /// What the site has on every page: its navigation, header and footer.
    Furniture,
}

#[derive(Default)]
pub(super) struct Sight {
    lines: Vec<(String, Zone)>,
    /// Good only for comparing with another sight of the same page.
    controls: HashMap<NodeId, String>,
}

impl Sight {
    pub fn of(page: &Page) -> Self {
        let mut sight = Self::default();
        page.read_each(|document| sight.add(document));
        sight
    }

    fn add(&mut self, page: &reader::Page) {
        let (mut line, mut zones) = (String::new(), Vec::<(NodeId, Zone)>::new());
        for edge in page.walk(page.body()) {
            let (Edge::Open(node) | Edge::Close(node), opens) = (edge, matches!(edge, Edge::Open(_)));
            if let Some(text) = page.dom.text(node) {
                if opens && page.presence(node) == Presence::Shown {
                    line.extend(text.chars().filter(|&c| !reader::text::is_soft_break(c)));
                }
                continue;
            }
            let zone = zones.iter().map(|(_, zone)| *zone).min().unwrap_or(Zone::Content);
            let ends_zone = zones.pop_if(|(start, _)| *start == node).is_some();
            if matches!(page.dom.tag(node), "td" | "th") {
                line.push(' ');
            } else if ends_zone || page.is_block(node) {
                self.end_line(&mut line, zone);
            }
            if opens {
                zones.extend(
                    zone_of(page.dom, node)
                        .filter(|&inner| zones.is_empty() || inner < zone)
                        .map(|inner| (node, inner)),
                );
                self.controls.extend(state_of(page.dom, node).map(|state| (node, state)));
            }
        }
        self.end_line(&mut line, Zone::Content);
    }

    fn end_line(&mut self, line: &mut String, zone: Zone) {
        if !line.trim().is_empty() {
            self.lines.push((line.split_whitespace().collect::<Vec<_>>().join(" "), zone));
        }
        line.clear();
    }

    /// The lines that `other` does not account for, counting repeats. Each comes once, and notices first.
    pub fn lines_beyond(&self, other: &Self) -> Vec<(&str, Zone)> {
        let mut left: HashMap<&str, isize> = HashMap::new();
        other.lines.iter().for_each(|(line, _)| *left.entry(line).or_default() += 1);
        let mut seen = HashSet::new();
        let mut lines: Vec<_> = self.lines.iter().map(|(line, zone)| (line.as_str(), *zone)).collect();
        lines.retain(|(line, _)| {
            let count = left.entry(line).or_default();
            *count -= 1;
            *count < 0 && seen.insert(*line)
        });
        lines.sort_by_key(|(_, zone)| *zone);
        lines
    }

    pub fn has_line(&self, wanted: &str) -> bool {
        self.lines.iter().any(|(line, _)| line.contains(wanted))
    }

    /// The ref and the state of each control whose state is not what it was.
    pub fn controls_changed_since(&self, earlier: &Self, page: &Page) -> Vec<String> {
        let is_changed =
            |(node, state): &(&NodeId, &String)| earlier.controls.get(node).is_some_and(|old| old != *state);
        let mut changed: Vec<_> = self.controls.iter().filter(is_changed).collect();
        changed.sort();
        page.peek(|page| {
            let shown = |node, state| if page.dom.is_password(node) { MASK } else { state };
            changed
                .into_iter()
                .map(|(&node, state)| format!("{} {}", page.dom.reference(node), shown(node, state)))
                .collect()
        })
    }
}

fn state_of(dom: &Dom, node: NodeId) -> Option<String> {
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

/// Notices are known by their role, or by the class names that form libraries give their messages.
fn zone_of(dom: &Dom, node: NodeId) -> Option<Zone> {
    const CLASS_WORDS: [&str; 7] =
        ["error", "invalid-feedback", "alert", "flash", "success", "notice", "message"];
    let is_notice = |class: &str| CLASS_WORDS.iter().any(|word| class.contains(word));
    match (dom.tag(node), dom.attr(node, "role")) {
        ("body", _) => None,
        (_, Some("alert" | "status")) => Some(Zone::Notice),
        _ if dom.attr(node, "class").is_some_and(is_notice) => Some(Zone::Notice),
        ("nav" | "footer", _) | (_, Some("navigation" | "banner" | "contentinfo")) => Some(Zone::Furniture),
        _ => None,
    }
}
