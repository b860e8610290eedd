//! Fills lines with text and inline boxes.
//!
//! Deviation: an inline element is one box even when its text wraps, so that its centre is always on it.
//! Everything is centred on the middle of its line.

use taffy::{
    AvailableSpace, AxisStaticEdge, AxisStaticPosition, Dimension, LayoutInput, LayoutOutput, MaybeResolve,
    OofCandidate, Point, Position, RequestedAxis, ResolveOrZero, RunMode, Size, SizingMode,
};

use super::text::Words;
use super::tree::{BoxId, BoxTree, Content};

/// Sums of percentages may overshoot by a rounding error.
const TOLERANCE: f32 = 0.5;

struct Lines {
    inputs: LayoutInput,
    room: f32,
    wraps: bool,
    text_align: f32,
    /// The least height of a line that holds anything.
    strut: f32,
    widest: f32,
    /// The end of the open line's content, and its top.
    x: f32,
    y: f32,
    height: f32,
    /// The boxes on the open line, and how much of its height each takes.
    open: Vec<(BoxId, f32)>,
}

impl Lines {
    fn places_boxes(&self) -> bool {
        self.inputs.run_mode == RunMode::PerformLayout
    }

    fn add(&mut self, width: f32, height: f32) {
        self.x += width;
        self.height = self.height.max(height).max(self.strut);
    }
}

impl BoxTree {
    /// Lays out members in lines whose style is that of `owner`, from an origin of their own.
    pub(super) fn compute_lines(
        &mut self,
        owner: BoxId,
        members: &[BoxId],
        inputs: LayoutInput,
    ) -> LayoutOutput {
        let rules = self[owner].rules();
        let room = inputs.known_dimensions.width.unwrap_or(match inputs.available_space.width {
            AvailableSpace::Definite(room) => room,
            AvailableSpace::MinContent => 0.0,
            AvailableSpace::MaxContent => f32::INFINITY,
        });
        let (wraps, text_align, strut) = (rules.wraps_text, rules.text_align, rules.line_height);
        let mut lines = Lines {
            inputs,
            room,
            wraps,
            text_align,
            strut,
            widest: 0.0,
            x: 0.0,
            y: 0.0,
            height: 0.0,
            open: Vec::new(),
        };
        for &member in members {
            match self[member].content.clone() {
                _ if self[member].is_out_of_flow() => self.mark_static_position(member, &lines),
                Content::Text(words) => self.add_text(member, &words, &mut lines),
                Content::LineBreak => {
                    self.add_text(member, &Words { pieces: vec![0.0], longest: 0.0 }, &mut lines);
                    lines.add(0.0, 0.0);
                    self.end_line(&mut lines);
                }
                _ => self.add_box(member, &mut lines),
            }
        }
        self.end_line(&mut lines);
        let size = inputs.known_dimensions.unwrap_or(Size { width: lines.widest, height: lines.y });
        LayoutOutput {
            margins_can_collapse_through: size.height == 0.0,
            ..LayoutOutput::from_outer_size(size)
        }
    }

    pub(super) fn shift(&mut self, id: BoxId, by: Point<f32>) {
        let moved = &mut self[id];
        moved.layout.location = moved.layout.location + by;
        if let Some(OofCandidate { static_position: Point { x, y }, .. }) = &mut moved.static_position {
            (x.area, y.area) = (x.area.map(|edge| edge + by.x), y.area.map(|edge| edge + by.y));
        }
    }

    fn end_line(&mut self, lines: &mut Lines) {
        let x = (lines.room - lines.x).max(0.0) * lines.text_align;
        for (id, height) in lines.open.drain(..) {
            self.shift(
                id,
                Point { x: if x.is_finite() { x } else { 0.0 }, y: (lines.height - height) / 2.0 },
            );
        }
        lines.widest = lines.widest.max(std::mem::take(&mut lines.x));
        lines.y += std::mem::take(&mut lines.height);
    }

    fn mark_static_position(&mut self, id: BoxId, lines: &Lines) {
        let is_inline = self[id].rules().unblockified.is_inline_level();
        let at = if is_inline {
            Point { x: lines.x, y: lines.y }
        } else {
            Point { x: 0.0, y: lines.y + lines.height }
        };
        let static_position = at.map(|edge| AxisStaticPosition::from_edge(edge, AxisStaticEdge::Start));
        if lines.places_boxes() {
            let position = self[id].taffy.position;
            self[id].static_position =
                Some(OofCandidate { node: id.into(), order: 0, position, static_position });
        }
    }

