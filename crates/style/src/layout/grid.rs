//! Grids and table rows: items fill the columns in order, and rows are as tall as their content.

use super::box_style::sum;
use super::content::Item;
use super::flex::Cell;
use super::sizing::Area;
use super::{Layout, X, Y};
use crate::css::scan;
use crate::values::length::{self, Units};

/// A template has no more tracks than this, however it repeats them.
const MAX_TRACKS: usize = 256;

#[derive(Clone, Copy)]
enum Track {
    Fixed(f32),
    /// A share of what the fixed tracks leave. `auto` counts as `1fr`.
    Share(f32),
}

impl Track {
    fn parse(word: &str, units: Units, width: f32) -> Track {
        let greatest = match scan::function(word) {
            Some(("minmax", bounds)) => scan::list(bounds).last().unwrap_or_default(),
            _ => word,
        };
        let share = || {
            greatest.strip_suffix("fr").and_then(|share| length::pixels(share, units, None)).unwrap_or(1.0)
        };
        length::pixels(greatest, units, Some(width)).map_or_else(|| Track::Share(share()), Track::Fixed)
    }
}

fn parse_template(template: &str, units: Units, width: f32, gap: f32) -> Vec<Track> {
    let is_track = |word: &&str| !word.starts_with('[') && *word != "none";
    let mut tracks = Vec::new();
    for word in scan::words(template).filter(is_track) {
        let Some(("repeat", arguments)) = scan::function(word) else {
            tracks.push(Track::parse(word, units, width));
            continue;
        };
        let (count, pattern) = scan::cut(arguments, |byte| byte == b',');
        let pattern = pattern.trim();
        let least =
            scan::function(pattern).and_then(|(_, bounds)| scan::list(bounds).next()).unwrap_or(pattern);
        let fitting = || {
            length::pixels(least, units, Some(width))
                .map_or(1, |least| ((width + gap) / (least + gap)) as usize)
        };
        let count = count.trim().parse().unwrap_or_else(|_| fitting()).clamp(1, MAX_TRACKS);
        let pattern: Vec<Track> =
            scan::words(pattern).filter(is_track).map(|word| Track::parse(word, units, width)).collect();
        tracks.extend(
            pattern.iter().cycle().take((pattern.len() * count).min(MAX_TRACKS.saturating_sub(tracks.len()))),
        );
    }
    tracks.truncate(MAX_TRACKS);
    tracks
}

fn track_sizes(tracks: &[Track], room: f32) -> Vec<f32> {
    let (fixed, shares) = tracks.iter().fold((0.0, 0.0), |(fixed, shares), track| match track {
        Track::Fixed(size) => (fixed + size, shares),
        Track::Share(share) => (fixed, shares + share),
    });
    let size = |track: &Track| match *track {
        Track::Fixed(size) => size,
        Track::Share(share) => (room - fixed).max(0.0) * share / f32::max(shares, 1.0),
    };
    tracks.iter().map(size).collect()
}

/// How many columns `grid-column` covers, where it says `span N` or ends at `-1`.
fn column_span(item: &Item, columns: usize) -> usize {
    let placement = ["grid-column-start", "grid-column-end"].map(|property| item.style.keyword(property));
    let span = placement.iter().find_map(|line| line.strip_prefix("span ")?.trim().parse().ok());
    span.unwrap_or(if placement[1] == "-1" { columns } else { 1 }).clamp(1, columns)
}

impl Layout<'_> {
    pub(super) fn grid(&mut self, parent: &Item, items: &[Item], area: &mut Area) -> f32 {
        let gap = parent.rules().gap.each_ref().map(|gap| gap.resolve(Some(area.width)).unwrap_or(0.0));
        let mut tracks = parse_template(
            &parent.style.keyword("grid-template-columns"),
            parent.style.units,
            area.width,
            gap[X],
        );
        if tracks.is_empty() {
            tracks.push(Track::Share(1.0));
        }
        let columns = track_sizes(&tracks, area.width - gap[X] * (tracks.len() - 1) as f32);
        let mut rows: Vec<Vec<Cell>> = Vec::new();
        let (mut column, mut x) = (columns.len(), 0.0);
        for item in items {
            let span = column_span(item, columns.len());
            if column + span > columns.len() {
                (column, x) = (0, 0.0);
                rows.push(Vec::new());
            }
            let room = columns[column..column + span].iter().sum::<f32>() + gap[X] * (span - 1) as f32;
            let width = self.width_of(item, room, [Some(room), area.height], true);
            rows.last_mut().into_iter().for_each(|row| row.push(Cell { item, x, width }));
            (column, x) = (column + span, x + room + gap[X]);
        }
        let height = area.height.filter(|_| rows.len() == 1);
        let bottom = rows
            .iter()
            .fold(0.0, |y, row| y + self.row(row, parent.rules().align_items, y, height, area) + gap[Y]);
        (bottom - gap[Y]).max(0.0)
    }

    /// Cells without a width share the rest equally, so that columns line up with no look at other rows.
    pub(super) fn table_row(&mut self, parent: &Item, items: &[Item], area: &mut Area) -> f32 {
        let span = |item: &Item| {
            self.dom
                .attr(item.node, "colspan")
                .and_then(dom::parse_non_negative)
                .map_or(1.0, |span| span.clamp(1, 1000) as f32)
        };
        let track = |item: &Item| {
            self.specified_size(item, X, area.container).map_or(Track::Share(span(item)), Track::Fixed)
        };
        let widths = track_sizes(&items.iter().map(track).collect::<Vec<_>>(), area.width);
        let mut end = 0.0;
        let cell = |(item, width): (&'_ Item, f32)| {
            let width = width.max(sum(item.rules().edges(area.width)[X]));
            end += width;
            (end - width, width)
        };
        let cells: Vec<Cell> = items
            .iter()
            .zip(widths)
            .map(cell)
            .zip(items)
            .map(|((x, width), item)| Cell { item, x, width })
            .collect();
        self.row(&cells, parent.rules().align_items, 0.0, None, area)
    }
}
