//! Requests from a page to another origin.

use testkit::{Reply, Server};
use unbrowser_net::{Credentials, Destination, ErrorKind, Method, Mode, Request, Tainting};

use crate::{assert_fails, client, page, request};

const PAGE: &str = "http://app.localhost";

fn api(headers: &'static [(&str, &str)]) -> (Server, Request) {
    let server = Server::start(move |_| {
        let reply =
            Reply::json("{}").header("X-Shown", "1").header("X-Hidden", "1").header("Set-Cookie", "a=1");
        headers
            .iter()
            .fold(reply, |reply, (name, value)| reply.header(&format!("Access-Control-{name}"), value))
    });
    let request = request(&server.url("/"), Destination::Data).initiated_by(page(PAGE));
    (server, request)
}

#[test]
fn reading_needs_the_other_origins_consent() {
    let (server, request) = api(&[]);
    assert_fails(client().fetch(request.clone()), ErrorKind::Blocked, "Access-Control-Allow-Origin");
    assert_eq!(server.last("/").header("origin"), Some(PAGE));
    let opaque = client().fetch(Request { mode: Mode::NoCors, ..request.clone() }).unwrap();
    assert_eq!((opaque.tainting, opaque.exposed_headers().count()), (Tainting::Opaque, 0));
    assert_fails(
        client().fetch(Request { mode: Mode::SameOrigin, ..request }),
        ErrorKind::Blocked,
        "another origin",
    );
}

#[test]
fn only_exposed_headers_are_visible_and_no_cookie_is_stored() {
    let (_server, request) = api(&[("Allow-Origin", "*"), ("Expose-Headers", "X-Shown, Set-Cookie")]);
    let client = client();
    let response = client.fetch(request).unwrap();
    let names: Vec<_> = response.exposed_headers().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["content-type", "x-shown", "content-length"]);
    assert!(client.cookies().all().is_empty());
}

#[test]
fn credentials_need_explicit_consent() {
    for (headers, allowed) in [
        (&[("Allow-Origin", "*"), ("Allow-Credentials", "true")][..], false),
        (&[("Allow-Origin", PAGE)], false),
        (&[("Allow-Origin", PAGE), ("Allow-Credentials", "true")], true),
    ] {
        let (_server, request) = api(headers);
        let result = client().fetch(Request { credentials: Credentials::Include, ..request });
        assert_eq!(result.is_ok(), allowed, "{headers:?}");
    }
}

#[test]
fn an_unusual_request_is_sent_only_after_a_preflight_allows_it() {
    for (headers, expected) in [
        (&[("Allow-Origin", "*"), ("Allow-Methods", "PUT")][..], &["OPTIONS"][..]),
        (&[("Allow-Origin", "*"), ("Allow-Headers", "*")], &["OPTIONS"]),
        (
            &[("Allow-Origin", "*"), ("Allow-Methods", "PUT"), ("Allow-Headers", "Content-Type")],
            &["OPTIONS", "PUT"],
        ),
    ] {
        let (server, request) = api(headers);
        let put = Request { method: Method::PUT, ..request.posting("application/json", "{}").unwrap() };
        assert_eq!(client().fetch(put).is_ok(), expected.len() == 2);
        let sent = server.requests();
        assert_eq!(sent.iter().map(|request| &request.method).collect::<Vec<_>>(), expected);
        assert_eq!(sent[0].header("access-control-request-headers"), Some("content-type"));
    }
}
