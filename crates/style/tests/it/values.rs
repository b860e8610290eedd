//! Declaration blocks and computed values.

use unbrowser_style::Block;

use crate::Page;

#[test]
fn computed_values_are_absolute() {
    let page = Page::new(
        "<style>:root{--gap:2em; font-size:10px} div{font:bold 2rem/1.5 Arial, serif; color:hsl(0 100% 50%)}
         p{padding:var(--gap) calc(1px + 2px * 3); border:2px solid; padding-inline-end:var(--none, 4px);
           transition:opacity 300ms ease .1s, top 1s; background:#0008 url(a.png)} p::before{content:'x'}</style><div><p id=a>",
    );
    let expected = [
        ("font-size", "20px"),
        ("line-height", "30px"),
        ("font-weight", "700"),
        ("font-family", "Arial, serif"),
        ("padding", "40px 4px 40px 7px"),
        ("border-top", "2px solid rgb(255, 0, 0)"),
        ("background-color", "rgba(0, 0, 0, 0.533)"),
        ("transition-duration", "0.3s, 1s"),
        ("transition-delay", "0.1s, 0s"),
        ("overflow", "visible"),
        ("--gap", "2em"),
        ("bogus", ""),
    ];
    for (property, value) in expected {
        assert_eq!(page.value("a", property), value, "{property}");
    }
    assert_eq!(page.styles.pseudo_value(&page.dom, page.node("a"), "before", "content"), "'x'");
}

#[test]
fn a_block_splits_and_joins_shorthands() {
    let mut block = Block::parse("MARGIN: 0 auto; color: #fff !important; bogus: 1; width: 10; --X: {a;b}");
    assert_eq!(block.to_string(), "margin: 0px auto; color: rgb(255, 255, 255) !important; --X: {a;b};");
    assert_eq!(block.get("margin-left").as_deref(), Some("auto"));
    assert!(block.set("margin-top", "1px", false));
    assert_eq!(block.get("margin").as_deref(), Some("1px auto 0px"));
    assert!(block.set("margin-left", "", false));
    assert_eq!((block.get("margin"), block.get("margin-right").as_deref()), (None, Some("auto")));
    assert!(block.is_important("color") && block.set("color", "red", false) && !block.is_important("color"));
}

#[test]
fn a_value_cannot_add_declarations() {
    let mut block = Block::default();
    for value in ["1px; display: none", "calc(1px", "'open", "NaNpx", "1px !important"] {
        assert!(!block.set("top", value, false), "{value}");
    }
}
