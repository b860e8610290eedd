//! Which encoding a document is read in.

use unbrowser_dom::{Url, decode_html, decode_xml};

fn html_encoding(bytes: &[u8], header: Option<&str>) -> &'static str {
    decode_html(bytes, header, &Url::parse("http://site.test/").unwrap()).1.name()
}

#[test]
fn the_mark_beats_the_header_which_beats_the_meta() {
    assert_eq!(html_encoding(b"\xEF\xBB\xBF<meta charset=gbk>", Some("latin1")), "UTF-8");
    assert_eq!(html_encoding(b"<meta charset=gbk>", Some("latin1")), "windows-1252");
    assert_eq!(html_encoding(b"<meta charset=gbk>", Some("no such label")), "GBK");
}

#[test]
fn only_a_real_meta_counts() {
    assert_eq!(
        html_encoding(b"<META HTTP-EQUIV=content-type CONTENT='text/html; charset=euc-kr'>", None),
        "EUC-KR"
    );
    assert_eq!(html_encoding(b"<meta charset=utf-16>", None), "UTF-8");
    let decoys =
        b"<!-- <meta charset=gbk> --><script>'<meta charset=gbk>'</script><meta content='charset=gbk'>";
    assert_eq!(html_encoding(decoys, None), "windows-1252");
}

#[test]
fn a_late_meta_counts_while_in_the_head() {
    let padding = "<link rel=x>".repeat(200);
    assert_eq!(html_encoding(format!("{padding}<meta charset=gbk>").as_bytes(), None), "GBK");
    assert_eq!(html_encoding(format!("<body>{padding}<meta charset=gbk>").as_bytes(), None), "windows-1252");
}

#[test]
fn unlabelled_bytes_are_judged_by_their_content() {
    assert_eq!(html_encoding("<p>café".as_bytes(), None), "UTF-8");
    assert_eq!(html_encoding(b"<p>un caf\xe9 au lait", None), "windows-1252");
}

#[test]
fn xml_follows_its_declaration() {
    assert!(
        decode_xml(b"<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>", None).0.ends_with("<a>é</a>")
    );
}

#[test]
fn the_body_begins_without_its_tag() {
    let page = |start| format!("<head>{start}<link href={}><meta charset=iso-8859-5>", "x".repeat(1200));
    assert_eq!(html_encoding(page("<title>a</title>").as_bytes(), None), "ISO-8859-5");
    assert_eq!(html_encoding(page("<div></div>").as_bytes(), None), "windows-1252");
}
