//! Redirects, and what a request says about its source.

use testkit::{Reply, Server};
use unbrowser_net::{ErrorKind, Redirect, ReferrerPolicy};

use crate::{assert_fails, client, navigation, page, url};

/// `/302?LOCATION` redirects with that status; any other path answers.
fn redirector() -> Server {
    Server::start(|request| match request.path()[1..].parse() {
        Ok(status) => Reply::redirect(status, request.query()),
        Err(_) => Reply::html("landed"),
    })
}

#[test]
fn only_307_and_308_repeat_a_post() {
    let server = redirector();
    for (status, method, body) in
        [(301, "GET", ""), (302, "GET", ""), (303, "GET", ""), (307, "POST", "a=1"), (308, "POST", "a=1")]
    {
        let request =
            navigation(&server.url(&format!("/{status}?/end#top"))).posting("text/plain", "a=1").unwrap();
        let response = client().fetch(request).unwrap();
        let last = server.last("/end");
        assert_eq!((&*last.method, &*last.body_text()), (method, body), "{status}");
        assert_eq!(last.header("content-type").is_some(), method == "POST");
        assert_eq!(response.url.as_str(), server.url("/end#top"));
        assert!(response.redirected && response.method == method);
    }
}

#[test]
fn a_loop_ends_at_the_limit() {
    let server = Server::start(|_| Reply::redirect(302, "/again"));
    assert_fails(
        client().fetch(navigation(&server.url("/"))),
        ErrorKind::TooManyRedirects,
        "--max-redirects",
    );
    assert_eq!(server.requests().len(), 21);
}

#[test]
fn a_redirect_cannot_leave_http() {
    let server = redirector();
    for target in ["about:blank", "data:text/html,x"] {
        let result = client().fetch(navigation(&server.url(&format!("/302?{target}"))));
        assert_fails(result, ErrorKind::InvalidUrl, "only http and https");
    }
}

#[test]
fn a_manual_redirect_is_the_response() {
    let server = redirector();
    let mut request = navigation(&server.url("/302?/end"));
    request.redirect = Redirect::Manual;
    assert_eq!(client().fetch(request).unwrap().status, 302);
}

#[test]
fn the_users_headers_stay_with_the_origin_named() {
    let server = redirector();
    let mut request = navigation(&server.url(&format!("/302?/301?{}", server.other_url("/end"))));
    request.set_header("X-Api-Key", "secret").unwrap();
    request.set_header("Accept-Language", "de").unwrap();
    client().fetch(request).unwrap();
    assert_eq!(server.last("/301").header("x-api-key"), Some("secret"));
    let last = server.last("/end");
    assert_eq!((last.header("x-api-key"), last.header("accept-language")), (None, Some("de")));
    assert!(last.header("user-agent").unwrap().starts_with("Mozilla/5.0 (compatible; unbrowser/"));
}

#[test]
fn another_origin_learns_only_the_referrers_origin() {
    let server = redirector();
    let source = page(&server.url("/form?q=1#part"));
    let target = server.url(&format!("/307?{}", server.other_url("/end")));
    client().fetch(navigation(&target).initiated_by(source).posting("text/plain", "").unwrap()).unwrap();
    let (first, last) = (server.last("/307"), server.last("/end"));
    assert_eq!(first.header("referer"), Some(&*server.url("/form?q=1")));
    assert_eq!(first.header("content-length"), Some("0"));
    assert_eq!(last.header("referer"), Some(&*server.url("/")));
    assert_eq!(last.header("origin"), Some(&*server.url("")));
    assert_eq!(last.header("sec-fetch-site"), Some("cross-site"));
}

#[test]
fn referrer_policies() {
    const WHOLE: &str = "https://a.test/p?q";
    const ORIGIN: &str = "https://a.test/";
    let source = url("https://user:pw@a.test/p?q#f");
    for (keyword, expected) in [
        ("no-referrer", ["", "", ""]),
        ("same-origin", [WHOLE, "", ""]),
        ("strict-origin", [ORIGIN, ORIGIN, ""]),
        ("origin-when-cross-origin", [WHOLE, ORIGIN, ORIGIN]),
        ("strict-origin-when-cross-origin", [WHOLE, ORIGIN, ""]),
        ("no-referrer-when-downgrade", [WHOLE, WHOLE, ""]),
        ("unsafe-url", [WHOLE; 3]),
    ] {
        let policy = ReferrerPolicy::parse(keyword).unwrap();
        let sent = ["https://a.test/x", "https://b.test/", "http://b.test/"]
            .map(|target| policy.referrer(&source, &url(target)).map(String::from).unwrap_or_default());
        assert_eq!(sent, expected, "{keyword}");
    }
}
