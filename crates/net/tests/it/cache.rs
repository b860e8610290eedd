//! The HTTP cache.

use testkit::{Reply, Server};
use unbrowser_net::{Client, Config, Destination};

use crate::{client, config, navigation, request, url};

fn load(client: &Client, address: &str) -> Vec<u8> {
    let response = client.fetch(request(address, Destination::Script)).unwrap();
    assert_eq!(response.status, 200);
    response.body.into()
}

fn lasting(body: impl Into<Vec<u8>>) -> Reply {
    Reply::script(body).header("Cache-Control", "max-age=600")
}

#[test]
fn only_a_stated_lifetime_saves_the_request() {
    for (name, value, requests) in [
        ("Cache-Control", "public, Max-Age=600", 1),
        ("Expires", "Fri, 01 Jan 2100 00:00:00 GMT", 1),
        ("Cache-Control", "max-age=600, no-store", 2),
        ("Cache-Control", "max-age=600, no-cache", 2),
        ("Last-Modified", "Thu, 01 Jan 2015 00:00:00 GMT", 2),
    ] {
        let (server, client) = (Server::start(move |_| Reply::script("code").header(name, value)), client());
        assert_eq!([load(&client, &server.url("/")), load(&client, &server.url("/#x"))], [b"code"; 2]);
        assert_eq!(server.requests().len(), requests, "{name}: {value}");
    }
}

#[test]
fn a_stale_copy_is_revalidated_and_renewed() {
    let server = Server::start(|request| match request.header("if-none-match") {
        Some("\"1\"") => Reply::status(304).header("Cache-Control", "max-age=600"),
        _ => Reply::script("code").header("ETag", "\"1\""),
    });
    let client = client();
    assert_eq!([(); 3].map(|()| load(&client, &server.url("/"))), [b"code"; 3]);
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_copy_is_not_used_for_another_variant_or_after_a_write() {
    let server =
        Server::start(|request| lasting(request.header("cookie").unwrap_or("")).header("Vary", "Cookie"));
    let (client, address) = (client(), server.url("/"));
    load(&client, &address);
    client.cookies().store(&url(&address), "user=ann").unwrap();
    assert_eq!(load(&client, &address), b"user=ann");
    client.fetch(navigation(&address).posting("text/plain", "").unwrap()).unwrap();
    load(&client, &address);
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn the_least_recently_used_copy_makes_room() {
    let server = Server::start(|_| lasting([b' '; 20_000]));
    let client = Client::new(Config { cache_bytes: 100_000, ..config() }).unwrap();
    for path in ["/a", "/b", "/c", "/d", "/a", "/e", "/a", "/b"] {
        load(&client, &server.url(path));
    }
    assert_eq!(server.targets(), ["/a", "/b", "/c", "/d", "/e", "/b"]);
}
