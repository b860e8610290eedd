//! Display, concealment and white space.

use unbrowser_style::Concealment::{Invisible, NoBox, OffScreen, Shown, Transparent};
use unbrowser_style::Display;

use crate::Page;

#[test]
fn hiding_tricks_are_told_from_ordinary_layout() {
    let cases = [
        ("display:none", NoBox),
        ("DISPLAY: NONE", NoBox),
        ("--d:none; display:var(--d)", NoBox),
        ("display:none; display:-ms-flexbox", NoBox),
        ("visibility:hidden", Invisible),
        ("opacity:0", Transparent),
        ("opacity:0; animation:fade 1s forwards", Shown),
        ("position:absolute; left:-9999px", OffScreen),
        ("position:absolute; top:-100em", OffScreen),
        ("position:relative; left:-1200px", Shown),
        ("position:fixed; left:-100%", OffScreen),
        ("position:fixed; transform:translateX(100%)", OffScreen),
        ("transform:translateX(-100%)", Shown),
        ("transform:scale(0)", OffScreen),
        ("transform:translateZ(0)", Shown),
        ("text-indent:-9999px", OffScreen),
        ("position:absolute; clip:rect(0 0 0 0)", OffScreen),
        ("position:absolute; clip:rect(1px,1px,1px,1px); clip:auto", Shown),
        ("clip-path:inset(50%)", OffScreen),
        ("width:1px; height:1px; overflow:hidden", OffScreen),
        ("max-height:0; overflow:hidden", OffScreen),
        ("height:0", Shown),
        ("height:0; padding-bottom:56%; overflow:hidden", Shown),
        ("width:0; flex:1; overflow:hidden", Shown),
        ("font-size:0", OffScreen),
    ];
    for (declarations, expected) in cases {
        let page = Page::new(&format!("<style>.a{{{declarations}}}</style><div id=a class=a>text</div>"));
        assert_eq!(page.concealment("a"), expected, "{declarations}");
    }
}

#[test]
fn defaults_hide_until_an_author_says_otherwise() {
    let page = Page::new(
        "<style>.on, input {display:block}</style><p id=a hidden></p><p id=b hidden class=on></p><dialog id=c></dialog>
         <dialog id=d open></dialog><input id=e type=HIDDEN><noscript id=f></noscript><p id=g hidden=until-found>",
    );
    let found = ["a", "b", "c", "d", "e", "f", "g"].map(|id| page.concealment(id));
    assert_eq!(found, [NoBox, Shown, NoBox, Shown, NoBox, Shown, Shown]);
}

#[test]
fn visibility_and_white_space_are_inherited() {
    let page = Page::new(
        "<pre style='visibility:hidden'><b id=a><i id=b style='visibility:visible;white-space:normal'>",
    );
    assert_eq!(["a", "b"].map(|id| page.concealment(id)), [Invisible, Shown]);
    assert_eq!(
        ["a", "b"].map(|id| page.styles.preserves_whitespace(&page.dom, page.node(id))),
        [true, false]
    );
}

#[test]
fn flex_items_and_floats_are_blocks() {
    let page = Page::new(
        "<p style='display:flex'><slot><a id=a></a></slot></p><a id=b style='float:left'></a><a id=c></a>",
    );
    let found = ["a", "b", "c"].map(|id| page.styles.display(&page.dom, page.node(id)));
    assert_eq!(found, [Display::Block, Display::Block, Display::Inline]);
    assert_eq!(page.value("a", "display"), "block");
}

#[test]
fn a_line_through_text_reaches_descendants() {
    let page = Page::new(
        "<style>.was{text-decoration:red line-through} .plain{text-decoration:none}</style>
         <p class=was><b id=a class=plain></b><button id=b></button></p><del id=c></del><s id=d class=plain></s>",
    );
    let struck = ["a", "b", "c", "d"].map(|id| page.styles.is_struck_through(&page.dom, page.node(id)));
    assert_eq!(struck, [true, false, true, false]);
}

#[test]
fn an_animation_that_fills_forwards_has_ended() {
    let page = Page::new(
        "<style>@keyframes out{to{opacity:0}} @keyframes in{from{visibility:hidden} 50%,100%{visibility:visible}}</style>
         <p id=a style='animation:out .3s both'><p id=b style='animation:out 1s 5s forwards'><p id=c style='animation:out 1s'>
         <p id=d style='visibility:hidden;animation:in 9s forwards'><p id=e style='animation:in 1s reverse forwards'>",
    );
    assert_eq!(
        ["a", "b", "c", "d", "e"].map(|id| page.concealment(id)),
        [Transparent, Shown, Shown, Shown, Invisible]
    );
}
