//! The proxy that a real browser is given.

use std::io::{Read, Write};
use std::net::TcpStream;

use testkit::{Reply, Server};
use unbrowser_net::Trust;

use crate::{client, url};

#[test]
fn a_request_is_passed_on_with_one_length() {
    let (server, relay) = (Server::start(|_| Reply::text("taken")), client().relay().unwrap());
    relay.set_trust(Trust { named: vec![url(&server.url("/"))], ..Trust::default() });
    for body in ["", "a=1"] {
        let (mut browser, mut answer) = (TcpStream::connect(relay.address()).unwrap(), String::new());
        let (target, length) = (server.url("/order"), body.len().to_string());
        write!(
            browser,
            "POST {target} HTTP/1.1\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        )
        .unwrap();
        browser.read_to_string(&mut answer).unwrap();
        assert!(answer.ends_with("taken"), "{answer}");
        let sent = server.last("/order");
        let lengths: Vec<_> =
            sent.headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("content-length")).collect();
        assert_eq!((lengths.len(), &lengths[0].1, sent.body_text()), (1, &length, body.to_owned()));
    }
}
