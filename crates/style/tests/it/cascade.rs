//! Which rule wins.

use std::rc::Rc;

use unbrowser_style::Concealment::{NoBox, Shown};
use unbrowser_style::Sheet;

use crate::{Page, url};

const MARKUP: &str =
    r#"<main class="outer md:wide"><p></p><p id=a class="x y" data-k=v style="order:1"></p></main>"#;

#[test]
fn the_right_rule_hides() {
    let hiding = [
        "#a{display:none} .x.y{display:block}",
        ".x{display:none!important} #a{display:block}",
        "p{display:none} @layer l{#a{display:block}}",
        "@layer a,b; @layer b{p{display:none}} @layer a{#a{display:block}}",
        "@layer a{p{display:none!important}} #a{display:block!important}",
        "@layer a{p{display:none} @layer b{#a{display:block}}}",
        ".outer{color:red; > .x{display:none}}",
        ".x{&.y{@media (width >= 48rem){display:none}}}",
        "@scope (.outer){p{display:none}}",
        "@media screen and (min-width:1000px),print{p{display:none}}",
        "@media not all and (max-width:63.99em){p{display:none}}",
        "@supports (display:grid) and (not (display:bogus)){p{display:none}}",
        r".md\:wide>:last-child{display:none}",
        r".\78 {display:none}",
        ":where(.outer) :is(.x){display:none}",
        "main p+[data-k=v]{display:none}",
        "p~p{display:none}",
        "main:has(.y) p{display:none}",
        r#"a{background:url(x;}'/*);content:"}"}/* } */p/**/{display:/**/none}"#,
        "<!-- @charset 'x'; @font-face{a:b} p{*zoom:1;display:none",
    ];
    let showing = [
        "@media (max-width:700px){p{display:none}}",
        "@media (prefers-color-scheme:dark),print{p{display:none}}",
        "@media not (bogus){p{display:none}}",
        "p,:bogus{display:none}",
        "p::before,p:hover,.x p{display:none}",
        "@keyframes k{p{display:none}}",
        "p{display:none} .x{display:revert}",
    ];
    for (sheets, expected) in [(&hiding[..], NoBox), (&showing[..], Shown)] {
        for sheet in sheets {
            assert_eq!(
                Page::new(&format!("<style>{sheet}</style>{MARKUP}")).concealment("a"),
                expected,
                "{sheet}"
            );
        }
    }
}

#[test]
fn inline_style_yields_only_to_importance() {
    assert_eq!(Page::new(&format!("<style>#a{{order:2}}</style>{MARKUP}")).value("a", "order"), "1");
    assert_eq!(Page::new(&format!("<style>p{{order:2!important}}</style>{MARKUP}")).value("a", "order"), "2");
}

#[test]
fn linked_sheets_are_asked_for_until_their_imports_end() {
    let page = Page::new(
        "<link rel=stylesheet href=a.css><link rel=stylesheet href=print.css media=print>
         <link rel='alternate stylesheet' href=other.css><p id=a>",
    );
    assert_eq!(page.styles.missing_sheets(&page.dom), [url("a.css")]);
    assert_eq!(page.concealment("a"), Shown);
    page.styles.provide(
        url("a.css"),
        Some("@import 'a.css'; @import url(sub/b.css) layer(b); @import 'c.css' print;"),
    );
    assert_eq!(page.styles.missing_sheets(&page.dom), [url("sub/b.css")]);
    page.styles.provide(url("sub/b.css"), Some("@import '../a.css'; p{display:none}"));
    assert_eq!(page.styles.missing_sheets(&page.dom), []);
    assert_eq!(page.concealment("a"), NoBox);
}

#[test]
fn shadow_trees_have_their_own_rules() {
    let page = Page::new(
        "<style>p{order:1} #host{z-index:1} ::part(tab){order:5}</style><div id=host><template shadowrootmode=open>
         <style>:host{order:2;z-index:2} :host>i{order:3} ::slotted(b){order:4}</style>
         <p id=inner></p><i id=child></i><u id=part part=tab></u><slot></slot></template><b id=slotted></b></div>",
    );
    assert_eq!(
        ["inner", "host", "child", "slotted", "part"].map(|id| page.value(id, "order")),
        ["0", "2", "3", "4", "5"]
    );
    assert_eq!(page.value("host", "z-index"), "1");
}

#[test]
fn results_follow_mutations_and_edits() {
    let mut page = Page::new("<style id=s>.shut p{display:none}</style><div id=d><p id=a></p></div>");
    assert_eq!(page.concealment("a"), Shown);
    page.dom.set_attr(page.node("d"), "class", "shut");
    assert_eq!(page.concealment("a"), NoBox);
    page.dom.set_text(page.node("s"), "");
    assert_eq!(page.concealment("a"), Shown);

    let sheet = Rc::new(Sheet::parse("", url("")));
    page.styles.adopt(page.dom.document(), vec![sheet.clone()]);
    assert_eq!(page.concealment("a"), Shown);
    sheet.insert(None, "p{display:none}", None).unwrap();
    page.styles.sheet_edited(&sheet);
    assert_eq!(page.concealment("a"), NoBox);
}

#[test]
fn runaway_sheets_are_bounded() {
    let doubling: String = (1..60).map(|n| format!("--v{n}:var(--v{0}) var(--v{0});", n - 1)).collect();
    let sheets = [
        "p{".repeat(50_000),
        "& & & &{".repeat(15) + "display:none",
        "@media (".repeat(20_000),
        format!("p{{--v0:x;{doubling}display:var(--v59)}}"),
        "p{--a:var(--b);--b:var(--a) var(--a);display:var(--a)}".to_owned(),
        format!("p{{height:{}}}", "calc(".repeat(20_000)),
    ];
    for sheet in sheets {
        assert_eq!(Page::new(&format!("<style>{sheet}</style><p id=a>")).concealment("a"), Shown);
    }
}

#[test]
fn elements_with_the_same_names_may_still_differ() {
    let page = Page::new(
        "<style>b:nth-child(2) { display: none }</style>\
        <div style=''><p id=a></p></div><div style='visibility: hidden'><p id=b></p></div>\
        <p><b id=c></b><b id=d></b></p><i id=e style=''></i><i id=f style='display: none'></i>\
        <span id=g></span>\
        <span id=h><template shadowrootmode=open><style>:host { display: none }</style></template></span>",
    );
    for (shown, hidden) in [("a", "b"), ("c", "d"), ("e", "f"), ("g", "h")] {
        assert_eq!(page.concealment(shown), Shown, "{shown}");
        assert_ne!(page.concealment(hidden), Shown, "{hidden}");
    }
}

#[test]
fn a_sheet_past_the_pages_limit_is_left_out_and_a_replaced_one_makes_room() {
    let page = Page::new("<link rel=stylesheet href=a><link rel=stylesheet href=b><p id=p>");
    // A rule is counted for each brace, so each weighs over half of the limit and is still quick to parse.
    let heavy = |rule: &str| format!("/*{}*/ p {{ {rule} }}", "{".repeat(700_000));
    page.styles.provide(url("a"), Some(&heavy("order: 1")));
    page.styles.provide(url("a"), Some(&heavy("order: 2")));
    assert!(!page.styles.has_left_sheets_out());
    page.styles.provide(url("b"), Some(&heavy("order: 3")));
    assert!(page.styles.has_left_sheets_out());
    assert_eq!(page.value("p", "order"), "2");
}
