//! Passes over the finished tree that leave an agent less to read, and nothing to confuse.

use std::ops::Range;

use dom::{Dom, Edge, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::gesture::is_gesture;
use super::tree::{COLLAPSED, Item};
use super::{ALERTS, line, role};
use crate::shared::element::{LABEL_NODES, class_mentions, has_role};
use crate::shared::strings::{excerpt, quoted};
use crate::text::Line;
use crate::{Page, Presence};

/// How much of a row's text tells it from the others.
const ROW_CHARS: usize = 40;
/// A grid's row with more in it than this is a panel, and keeps its lines.
const MAX_ROW_ITEMS: usize = 200;
/// What a dialog's controls open outside it.
const POP_UPS: &[&str] = &["dialog", "listbox", "menu", "tooltip"];

/// The items inside one, which follow it.
fn inside(items: &[Item], index: usize) -> Range<usize> {
    let count = items[index + 1..]
        .iter()
        .take_while(|item| item.parent.is_some_and(|parent| parent >= index))
        .count();
    index + 1..index + 1 + count
}

/// Leaves only the topmost ARIA modal dialog, what it opens, and alerts. Returns whether there is one.
pub(super) fn keep_modal(page: &Page, items: &mut [Item]) -> bool {
    let is_modal = |&index: &usize| {
        let is_open = |node| {
            page.dom.attr(node, "aria-modal") == Some("true")
                && page.dom.owner(node) == page.document
                && page.presence(node) == Presence::Shown
        };
        items[index].role.ends_with("dialog")
            && items[index].element.is_some_and(is_open)
            && items[inside(items, index)].iter().any(|item| role::is_control(item.role))
    };
    let Some(modal) = (0..items.len()).rfind(is_modal) else { return false };
    let mut is_kept = Vec::with_capacity(items.len());
    for (index, item) in items.iter_mut().enumerate() {
        let is_above =
            index == modal || (index > modal && POP_UPS.contains(&item.role)) || ALERTS.contains(&item.role);
        is_kept.push(is_above || item.parent.is_some_and(|parent| is_kept[parent]));
        item.is_elided |= !is_kept[index];
    }
    true
}

/// Leaves of each closed tab one line, with the start of its text. A snapshot of that tab itself has it all.
pub(super) fn fold_closed_tabs(page: &Page, items: &mut [Item], root: NodeId) {
    let is_tab = |&node: &NodeId| {
        node != root
            && (has_role(page.dom, node, &["tabpanel"])
                || class_mentions(page.dom, node, &["tab-pane", "tabs-panel", "tabpanel"]))
    };
    for index in 0..items.len() {
        let item = &items[index];
        let Some(tab) = item.element.filter(|_| item.role == COLLAPSED && !item.is_elided).filter(is_tab)
        else {
            continue;
        };
        let contents = inside(items, index);
        let title =
            items[contents.clone()].iter().find(|item| item.element == Some(tab) && !item.name.is_empty());
        items[index].name = excerpt(
            &title.map_or_else(|| page.text_up_to(tab, 2 * ROW_CHARS), |title| title.name.clone()),
            ROW_CHARS,
        );
        items[index].states = vec!["tab".to_owned()];
        items[contents].iter_mut().for_each(|item| item.is_elided = true);
    }
}

/// Writes each row of a grid on one line. Its controls keep their own lines below it, where clients look for them;
/// what is merely clickable stands in brackets.
pub(super) fn fold_grid_rows(page: &Page, items: &mut [Item]) {
    let mut in_grid = Vec::with_capacity(items.len());
    for index in 0..items.len() {
        let item = &items[index];
        in_grid.push(
            matches!(item.role, "grid" | "treegrid") || item.parent.is_some_and(|parent| in_grid[parent]),
        );
        if !in_grid[index] || item.role != "row" || item.is_elided {
            continue;
        }
        let contents = inside(items, index);
        if contents.is_empty()
            || contents.len() > MAX_ROW_ITEMS
            || items[contents.clone()].iter().any(|item| matches!(item.role, "row" | "iframe"))
        {
            continue;
        }
        let is_control = |item: &Item| role::is_control(item.role) && !is_gesture(item.role);
        let part = |item: &Item| match item.is_actionable() && !is_control(item) {
            // A box's name says how to select the row, and is no part of its data.
            _ if item.is_elided || matches!(item.role, "checkbox" | "radio" | "switch") => None,
            true => Some(format!("[{}]", line(page.dom, item))),
            false => Some(quoted(&item.name)).filter(|_| !item.name.is_empty()),
        };
        let cell = |cell: &[Item]| {
            cell.iter().filter_map(part).reduce(|text, part| text + " " + &part).unwrap_or_else(|| quoted(""))
        };
        let cells = items[contents.clone()].chunk_by(|_, next| next.parent != Some(index)).map(cell);
        items[index].cells = Some(cells.collect::<Vec<_>>().join(" | "));
        items[contents].iter_mut().for_each(|item| item.is_elided |= !is_control(item));
    }
}

/// Gives controls with the same role and name the text of the rows that they are in.
pub(super) fn tell_twins_apart(page: &Page, items: &mut [Item]) {
    let dom = page.dom;
    let mut families = FxHashMap::<_, Vec<(usize, NodeId)>>::default();
    for (index, item) in
        items.iter().enumerate().filter(|(_, item)| !item.is_elided && role::is_control(item.role))
    {
        families
            .entry((item.role, item.name.clone()))
            .or_default()
            .extend(item.element.map(|element| (index, element)));
    }
    for twins in families.into_values().filter(|twins| twins.len() > 1) {
        let target = |&(_, link): &(usize, NodeId)| {
            dom.attr(link, "href").filter(|href| !href.starts_with(['#', 'j']))
        };
        if twins.iter().all(|twin| target(twin).is_some() && target(twin) == target(&twins[0])) {
            continue;
        }
        let (mut passed, mut shared) = (FxHashSet::default(), FxHashSet::default());
        for &(_, twin) in &twins {
            shared.extend(dom.flat_ancestors(twin).find(|&node| !passed.insert(node)));
        }
        for (index, twin) in twins {
            let row = dom.flat_ancestors(twin).take_while(|node| !shared.contains(node)).last();
            let row = row.filter(|&row| is_one_of_many(dom, row));
            let text = row.and_then(|row| {
                [false, true]
                    .into_iter()
                    .map(|with_buttons| row_text(page, row, twin, with_buttons))
                    .find(|text| !text.is_empty())
            });
            items[index].states.extend(text.map(|text| format!("row={}", quoted(&text))));
        }
    }
}

/// A page's header and its footer are no rows.
fn is_one_of_many(dom: &Dom, row: NodeId) -> bool {
    let mut neighbours = dom.previous_element_sibling(row).into_iter().chain(dom.next_element_sibling(row));
    neighbours.any(|neighbour| dom.tag(neighbour) == dom.tag(row))
}

/// Without the control's own text. That of the row's buttons is seldom what sets it apart.
fn row_text(page: &Page, row: NodeId, control: NodeId, with_buttons: bool) -> String {
    let (dom, mut text) = (page.dom, Line::default());
    let mut edges = page.walk(row);
    for _ in 0..LABEL_NODES {
        match edges.next().filter(|_| text.len() <= ROW_CHARS * char::MAX.len_utf8()) {
            Some(Edge::Open(node)) if node == control || (!with_buttons && dom.tag(node) == "button") => {
                edges.skip_children()
            }
            Some(Edge::Open(node)) if !dom.is_element(node) => text.push(dom.text(node).unwrap_or_default()),
            Some(Edge::Open(node) | Edge::Close(node)) if page.is_block(node) => text.space(),
            Some(_) => {}
            None => break,
        }
    }
    excerpt(text.as_str(), ROW_CHARS)
}
