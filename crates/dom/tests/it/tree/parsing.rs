//! Parsing and serialising, and the limits on both.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use unbrowser_dom::{Cutoff, DocumentParser, Dom, FragmentOptions, ParseLimits, Parsed, RefCounter, Url};

use super::{body, by_id, parse};

fn parse_within(html: &str, limits: ParseLimits) -> (Dom, Parsed) {
    let mut dom = Dom::new(RefCounter::default());
    let parsed = dom.parse_html(dom.document(), html, limits);
    (dom, parsed)
}

fn parse_xml(xml: &str) -> (Dom, Parsed) {
    let mut dom = Dom::new(RefCounter::default());
    let parsed = dom.parse_xml(dom.document(), xml, ParseLimits::default());
    (dom, parsed)
}

fn depth(dom: &Dom) -> usize {
    dom.descendants(dom.document()).map(|node| dom.ancestors(node).count()).max().unwrap()
}

#[test]
fn misnested_markup_is_repaired_as_the_standard_says() {
    for (source, tree) in [
        ("<b>1<p>2</b>3</p>", "<b>1</b><p><b>2</b>3</p>"),
        ("<table>a<tr><td>b</table>", "a<table><tbody><tr><td>b</td></tr></tbody></table>"),
        ("<body><template><td>x</template>", "<template><td>x</td></template>"),
        ("<body><noscript><p>x</noscript>", "<noscript><p>x</p></noscript>"),
        ("<p title='\"<'>a&nbsp;&lt;\r\n<br>", "<p title=\"&quot;&lt;\">a&nbsp;&lt;\n<br></p>"),
    ] {
        let dom = parse(source);
        assert_eq!(dom.inner_html(body(&dom)), tree);
    }
}

#[test]
fn deep_nesting_is_flattened_and_nothing_is_lost() {
    let dom = parse(&format!(
        "<main>{}<a>Bottom</a>{}</main><p id=after>",
        "<div>".repeat(3000),
        "</div>".repeat(3000)
    ));
    assert_eq!(dom.descendants(dom.document()).filter(|&node| dom.tag(node) == "div").count(), 3000);
    assert_eq!(depth(&dom), 514);
    assert!(dom.inner_html(body(&dom)).contains("<a>Bottom</a>"));
    assert_eq!(dom.parent(by_id(&dom, "after")), Some(body(&dom)));
}

#[test]
fn every_kind_of_nesting_is_bounded() {
    for tags in ["<b>", "<table><tr><td>", "<svg><g>", "<ul><li>", "<table><div>", "<a><div>"] {
        assert!(depth(&parse(&tags.repeat(1200))) < 530, "{tags}");
    }
    assert!(depth(&parse_xml(&"<a>".repeat(3000)).0) < 530);
}

#[test]
fn a_tag_keeps_only_so_many_attributes() {
    let attributes: String = (0..40_000).map(|number| format!(" a{number}='>'")).collect();
    let (dom, parsed) = parse_within(&format!("<p id=p{attributes}>Text"), ParseLimits::default());
    assert_eq!(parsed.cut_short, Some(Cutoff::Attributes));
    assert!(dom.attrs(by_id(&dom, "p")).len() < 10_000);
    assert_eq!(dom.text_content(body(&dom)), "Text");
}

#[test]
fn one_huge_attribute_is_kept_whole() {
    let value = "a b <c ".repeat(30_000);
    let (dom, parsed) = parse_within(&format!("<p id=p title='{value}'>"), ParseLimits::default());
    assert_eq!((parsed.cut_short, dom.attr(by_id(&dom, "p"), "title")), (None, Some(&*value)));
}

#[test]
fn copies_of_a_formatting_element_cannot_blow_up() {
    let source = format!("<p><b title={}></p>{}", "x".repeat(1 << 20), "<p>x</p>".repeat(10_000));
    let (dom, parsed) = parse_within(&source, ParseLimits::default());
    assert_eq!((parsed.cut_short, dom.node_count() < 1000), (Some(Cutoff::Nodes), true));
}

