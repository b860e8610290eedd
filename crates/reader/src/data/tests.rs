//! Each strategy, and the choice among them.

use serde_json::json;

use super::*;
use crate::shared::testing::with_page;

fn data(strategy: &str, html: &str) -> Value {
    with_page(html, |page| extract(page, Some(strategy)).data)
}

fn json_ld(text: &str) -> String {
    format!("<script type='Application/LD+JSON'>{text}</script>")
}

#[test]
fn json_ld_is_read_as_sites_write_it_and_a_broken_block_is_reported() {
    let html = ["//<![CDATA[\n{\"a\": \"x\ny\"};\n//]]>", "{broken", "[2]"].map(json_ld).concat();
    let found = with_page(&html, |page| extract(page, None));
    assert_eq!((found.strategy.as_str(), found.data), ("json_ld", json!([{"a": "x y"}, [2]])));
    assert!(found.hint.unwrap().contains("not valid"));
}

#[test]
fn framework_data() {
    let next = r#"<script id=__NEXT_DATA__ type=application/json>{"props":{"pageProps":{"sku":7}}}</script>"#;
    assert_eq!(data("next_data", next), json!({"sku": 7}));
    assert_eq!(data("json_in_script", next)["application/json"][0]["props"]["pageProps"]["sku"], 7);
    assert_eq!(data("nuxt_data", r#"<script>window.__NUXT__ = {"a":1};go()</script>"#), json!({"a": 1}));
    let flight = r#"<script>self.__next_f.push([1,"1:I[5]\n2:T3,é\n3:{\"a\""])</script>
        <script>self.__next_f.push([1,":1}\n"])</script>"#;
    assert_eq!(data("rsc_payload", flight), json!({"2": "é\n", "3": {"a": 1}}));
}

#[test]
fn microdata_nests_and_repeats() {
    let html =
        "<div itemscope itemtype=Book><a itemprop=url href=/d>x</a><i itemprop=tag>a</i><i itemprop=tag>b</i>
        <p itemprop=offers itemscope><b itemprop=price content=9>nine</b></div>";
    let wanted =
        json!({"@type": "Book", "url": "https://site.test/d", "tag": ["a", "b"], "offers": {"price": "9"}});
    assert_eq!(data("microdata", html), wanted);
}

#[test]
fn meta_tags_then_text_then_nothing() {
    let meta = "<title>T</title><meta name=Description content=D><meta name=viewport content=x>";
    assert_eq!(data("og_meta", meta), json!({"description": "D", "_title": "T"}));
    let strategies = [meta, "<p>Words", ""].map(|html| with_page(html, |page| extract(page, None).strategy));
    assert_eq!(strategies, ["og_meta", "text_main", "none"]);
    assert!(with_page("", |page| extract(page, Some("jsonld"))).hint.unwrap().contains("json_ld"));
}

#[test]
fn the_inline_form_is_capped() {
    assert!(with_page("<meta property=og:title content=T>", inline).is_none());
    for size in [20_000, 100_000] {
        let large = json_ld(&format!("\"{}\"", "x".repeat(size)));
        let alone = with_page(&large, inline).unwrap();
        assert_eq!((alone.truncated, alone.size_bytes, alone.data), (true, Some(size + 2), Value::Null));
        let with_meta = with_page(&format!("<meta property=og:title content=T>{large}"), inline).unwrap();
        assert_eq!(
            (with_meta.strategy.as_str(), with_meta.primary_truncated.unwrap().strategy),
            ("og_meta", "json_ld")
        );
    }
}

#[test]
fn a_script_that_is_valid_only_in_part_says_so() {
    let found = with_page(&json_ld(r#"{"name": "A"}, {"name": "B"}"#), |page| extract(page, Some("json_ld")));
    assert!(found.hint.unwrap().contains("Part of a JSON script"));
}
