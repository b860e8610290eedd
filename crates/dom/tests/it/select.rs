//! The selector language.

use unbrowser_dom::{Dom, ParseLimits, RefCounter, Selector, SelectorError};

fn page(html: &str) -> Dom {
    let mut dom = Dom::new(RefCounter::default());
    dom.parse_html(dom.document(), html, ParseLimits::default());
    dom
}

/// The ids of the matches, joined.
fn ids(dom: &Dom, selector: &str) -> String {
    let found = dom.select(dom.document(), &Selector::parse(selector).unwrap());
    found.iter().filter_map(|&node| dom.attr(node, "id")).collect()
}

#[test]
fn selects_by_structure_and_state() {
    let dom = page(
        "<!doctype html><ul id=u lang=en-GB><li id=a class=X><a id=l href=/></a><li id=b dir=rtl><li id=c class=X></ul>
         <form id=f><fieldset disabled><input id=d></fieldset><input id=k type=checkbox checked>
         <input id=r required placeholder=p><input id=n type=number max=1 value=2></form><x-y id=x></x-y>",
    );
    let cases = [
        ("li:has(> a), li:has(+ .X)", "ab"),
        ("li:nth-child(2 of .X)", "c"),
        ("li:nth-last-child(odd)", "ac"),
        ("#a ~ li", "bc"),
        ("#b ~ *", "c"),
        ("LI:is(.X, :bogus):not(:empty)", "a"),
        (".x", ""),
        ("[class=x i]", "ac"),
        ("li:lang(en):dir(rtl)", "b"),
        (":any-link", "l"),
        ("input:disabled, :checked", "dk"),
        (":invalid", "frn"),
        (":placeholder-shown, :out-of-range", "rn"),
        (":not(:defined)", "x"),
        ("li::before, a:visited", ""),
    ];
    for (selector, expected) in cases {
        assert_eq!(ids(&dom, selector), expected, "{selector}");
    }
}

#[test]
fn scope_is_the_root_of_the_search() {
    let dom = page("<div id=a><div id=b><div id=c>");
    let node = |id| dom.element_by_id(dom.document(), id).unwrap();
    assert_eq!(dom.select(node("a"), &Selector::parse(":scope > div").unwrap()), [node("b")]);
    assert_eq!(dom.closest(node("c"), &Selector::parse(":has(> :scope)").unwrap()), Some(node("b")));
}

#[test]
fn quirks_mode_ignores_the_case_of_classes() {
    assert_eq!(ids(&page("<p id=a class=X>"), ".x"), "a");
}

#[test]
fn bad_selectors_say_why() {
    assert_eq!(
        Selector::parse("a:contains('x')").unwrap_err(),
        SelectorError::UnknownPseudo("contains".into())
    );
    for huge in [":not(".repeat(10_000), "a+".repeat(10_000) + "a"] {
        assert_eq!(Selector::parse(&huge).unwrap_err(), SelectorError::TooLarge);
    }
    for broken in ["", "a >", "#1", "[a=1]", "a,", "svg|a", "a::bogus", ":has(:has(a))"] {
        assert!(Selector::parse(broken).is_err(), "{broken}");
    }
}
