//! Who wrote a page, and when.

use unbrowser_reader::metadata::Metadata;

use crate::Loaded;

fn of(html: &str) -> Metadata {
    Metadata::of(&Loaded::html(html).page())
}

#[test]
fn linked_data_is_followed_through_its_graph() {
    let found = of(r##"<html lang=en-GB><title>Slipway | News</title><link rel=canonical href=/s>
        <script type=application/ld+json>{"@graph": [{"@type": "WebSite", "name": "News"},
        {"@type": "Comment", "author": "Troll"}, {"@type": "Person", "@id": "#a", "name": "Ann O&#39;Hara"},
        {"@type": ["NewsArticle"], "author": [{"@id": "#a"}, "Bo Li"], "datePublished": "2026-03-04T09:00:00Z"}]}</script>"##);
    assert_eq!(
        serde_json::to_value(found).unwrap(),
        serde_json::json!({"title": "Slipway", "author": "Ann O'Hara, Bo Li", "published": "2026-03-04T09:00:00Z",
            "modified": null, "language": "en-GB", "canonical": "https://example.test/s", "description": null, "site": "News"})
    );
}

#[test]
fn the_author_is_found_wherever_the_page_says_it() {
    for html in [
        "<meta property=article:author content=https://social.test/ann><meta name=Author content='Ann Example'>",
        "<div itemscope itemtype=https://schema.org/Article><i itemprop=author itemscope><i itemprop=name>Ann Example",
        "<h1>Tides</h1><p class=byline>By Ann Example | 4 March 2026",
        "<h1>Tides</h1><p class=byline>Von Ann Example, <time datetime=2026-03-04>4. März</time>",
        "<h1>Tides</h1><p>Posted by <b>Ann Example</b> on Monday",
        "<meta property=og:site_name content=News><meta name=author content=News><h1>T</h1><a rel=author>Ann Example</a>",
    ] {
        assert_eq!(of(html).author.as_deref(), Some("Ann Example"), "{html}");
    }
    let paper =
        of("<meta name=citation_author content='Li, Bo'><meta name=citation_author content='Ray, Al'>");
    assert_eq!(paper.author.unwrap(), "Li, Bo; Ray, Al");
}

#[test]
fn what_the_page_does_not_say_is_none() {
    let found = of(
        "<h1>Tides</h1><p>By the end of 4 May 2020 it was done.<div class=comment><b class=author>Bo</b><time>1 May 2026</time></div>",
    );
    assert_eq!((found.title.as_deref(), found.author, found.published), (Some("Tides"), None, None));
}

#[test]
fn dates_are_iso_unless_they_are_ambiguous() {
    for (written, iso) in [
        ("2026-03-04 09:00:00+0100", Some("2026-03-04T09:00:00+01:00")),
        ("Wed, 04 Mar 2026 09:00:00 GMT", Some("2026-03-04T09:00:00+00:00")),
        ("March 4th, 2026", Some("2026-03-04")),
        ("4. März 2026", Some("2026-03-04")),
        ("04.03.2026", Some("2026-03-04")),
        ("2026年3月4日", Some("2026-03-04")),
        ("2026/03", Some("2026-03")),
        ("03/24/2026", Some("2026-03-24")),
        ("03/04/2026", None),
        ("0001-01-01T00:00:00Z", None),
    ] {
        assert_eq!(
            of(&format!("<meta name=date content='{written}'>")).published.as_deref(),
            iso,
            "{written}"
        );
    }
    let shown = of("<h1>T</h1>Updated <time datetime=2026-05-06>today</time>; <time>4 March 2026</time>");
    assert_eq!(
        (shown.published.unwrap(), shown.modified.unwrap()),
        ("2026-03-04".into(), "2026-05-06".into())
    );
}

#[test]
fn a_name_that_begins_like_another_is_another_author() {
    let page = Loaded::html(
        "<meta name=citation_author content='Li Wei'><meta name=citation_author content='Li Weiming'>",
    );
    let metadata = unbrowser_reader::metadata::Metadata::of(&page.page());
    assert_eq!(metadata.author.as_deref(), Some("Li Wei, Li Weiming"));
}
