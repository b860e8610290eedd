//! `read`, `document` and the content of `open`.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;
use testkit::{Reply, Server};

use crate::driver::{Driver, assert_mentions};

fn long_article() -> String {
    let prose = "<p>The harbour board met on Tuesday and agreed the plan for the new slipway.</p>".repeat(60);
    format!(
        "<title>Slipway</title><meta name=author content='Ann Example'><article><h1>Slipway</h1>{prose}\
         <h2 id=cost>Cost</h2><p>It costs four million, says <a href=/plan>the estimate</a>.</p>\
         <details><summary>Grants</summary><p>None so far.</p></details></article>"
    )
}

#[test]
fn a_query_or_a_goal_chooses_passages() {
    let mut page = Driver::on(&long_article());
    let answer = page.call("read", json!({ "query": "what does it cost?", "links": false }));
    assert_mentions(&answer, r"## Slipway > Cost (#cost)\n\nIt costs four million, says the estimate.");
    assert!(!answer.to_string().contains("Tuesday"), "{answer}");

    let opened = page.call("open", json!({ "url": page.site.url("/"), "goal": "cost" }));
    assert_mentions(&opened["content"], "four million");
    let opened = page.call("open", json!({ "url": page.site.url("/"), "goal": "zebra" }));
    assert_mentions(&opened["content"], "Tuesday");
}

#[test]
fn a_document_holds_only_the_words_of_the_page() {
    let mut page = Driver::on(&long_article());
    assert_mentions(page.call("read", json!({})), "[collapsed]");
    let record = page.call("document", json!({ "section": "#cost" }));
    assert_eq!(record["author"], "Ann Example");
    assert_eq!(record["links"], json!([{ "text": "the estimate", "url": page.site.url("/plan") }]));
    assert!(record["published"].is_null() && record["escalation"].is_null());
    assert!(record["content"].as_str().unwrap().ends_with("**Grants**\n\nNone so far."), "{record}");
}

#[test]
fn what_cannot_be_read_is_an_error_or_an_escalation() {
    let mut site = Driver::new(Server::routes([
        ("/logo", Reply::new("image/png", b"\x89PNG\0")),
        ("/broken", Reply::new("application/pdf", "%PDF-1.5\nbroken")),
    ]));
    for tool in ["read", "document"] {
        assert_mentions(site.fail(tool, json!({ "url": site.site.url("/logo") })), "image/png");
    }
    assert_mentions(site.fail("read", json!({ "url": site.site.url("/broken") })), "damaged");
    let record = site.call("document", json!({}));
    assert_eq!(record["content"], "");
    assert_mentions(&record["escalation"]["evidence"], "damaged");
}

#[test]
fn a_gzipped_page_is_read_and_never_run() {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed
        .write_all(b"<h1>Tides</h1><script>fetch('/ran')</script><img src=x onerror=fetch('/ran')>")
        .unwrap();
    let mut site = Driver::new(Server::routes([
        ("/", Reply::html("<iframe src=/tides.gz></iframe>")),
        ("/tides.gz", Reply::new("application/gzip", packed.finish().unwrap())),
    ]));
    for path in ["/", "/tides.gz"] {
        assert_mentions(
            site.call("read", json!({ "url": site.site.url(path), "exec_scripts": true })),
            "# Tides",
        );
    }
    assert!(!site.site.targets().contains(&"/ran".to_owned()));
}

#[test]
fn a_frame_that_is_the_page_is_read() {
    let mut site = Driver::new(Server::routes([
        ("/", Reply::html("<frameset><frame src=/real></frameset>")),
        ("/real", Reply::html(long_article())),
    ]));
    assert_mentions(site.call("read", json!({ "url": site.site.url("/"), "query": "cost" })), "four million");
}
