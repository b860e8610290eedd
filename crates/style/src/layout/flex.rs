//! Flex containers, and the rows of boxes that grids and tables are made of too.
//!
//! <https://drafts.csswg.org/css-flexbox/#layout-algorithm>

use super::box_style::{Align, Length, sum};
use super::boxes::Height;
use super::content::Item;
use super::sizing::Area;
use super::{Layout, X, Y};

/// A box in a row: where its margin box starts, and the width of its border box.
pub(super) struct Cell<'a> {
    pub item: &'a Item,
    pub x: f32,
    pub width: f32,
}

/// Grows or shrinks border boxes along an axis to fill `room`, in one round. Gives the space left over.
fn flex(items: &[Item], sizes: &mut [f32], axis: usize, room: f32, area: &Area) -> f32 {
    let margins: f32 = items.iter().map(|item| sum(item.rules().margins(area.width)[axis])).sum();
    let free = room - margins - sizes.iter().sum::<f32>();
    let weight = |item: &Item, size: f32| {
        let rules = item.rules();
        // A column's items do not shrink below their content unless they can scroll.
        let may_shrink = axis == X || rules.clips || !matches!(rules.min[Y], Length::Initial | Length::Auto);
        if free > 0.0 {
            rules.grow
        } else if may_shrink {
            rules.shrink * size
        } else {
            0.0
        }
    };
    let total: f32 = items.iter().zip(&*sizes).map(|(item, &size)| weight(item, size)).sum();
    for (item, size) in items.iter().zip(&mut *sizes) {
        *size = item.rules().clamp(*size + free * weight(item, *size) / total.max(1.0), axis, area.container);
    }
    (room - margins - sizes.iter().sum::<f32>()).max(0.0)
}

/// The space before the first item, and that added between each two.
fn distribute(justify: Align, free: f32, count: usize) -> (f32, f32) {
    if justify == Align::Between && count > 1 {
        (0.0, free / (count - 1) as f32)
    } else {
        (justify.offset(free), 0.0)
    }
}

