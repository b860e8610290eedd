//! `snapshot`: the accessibility tree, a line per node, with the refs that actions take.

mod build;
mod condense;
mod gesture;
mod highlights;
mod name;
mod nearby;
mod role;
mod state;
mod tree;

use dom::{Dom, NodeId};

pub use self::highlights::{Controls, Highlights, KnownControls};
pub use self::name::Names;
pub use self::role::{Scope, role};
pub(crate) use self::state::chosen_options;
use self::tree::{COLLAPSED, Item};
use crate::Page;
use crate::shared::strings::{excerpt, quoted};

/// Deeper lines are indented no further, which keeps the size in proportion to the page.
const MAX_INDENT: usize = 32;
/// How much of its text names a clickable element when text is left out.
const CLICKABLE_NAME_CHARS: usize = 80;

/// Messages to the user, which `interactive` keeps whole.
const ALERTS: &[&str] = &["alert", "alertdialog", "status"];
/// What `interactive` keeps around its controls, to say where they are.
const PLACES: &[&str] = &[
    COLLAPSED,
    "banner",
    "complementary",
    "contentinfo",
    "dialog",
    "form",
    "group",
    "iframe",
    "main",
    "menu",
    "navigation",
    "radiogroup",
    "search",
    "tablist",
    "toolbar",
];

#[derive(Clone, Copy, Debug, Default)]
pub struct SnapshotOptions {
    /// The element to start from, in any frame. The default is the body.
    pub root: Option<NodeId>,
    /// Keep only controls and alerts.
    pub interactive: bool,
}

pub fn snapshot(page: &Page, options: SnapshotOptions) -> String {
    let root = options.root.unwrap_or(page.body());
    let frame =
        Some(page.dom.owner(root)).filter(|&owner| owner != page.document).map(|owner| page.frame(owner));
    let page = frame.as_ref().unwrap_or(page);
    let mut items = build::build(page, root).items;
    let is_modal = root == page.body() && !page.includes_hidden() && condense::keep_modal(page, &mut items);
    if !page.includes_hidden() {
        condense::fold_closed_tabs(page, &mut items, root);
    }
    let omitted_chars = if options.interactive { keep_interactive(page, &mut items) } else { 0 };
    if options.interactive {
        condense::tell_twins_apart(page, &mut items);
    } else {
        condense::fold_grid_rows(page, &mut items);
    }
    let mut out = String::new();
    let mut depths: Vec<usize> = Vec::with_capacity(items.len());
    for item in &items {
        let depth = item.parent.map_or(0, |parent| depths[parent] + usize::from(!items[parent].is_elided));
        depths.push(depth);
        if !item.is_elided {
            out.extend(std::iter::repeat_n("  ", depth.min(MAX_INDENT)));
            out.extend([&line(page.dom, item), "\n"]);
        }
    }
    if out.is_empty() {
        out.push_str(if options.interactive { "(no controls)\n" } else { "(nothing visible)\n" });
    }
    if is_modal {
        out.push_str("(the page behind this dialog is left out until it closes)\n");
    }
    if omitted_chars > 0 {
        out += &format!("({omitted_chars} characters of text left out; read has them)\n");
    }
    out.pop();
    out
}

fn line(dom: &Dom, item: &Item) -> String {
    let Some(element) = item.element else { return quoted(&item.name) };
    let name = Some(&item.name).filter(|name| !name.is_empty()).map(|name| quoted(name));
    let parts: String =
        name.iter().chain(&item.cells).chain(&item.states).flat_map(|part| [" ", part]).collect();
    format!("{}{parts} {}", item.role, dom.reference(element))
}

/// Elides all but controls, alerts and the places they are in. Returns how much text that drops.
fn keep_interactive(page: &Page, items: &mut [Item]) -> usize {
    let mut in_alert = Vec::with_capacity(items.len());
    for item in items.iter() {
        in_alert.push(ALERTS.contains(&item.role) || item.parent.is_some_and(|parent| in_alert[parent]));
    }
    let mut holds_kept = vec![false; items.len()];
    let mut omitted_chars = 0;
    for (index, item) in items.iter_mut().enumerate().rev() {
        let is_place = PLACES.contains(&item.role) && (item.role != "group" || !item.name.is_empty());
        let is_kept = in_alert[index] || item.is_actionable() || (is_place && holds_kept[index]);
        if let Some(parent) = item.parent {
            holds_kept[parent] |= is_kept || holds_kept[index];
        }
        if !is_kept && !item.is_elided {
            omitted_chars += item.cells.as_ref().unwrap_or(&item.name).chars().count();
            item.is_elided = true;
        }
        if let Some(element) =
            item.element.filter(|_| item.is_clickable() && item.name.is_empty() && item.cells.is_none())
        {
            item.name = excerpt(&page.text_up_to(element, 2 * CLICKABLE_NAME_CHARS), CLICKABLE_NAME_CHARS);
        }
    }
    omitted_chars
}

/// A control as the snapshot lists it.
pub(crate) struct NamedControl {
    pub node: NodeId,
    pub name: String,
    pub is_disabled: bool,
    pub is_collapsed: bool,
    pub takes_text: bool,
}

/// The controls of the page and its frames, in document order.
pub(crate) fn controls(page: &Page) -> Vec<NamedControl> {
    let mut is_collapsed = Vec::new();
    let mut controls = Vec::new();
    for item in build::build(page, page.body()).items {
        let in_collapsed = item.role == COLLAPSED || item.parent.is_some_and(|parent| is_collapsed[parent]);
        is_collapsed.push(in_collapsed);
        if let Some(node) = item.element.filter(|_| role::is_control(item.role)) {
            controls.push(NamedControl {
                node,
                name: item.name,
                is_disabled: state::is_disabled(page.dom, node),
                is_collapsed: in_collapsed,
                takes_text: role::is_field(item.role),
            });
        }
    }
    controls
}

#[cfg(test)]
mod tests;
