//! XPath expressions.

use unbrowser_dom::xpath::XPath;

use super::parse;

#[test]
fn expressions_give_what_the_standard_says() {
    let dom = parse("<ul id=u><li>1<li hx-on:click=x>2<li>3</ul><p> a  b </p>");
    for (source, expected) in [
        ("count(//li)", "3"),
        ("//LI[last()]", "3"),
        (".//*[@*[starts-with(name(), 'hx-on:')]]", "2"),
        ("//li[3]/preceding-sibling::li[1]", "2"),
        ("(//p | //li)[1]", "1"),
        ("sum(id('u')/*) div -4 + 2 * 3", "4.5"),
        ("//li > 2 and not(//li = 4)", "true"),
        ("concat(normalize-space(//p), substring('12345', 1.5, 2.6), 1 div 0)", "a b234Infinity"),
        ("name(//li/@*/..)", "li"),
    ] {
        let value = XPath::parse(source, &mut |_| None).unwrap().evaluate(&dom, dom.document()).unwrap();
        assert_eq!(value.string(&dom), expected, "{source}");
    }
}

#[test]
fn bad_expressions_are_refused() {
    let error = |source: &str| XPath::parse(source, &mut |_| None).err().map(|error| error.name);
    assert_eq!(error("//x:a"), Some("NamespaceError"));
    for source in ["", "//", "a[", "nothing()", "count()", "'a", &"(".repeat(10_000)] {
        assert_eq!(error(source), Some("SyntaxError"), "{source}");
    }
}
