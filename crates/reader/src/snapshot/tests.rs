//! Snapshots of small pages, compared without their refs.

use super::*;
use crate::shared::testing::{first, with_page};

fn without_refs(snapshot: &str) -> String {
    snapshot
        .lines()
        .map(|line| line.rsplit_once(" e:").map_or(line, |(line, _)| line))
        .collect::<Vec<_>>()
        .join("\n")
}

#[track_caller]
fn check(html: &str, wanted: &[&str]) {
    let got = with_page(html, |page| snapshot(page, SnapshotOptions::default()));
    assert_eq!(without_refs(&got), wanted.join("\n"));
}

#[test]
fn structure_text_and_links() {
    check(
        "<header><ul><li><a href=/>Home</a><li><a href=/x><img alt=Cart></a></ul></header>
         <main><header><h2>Tea <b>time</b></h2></header><div>See <a href=/y><h3>this</h3>page</a>.</div><p>\"Two\"</main>",
        &[
            "banner",
            "  list",
            "    link \"Home\"",
            "    link \"Cart\"",
            "main",
            "  heading \"Tea time\" level=2",
            "  \"See\"",
            "  link \"this page\"",
            r#"  "\"Two\"""#,
        ],
    );
}

#[test]
fn names_follow_the_order_of_their_sources() {
    let html = "<i id=a hidden>By <b hidden>ref</b></i><input id=x aria-labelledby='a x' aria-label=self>
        <label>Every <select id=s><option>2</select> days <input id=y type=hidden></label>
        <label for=c>Flash <input value=3> times</label><input id=c type=checkbox>
        <button id=b><span style='position:absolute;left:-9999px'>Close</span><i aria-hidden=true>x</i></button>
        <input id=p placeholder=Hint><a id=t href=/ title=Tip><svg></svg></a>";
    with_page(html, |page| {
        let names = ["#x", "#s", "#c", "#b", "#p", "#t"].map(|id| Names::new(page).name(first(page, id)));
        assert_eq!(names, ["By ref self", "Every days", "Flash 3 times", "Close", "Hint", "Tip"]);
    });
}

#[test]
fn fields_show_their_state_and_never_a_password() {
    check(
        "<fieldset><legend>You</legend><label>Key <input type=password value=abc required></label>
         <label><input type=checkbox checked disabled> Stay</label>
         <select aria-label=Size><option>S<option selected>M</select><button class=trash></button></fieldset>",
        &[
            "group \"You\"",
            "  textbox \"Key\" required type=password value=\"[REDACTED]\"",
            "  checkbox \"Stay\" checked disabled",
            r#"  combobox "Size" value="M" options=["S", "M"]"#,
            "  button class=\"trash\"",
        ],
    );
}

#[test]
fn styled_boxes_can_still_be_operated() {
    check(
        "<input id=a type=checkbox style=opacity:0><label for=a>One</label>
         <input id=b type=radio hidden checked><label for=b>Two</label>
         <div style=cursor:pointer><b>Three</b></div><button hidden>No</button><p aria-hidden=true>No",
        &["checkbox \"One\" offscreen", "radio \"Two\" checked", "clickable \"Three\""],
    );
}

#[test]
fn facts_stay_apart_and_an_empty_heading_has_no_line() {
    check("<h2></h2><span class=a>4 beds</span><span class=b>2 baths</span>", &["\"4 beds 2 baths\""]);
}

#[test]
fn rows_of_text_take_one_line() {
    check(
        "<table><tr><th>A<th>B<tr><td><td>1<tr><td>2<td><button>Edit</button></table>",
        &[
            "table",
            "  row \"A\" | \"B\" header",
            "  row \"\" | \"1\"",
            "  row",
            "    cell \"2\"",
            "    button \"Edit\"",
        ],
    );
}

#[test]
fn collapsed_parts_are_marked_and_shadow_roots_entered() {
    check(
        "<details><summary>Dogs?</summary>On a lead.<p>Always.</details>
         <div><template shadowrootmode=open><button><slot></slot></button></template>Go</div>",
        &[
            "group",
            "  button \"Dogs?\" expanded=false",
            "  collapsed",
            "    \"On a lead.\"",
            "    \"Always.\"",
            "button \"Go\"",
        ],
    );
}

#[test]
fn interactive_keeps_controls_and_alerts_from_a_root() {
    let html = "<a href=/>Out</a><form><h1>Title</h1><p role=alert>Wrong<ul><li>Text<li><button>Go</button></ul></form>";
    let got = with_page(html, |page| {
        snapshot(page, SnapshotOptions { root: Some(first(page, "form")), interactive: true })
    });
    assert_eq!(
        without_refs(&got),
        "form\n  alert \"Wrong\"\n  button \"Go\"\n(9 characters of text left out; read has them)"
    );
}

#[track_caller]
fn check_interactive(html: &str, wanted: &[&str]) {
    let got = with_page(html, |page| snapshot(page, SnapshotOptions { root: None, interactive: true }));
    let lines = without_refs(&got);
    assert_eq!(lines.lines().filter(|line| !line.contains("characters of text")).collect::<Vec<_>>(), wanted);
}

