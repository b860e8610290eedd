//! The structure of a PDF's pages.

use crate::{FILE, File, at, convert};

fn read(content: &str) -> String {
    File { content, ..FILE }.read().unwrap()
}

#[test]
fn positions_make_words_lines_and_paragraphs() {
    let content = r"BT /F 10 Tf [(Caf) 20 (\351) -300 (ho-)] TJ 0 -12 Td (urs <b>) Tj 0 -30 Td (10) Tj /F 7 Tf 4 Ts (3) Tj ET";
    assert_eq!(read(content), "<p>Café hours &lt;b></p><p>10<sup>3</sup></p>");
    assert_eq!(
        read(&format!("0 1 -1 0 0 0 cm {}{}", at(0, 50, "turned"), at(0, 38, "text"))),
        "<p>turned text</p>"
    );
}

#[test]
fn an_item_with_a_small_bullet_runs_on() {
    for gap in [9, 20] {
        let item = format!(
            r"BT /F 7 Tf 0 50 Td (\225) Tj /F 10 Tf {gap} 0 Td (Fuel is sold) Tj 0 -12 Td (daily) Tj ET"
        );
        assert_eq!(read(&item), "<ul><li>Fuel is sold daily</li></ul>");
    }
}

#[test]
fn columns_are_read_one_after_the_other() {
    let line = |side: &str, n: u32| format!("{side} {n} goes on for long enough to be prose");
    let rows =
        (0..4).map(|n| at(60, 700 - 12 * n, &line("west", n)) + &at(320, 700 - 12 * n, &line("east", n)));
    let text: Vec<_> = ["west", "east"].iter().flat_map(|side| (0..4).map(|n| line(side, n))).collect();
    assert_eq!(read(&rows.collect::<String>()), format!("<p>{}</p>", text.join(" ")));
}

#[test]
fn a_table_keeps_each_value_in_its_column_with_rules_or_without() {
    let cells = [
        (0, 0, "Berth"),
        (1, 0, "Summer"),
        (2, 0, "Winter"),
        (0, 1, "North"),
        (2, 1, "18"),
        (0, 2, "South"),
        (1, 2, "25"),
    ];
    let text: String = cells.map(|(x, y, cell)| at(60 + 120 * x, 700 - 18 * y, cell)).concat();
    let boxes: String =
        (0..9).map(|n| format!("{} {} 120 18 re S\n", 55 + 120 * (n % 3), 694 - 18 * (n / 3))).collect();
    let table = "<table role=\"table\"><tr><th>Berth</th><th>Summer</th><th>Winter</th></tr>\
        <tr><td>North</td><td></td><td>18</td></tr><tr><td>South</td><td>25</td><td></td></tr></table>";
    assert_eq!([read(&text), read(&(boxes + &text))], [table; 2]);
}

#[test]
fn fixed_width_text_keeps_its_lines_and_indents() {
    let content = &(at(50, 700, "if a:") + &at(62, 688, "b  c"));
    assert!(
        convert(File { content, font: "/BaseFont/Courier", ..FILE }.source().as_bytes())
            .unwrap()
            .html
            .contains("<pre>if a:\n  b  c</pre>")
    );
}

#[test]
fn bookmarks_or_else_large_type_are_headings() {
    let content = &(at(50, 700, "2.1 Dues") + &at(50, 688, "They rise.") + &at(50, 600, "Later."));
    let more = &[
        "<</Title(Dues)/Dest(dues)/First 7 0 R>>",
        // Its own successor.
        "<</Title(Unprinted)/A<</D[3 0 R/XYZ 0 620 0]>>/Next 7 0 R>>",
    ];
    let catalog = "/Outlines<</First 6 0 R>>/Names<</Dests<</Names[(dues)[3 0 R/Fit]]>>>>";
    assert_eq!(
        File { content, catalog, more, ..FILE }.read().unwrap(),
        "<h1>2.1 Dues</h1><p>They rise.</p><h2>Unprinted</h2><p>Later.</p>"
    );
    assert_eq!(
        read(&format!("BT /F 18 Tf 50 730 Td (Dues) Tj ET {}", at(50, 700, "They rise."))),
        "<h1>Dues</h1><p>They rise.</p>"
    );
}

#[test]
fn links_and_form_values_stand_in_their_places() {
    let page = "/Annots[<</Subtype/Link/Rect[68 698 90 710]/A<</URI(https://a.test/?\")>>>>\
        <</Subtype/Widget/FT/Tx/T(n)/V(Ann)/Rect[90 595 200 612]>>\
        <</Subtype/Widget/FT/Tx/Ff 8192/T(pin)/V(1234)/Rect[90 545 200 562]>>\
        <</Subtype/Widget/Parent<</FT/Btn/T(Agreed)/V/Yes>>/Rect[50 495 60 505]>>]";
    assert_eq!(
        File { content: &(at(50, 700, "See plan now") + &at(50, 600, "Name:")), page, ..FILE }
            .read()
            .unwrap(),
        "<p>See <a href=\"https://a.test/?&quot;\">plan</a> now</p><p>Name: Ann</p><p>Agreed: ☒</p>"
    );
}

#[test]
fn the_files_properties_are_meta_elements() {
    let more = &["<</Title(untitled)/Author(Ann)/CreationDate(D:20260304090000+01'00')>>"];
    let file = File { content: &at(0, 0, "a"), trailer: "/Info 6 0 R", more, ..FILE };
    let head = "<title></title><meta name=\"author\" content=\"Ann\"><meta name=\"dcterms.created\" content=\"2026-03-04T09:00:00+01:00\">";
    assert!(convert(file.source().as_bytes()).unwrap().html.contains(head));
}
