//! Each search back end, against a server that answers as the real one is documented to.

use serde_json::{Value, json};
use testkit::{Reply, Server};
use unbrowser_session::{Error, ErrorKind};

use crate::driver::{Driver, assert_mentions};

fn ask(engine: &str, reply: Reply) -> (Result<Value, Error>, testkit::Request) {
    let site = Server::routes([("/search", reply)]);
    let (home, endpoint) = (site.url("/"), site.url("/search"));
    let mut driver = Driver::with(site, |config| {
        (config.brave_url, config.duckduckgo_url) = (endpoint.clone(), endpoint);
        config.brave_api_key = Some("key-1".into());
        config.searxng_url = Some(home);
    });
    let outcome =
        driver.session.call("search", json!({ "query": "tide & time", "count": 1, "engine": engine }));
    (outcome.map(|reply| reply.value), driver.site.last("/search"))
}

fn first_hit() -> Value {
    json!([{ "title": "Tides", "url": "https://example.com/t", "snippet": "High at six", "display_url": "example.com/t" }])
}

#[track_caller]
fn assert_refused(engine: &str, reply: Reply, cause: &str) {
    let error = ask(engine, reply).0.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Blocked, "{error}");
    assert_mentions(error, cause);
}

#[test]
fn brave() {
    let item = json!({ "title": "Tides", "url": "https://example.com/t", "description": "High at six" });
    let (hits, request) = ask("brave", Reply::json(json!({ "web": { "results": [item] } }).to_string()));
    assert_eq!(hits.unwrap(), first_hit());
    assert_eq!(request.header("x-subscription-token"), Some("key-1"));
    assert_mentions(request.query(), "q=tide+%26+time&count=1");

    assert_eq!(ask("brave", Reply::json(r#"{"type":"search"}"#)).0.unwrap(), json!([]));
    let bad_key = r#"{"type":"ErrorResponse","error":{"status":422,"code":"SUBSCRIPTION_TOKEN_INVALID","detail":"No."}}"#;
    assert_refused("brave", Reply::json(bad_key).with_status(422), "BRAVE_API_KEY");
    assert_refused("brave", Reply::status(429).header("x-ratelimit-reset", "1, 86400"), "in 1 s");
    for (limit, words) in [("1, 2000", "monthly quota is spent, and renews within 2 d"), ("50, 0", "in 1 s")]
    {
        let spent =
            Reply::status(429).header("x-ratelimit-limit", limit).header("x-ratelimit-remaining", "0, 0");
        assert_refused("brave", spent.header("x-ratelimit-reset", "1, 90000"), words);
    }
}

#[test]
fn searxng() {
    let item = json!({ "title": "Tides", "url": "https://example.com/t", "content": "High at six" });
    let (hits, request) = ask("searxng", Reply::json(json!({ "results": [item, item] }).to_string()));
    assert_eq!(hits.unwrap(), first_hit());
    assert_mentions(request.query(), "format=json");

    assert_eq!(
        ask("searxng", Reply::json(r#"{"results":[],"unresponsive_engines":[]}"#)).0.unwrap(),
        json!([])
    );
    assert_refused(
        "searxng",
        Reply::json(r#"{"results":[],"unresponsive_engines":[["a","CAPTCHA"]]}"#),
        "CAPTCHA",
    );
    assert_refused("searxng", Reply::status(403), "search.formats");
    assert_refused("searxng", Reply::status(429), "rate limit");
}

#[test]
fn duckduckgo() {
    let page = r#"<div id=links><div class="web-result result--ad"><h2><a href="https://example.com/ad">Ad</a></h2></div>
        <div class=web-result><h2><a href="/l/?uddg=https%3A%2F%2Fexample.com%2Ft&rut=1">Tides</a></h2>
        <a class=result__snippet><b>High</b> at six</a></div></div>"#;
    let (hits, request) = ask("duckduckgo", Reply::html(page));
    assert_eq!(hits.unwrap(), first_hit());
    assert_eq!(request.body_text(), "q=tide+%26+time");

    assert_eq!(
        ask("ddg", Reply::html("<div id=links><div class=no-results>None</div></div>")).0.unwrap(),
        json!([])
    );
    assert_refused("ddg", Reply::html("<form id=challenge-form></form>"), "bot check");
    assert_refused("ddg", Reply::html("<div class=anomaly-modal__mask></div>").with_status(202), "bot check");
    assert_mentions(ask("ddg", Reply::html("")).0.unwrap_err(), "not a page of results");
}