impl Layout<'_> {
    pub(super) fn flex_rows(&mut self, parent: &Item, items: &[Item], area: &mut Area) -> f32 {
        let rules = parent.rules();
        let gap = rules.gap.each_ref().map(|gap| gap.resolve(Some(area.width)).unwrap_or(0.0));
        let outer =
            |item: &Item, width: f32, area: &Area| width + sum(item.rules().margins(area.width)[X]) + gap[X];
        let mut widths: Vec<f32> = items.iter().map(|item| self.flex_base_width(item, area)).collect();
        let (mut start, mut y) = (0, 0.0);
        while start < items.len() {
            let mut used = -gap[X];
            let fits = |&index: &usize| {
                used += outer(&items[index], widths[index], area);
                index == start || !rules.wraps_items || used <= area.width + 0.5
            };
            let end = start + (start..items.len()).take_while(fits).count();
            let (line, widths) = (&items[start..end], &mut widths[start..end]);
            let free = flex(line, widths, X, area.width - gap[X] * (line.len() - 1) as f32, area);
            let (mut x, spacing) = distribute(rules.justify, free, line.len());
            let mut cells = Vec::new();
            for (item, &width) in line.iter().zip(&*widths) {
                cells.push(Cell { item, x, width });
                x += outer(item, width, area) + spacing;
            }
            let height = area.height.filter(|_| line.len() == items.len());
            y += self.row(&cells, rules.align_items, y, height, area) + gap[Y];
            start = end;
        }
        (y - gap[Y]).max(0.0)
    }

    fn flex_base_width(&mut self, item: &Item, area: &Area) -> f32 {
        let rules = item.rules();
        let given = rules
            .border_size(&rules.basis, X, area.container)
            .or_else(|| self.specified_size(item, X, area.container));
        rules.clamp(
            given.unwrap_or_else(|| self.width_of(item, area.width, area.container, false)),
            X,
            area.container,
        )
    }

    /// Lays out and places one row, whose height may be given. Gives its height.
    pub(super) fn row(
        &mut self,
        cells: &[Cell],
        align_items: Align,
        y: f32,
        given: Option<f32>,
        area: &mut Area,
    ) -> f32 {
        let mut measured = Vec::with_capacity(cells.len());
        let mut tallest: f32 = 0.0;
        for &Cell { item, width, .. } in cells {
            let margins = item.rules().margins(area.width);
            let align = item.rules().align_self.unwrap_or(align_items);
            let stretches = align == Align::Stretch && self.specified_size(item, Y, area.container).is_none();
            let wanted = given
                .filter(|_| stretches)
                .map_or(Height::Own, |height| Height::Exactly(height - sum(margins[Y])));
            let height = self.lay_out(item, area.constraint(width, wanted));
            tallest = tallest.max(height + sum(margins[Y]));
            measured.push((height, margins, align, stretches));
        }
        let row_height = given.unwrap_or(tallest);
        for (cell, (height, margins, align, stretches)) in cells.iter().zip(measured) {
            let room = row_height - sum(margins[Y]);
            let height = if stretches { cell.item.rules().clamp(room, Y, area.container) } else { height };
            self.place(
                cell.item,
                area,
                [cell.x + margins[X][0], y + margins[Y][0] + align.offset(room - height)],
                [cell.width, height],
            );
        }
        row_height
    }

    pub(super) fn flex_column(&mut self, parent: &Item, items: &[Item], area: &mut Area) -> f32 {
        let rules = parent.rules();
        let gap = rules.gap[Y].resolve(area.height).unwrap_or(0.0);
        let align = |item: &Item| item.rules().align_self.unwrap_or(rules.align_items);
        let widths: Vec<f32> = items
            .iter()
            .map(|item| self.width_of(item, area.width, area.container, align(item) == Align::Stretch))
            .collect();
        let planned: Vec<Option<f32>> = items.iter().map(|item| self.flex_base_height(item, area)).collect();
        let mut heights: Vec<f32> = (0..items.len())
            .map(|at| {
                planned[at]
                    .unwrap_or_else(|| self.lay_out(&items[at], area.constraint(widths[at], Height::Own)))
            })
            .collect();
        let free = area.height.map(|room| {
            flex(items, &mut heights, Y, room - gap * items.len().saturating_sub(1) as f32, area)
        });
        let (mut y, spacing) = distribute(rules.justify, free.unwrap_or(0.0), items.len());
        for (at, item) in items.iter().enumerate() {
            let (width, margins) = (widths[at], item.rules().margins(area.width));
            let fits_content = !item.rules().clips
                && matches!(item.rules().min[Y], Length::Initial | Length::Auto)
                && self.specified_size(item, Y, area.container).is_none();
            let wanted =
                if fits_content { Height::AtLeast(heights[at]) } else { Height::Exactly(heights[at]) };
            let height = if planned[at].is_some() {
                self.lay_out(item, area.constraint(width, wanted))
            } else {
                heights[at]
            };
            let x = margins[X][0] + align(item).offset(area.width - width - sum(margins[X]));
            self.place(item, area, [x, y + margins[Y][0]], [width, height]);
            y += height + sum(margins[Y]) + gap + spacing;
        }
        (y - gap - spacing).max(0.0)
    }

    /// `None` if the content decides. An item that grows starts from nothing, so that it is laid out only once.
    fn flex_base_height(&self, item: &Item, area: &Area) -> Option<f32> {
        let rules = item.rules();
        let given = rules
            .border_size(&rules.basis, Y, area.container)
            .or_else(|| self.specified_size(item, Y, area.container));
        let base = if area.height.is_some() {
            given.or((rules.grow > 0.0).then_some(0.0))
        } else {
            given.filter(|_| rules.grow == 0.0)
        };
        base.map(|base| rules.clamp(base, Y, area.container))
    }
}
