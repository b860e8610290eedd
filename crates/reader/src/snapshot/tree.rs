//! The accessibility tree as a list in document order, pruned of lines that would say nothing.

use dom::NodeId;

use super::gesture::is_gesture;
use super::name::Name;
use super::name::Source;
use super::role;
use crate::shared::strings::quoted;

pub const TEXT: &str = "text";
/// Not an ARIA role: it marks what is one click away, in a closed `details`, a tab or an accordion.
pub const COLLAPSED: &str = "collapsed";

#[derive(Default)]
pub struct Item {
    pub role: &'static str,
    /// None for a run of text.
    pub element: Option<NodeId>,
    pub name: String,
    /// The cells of a row that holds only text, quoted and joined.
    pub cells: Option<String>,
    pub states: Vec<String>,
    pub parent: Option<usize>,
    /// It has no line, and its children take its place.
    pub is_elided: bool,
}

impl Item {
    /// Whether a script or a style, and not its role, makes it something to click or drag.
    pub fn is_clickable(&self) -> bool {
        is_gesture(self.role) || self.states.iter().any(|state| is_gesture(state))
    }

    pub fn is_actionable(&self) -> bool {
        role::is_control(self.role) || self.is_clickable()
    }
}

struct Open {
    index: usize,
    /// Its name says all that its text does.
    repeats_name: bool,
    children: usize,
}

#[derive(Default)]
pub struct Tree {
    pub items: Vec<Item>,
    open: Vec<Open>,
    /// The name that the last item took from the text after it.
    borrowed: Option<String>,
}

impl Tree {
    pub fn text(&mut self, text: String) {
        // A legend, a caption or a label may be the name just given.
        let is_echo =
            self.open.last().is_some_and(|open| open.children == 0 && self.items[open.index].name == text);
        let is_echo = is_echo || self.borrowed.as_ref() == Some(&text);
        // Bullets, bars and commas between links say nothing by themselves.
        let is_punctuation = text.chars().all(|c| " |·•,;:./()[]»«›‹".contains(c));
        if !is_echo && !is_punctuation {
            self.push(Item { role: TEXT, name: text, ..Item::default() });
        }
    }

    pub fn open(&mut self, role: &'static str, element: NodeId, name: Name, states: Vec<String>) {
        let repeats_name = name.source == Source::Content && !name.is_cut && !name.text.is_empty();
        let mut borrowed = (name.source == Source::Nearby).then(|| name.text.clone());
        let parent = self.open.last().map(|open| open.index);
        let is_label = |last: &&mut Item| {
            last.role == TEXT
                && last.parent == parent
                && Some(last.name.trim_end_matches([':', ' '])) == borrowed.as_deref()
        };
        if let Some(label) = self.items.last_mut().filter(is_label) {
            (label.is_elided, borrowed) = (true, None);
        }
        self.push(Item { role, element: Some(element), name: name.text, states, ..Item::default() });
        self.borrowed = borrowed;
        self.open.push(Open { index: self.items.len() - 1, repeats_name, children: 0 });
    }

    fn push(&mut self, item: Item) {
        let parent = self.open.last_mut().map(|parent| {
            parent.children += 1;
            parent.index
        });
        self.borrowed = None;
        self.items.push(Item { parent, ..item });
    }

    pub fn close(&mut self) {
        let Some(Open { index, repeats_name, children }) = self.open.pop() else { return };
        let (item, inside) = self.items[index..].split_first_mut().expect("an open item is in the list");
        // It listens for the controls inside it.
        let is_delegate = || {
            !inside.is_empty()
                && inside.iter().all(|inner| {
                    inner.is_elided
                        || is_wrapper(inner.role) && inner.name.is_empty()
                        || inner.is_actionable()
                })
        };
        if item.states.last().is_some_and(|state| state == role::CLICKABLE) && is_delegate() {
            item.states.pop();
        }
        let is_idle = item.role == role::CLICKABLE && is_delegate();
        let is_anonymous = item.name.is_empty() && item.states.is_empty();
        match inside {
            _ if repeats_name => {
                inside.iter_mut().for_each(|inner| inner.is_elided |= !role::is_control(inner.role))
            }
            [] if (is_anonymous || (item.role == "heading" && item.name.is_empty()))
                && !may_be_empty(item.role) =>
            {
                self.items.pop();
                self.open.last_mut().into_iter().for_each(|parent| parent.children -= 1);
            }
            [only] if only.role == TEXT && item.name.is_empty() => {
                item.name = std::mem::take(&mut only.name);
                self.items.pop();
            }
            // A snapshot of one row gives its cells their refs.
            [_, ..]
                if item.role == "row"
                    && index > 0
                    && item.name.is_empty()
                    && inside.iter().all(is_plain_cell) =>
            {
                item.cells =
                    Some(inside.iter().map(|cell| quoted(&cell.name)).collect::<Vec<_>>().join(" | "));
                item.states
                    .extend(inside.iter().all(|cell| cell.role == "columnheader").then(|| "header".into()));
                self.items.truncate(index + 1);
            }
            _ => item.is_elided = is_anonymous && (is_idle || children == 1 && is_wrapper(item.role)),
        }
    }
}

fn is_plain_cell(item: &Item) -> bool {
    role::is_cell(item.role) && item.states.is_empty() && !item.is_elided
}

/// An empty cell keeps its neighbours in their columns; the others are something in themselves.
fn may_be_empty(role: &str) -> bool {
    role::is_control(role)
        || role::is_cell(role)
        || matches!(role, "audio" | "canvas" | "progressbar" | "video")
}

/// Roles that only gather their children, which one child does not need.
fn is_wrapper(role: &str) -> bool {
    matches!(role, "cell" | "figure" | "gridcell" | "group" | "list" | "listitem")
}
