//! A grid's tracks and areas, and an item's place among them.
//!
//! Deviation: `subgrid` is no template, and a math function's percentages are of the viewport.

use std::str::FromStr;

use taffy::{
    GridAutoTracks, GridPlacement, GridTemplateArea, GridTemplateAreas, GridTemplateComponent,
    GridTemplateTracks, Line,
};

use super::box_style::parsed;
use crate::computed::{Style, px};
use crate::css::scan;
use crate::values::length::{self, Units};

/// An area's rows and columns past this many are left out.
const MAX_AREA_TRACKS: u16 = 256;

pub(super) fn placement(style: &Style, properties: [&str; 2]) -> Line<GridPlacement> {
    let [start, end] = properties.map(|property| parsed(style, property).unwrap_or_default());
    Line { start, end }
}

pub(super) fn read_grid(style: &Style, taffy: &mut taffy::Style) {
    type Template = GridTemplateTracks<String, GridTemplateComponent<String>>;
    let Template { tracks, line_names } = track_list(style, "grid-template-columns");
    (taffy.grid_template_columns, taffy.grid_template_column_names) = (tracks, line_names);
    let Template { tracks, line_names } = track_list(style, "grid-template-rows");
    (taffy.grid_template_rows, taffy.grid_template_row_names) = (tracks, line_names);
    GridAutoTracks(taffy.grid_auto_columns) = track_list(style, "grid-auto-columns");
    GridAutoTracks(taffy.grid_auto_rows) = track_list(style, "grid-auto-rows");
    taffy.grid_auto_flow = parsed(style, "grid-auto-flow").unwrap_or_default();
    taffy.grid_template_areas = style.specified("grid-template-areas").and_then(|(rows, _)| areas(&rows));
    taffy.display = taffy::Display::Grid;
}

fn track_list<T: FromStr + Default>(style: &Style, property: &str) -> T {
    let list = style.specified(property).map(|(list, owner)| in_pixels(&list, owner.units, 2));
    list.and_then(|list| list.parse().ok()).unwrap_or_default()
}

/// Taffy reads no unit but pixels. `minmax()` may be inside `repeat()`, which makes two `levels`.
fn in_pixels(list: &str, units: Units, levels: u8) -> String {
    let convert = |word: &str| match scan::function(word) {
        Some((name @ ("repeat" | "minmax" | "fit-content"), arguments)) if levels > 0 => {
            let arguments = scan::list(arguments).map(|argument| in_pixels(argument, units, levels - 1));
            format!("{name}({})", arguments.collect::<Vec<_>>().join(","))
        }
        _ if word.ends_with('%') || word.parse::<u32>().is_ok_and(|count| count > 0) => word.to_owned(),
        _ => length::pixels(word, units, Some(units.viewport[0])).map_or_else(|| word.to_owned(), px),
    };
    scan::words(list).map(convert).collect::<Vec<_>>().join(" ")
}

fn areas(rows: &str) -> Option<GridTemplateAreas<String>> {
    let mut template = GridTemplateAreas::<String> { areas: Vec::new(), row_count: 0, column_count: 0 };
    for (row, names) in (1..=MAX_AREA_TRACKS).zip(rows.split(['"', '\'']).skip(1).step_by(2)) {
        for (column, name) in (1..=MAX_AREA_TRACKS).zip(names.split_ascii_whitespace()) {
            (template.row_count, template.column_count) = (row, template.column_count.max(column));
            let is_full = template.areas.len() > MAX_AREA_TRACKS.into();
            match template.areas.iter_mut().find(|area| area.name == name) {
                Some(area) => (area.row_end, area.column_end) = (row + 1, area.column_end.max(column + 1)),
                None if name.starts_with('.') || is_full => {}
                None => template.areas.push(GridTemplateArea {
                    name: name.to_owned(),
                    row_start: row,
                    row_end: row + 1,
                    column_start: column,
                    column_end: column + 1,
                }),
            }
        }
    }
    (template.row_count > 0).then_some(template)
}
