//! What holds for every extraction tool on any markup.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use unbrowser_reader::cards::{CardOptions, extract_cards};
use unbrowser_reader::find::{Search, find_text};
use unbrowser_reader::model::{ModelOptions, page_model};
use unbrowser_reader::snapshot::{SnapshotOptions, snapshot};
use unbrowser_reader::{blockmap, data, query, routes, signals, table};

use super::Loaded;

const SECRET: &str = "made-up-41";
/// Pieces of markup, parted by bars.
const PIECES: &str = "<div>|</div>|<p>|<h2>|</h2>|<a href=/é>|<a href=/b>|</a>|<ul><li class=title>|<li>|<b>|</b>\
    |<sup>|<del>|<br>|<img alt=İ>|<table>|<tr>|<th colspan=9>|<td rowspan=0>|</table>|<dt>|<dd>|<label>|</label>\
    |<form>|<input id=p type=password value=made-up-41>|<button aria-labelledby='p l'>|<i id=l>|<select><option>\
    |</select>|<details><summary>|</summary>|<span hidden>|<i style=opacity:0>|</i>|<p itemscope itemprop=a>\
    |ẞ|é|🐟|\u{ad}| |\u{1b}|\n|$|€|円|12|٣|½|,| - |k|was |long enough words to be a title ";

fn markup() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(PIECES.split('|').collect::<Vec<_>>());
    // Repeating the soup gives the listings that cards are made of.
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat().repeat(3))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_tool_panics_or_shows_a_password(html in markup(), text in "[sé1ß ]{1,2}") {
        let loaded = Loaded::html(&format!("<script>go()</script>{html}"));
        let (page, all) = (loaded.page(), dom::Selector::parse("*").unwrap());
        let (map, goal) = (blockmap::blockmap(&page), Some(text.as_str()));
        let results = json!([
            signals::shell(&page, &map.density, signals::Load { status: 200, scripts: signals::Scripts::NotRun }).browser_route,
            map.outline(),
            map,
            query::query(&page, &all),
            find_text(&page, Search { text: &text, within: None, exact: false }, 20, 3),
            snapshot(&page, SnapshotOptions::default()),
            table::extract_table(&page, None),
            extract_cards(&page, CardOptions { selector: Some(&all), kind: None, limit: 9 }),
            data::extract(&page, None),
            routes::route_discover(&page, goal, 9),
            page_model(&page, &[], Vec::new(), ModelOptions { goal, types: &[], limit: 9 }),
        ]);
        prop_assert!(!results.to_string().contains(SECRET));
    }

    #[test]
    fn each_line_of_a_snapshot_is_text_or_ends_in_a_live_ref(html in markup()) {
        let loaded = Loaded::html(&format!("<p>Start</p>{html}"));
        for line in snapshot(&loaded.page(), SnapshotOptions::default()).lines() {
            let node = line.rsplit(' ').next().and_then(|word| loaded.dom.resolve(word.parse().ok()?));
            prop_assert!(node.is_some() || line.trim_start().starts_with('"'), "{line}");
            prop_assert!(!line.contains(char::is_control));
        }
    }
}
