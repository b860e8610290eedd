//! Captures and the records in them.

use serde_json::json;

use super::*;
use crate::shared::testing::to_json;

pub fn capture(path: &str, content_type: &str, body: &str) -> Option<Capture> {
    let url = format!("https://site.test{path}").parse().unwrap();
    let exchange = Exchange {
        url: &url,
        method: "GET",
        status: 200,
        content_type,
        body: body.as_bytes(),
        captured_at_ms: 0,
    };
    Capture::new(1, "nav_1", exchange)
}

#[test]
fn only_data_is_captured() {
    let kind =
        |path, content_type, body| capture(path, content_type, body).map(|capture| capture.summary.kind);
    assert_eq!(kind("/graphql", "application/json", "{}"), Some(CaptureKind::GraphQl));
    assert_eq!(kind("/a", "text/plain", ")]}',\n[1]"), Some(CaptureKind::JsonLikely));
    assert_eq!(kind("/a", "text/html", "<p>"), None);
}

#[test]
fn records_are_found_beyond_the_preview_and_ranked_by_the_query() {
    let body = json!({"pad": "é".repeat(200_000), "a b": {"items": [
        {"name": "Nut", "author": {"name": "Ann"}}, {"name": "Bolt", "price": 2.5, "url": "/b"}, {"id": 3, "qty": 4}]}});
    let capture = capture("/api", "application/json", &body.to_string()).unwrap();
    assert!(
        capture.summary.body_truncated
            && to_json(&capture)["body_preview"].as_str().unwrap().len() <= 256 << 10
    );
    let found = to_json(network_extract(&[&capture], Some("bolts"), &[], 10));
    let best = &found["objects"][0];
    assert_eq!((&found["object_count"], &best["url"]), (&json!(4), &json!("https://site.test/b")));
    assert_eq!(
        (&best["provenance"][0]["path"], &best["fields"]["price"]),
        (&json!("$[\"a b\"].items[1]"), &json!(2.5))
    );
}

#[test]
fn a_broken_body_is_an_error() {
    let found = network_extract(&[&capture("/api", "application/json", "{oops").unwrap()], None, &[], 10);
    assert!(found.objects.is_empty() && found.errors[0].error.starts_with("not valid JSON"));
}
