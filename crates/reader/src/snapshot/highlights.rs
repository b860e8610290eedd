//! The few controls that a short reply has room for, as `snapshot` writes them.

use dom::NodeId;
use rustc_hash::FxHashSet;

use super::tree::{COLLAPSED, Item};
use super::{build, condense, line, role};
use crate::Page;
use crate::shared::strings::excerpt;

const MAX_NAME_CHARS: usize = 60;
/// A line above this, such as a select with its options, is left to `snapshot`.
const MAX_LINE_BYTES: usize = 240;

/// How likely a control is to be wanted next, most likely first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Dialog,
    /// The search box, and the way to the next page.
    Onward,
    Field,
    Button,
    Link,
    /// In the header, the navigation or a sidebar.
    Around,
    Footer,
    Collapsed,
}

/// The controls of a page and its frames.
pub struct Controls(Vec<(Item, Rank)>);

/// Which controls there were at some moment. One that has been replaced or renamed since counts as another.
pub struct KnownControls(FxHashSet<(Option<NodeId>, String)>);

#[derive(Clone)]
pub struct Highlights {
    /// In document order.
    pub lines: Vec<String>,
    names: Vec<String>,
    pub left_out: usize,
}

impl Highlights {
    /// Whether a line of the page's text is nothing but these controls' names.
    pub fn account_for(&self, text: &str) -> bool {
        let rest = self.names.iter().fold(text.to_owned(), |rest, name| rest.replacen(name, "", 1));
        rest.len() < text.len() && !rest.chars().any(char::is_alphanumeric)
    }
}

impl Controls {
    pub fn of(page: &Page) -> Self {
        let (mut places, mut controls) = (Vec::new(), Vec::new());
        let mut items = build::build(page, page.body()).items;
        condense::keep_modal(page, &mut items);
        condense::tell_twins_apart(page, &mut items);
        for mut item in items {
            let place = place_of(item.role, item.parent.and_then(|parent| places[parent]));
            places.push(place);
            let Some(node) = item.element.filter(|_| item.is_actionable() && !item.is_elided) else {
                continue;
            };
            if item.is_clickable() && item.name.is_empty() && item.cells.is_none() {
                item.name = page.text_up_to(node, 2 * MAX_NAME_CHARS);
            }
            item.name = excerpt(&item.name, MAX_NAME_CHARS);
            let rank = rank(page, &item, node, place);
            controls.push((item, rank));
        }
        Self(controls)
    }

    pub fn known(self) -> KnownControls {
        let shown = self.0.into_iter().filter(|(_, rank)| *rank != Rank::Collapsed);
        KnownControls(shown.map(|(item, _)| (item.element, item.name)).collect())
    }

    /// Only those that have come into view since.
    pub fn beyond(mut self, known: &KnownControls) -> Self {
        self.0.retain(|(item, rank)| {
            *rank != Rank::Collapsed && !known.0.contains(&(item.element, item.name.clone()))
        });
        self
    }

    /// The likeliest that fit in `max_bytes`. Those whose names hold a word of `query` come first.
    pub fn highlights(&self, page: &Page, query: &str, max_bytes: usize) -> Highlights {
        let query = query.to_lowercase();
        let words: Vec<_> = query.split_whitespace().filter(|word| word.len() > 3).collect();
        let mut order: Vec<_> = self.0.iter().enumerate().collect();
        order.sort_by_cached_key(|(_, (item, rank))| {
            let name = item.name.to_lowercase();
            (!words.iter().any(|word| name.contains(word)), *rank)
        });
        let (mut room, mut chosen, mut links) = (max_bytes, Vec::new(), FxHashSet::default());
        for (index, (item, _)) in order {
            let target = item.element.and_then(|node| page.dom.link_href(node));
            let is_anonymous = item.name.is_empty() && item.cells.is_none() && item.states.is_empty();
            let is_mute = is_anonymous && (target.is_some() || item.is_clickable());
            if is_mute || target.is_some_and(|target| !links.insert((&item.name, target))) {
                continue;
            }
            let mut text = line(page.dom, item);
            if text.len() > MAX_LINE_BYTES {
                let (role, element, name) = (item.role, item.element, item.name.clone());
                text = line(page.dom, &Item { role, element, name, ..Item::default() });
            }
            let Some(left) = room.checked_sub(text.len() + 1) else { break };
            room = left;
            chosen.push((index, text, item.name.clone()));
        }
        chosen.sort();
        let (lines, names): (Vec<_>, _) = chosen.into_iter().map(|(_, line, name)| (line, name)).unzip();
        Highlights { left_out: self.0.len() - lines.len(), lines, names }
    }
}

/// The rank that a place gives to the controls in it. The content gives none.
fn place_of(role: &str, outer: Option<Rank>) -> Option<Rank> {
    match role {
        _ if outer == Some(Rank::Collapsed) => outer,
        COLLAPSED => Some(Rank::Collapsed),
        "dialog" | "alertdialog" => Some(Rank::Dialog),
        "search" if outer != Some(Rank::Footer) => Some(Rank::Onward),
        "banner" | "navigation" | "complementary" => outer.or(Some(Rank::Around)),
        "contentinfo" => Some(Rank::Footer),
        _ => outer,
    }
}

fn rank(page: &Page, item: &Item, node: NodeId, place: Option<Rank>) -> Rank {
    let leads_on = item.role == "searchbox"
        || page
            .dom
            .attr(node, "rel")
            .is_some_and(|rel| rel.split_ascii_whitespace().any(|word| word == "next"));
    match place {
        None | Some(Rank::Around) if leads_on => Rank::Onward,
        None | Some(Rank::Around) if role::is_field(item.role) => Rank::Field,
        Some(place) => place,
        None if item.role == "link" || item.name.is_empty() => Rank::Link,
        None => Rank::Button,
    }
}
