//! Where the shapes in an `<svg>` are. They have no boxes, and are placed anew for each question.
//!
//! Deviation: nothing is clipped or masked, and a `use` is only as large as it says. The pointer finds no shape
//! outside the box of the `<svg>`, and a `tspan` is placed with no regard to those before it.
//!
//! <https://svgwg.org/svg2-draft/coords.html>

use dom::{Dom, Edge, NodeId, ns};
use svgtypes::ViewBox;

use super::outline::Outline;
use super::{Layout, Rect, X, Y};
use crate::values::display::Display;
use crate::values::transform::{self, IDENTITY, Matrix};

/// An element's own coordinates.
#[derive(Clone, Copy)]
struct Space {
    matrix: Matrix,
    /// What percentages are of.
    viewport: [f32; 2],
}

pub(super) fn view_box(dom: &Dom, svg: NodeId) -> Option<Rect> {
    let ViewBox { x, y, w, h } = dom.attr(svg, "viewBox")?.parse().ok()?;
    let is_usable = [w, h].iter().all(|size| (1e-3..1e7).contains(size));
    is_usable.then(|| Rect::new([x as f32, y as f32], [w as f32, h as f32]))
}

/// The node and its ancestors, as far as they are one drawing.
pub(super) fn svg_path(dom: &Dom, node: NodeId) -> impl Iterator<Item = NodeId> {
    dom.flat_path(node).take_while(move |&outer| {
        dom.element(outer).is_some_and(|own| own.name.ns == ns!(svg))
            && (outer == node || dom.local_name(outer) != "foreignObject")
    })
}

pub(super) fn is_text(name: &str) -> bool {
    matches!(name, "text" | "tspan" | "textPath")
}

/// The coordinates inside an `<svg>` that has this place.
fn fit(dom: &Dom, svg: NodeId, place: Rect) -> Space {
    let view = view_box(dom, svg).unwrap_or(Rect::new([0.0; 2], place.size()));
    let rule = dom.attr(svg, "preserveAspectRatio").unwrap_or_default();
    let ratios =
        [X, Y].map(|axis| if view.size()[axis] > 0.0 { place.size()[axis] / view.size()[axis] } else { 1.0 });
    let scale = match rule {
        "none" => ratios,
        _ if rule.ends_with("slice") => [ratios[X].max(ratios[Y]); 2],
        _ => [ratios[X].min(ratios[Y]); 2],
    };
    let [x, y] = [(X, ["xMin", "xMax"]), (Y, ["YMin", "YMax"])].map(|(axis, [start, end])| {
        let share = [(start, 0.0), (end, 1.0)].into_iter().find(|(word, _)| rule.contains(word));
        let slack = place.size()[axis] - view.size()[axis] * scale[axis];
        place.origin()[axis] + slack * share.map_or(0.5, |(_, share)| share)
            - view.origin()[axis] * scale[axis]
    });
    Space { matrix: [scale[X], 0.0, 0.0, scale[Y], x, y], viewport: view.size() }
}

