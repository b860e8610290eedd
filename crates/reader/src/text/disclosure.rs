//! Why an element is hidden: to be opened by the reader, to fade in, or to stay out of sight.

use dom::{Dom, NodeId};
use rustc_hash::FxHashSet;

use super::names::is_named;

/// Names of the panels of tabs, accordions and "read more" toggles.
const PANELS: &[&str] = &[
    "accordion",
    "accordian",
    "collapse",
    "collapsed",
    "collapsible",
    "disclosure",
    "expandable",
    "faq",
    "readmore",
    "spoiler",
    "tab",
    "tabcontent",
    "tabpanel",
    "tabs",
];

/// Names of things that open over the page, or that report a state the page is not in. They are toggled
/// and faded like panels, but are no part of what the page says.
const OVERLAYS: &[&str] = &[
    "alert",
    "alertdialog",
    "consent",
    "cookie",
    "cookies",
    "dialog",
    "drawer",
    "dropdown",
    "error",
    "flyout",
    "lightbox",
    "listbox",
    "loading",
    "menu",
    "mobile",
    "modal",
    "nav",
    "navbar",
    "overlay",
    "popover",
    "popup",
    "submenu",
    "success",
    "toast",
    "tooltip",
];

/// Names that animation libraries and page builders give to content that appears as it is scrolled to.
const ENTRANCES: &[&str] = &[
    "anim",
    "animate",
    "animated",
    "animation",
    "aos",
    "appear",
    "fade",
    "fadein",
    "inview",
    "reveal",
    "waypoint",
    "wow",
];
const ENTRANCE_ATTRIBUTES: &[&str] = &[
    "data-animate",
    "data-animation",
    "data-aos",
    "data-framer-appear-id",
    "data-reveal",
    "data-sal",
    "data-scroll",
    "data-w-id",
];

/// Recognises collapsed panels. It learns of toggles as they are met, since they precede their panels.
#[derive(Default)]
pub(super) struct Panels<'a> {
    controlled_ids: FxHashSet<&'a str>,
}

impl<'a> Panels<'a> {
    /// Notes the panels that a readable element opens.
    pub fn note_toggle(&mut self, dom: &'a Dom, element: NodeId) {
        if let Some(ids) = dom.attr(element, "aria-controls")
            && (is_closed_toggle(dom, element) || dom.attr(element, "role") == Some("tab"))
        {
            self.controlled_ids.extend(ids.split_ascii_whitespace());
        }
    }

    /// Whether a hidden element is a panel that the reader can open.
    pub fn holds(&self, dom: &Dom, element: NodeId) -> bool {
        if dom.attr(element, "role") == Some("tabpanel") {
            return true;
        }
        let opens = dom.attr(element, "id").is_some_and(|id| self.controlled_ids.contains(id))
            || follows_closed_toggle(dom, element)
            || is_named(dom, element, PANELS)
            || dom
                .parent(element)
                .is_some_and(|parent| dom.tag(parent) != "body" && is_named(dom, parent, PANELS));
        opens && !is_overlay(dom, element)
    }
}

fn is_closed_toggle(dom: &Dom, element: NodeId) -> bool {
    dom.attr(element, "aria-expanded") == Some("false")
        && dom.attr(element, "aria-haspopup").is_none_or(|popup| popup == "false")
}

/// The usual accordion: a button, perhaps inside a heading, and then its panel.
fn follows_closed_toggle(dom: &Dom, element: NodeId) -> bool {
    dom.previous_element_sibling(element).is_some_and(|before| {
        is_closed_toggle(dom, before)
            || dom.child_elements(before).next().is_some_and(|child| is_closed_toggle(dom, child))
    })
}

pub(super) fn is_overlay(dom: &Dom, element: NodeId) -> bool {
    dom.tag(element) == "dialog" || dom.has_attr(element, "popover") || is_named(dom, element, OVERLAYS)
}

/// Whether a transparent or invisible element is only waiting for its entrance.
pub(super) fn awaits_entrance(dom: &Dom, element: NodeId) -> bool {
    // Motion libraries render the first frame into the markup: no opacity, and a small offset.
    let first_frame = dom
        .attr(element, "style")
        .is_some_and(|style| style.contains("opacity") && style.contains("transform"));
    let marked = first_frame
        || ENTRANCE_ATTRIBUTES.iter().any(|name| dom.has_attr(element, name))
        || dom.has_class(element, "elementor-invisible")
        || is_named(dom, element, ENTRANCES);
    marked && !is_overlay(dom, element)
}
