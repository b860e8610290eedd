//! HTML and XML through every reading tool, then through layout and every default action.

#![no_main]

use dom::{Dom, NodeId, ParseLimits, Selector};
use reader::{
    Page, blockmap, cards, content, data, find, markdown, model, query, routes, signals, snapshot, table,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let url = url::Url::parse("http://site.test/a/b?q=1").unwrap();
    let (source, encoding) = dom::decode_html(bytes, None, &url);
    let (mut dom, styles) = (Dom::new(Default::default()), style::Styles::new());
    let (document, is_html) = (dom.document(), !source.starts_with("<?xml"));
    let info = dom.info_mut(document);
    (info.url, info.encoding, info.is_html) = (url, encoding, is_html);
    let parse = if is_html { Dom::parse_html } else { Dom::parse_xml };
    parse(&mut dom, document, &source, ParseLimits::default());
    reader::text::splice_streamed(&mut dom, document);

    read(&Page::new(&dom, &styles, document).including_hidden(bytes.len().is_multiple_of(4)), &source);
    dom.inner_html(document);
    for node in dom.select(document, &Selector::parse("*").unwrap()).into_iter().take(50) {
        measure(&mut styles.layout(&dom), document, node);
        let _ = dom.enter_text(node, "1");
        dom.activate(node);
    }
});

fn measure(layout: &mut style::Layout, document: NodeId, element: NodeId) {
    let centre = layout.client_rect(element).unwrap_or_default().centre();
    layout.elements_at(document, centre);
}

fn read(page: &Page, source: &str) {
    let map = blockmap::blockmap(page);
    map.outline();
    signals::shell(page, &map.density, signals::Load { status: 200, scripts: signals::Scripts::NotRun });
    signals::challenge(page, signals::Served { status: 403, header: &|_| None, source });

    content::main_text(page);
    content::clean_text(page, Some(page.body()));
    for (full, outline, section) in
        [(false, false, None), (true, true, None), (true, false, Some("1".into()))]
    {
        let _ = markdown::reading(page, &markdown::Request { full, outline, section, ..Default::default() });
    }
    let _ = markdown::reading(page, &markdown::Request { query: Some("a s".into()), ..Default::default() });
    reader::metadata::Metadata::of(page);
    for interactive in [false, true] {
        snapshot::snapshot(page, snapshot::SnapshotOptions { root: None, interactive });
    }

    let search = find::Search { text: "s", within: None, exact: false };
    query::query_debug(page, "*", 50, false);
    find::query_text(page, search, 20);
    find::find_text(page, search, 20, 5);
    find::text_around_match(page, search, 5);
    find::target_by_text(page, "s");

    data::extract(page, None);
    table::extract_table(page, None);
    cards::extract_cards(page, cards::CardOptions { selector: None, kind: None, limit: 50 });
    routes::route_discover(page, Some("s"), 30);
    model::page_model(page, &[], Vec::new(), model::ModelOptions { goal: Some("s"), types: &[], limit: 50 });
}
