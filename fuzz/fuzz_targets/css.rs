//! Text as a selector, a style sheet and a `style` attribute.

#![no_main]

use dom::{Dom, ParseLimits, Selector};

const PAGE: &str = "<style></style><div id=a class='b c' lang=en><template shadowrootmode=open><slot></slot></template>\
    <p>x<a href=/>y</a><input type=checkbox checked></div><ul><li><li></ul>";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut dom, styles) = (Dom::new(Default::default()), style::Styles::new());
    let document = dom.document();
    dom.parse_html(document, PAGE, ParseLimits::default());
    if let Ok(selector) = Selector::parse(text) {
        dom.select(document, &selector);
    }

    let select = |dom: &Dom, css| dom.select(document, &Selector::parse(css).unwrap());
    dom.set_text(select(&dom, "style")[0], text);
    dom.set_attr(select(&dom, "p")[0], "style", text);
    styles.missing_sheets(&dom);
    for node in select(&dom, "body *") {
        styles.concealment(&dom, node);
        for property in ["display", "width", "color", "margin", "font-size", "--a"] {
            styles.computed_value(&dom, node, property);
        }
    }
});
