//! What scripts and styles let a person do with an element that is no control: click it, drag it, drop on it.

use dom::{Edge, Flags, NodeId};

use super::role::{CLICKABLE, is_control};
use crate::Page;

pub const DRAGGABLE: &str = "draggable";
pub const DROPPABLE: &str = "droppable";

/// An element with more nodes than this listens for what is inside it, and is nothing to click itself.
const MAX_CLICKABLE_NODES: usize = 100;
const CLICK_HANDLERS: [&str; 5] = ["onclick", "ondblclick", "onmousedown", "onmouseup", "onpointerdown"];
/// The roles that may be clickable. The others are controls already, or are whole parts of a page.
const ITEMS: &[&str] =
    &["article", "canvas", "cell", "columnheader", "figure", "heading", "image", "listitem", "row"];

/// What an element passes on to those inside it.
#[derive(Clone, Copy, Default)]
pub struct Gestures {
    /// `cursor` is inherited; asking the styles for that would cost each element its depth.
    has_pointer_cursor: bool,
    /// The list or table around it listens for clicks, which are then on its items.
    is_delegated: bool,
    /// An ancestor looks clickable, which is why this one does.
    in_clickable: bool,
}

impl Gestures {
    pub fn above(page: &Page, root: NodeId) -> Self {
        let is_pointer = |parent| page.styles.computed_value(page.dom, parent, "cursor") == "pointer";
        Self { has_pointer_cursor: page.dom.flat_parent(root).is_some_and(is_pointer), ..Self::default() }
    }

    /// Steps into `element`, and gives what can be done with it.
    pub fn enter(&mut self, page: &Page, element: NodeId, role: Option<&str>) -> Option<&'static str> {
        let (dom, tag) = (page.dom, page.dom.tag(element));
        if matches!(tag, "body" | "html") {
            return None;
        }
        let cursor = page.styles.declared_keyword(dom, element, "cursor");
        if let Some(cursor) = cursor.as_deref().filter(|&cursor| cursor != "inherit") {
            self.has_pointer_cursor = cursor == "pointer";
        }
        // Every column and pane has a handle for its size, which changes nothing that can be read.
        if cursor.as_deref().is_some_and(|cursor| cursor.ends_with("-resize")) {
            return None;
        }
        let is_label = tag == "label" && dom.labeled_control(element).is_some();
        let may_be_clicked = role.is_none_or(|role| ITEMS.contains(&role)) && !is_label;
        let is_bare_link = tag == "a" && !dom.has_attr(element, "name") && !dom.has_attr(element, "id");
        let looks_clickable =
            may_be_clicked && !self.in_clickable && tag != "pre" && (self.has_pointer_cursor || is_bare_link);
        let has_handler = may_be_clicked && dom.has_attr(element, "onclick");
        self.in_clickable |= looks_clickable || has_handler || is_label;
        let listens = || {
            let has_listener = dom.has_flag(element, Flags::HAS_CLICK_LISTENER)
                || CLICK_HANDLERS.iter().any(|name| dom.has_attr(element, name));
            has_listener && is_small(page, element)
        };
        let is_delegated = matches!(role, Some("listitem" | "row")) && std::mem::take(&mut self.is_delegated);
        self.is_delegated |= matches!(role, Some("list" | "table")) && listens();
        if dom.attr(element, "draggable") == Some("true")
            || matches!(cursor.as_deref(), Some("grab" | "move"))
        {
            self.in_clickable = true;
            Some(DRAGGABLE)
        } else if looks_clickable || has_handler || is_delegated || (may_be_clicked && listens()) {
            Some(CLICKABLE)
        } else {
            let takes_drops =
                dom.has_flag(element, Flags::HAS_DROP_LISTENER) || dom.has_attr(element, "ondrop");
            (takes_drops && !role.is_some_and(is_control)).then_some(DROPPABLE)
        }
    }
}

pub fn is_gesture(word: &str) -> bool {
    matches!(word, CLICKABLE | DRAGGABLE | DROPPABLE)
}

fn is_small(page: &Page, element: NodeId) -> bool {
    page.dom.flat_traverse(element).enumerate().all(|(count, edge)| {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        let is_page_part = matches!(page.dom.tag(node), "main" | "nav" | "form" | "table" | "h1" | "ul");
        count < 2 * MAX_CLICKABLE_NODES && (node == element || !is_page_part)
    })
}
