//! Styles that another engine has computed, for a copy of its document. They take the cascade's place.

use dom::{Dom, NodeId};

use crate::appearance::Appearance;
use crate::cascade::style_parent;
use crate::{Concealment, Display, Styles};

/// What readers ask of an element.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reported {
    pub display: Display,
    pub concealment: Concealment,
    pub is_invisible: bool,
    pub preserves_whitespace: bool,
    pub is_struck_through: bool,
    /// Empty for any cursor that invites no click or drag.
    pub cursor: &'static str,
    pub is_monospace: bool,
    pub is_absolute: bool,
    pub is_fixed: bool,
    pub clips_overflow: bool,
}

#[derive(Default)]
pub(crate) struct Reports {
    by_index: Vec<Option<Reported>>,
    pub revision: u32,
}

impl Styles {
    /// Replaces all earlier reports. They are given by node index; an element without one is left to the cascade.
    pub fn report(&self, by_index: Vec<Option<Reported>>) {
        let reports = &mut *self.reports.borrow_mut();
        if reports.by_index != by_index {
            *reports = Reports { by_index, revision: reports.revision + 1 };
        }
    }
}

impl Reports {
    pub fn of(&self, element: NodeId) -> Option<Reported> {
        *self.by_index.get(element.index())?
    }

    pub fn appearance(&self, dom: &Dom, node: NodeId) -> Option<Appearance> {
        if self.by_index.is_empty() {
            return None;
        }
        let is_element = dom.is_element(node);
        let Reported { display, concealment, is_invisible, preserves_whitespace, is_struck_through, .. } =
            self.of(if is_element { node } else { style_parent(dom, node)? })?;
        let appearance = Appearance {
            display,
            concealment,
            is_invisible,
            preserves_whitespace,
            is_struck_through,
            ..Appearance::default()
        };
        Some(if is_element { appearance } else { appearance.of_text() })
    }

    /// The value of a property that is inherited, if it is not the parent's.
    pub fn own_value(&self, dom: &Dom, element: NodeId, property: &str) -> Option<&'static str> {
        let inherited = style_parent(dom, element).and_then(|parent| self.value(parent, property));
        self.value(element, property).filter(|&value| Some(value) != inherited)
    }

    pub fn value(&self, element: NodeId, property: &str) -> Option<&'static str> {
        let reported = self.of(element)?;
        match property {
            "cursor" => Some(if reported.cursor.is_empty() { "auto" } else { reported.cursor }),
            "font-family" => Some(if reported.is_monospace { "monospace" } else { "serif" }),
            "position" => Some(if reported.is_absolute { "absolute" } else { "static" }),
            "overflow-y" => Some(if reported.clips_overflow { "hidden" } else { "visible" }),
            _ => None,
        }
    }
}
