//! The address policy and proxies. Every name leads to a server that the test started.

use std::net::Ipv4Addr;

use testkit::{Reply, Server};
use unbrowser_net::{
    AddressSpace, Client, Config, Destination, ErrorKind, Initiator, Policy, Private, Resolver,
};

use crate::{assert_fails, client, config, navigation, page, request};

fn resolving_to_loopback(policy: Policy) -> Client {
    let resolver = Resolver::new(|_| Ok(vec![Ipv4Addr::LOCALHOST.into()]));
    Client::new(Config { resolver, policy, ..config() }).unwrap()
}

fn through(proxy: &str) -> Client {
    let resolver = Resolver::new(|name| panic!("{name} was resolved locally"));
    Client::new(Config { proxy: Some(proxy.to_owned()), resolver, ..config() }).unwrap()
}

#[test]
fn a_public_page_gets_neither_the_pooled_connection_nor_the_cached_copy() {
    let server = Server::start(|_| Reply::script("secret").header("Cache-Control", "max-age=600"));
    let client = resolving_to_loopback(Policy::default());
    let script = request(&format!("http://intranet.test:{}/", server.port()), Destination::Script);
    assert_eq!(client.fetch(script.clone()).unwrap().space, AddressSpace::Private);
    let public = Initiator { space: AddressSpace::Public, ..page("http://public.test/") };
    assert_fails(client.fetch(script.initiated_by(public)), ErrorKind::Blocked, "--allow-private");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn refusing_private_addresses_covers_names_and_literals() {
    let server = Server::start(|_| Reply::html(""));
    let client = resolving_to_loopback(Policy { private: Private::Refuse, ..Policy::default() });
    for target in [server.url("/"), server.other_url("/"), format!("http://a.test:{}/", server.port())] {
        assert_fails(client.fetch(navigation(&target)), ErrorKind::Blocked, "private addresses");
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_public_redirect_cannot_lead_to_loopback() {
    let inside = Server::start(|_| Reply::html(""));
    let target = inside.url("/");
    let proxy = Server::start(move |_| Reply::redirect(302, &target));
    assert_fails(
        through(&proxy.url("")).fetch(navigation("http://public.test/")),
        ErrorKind::Blocked,
        "a public page",
    );
    assert_eq!(proxy.targets(), ["http://public.test/"]);
    assert!(inside.requests().is_empty());
}

#[test]
fn the_host_list_holds_at_every_hop() {
    let server = Server::start(|request| Reply::redirect(302, request.query()));
    let client =
        resolving_to_loopback(Policy { allow_hosts: vec!["127.0.0.1".to_owned()], ..Policy::default() });
    let result = client.fetch(navigation(&server.url(&format!("/?{}", server.other_url("/")))));
    assert_fails(result, ErrorKind::Blocked, "--allow-host");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn an_https_page_loads_no_plain_http_subresource() {
    let server = Server::start(|_| Reply::script(""));
    let script = request(&format!("http://a.test:{}/", server.port()), Destination::Script);
    let result = resolving_to_loopback(Policy::default()).fetch(script.initiated_by(page("https://a.test/")));
    assert_fails(result, ErrorKind::Blocked, "plain http");
}

#[test]
fn a_proxy_that_fails_is_named_without_its_password() {
    let proxy = Server::start(|_| Reply::status(407));
    let client = through(&proxy.url("").replace("//", "//ann:secret@"));
    for target in ["http://a.test/", "https://a.test/"] {
        let error = client.fetch(navigation(target)).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Proxy);
        assert!(error.message.contains(&proxy.url("")) && !error.message.contains("secret"), "{error}");
    }
    for sent in proxy.requests() {
        assert_eq!(sent.header("proxy-authorization"), Some("Basic YW5uOnNlY3JldA=="));
    }
}

#[test]
fn a_malformed_proxy_is_not_bypassed() {
    let error = Client::new(Config { proxy: Some("htp://proxy.test".to_owned()), ..config() }).err().unwrap();
    assert_eq!(error.kind, ErrorKind::Proxy);
}

#[test]
fn connections_are_reused() {
    let (server, client) = (Server::start(|_| Reply::html("page")), client());
    for _ in 0..10 {
        client.fetch(navigation(&server.url("/"))).unwrap();
    }
    assert!(server.last("/").connection < 5);
}

#[test]
fn a_public_page_may_navigate_back_to_the_private_origin_that_was_named_last() {
    let (app, other) = (Server::start(|_| Reply::html("")), Server::start(|_| Reply::html("")));
    let client = client();
    let from_provider = |target: &str, destination| {
        let provider = Initiator { space: AddressSpace::Public, ..page("http://idp.test/") };
        client.fetch(request(target, destination).initiated_by(provider))
    };
    let refused = |result| assert_fails(result, ErrorKind::Blocked, "--allow-private");
    refused(from_provider(&app.url("/callback"), Destination::Document));
    client.fetch(navigation(&app.url("/"))).unwrap();
    from_provider(&app.url("/callback"), Destination::Document).unwrap();
    refused(from_provider(&app.url("/frame"), Destination::Frame));
    refused(from_provider(&other.url("/"), Destination::Document));
    client.fetch(navigation(&other.url("/"))).unwrap();
    refused(from_provider(&app.url("/callback"), Destination::Document));
    assert_eq!(app.targets(), ["/", "/callback"]);
}