    fn add_text(&mut self, id: BoxId, words: &Words, lines: &mut Lines) {
        let (line_height, wraps) = (self[id].rules().line_height, self[id].rules().wraps_text);
        let room = if wraps { lines.room.max(words.longest).max(1.0) } else { f32::INFINITY };
        if lines.x > 0.0 && lines.x + words.longest > room + TOLERANCE {
            self.end_line(lines);
        }
        let (start, mut reach) = (Point { x: lines.x, y: lines.y }, 0.0_f32);
        for (index, &width) in words.pieces.iter().enumerate() {
            let ends_in_break = index + 1 < words.pieces.len();
            if width > 0.0 || ends_in_break {
                lines.add(width, line_height);
            }
            let full_lines = ((lines.x - TOLERANCE) / room).floor();
            if full_lines > 0.0 {
                let rest = std::mem::replace(&mut lines.x, room) - full_lines * room;
                self.end_line(lines);
                lines.y += (full_lines - 1.0) * line_height;
                lines.add(rest, line_height);
                reach = room;
            }
            reach = reach.max(lines.x);
            if ends_in_break {
                self.end_line(lines);
            }
        }
        if !lines.places_boxes() {
            return;
        }
        let layout = &mut self[id].layout;
        if lines.y == start.y {
            (layout.location, layout.size) = (start, Size { width: lines.x - start.x, height: line_height });
            lines.open.push((id, line_height));
        } else {
            layout.location = Point { x: 0.0, ..start };
            layout.size = Size { width: reach, height: lines.y + lines.height - start.y };
        }
    }

    fn add_box(&mut self, id: BoxId, lines: &mut Lines) {
        let (style, container) = (self[id].taffy.clone(), lines.inputs.parent_size);
        let formula = |handle, base| self.resolve_formula(handle, base);
        let margin = style.margin.resolve_or_zero(container.width, formula);
        let [padding, border] =
            [style.padding, style.border].map(|sides| sides.resolve_or_zero(container.width, formula));
        let [across, down] = [container.width, container.height]
            .map(|base| style.inset.map(|inset| inset.maybe_resolve(base, formula)));
        let width = match lines.inputs.available_space.width {
            _ if style.size.width == Dimension::max_content() => AvailableSpace::MaxContent,
            AvailableSpace::Definite(_) => {
                AvailableSpace::Definite((lines.room - margin.horizontal_axis_sum()).max(0.0))
            }
            intrinsic => intrinsic,
        };
        let inputs = LayoutInput {
            sizing_mode: SizingMode::InherentSize,
            axis: if lines.inputs.axis == RequestedAxis::Horizontal {
                lines.inputs.axis
            } else {
                RequestedAxis::Both
            },
            available_space: Size { width, height: AvailableSpace::MaxContent },
            run_mode: lines.inputs.run_mode,
            parent_size: container,
            ..LayoutInput::HIDDEN
        };
        let size = self.compute(id, inputs).size;
        // Above and below a stretch of text, padding and borders take no room, and margins count for nothing.
        let around = if self[id].is_inline_text() { (padding + border).map(|side| -side) } else { margin };
        let outer = [size.width + margin.horizontal_axis_sum(), size.height + around.vertical_axis_sum()];
        if lines.wraps && lines.x > 0.0 && lines.x + outer[0] > lines.room + TOLERANCE {
            self.end_line(lines);
        }
        if lines.places_boxes() {
            let offset = |start: Option<f32>, end: Option<f32>| {
                start.or(end.map(|end| -end)).filter(|_| style.position == Position::Relative).unwrap_or(0.0)
            };
            let location = Point {
                x: lines.x + margin.left + offset(across.left, across.right),
                y: lines.y + around.top + offset(down.top, down.bottom),
            };
            self[id].layout =
                taffy::Layout { location, size, border, padding, margin, ..taffy::Layout::new() };
            lines.open.push((id, outer[1]));
        }
        if outer != [0.0; 2] || !self[id].is_inline_text() {
            lines.add(outer[0], outer[1]);
        }
    }
}
