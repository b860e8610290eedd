//! Normal flow: blocks stack, and everything else fills lines.
//!
//! Deviations: an inline element is one box even when its text wraps, a float is part of its line, and
//! only the margins of adjacent siblings collapse.

use super::box_style::{Length, sum};
use super::boxes::Height;
use super::content::{Child, Item};
use super::sizing::Area;
use super::{Layout, X, Y};
use crate::values::display::Display;

/// Words do not break, so however narrow its box, text has lines of this many ems.
const NARROWEST_LINE: f32 = 4.0;

/// Where the next thing goes.
#[derive(Default)]
struct Cursor {
    x: f32,
    /// The top of the open line, or else the bottom of the last block.
    y: f32,
    line_height: f32,
    /// The last block's bottom margin, which may collapse with the next one's top.
    margin: f32,
}

impl Cursor {
    fn end_line(&mut self) {
        self.y += std::mem::take(&mut self.line_height);
        self.x = 0.0;
    }

    fn add_to_line(&mut self, width: f32, height: f32) {
        self.y += std::mem::take(&mut self.margin);
        self.x += width;
        self.line_height = self.line_height.max(height);
    }
}

impl Layout<'_> {
    /// Gives the height of the content.
    pub(super) fn flow(&mut self, parent: &Item, children: &[Child], area: &mut Area) -> f32 {
        let mut cursor = Cursor::default();
        for child in children {
            match child {
                Child::Text(pieces) => add_text(parent, pieces, area, &mut cursor),
                Child::Element(item) if item.rules().is_out_of_flow() => {
                    area.defer(item, [0.0, cursor.y + cursor.line_height + cursor.margin])
                }
                Child::Element(item) if self.is_block(item) => self.add_block(item, area, &mut cursor),
                Child::Element(item) => self.add_inline(parent, item, area, &mut cursor),
            }
        }
        cursor.y + cursor.line_height + cursor.margin
    }

    fn add_block(&mut self, item: &Item, area: &mut Area, cursor: &mut Cursor) {
        cursor.end_line();
        let [[left, _], [top, bottom]] = item.rules().margins(area.width);
        let width = self.width_of(item, area.width, area.container, true);
        let height = self.lay_out(item, area.constraint(width, Height::Own));
        let x = match item.rules().margin[X] {
            [Length::Auto, Length::Auto] => (area.width - width).max(0.0) / 2.0,
            [Length::Auto, _] => (area.width - width).max(0.0),
            _ => left,
        };
        let y = cursor.y + top.max(cursor.margin).max(0.0) + top.min(cursor.margin).min(0.0);
        self.place(item, area, [x, y], [width, height]);
        (cursor.y, cursor.margin) = (y + height, bottom);
    }

    fn add_inline(&mut self, parent: &Item, item: &Item, area: &mut Area, cursor: &mut Cursor) {
        let margins = item.rules().margins(area.width);
        let is_break = self.dom.tag(item.node) == "br";
        let width = self.width_of(item, area.width, area.container, false);
        let mut height = self.lay_out(item, area.constraint(width, Height::Own));
        let outer = [width + sum(margins[X]), height + sum(margins[Y])];
        // Sums of percentages may overshoot by a rounding error.
        if cursor.x > 0.0
            && cursor.x + outer[X] > area.width + 0.5
            && (parent.rules().wraps_text || item.rules().floats)
        {
            cursor.end_line();
        }
        let is_empty = item.display == Display::Inline && outer == [0.0; 2] && !is_break;
        let strut = if is_empty || item.rules().floats { 0.0 } else { parent.rules().line_height };
        if is_break {
            height = strut;
        }
        cursor.add_to_line(outer[X], outer[Y].max(strut));
        self.place(
            item,
            area,
            [cursor.x - outer[X] + margins[X][0], cursor.y + margins[Y][0]],
            [width, height],
        );
        if is_break {
            cursor.end_line();
        }
    }
}

fn add_text(parent: &Item, pieces: &[f32], area: &mut Area, cursor: &mut Cursor) {
    let line_height = parent.rules().line_height;
    let room = area.width.max(NARROWEST_LINE * parent.style.units.em).max(1.0);
    for (index, &width) in pieces.iter().enumerate() {
        let ends_in_break = index + 1 < pieces.len();
        if width > 0.0 || ends_in_break {
            cursor.add_to_line(width, line_height);
        }
        let full_lines = ((cursor.x - 0.5) / room).floor();
        if parent.rules().wraps_text && full_lines > 0.0 {
            cursor.y += cursor.line_height + (full_lines - 1.0) * line_height;
            (cursor.x, cursor.line_height) = (cursor.x - full_lines * room, line_height);
        }
        area.reach([cursor.x, 0.0]);
        if ends_in_break {
            cursor.end_line();
        }
    }
}
