//! Tables as records.

use serde_json::json;

use super::*;
use crate::shared::testing::{selector, to_json, with_page};

fn table(html: &str) -> Table {
    with_page(html, |page| extract_table(page, None)).expect("a table")
}

fn rows(rows: &str) -> Value {
    to_json(table(&format!("<table>{rows}</table>")).rows)
}

#[test]
fn spanning_cells_are_repeated() {
    assert_eq!(
        rows("<tr><th>A<th>B<th>C<tr><th rowspan=0>x<td colspan=2px>1<tr><td>2<td>3<br>4"),
        json!([{"A": "x", "B": "1", "C": "1"}, {"A": "x", "B": "2", "C": "3 4"}])
    );
}

#[test]
fn headers_are_stacked_and_made_distinct() {
    let html = "<table><tr><td rowspan=2><th colspan=2>Size<th rowspan=2>A<th rowspan=2>A_2<th rowspan=2>A
        <tr><th>W<th>H<tr><th colspan=6>Section<tr><td>1";
    let table = table(html);
    assert_eq!(table.headers, ["col_0", "Size / W", "Size / H", "A", "A_2", "A_3"]);
    assert_eq!(table.row_count, 2);
}

#[test]
fn row_headers_are_data() {
    assert_eq!(
        rows("<tr><th colspan=2>Kettle<tr><th>Size<td><tr><th>Mass<td>2"),
        json!([{"col_0": "Kettle", "col_1": "Kettle"}, {"col_0": "Size", "col_1": ""}, {"col_0": "Mass", "col_1": "2"}])
    );
}

#[test]
fn a_nested_table_stays_in_its_cell_and_the_foot_comes_last() {
    assert_eq!(
        rows("<tfoot><tr><td>end<thead><tr><td>A<tbody><tr><td><table><tr><td>i<td>j</table>"),
        json!([{"A": "i j"}, {"A": "end"}])
    );
}

#[test]
fn cells_without_text_say_what_they_show() {
    assert_eq!(
        rows("<tr><td><img alt=Yes><td><input type=checkbox checked><td><input type=password value=x>"),
        json!([{"col_0": "Yes", "col_1": "[x]", "col_2": "[REDACTED]"}])
    );
}

#[test]
fn aria_grids_are_tables() {
    let html = "<div role=grid><div role=row><b role=columnheader>N</b></div>
        <div role=rowgroup><div role=row><p><b role=gridcell>1</b></div></div></div>";
    assert_eq!(to_json(table(html).rows), json!([{"N": "1"}]));
}

#[test]
fn concealed_rows_are_counted_and_a_concealed_table_is_read() {
    assert_eq!(table("<table><tr><td>1<tr hidden><td>2").hidden_rows, Some(1));
    with_page("<div id=box hidden><table><tr><td>1</table></div><p>", |page| {
        assert_eq!(extract_table(page, Some(&selector("#box"))).map(|table| table.row_count), Some(1));
        assert!(extract_table(page, Some(&selector("p"))).is_none());
    });
}

#[test]
fn huge_spans_are_bounded() {
    let huge = "<td colspan=99999999999999999999999 rowspan=9000000>x";
    assert_eq!(rows(&format!("<tr><th>A<th>B<tr>{huge}")), json!([{"A": "x", "B": "x"}]));
    let flood = table(&format!("<table>{}", format!("<tr>{huge}{huge}").repeat(500)));
    assert!(flood.truncated && flood.rows.iter().map(Map::len).sum::<usize>() < 50_000);
}

#[test]
fn a_cell_with_a_select_has_its_choice() {
    assert_eq!(
        rows("<tr><th>Size<tr><td><select><option>S<option selected>M</select>"),
        json!([{"Size": "M"}])
    );
}

#[test]
fn the_table_may_be_in_a_later_match() {
    with_page("<section>Intro</section><section><table><tr><td>1</table></section>", |page| {
        assert_eq!(extract_table(page, Some(&selector("section"))).map(|table| table.row_count), Some(1));
    });
}
