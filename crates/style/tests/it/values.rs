//! Declaration blocks and computed values.

use unbrowser_style::Declarations;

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
    assert_eq!(page.styles.pseudo_value(&page.dom, page.node("a"), "before", "content"), "\"x\"");
}

#[test]
fn a_block_splits_and_joins_shorthands() {
    let mut block =
        Declarations::parse("MARGIN: 0 auto; color: #fff !important; bogus: 1; width: 10; --X: {a;b}");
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
    let mut block = Declarations::default();
    for value in ["1px; display: none", "calc(1px; display: none", "'open", "NaNpx", "1px !important"] {
        assert!(!block.set("top", value, false), "{value}");
    }
}

#[test]
fn values_are_judged_and_written_back_as_chromium_does() {
    let cases = [
        ("color", "TEAL", Some("teal")),
        ("color", "banana", None),
        ("width", "calc(1px + 2%)", Some("calc(1px + 2%)")),
        ("width", "-1px", None),
        ("width", "calc(1s)", None),
        ("opacity", ".50", Some("0.5")),
        ("transform", "translateX(NaNpx)", None),
        ("border", "red SOLID 0", Some("0px solid red")),
        ("box-shadow", "inset 0 1px #000,0 0 2px red", Some("rgb(0, 0, 0) 0px 1px inset, red 0px 0px 2px")),
        ("background-image", "url(a.png)", Some("url(\"a.png\")")),
        ("font-family", "'Arial', Times New Roman", Some("Arial, \"Times New Roman\"")),
        ("flex", "2", Some("2 1 0%")),
        ("margin", "1px 2px 3px 4px 5px", None),
        ("display", "-ms-flexbox", None),
    ];
    for (name, value, expected) in cases {
        assert_eq!(
            Declarations::parse(&format!("{name}:{value}")).get(name).as_deref(),
            expected,
            "{name}: {value}"
        );
    }
}

#[test]
fn every_longhand_takes_its_initial_value() {
    let page = Page::new("<p id=a hidden>");
    for property in unbrowser_style::Property::all().iter().filter(|property| property.is_longhand()) {
        let value = page.value("a", property.name);
        assert!(
            value.is_empty() || Declarations::default().set(property.name, &value, false),
            "{}: {value}",
            property.name
        );
    }
}

#[test]
fn shorthands_reach_the_cascade_and_invalid_values_do_not() {
    let page = Page::new(
        "<style>@property --size{syntax:'<length>';inherits:false;initial-value:1in}
         p{width:5px;width:-moz-available;grid-template:'a b' 9px 'c c'/1fr 2fr;grid-area:main;--size:2em;
           background:url(x.png) right 3px top/cover no-repeat red} button{all:unset}</style><p id=a hidden><button id=b>",
    );
    let expected = [
        ("a", "width", "5px"),
        ("a", "grid-template-rows", "9px auto"),
        ("a", "grid-column-end", "main"),
        ("a", "background-position-x", "right 3px"),
        ("a", "background-image", "url(\"http://site.test/x.png\")"),
        ("a", "--size", "32px"),
        ("b", "--size", "96px"),
        ("b", "display", "inline"),
    ];
    for (id, property, value) in expected {
        assert_eq!(page.value(id, property), value, "{property}");
    }
}
