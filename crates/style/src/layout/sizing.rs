//! Sizes one box, whatever arranges its children, and places the positioned boxes that it contains.

use dom::NodeId;

use super::box_style::{Length, Position, Sides, sum};
use super::boxes::{Constraint, Escapee, Frame, Height, Laid, Viewport};
use super::content::{Child, Item};
use super::{Layout, Rect, X, Y};
use crate::values::display::Display;
use crate::values::transform;
use crate::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};

/// The content box of an element, being filled with its children.
pub(super) struct Area {
    owner: NodeId,
    origin: [f32; 2],
    pub width: f32,
    /// If it does not depend on the content.
    pub height: Option<f32>,
    /// What the children's percentages refer to.
    pub container: [Option<f32>; 2],
    extent: [f32; 2],
    escapees: Vec<Escapee>,
}

impl Area {
    fn new(owner: NodeId, origin: [f32; 2], width: f32, height: Option<f32>) -> Area {
        Area {
            owner,
            origin,
            width,
            height,
            container: [Some(width), height],
            extent: [0.0; 2],
            escapees: Vec::new(),
        }
    }

    pub fn constraint(&self, width: f32, height: Height) -> Constraint {
        Constraint { width, height, container: self.container }
    }

    /// Leaves a positioned child for its containing block.
    pub fn defer(&mut self, item: &Item, place: [f32; 2]) {
        let place = [X, Y].map(|axis| self.origin[axis] + place[axis]);
        self.escapees.push(Escapee {
            node: item.node,
            place,
            is_fixed: item.rules().position == Position::Fixed,
        });
    }

    /// Notes content that is no box, such as text.
    pub fn reach(&mut self, end: [f32; 2]) {
        self.extent = [X, Y].map(|axis| self.extent[axis].max(self.origin[axis] + end[axis]));
    }
}

