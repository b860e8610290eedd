//! The BlockMap of small pages.

use serde_json::json;

use super::*;
use crate::shared::testing::{to_json, with_page};

fn map(html: &str) -> BlockMap {
    with_page(html, blockmap)
}

#[test]
fn regions_count_their_contents_and_repeats_are_folded() {
    let posts: String =
        (0..5).map(|n| format!("<article id=post-{n}><a href=/{n}>{n}</a></article>")).collect();
    let map = map(&format!("<div role=main class='md:wide page'>{posts}<img></div><nav hidden>Menu</nav>"));
    let blocks: Vec<_> =
        map.structure.iter().map(|b| (b.role.as_str(), b.ident.as_str(), b.repeat)).collect();
    assert_eq!(blocks[..2], [("main", "div.page", None), ("article", "article#post-0", Some(5))]);
    assert_eq!((blocks.len(), to_json(map.structure[0].counts)), (4, json!({"links": 5, "images": 1})));
}

#[test]
fn the_contents_headings_outlast_the_menus() {
    let menu: String = (0..60).map(|n| format!("<h2>Menu {}</h2>", n / 2)).collect();
    let map = map(&format!(
        "<nav>{menu}</nav><article><header><h3>Story</h3></header></article><h1 hidden>No</h1>"
    ));
    let last = map.headings.last().unwrap();
    assert_eq!((map.headings.len(), last.text.as_str(), last.chrome), (20, "Story", false));
}

#[test]
fn link_samples_lead_with_headlines_and_keep_some_navigation() {
    let prose: String = (0..40).map(|n| format!("<a href=/{n}>word {n}</a>")).collect();
    let map = map(&format!("<nav><a href=/in><img alt=Login></a></nav>{prose}<h2><a href=/top>Top</a></h2>"));
    let texts: Vec<_> = map.interactives.link_samples.iter().map(|link| link.text.as_str()).collect();
    assert_eq!((texts.len(), &texts[..4]), (24, &["Top", "word 0", "word 1", "Login"][..]));
}

#[test]
fn a_form_lists_what_it_owns_and_would_send() {
    let map =
        map("<form id=f action='find?old=1'><label>Key <input type=password name=k value=s3cret></label>
        <input type=checkbox name=off><input name=no disabled><button>Go</button></form>
        <select form=f name=c multiple><option selected>a<option>b<option selected>c</select>");
    let form = &map.interactives.forms[0];
    assert_eq!((form.fields, form.controls[0].label.as_str()), (4, "Key"));
    let preview = form.query_preview.as_ref().unwrap();
    let sent: Vec<_> = preview.fields.iter().map(|field| format!("{}={}", field.name, field.value)).collect();
    assert_eq!(preview.action, "https://site.test/dir/find");
    assert_eq!(sent, ["k=[REDACTED]", "c=a", "c=c"]);
    assert!(!to_json(&map).to_string().contains("s3cret"));
}

#[test]
fn frames_have_absolute_urls_and_trackers_are_left_out() {
    let map = map(
        "<iframe src=/calendar></iframe><iframe src=/pixel style=display:none></iframe><iframe></iframe>",
    );
    assert_eq!(map.frames.iter().map(|frame| &frame.url).collect::<Vec<_>>(), ["https://site.test/calendar"]);
}

#[test]
fn density_counts_prose_only() {
    let density =
        map("<title>T</title><table><tr><td> é  b <td>&nbsp;</table><script>code()</script>").density;
    assert_eq!(to_json(density.td), json!({"total": 2, "filled": 1, "ratio": 0.5}));
    assert_eq!((density.body_text_chars, density.script_tags), (3, 1));
}

#[test]
fn the_outline_holds_no_control_characters() {
    let outline = map("<title>a\u{1b}[2J</title><x\u{1b}y><h1>b\u{9b}</h1><a href='\u{7}'>c</a>").outline();
    assert!(outline.contains("h1 \"b") && !outline.contains(|c: char| c.is_control() && c != '\n'));
}