impl Layout<'_> {
    /// The bounds of what an SVG element draws, in its own coordinates: `getBBox()`.
    pub fn drawn_bounds(&mut self, element: NodeId) -> Option<Rect> {
        let viewport = self.space_of(element).viewport;
        self.is_rendered(element).then(|| self.bounds_in(element, Space { matrix: IDENTITY, viewport }))?
    }

    /// From an SVG element's coordinates to those of its drawing's border box.
    pub fn drawing_matrix(&mut self, element: NodeId) -> Matrix {
        self.space_of(element).matrix
    }

    /// From an SVG element's coordinates to the viewport's: `getScreenCTM()`.
    pub fn client_matrix(&mut self, element: NodeId) -> Matrix {
        let svg = svg_path(self.dom, element).last().unwrap_or(element);
        let (rect, size) =
            (self.client_rect(svg).unwrap_or_default(), self.border_size(svg).unwrap_or_default());
        let [a, d] = [X, Y].map(|axis| if size[axis] > 0.0 { rect.size()[axis] / size[axis] } else { 1.0 });
        transform::multiply([a, 0.0, 0.0, d, rect.x, rect.y], self.drawing_matrix(element))
    }

    pub fn outline(&mut self, element: NodeId) -> Outline {
        let viewport = self.space_of(element).viewport;
        self.outline_in(element, viewport)
    }

    /// A length attribute of an SVG element, in its own coordinates. An outermost `<svg>` has the size of its box.
    pub fn drawn_length(&mut self, element: NodeId, name: &str) -> f32 {
        let Some(parent) = svg_path(self.dom, element).nth(1) else {
            let size = self
                .content_box(element)
                .map(|content| [("width", content.width), ("height", content.height)]);
            let measured = size.into_iter().flatten().find(|(side, _)| *side == name).map(|(_, size)| size);
            return measured.or(self.attribute_length(element, name, [0.0; 2])).unwrap_or(0.0);
        };
        let viewport = self.space_of(parent).viewport;
        self.attribute_length(element, name, viewport).unwrap_or(0.0)
    }

    /// The place of any element within a drawing, in the coordinates of the drawing's border box. `None` if it
    /// only has a `use` of unknown size, as an icon does.
    pub(super) fn place_in_drawing(&mut self, element: NodeId) -> Option<Rect> {
        let space = self.space_of(element);
        let bounds = self.bounds_in(element, space).unwrap_or(Rect::default().transformed(space.matrix));
        let uses = self.dom.inclusive_descendants(element).any(|node| self.dom.local_name(node) == "use");
        Some(bounds).filter(|bounds| !uses || bounds.size() != [0.0; 2])
    }

    /// What a `foreignObject` says of its place, and the way from there to the border box of a drawing with this
    /// content box.
    pub(super) fn foreign_place(&mut self, foreign: NodeId, content_box: Rect) -> (Rect, Matrix) {
        let Space { matrix, viewport } = self.space_within(foreign, content_box);
        (self.stated_rect(foreign, viewport), matrix)
    }

    /// The elements under a point in the border box of an `<svg>`, topmost first.
    pub(super) fn shapes_at(&mut self, svg: NodeId, point: [f32; 2]) -> Vec<NodeId> {
        let (space, mut found) = (self.space_of(svg), Vec::new());
        for (shape, Space { matrix, viewport }) in self.shapes(svg, space).into_iter().rev() {
            let Some(point) = transform::undo(matrix, point) else { continue };
            if self.dom.local_name(shape) == "foreignObject" {
                found.extend(self.foreign_elements_at(shape, self.stated_rect(shape, viewport), point));
            }
            found.extend(self.takes_pointer(shape, viewport, point).then_some(shape));
        }
        found
    }

    fn space_of(&mut self, element: NodeId) -> Space {
        let root = svg_path(self.dom, element).last().unwrap_or(element);
        let place = self.own_content_box(root).unwrap_or_else(|| self.stated_rect(root, [0.0; 2]));
        self.space_within(element, place)
    }

    fn space_within(&mut self, element: NodeId, place: Rect) -> Space {
        let mut path: Vec<NodeId> = svg_path(self.dom, element).collect();
        let root = path.pop().unwrap_or(element);
        path.into_iter().rev().fold(fit(self.dom, root, place), |outer, element| self.enter(element, outer))
    }

    fn enter(&mut self, element: NodeId, outer: Space) -> Space {
        let (dom, style) = (self.dom, self.cascade.style(self.dom, element));
        let list = style.own("transform").or_else(|| dom.attr(element, "transform").map(Into::into));
        // In the attribute, commas may separate the steps.
        let own =
            list.and_then(|list| transform::matrix(&list.replace("),", ")"), style.units, outer.viewport));
        let matrix = transform::multiply(outer.matrix, own.unwrap_or(IDENTITY));
        if dom.local_name(element) != "svg" {
            return Space { matrix, ..outer };
        }
        let inner = fit(dom, element, self.stated_rect(element, outer.viewport));
        Space { matrix: transform::multiply(matrix, inner.matrix), ..inner }
    }

    /// The element and those in it that draw, in the order in which they do.
    fn shapes(&mut self, root: NodeId, space: Space) -> Vec<(NodeId, Space)> {
        let (dom, mut shapes, mut spaces) = (self.dom, Vec::new(), Vec::new());
        let mut edges = dom.flat_traverse(root);
        while let Some(edge) = edges.next() {
            let Edge::Open(node) = edge else {
                spaces.pop();
                continue;
            };
            let name = dom.local_name(node);
            let is_drawn =
                dom.is_element(node) && self.cascade.appearance(dom, node).display != Display::None;
            let own =
                spaces.last().map_or(space, |&outer| if is_drawn { self.enter(node, outer) } else { outer });
            spaces.push(own);
            shapes.extend(is_drawn.then_some((node, own)));
            if !is_drawn || !(is_text(name) || matches!(name, "svg" | "g" | "a" | "switch")) {
                edges.skip_children();
            }
        }
        shapes
    }

    fn bounds_in(&mut self, element: NodeId, space: Space) -> Option<Rect> {
        let shapes = self.shapes(element, space).into_iter();
        let bounds = shapes.filter_map(|(shape, own)| {
            Some(self.outline_in(shape, own.viewport).bounds()?.transformed(own.matrix))
        });
        bounds.reduce(Rect::union)
    }
}