impl Layout<'_> {
    /// Lays out a document, unless nothing has changed.
    pub(super) fn viewport(&mut self, document: NodeId) -> Viewport {
        if let Some(&viewport) = self.boxes.viewports.get(&document) {
            return viewport;
        }
        let size = match self.dom.frame_element(document) {
            Some(frame) => self.content_box(frame).unwrap_or_default().size(),
            None => [VIEWPORT_WIDTH, VIEWPORT_HEIGHT],
        };
        let mut area = Area::new(document, [0.0; 2], size[X], Some(size[Y]));
        if let Some(root) = self.dom.document_element(document) {
            let root = Item { display: Display::Block, ..self.item(root) };
            self.flow(&root.clone(), &[Child::Element(root)], &mut area);
        }
        self.place_escapees(&mut area, Rect::new([0.0; 2], size), |_| true);
        let viewport = Viewport { size, extent: [X, Y].map(|axis| area.extent[axis].max(size[axis])) };
        self.boxes.viewports.insert(document, viewport);
        viewport
    }

    /// The width of a child's border box. Unless it `fills` what is available, it shrinks to its content.
    pub(super) fn width_of(
        &mut self,
        item: &Item,
        available: f32,
        container: [Option<f32>; 2],
        fills: bool,
    ) -> f32 {
        let rules = item.rules();
        let available = available - sum(rules.margins(container[X].unwrap_or(0.0))[X]);
        let is_scalable_drawing =
            self.view_box(item.node).is_some() && self.specified_size(item, Y, container).is_none();
        let keeps_own_width = matches!(rules.size[X], Length::Content)
            || item.display == Display::Table
            || self.dom.tag(item.node) == "button";
        let width = match self.specified_size(item, X, container) {
            Some(width) => width,
            None if is_scalable_drawing => available,
            None if self.replaced_size(item).is_some() => self.natural(item).width,
            None if fills && !keeps_own_width => available,
            None if rules.wraps_text => self.natural(item).width.min(available),
            None => self.natural(item).width,
        };
        rules.clamp(width, X, container)
    }

    /// Lays out a box's content, and gives the height of its border box.
    pub(super) fn lay_out(&mut self, item: &Item, constraint: Constraint) -> f32 {
        let known = self.boxes.slots.get(&item.node).and_then(|slot| slot.laid.as_ref());
        if let Some(laid) = known.filter(|laid| laid.constraint == constraint) {
            return laid.height;
        }
        self.depth += 1;
        let laid = self.lay_out_anew(item, constraint);
        self.depth -= 1;
        let height = laid.height;
        self.boxes.slots.entry(item.node).and_modify(|slot| slot.laid = Some(laid));
        height
    }

    fn lay_out_anew(&mut self, item: &Item, constraint: Constraint) -> Laid {
        let Constraint { width, container, .. } = constraint;
        let rules = item.rules();
        let edges = rules.edges(container[X].unwrap_or(0.0));
        let is_table_part = matches!(item.display, Display::Table | Display::TableRow | Display::TableCell);
        let (given, may_grow) = match constraint.height {
            Height::Own => (
                self.specified_size(item, Y, container).or_else(|| Some(width / self.aspect_ratio(item)?)),
                is_table_part,
            ),
            Height::Exactly(height) => (Some(height), false),
            Height::AtLeast(height) => (Some(height), true),
        };
        let given = given.map(|height| rules.clamp(height, Y, container));
        let inner = |size: f32, axis: usize| (size - sum(edges[axis])).max(0.0);
        let mut area = Area::new(
            item.node,
            [edges[X][0], edges[Y][0]],
            inner(width, X),
            given.map(|height| inner(height, Y)),
        );
        if item.display == Display::Inline {
            area.container = container;
        }
        let content_height = match self.replaced_size(item) {
            Some(size) => size[Y],
            None => self.arrange_children(item, &mut area),
        };
        area.reach([0.0, content_height]);
        let fitted = rules.clamp(content_height + sum(edges[Y]), Y, container);
        let height = given.map_or(fitted, |given| if may_grow { given.max(fitted) } else { given });
        if rules.position != Position::Static || rules.transform.is_some() {
            let padding_box = Rect::new([0.0; 2], [width, height]).inset(rules.border);
            self.place_escapees(&mut area, padding_box, |escapee| {
                !escapee.is_fixed || rules.transform.is_some()
            });
        }
        Laid { constraint, height, extent: area.extent, escapees: area.escapees }
    }

    fn arrange_children(&mut self, item: &Item, area: &mut Area) -> f32 {
        let children = self.children(item);
        if !item.display.blockifies_children() && item.display != Display::TableRow {
            return self.flow(item, &children, area);
        }
        let (mut items, mut text_height) = (Vec::new(), 0.0);
        for child in children {
            match child {
                Child::Element(child) if child.rules().is_out_of_flow() => area.defer(&child, [0.0; 2]),
                Child::Element(child) => items.push(child),
                Child::Text(_) => text_height = item.rules().line_height,
            }
        }
        let height = match item.display {
            Display::TableRow => self.table_row(item, &items, area),
            Display::Grid | Display::InlineGrid => self.grid(item, &items, area),
            _ if item.rules().is_column => self.flex_column(item, &items, area),
            _ => self.flex_rows(item, &items, area),
        };
        height.max(text_height)
    }

    /// Puts a child that has been laid out at a place in its parent's content box.
    pub(super) fn place(&mut self, item: &Item, area: &mut Area, place: [f32; 2], size: [f32; 2]) {
        let rules = item.rules();
        let shift = |axis: usize| {
            let [start, end] = rules.inset[axis].each_ref().map(|inset| inset.resolve(area.container[axis]));
            start.or(end.map(|end| -end)).filter(|_| rules.position == Position::Relative).unwrap_or(0.0)
        };
        let origin = [X, Y].map(|axis| area.origin[axis] + place[axis] + shift(axis));
        self.record(item, area, origin, size);
    }

    fn record(&mut self, item: &Item, area: &mut Area, origin: [f32; 2], size: [f32; 2]) {
        let clips = self.clips(item.node, item.rules().clips);
        let Some(slot) = self.boxes.slots.get_mut(&item.node) else { return };
        slot.frame = Some(Frame { anchor: area.owner, origin, size });
        let Some(laid) = &slot.laid else { return };
        let moved = |escapee: &Escapee| Escapee {
            place: [X, Y].map(|axis| escapee.place[axis] + origin[axis]),
            ..*escapee
        };
        area.escapees.extend(laid.escapees.iter().map(moved));
        if item.rules().position != Position::Fixed {
            let matrix = item
                .rules()
                .transform
                .as_ref()
                .and_then(|list| transform::matrix(list, item.style.units, size));
            let reach = |axis: usize| if clips { size[axis] } else { size[axis].max(laid.extent[axis]) };
            let end =
                |axis: usize| origin[axis] + reach(axis) + matrix.map_or(0.0, |matrix| matrix[4 + axis]);
            area.extent = [X, Y].map(|axis| area.extent[axis].max(end(axis)));
        }
    }

    /// The root's `overflow` belongs to the viewport, and so does the body's if the root has none.
    pub(super) fn clips(&self, node: NodeId, has_overflow: bool) -> bool {
        let root_has_overflow = || {
            self.dom
                .parent(node)
                .and_then(|root| self.boxes.slots.get(&root))
                .is_some_and(|root| root.style.box_style().clips)
        };
        has_overflow
            && match self.dom.tag(node) {
                "html" => false,
                "body" => root_has_overflow(),
                _ => true,
            }
    }

    /// <https://drafts.csswg.org/css-position/#abspos-layout>
    fn place_escapees(&mut self, area: &mut Area, block: Rect, is_contained: impl Fn(&Escapee) -> bool) {
        let container = block.size().map(Some);
        let mut passing = Vec::new();
        // Placing one may release the fixed boxes inside it.
        while let Some(escapee) = area.escapees.pop() {
            if !is_contained(&escapee) {
                passing.push(escapee);
                continue;
            }
            let item = self.item(escapee.node);
            let margins = item.rules().margins(block.width);
            let insets: Sides<Option<f32>> = [X, Y]
                .map(|axis| item.rules().inset[axis].each_ref().map(|inset| inset.resolve(container[axis])));
            let room = [X, Y].map(|axis| block.size()[axis] - insets[axis].iter().flatten().sum::<f32>());
            let is_pinned = insets.map(|axis| axis.iter().all(Option::is_some));
            let width = self.width_of(&item, room[X], container, is_pinned[X]);
            let stretches = is_pinned[Y]
                && self.specified_size(&item, Y, container).is_none()
                && !matches!(item.rules().size[Y], Length::Content);
            let height = if stretches { Height::Exactly(room[Y] - sum(margins[Y])) } else { Height::Own };
            let size = [width, self.lay_out(&item, Constraint { width, height, container })];
            let origin = [X, Y].map(|axis| match (insets[axis], &item.rules().margin[axis]) {
                ([Some(start), Some(_)], [Length::Auto, Length::Auto]) => {
                    block.origin()[axis] + start + (room[axis] - size[axis]) / 2.0
                }
                ([Some(start), _], _) => block.origin()[axis] + start + margins[axis][0],
                ([None, Some(_)], _) => block.origin()[axis] + room[axis] - size[axis] - margins[axis][1],
                ([None, None], _) => escapee.place[axis] + margins[axis][0],
            });
            self.record(&item, area, origin, size);
        }
        area.escapees = passing;
    }
}
