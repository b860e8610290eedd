//! Searching by text.

use super::*;
use crate::shared::testing::{first, selector, with_page};

fn search(text: &str) -> Search<'_> {
    Search { text, within: None, exact: false }
}

#[test]
fn a_match_crosses_inline_tags_and_keeps_the_pages_spelling() {
    with_page("<p>ẞẞ in der <b>Haupt</b>stra&shy;ße\n  9 links</p>", |page| {
        let found = find_text(page, search("HAUPTSTRASSE 9"), 20, 4);
        let Context { before, r#match, after } = &found[0].context;
        assert_eq!([before, r#match, after], ["der", "Hauptstra\u{ad}ße 9", "lin"]);
        assert_eq!(found[0].element.tag, "p");
        assert_eq!(find_text(page, search("s"), 1, 0)[0].context.r#match, "ẞ");
    });
}

#[test]
fn collapsed_text_is_found_and_concealed_text_is_not() {
    with_page("<details><summary>Dogs?</summary>On a lead</details><p hidden>On a lead", |page| {
        assert_eq!(find_text(page, search("on a lead"), 20, 0).len(), 1);
        assert!(find_text(page, search(" "), 20, 0).is_empty());
    });
}

#[test]
fn query_text_gives_the_link_and_prefers_the_content() {
    with_page(
        "<nav><a href=/a>Shop</a><a href=/in>Sign in</a></nav><a href=/b><b>Shop now</b></a>",
        |page| {
            let hrefs = |search| -> Vec<String> {
                query_text(page, search, 20).into_iter().map(|el| el.attrs[0].1.clone()).collect()
            };
            assert_eq!(hrefs(search("shop")), ["/b"]);
            assert_eq!(hrefs(search("sign in")), ["/in"]);
            assert_eq!(hrefs(Search { exact: true, ..search("shop") }), ["/a"]);
            assert_eq!(hrefs(Search { within: Some(&selector("nav")), ..search("shop") }), ["/a"]);
        },
    );
}

#[test]
fn text_around_gives_the_whole_element_or_nothing() {
    with_page("<h1>Foxes</h1><p>A lazy dog.</p><p>Next</p><i hidden>Unseen</i>", |page| {
        assert_eq!(text_around_match(page, search("lazy"), 3).text, "es A lazy dog. Ne");
        assert!(text_around_match(page, search("zebra"), 3).r#ref.is_none());
        assert_eq!(text_around(page, first(page, "i"), 3).context.r#match, "Unseen");
    });
}

#[test]
fn activate_prefers_a_control_to_prose() {
    let html = "<h1>Save</h1><button id=all>Save all</button><input type=submit id=save value=Save>
        <div id=tab>Reviews</div><button>Undelete</button><p>You may delete it.</p>";
    with_page(html, |page| {
        let id = |text| target_by_text(page, text).and_then(|target| page.dom.attr(target.node, "id"));
        assert_eq!([id("save"), id("all"), id("reviews")], [Some("save"), Some("all"), Some("tab")]);
        assert!(target_by_text(page, "delete").is_none());
    });
}