#[test]
fn a_field_with_no_label_is_named_by_what_is_beside_it() {
    check(
        "<div><b>Town:</b><div><input></div></div><p><input type=checkbox> Send offers</p><h2>Find</h2><input name=q>",
        &["textbox \"Town\"", "checkbox \"Send offers\"", "heading \"Find\" level=2", "textbox name=\"q\""],
    );
}

#[test]
fn identical_controls_are_told_apart_by_their_rows() {
    check_interactive(
        "<table><tr><th>Item<th>Count<th><tr><td>Rope<td><input><td><button>Remove</button>
         <tr><td>Tar<td><input><td><button>Remove</button></table><p>Go <a href=/a>Help</a><p>Or <a href=/a>Help</a>",
        &[
            r#"textbox "Count" row="Rope""#,
            r#"button "Remove" row="Rope""#,
            r#"textbox "Count" row="Tar""#,
            r#"button "Remove" row="Tar""#,
            "link \"Help\"",
            "link \"Help\"",
        ],
    );
}

#[test]
fn a_modal_dialog_leaves_only_itself_and_what_it_opens() {
    check(
        "<a href=/>Home</a><div role=dialog aria-modal=true><button>OK</button></div><h2>Footer</h2><div role=listbox><p role=option>A",
        &[
            "dialog",
            "  button \"OK\"",
            "listbox",
            "  option \"A\"",
            "(the page behind this dialog is left out until it closes)",
        ],
    );
}

#[test]
fn a_closed_tab_is_one_line() {
    check(
        "<button role=tab id=t aria-controls=p aria-selected=false>Reviews</button>
         <div role=tabpanel id=p aria-labelledby=t hidden><p>Good rope.<p><button>Like</button></div>",
        &["tab \"Reviews\"", "collapsed \"Reviews\" tab"],
    );
}

#[test]
fn a_row_of_a_grid_is_one_line_with_its_controls() {
    let html = "<div role=grid><div role=row aria-selected=true><div role=gridcell><input type=checkbox aria-label=Pick></div>
        <div role=gridcell>Rope</div><div role=gridcell></div></div></div>";
    let got = with_page(html, |page| snapshot(page, SnapshotOptions::default()));
    assert_eq!(got, "grid e:1\n  row \"\" | \"Rope\" | \"\" selected e:2\n    checkbox \"Pick\" e:3");
}

#[test]
fn what_is_dragged_and_the_input_of_an_editor_are_listed() {
    check_interactive(
        "<div style='overflow:hidden;height:0'><textarea name=code style='position:absolute'></textarea></div><ul><li draggable=true>Rope<li>Tar</ul>",
        &["textbox name=\"code\" offscreen", "listitem \"Rope\" draggable"],
    );
}

#[test]
fn a_gesture_belongs_to_the_outermost_element_that_shows_it() {
    check_interactive(
        "<table><tr><th>Boat<th>Berth<tr style=cursor:pointer><td><b>Tern</b><td>7</table>
         <ul><li style=cursor:pointer><a href=/>Home</a></ul>
         <div style=cursor:pointer>Card <i class=bin onclick=drop()></i></div>
         <div style=cursor:grab><b>Paint</b></div><div ondrop=put()>Done</div><p ondblclick=edit()>Name</p>
         <ul onclick=pick()><li>Rope<li><button>Tar</button></ul>",
        &[
            r#"row "Tern" | "7" clickable"#,
            "link \"Home\"",
            "clickable \"Card\"",
            "  clickable class=\"bin\"",
            "draggable \"Paint\"",
            "droppable \"Done\"",
            "clickable \"Name\"",
            "listitem \"Rope\" clickable",
            "button \"Tar\"",
        ],
    );
}

#[test]
fn a_branch_is_not_named_by_its_items() {
    check(
        "<div role=tree><div role=treeitem>Charts<div role=group><p role=treeitem>Mull<p role=treeitem>Skye",
        &["tree", "  treeitem \"Charts\"", "    group", "      treeitem \"Mull\"", "      treeitem \"Skye\""],
    );
}

#[test]
fn a_row_by_itself_has_a_line_for_each_cell() {
    let html = "<table><tr><th>A<th>B<tr id=r><td>1<td>2</table>";
    let got = with_page(html, |page| {
        snapshot(page, SnapshotOptions { root: Some(first(page, "#r")), interactive: false })
    });
    assert_eq!(without_refs(&got), "row\n  cell \"1\"\n  cell \"2\"");
}

#[test]
fn a_fixed_panel_shows_although_its_holder_is_off_screen() {
    let panel =
        "<p>Skip</p><div><p style='position:fixed;top:0;right:0'>Ready? <button>Publish</button></div>";
    check(&format!("<div style='position:fixed;top:-9999em'>{panel}"), &["\"Ready?\"", "button \"Publish\""]);
    check(&format!("<div style='transform:scale(0)'>{panel}"), &["(nothing visible)"]);
    with_page(&format!("<div style='height:0;overflow:hidden'>{panel}"), |page| {
        assert_eq!(page.text(page.body()), "Ready? Publish");
    });
}

#[test]
fn a_picker_takes_the_label_of_the_select_that_it_stands_for() {
    check_interactive(
        "<label for=s>Island</label><select id=s hidden></select><span><span role=combobox></span></span>",
        &["combobox \"Island\""],
    );
}