#[test]
fn the_node_limit_and_the_deadline_are_reported() {
    let (dom, parsed) =
        parse_within(&"<p>x".repeat(1000), ParseLimits { max_nodes: 100, ..Default::default() });
    assert_eq!((parsed.cut_short, dom.node_count()), (Some(Cutoff::Nodes), 101));
    let (_, parsed) = parse_within("<p>x", ParseLimits { deadline: Instant::now(), ..Default::default() });
    assert_eq!(parsed.cut_short, Some(Cutoff::Deadline));
}

#[test]
fn written_text_goes_in_at_the_running_script() {
    let dom = Rc::new(RefCell::new(Dom::new(RefCounter::default())));
    let document = dom.borrow().document();
    let parser = DocumentParser::new(dom.clone(), document, ParseLimits::default(), None);
    parser.write("<p>a<script></script>e");
    parser.next_script().unwrap();
    parser.enter_script();
    parser.write("b<script></script>d");
    parser.next_script().unwrap();
    parser.enter_script();
    parser.write("c");
    parser.leave_script();
    parser.leave_script();
    assert_eq!(parser.next_script(), None);
    parser.finish();
    assert_eq!(dom.borrow().text_content(document), "abcde");
}

#[test]
fn a_fragment_is_parsed_in_its_context() {
    let mut dom = parse("<table><tr id=row></table>");
    let row = by_id(&dom, "row");
    let (fragment, _) = dom.parse_fragment(row, row, "<td>1<td>2", FragmentOptions::default()).unwrap();
    assert_eq!(dom.inner_html(fragment), "<td>1</td><td>2</td>");
}

#[test]
fn xml_keeps_its_namespaces_and_round_trips() {
    let source = r#"<feed xmlns:m="urn:m"><m:Title m:lang="en">a &amp; b</m:Title><link/></feed>"#;
    let (dom, parsed) = parse_xml(&format!("<?xml version='1.0'?>\n{source}"));
    assert_eq!((parsed.malformed, &*dom.outer_html(dom.document())), (None, source));
}

#[test]
fn malformed_xml_is_reported_and_still_readable() {
    let (dom, parsed) = parse_xml("<a><b>one</a><c>two</c>");
    assert!(parsed.malformed.is_some());
    assert_eq!(dom.text_content(dom.document()), "onetwo");
}

#[test]
fn xml_entities_expand_outside_cdata() {
    let (dom, parsed) = parse_xml(
        "<!DOCTYPE a [ <!-- ] --> <!ENTITY x '<b>&y;</b>'> <!ENTITY y \"]>\"> ]><a>&x;<![CDATA[&x;]]></a>",
    );
    assert_eq!((parsed.malformed, &*dom.text_content(dom.document())), (None, "]>&x;"));
}

#[test]
fn xml_entities_cannot_blow_up() {
    let levels: String =
        (1..30).map(|level| format!("<!ENTITY e{level} '&e{0};&e{0};&e{0};'>", level - 1)).collect();
    let (dom, _) = parse_xml(&format!("<!DOCTYPE a [<!ENTITY e0 'x'>{levels}]><a>&e29;</a>"));
    assert!(dom.text_content(dom.document()).len() < 1000);
}

#[test]
fn urls_follow_the_base_element_and_the_encoding() {
    let mut dom = parse("<base id=base href='/docs/'><a id=a></a>");
    let (document, link) = (dom.document(), by_id(&dom, "a"));
    dom.info_mut(document).url = Url::parse("http://site.test/x/y").unwrap();
    dom.info_mut(document).encoding = unbrowser_dom::Encoding::for_label(b"latin1").unwrap();
    assert_eq!(
        dom.resolve_url(link, "é?é日").unwrap().as_str(),
        "http://site.test/docs/%C3%A9?%E9%26%2326085%3B"
    );
    dom.remove(by_id(&dom, "base"));
    assert_eq!(dom.base_url(document).as_str(), "http://site.test/x/y");
}
