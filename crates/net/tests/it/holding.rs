//! The limit on all that a page holds at once.

use std::sync::mpsc;

use testkit::{Reply, Server};
use unbrowser_net::{Client, Config, Destination, ErrorKind, Initiator, Progress, Request};

use crate::{assert_fails, config, page, request};

/// A page may hold 16 of the server's bodies.
fn setting(cache_control: &'static str) -> (Client, Server, Initiator) {
    let server = Server::start(move |_| Reply::text([b'a'; 1000]).header("Cache-Control", cache_control));
    let client = Client::new(Config { max_body: 1000, min_received: 0, ..config() }).unwrap();
    let page = page(&server.url("/"));
    (client, server, page)
}

fn asked_by(page: &Initiator, destination: Destination) -> Request {
    request(page.url.as_str(), destination).initiated_by(page.clone())
}

#[test]
fn responses_count_until_they_are_dropped_even_from_the_cache() {
    for cache_control in ["no-store", "max-age=60"] {
        let (client, server, full) = setting(cache_control);
        let fetch = |page, destination| client.fetch(asked_by(page, destination));
        let mut held: Vec<_> = (0..16).map(|_| fetch(&full, Destination::Script).unwrap()).collect();
        assert_fails(fetch(&full, Destination::Script), ErrorKind::TooLarge, "16000 bytes of responses");

        let other = page(&server.url("/"));
        assert!(fetch(&other, Destination::Script).is_ok());
        assert!(fetch(&full, Destination::Document).is_ok());
        held.pop();
        assert!(fetch(&full, Destination::Script).is_ok());
    }
}

#[test]
fn chunks_count_until_they_are_read() {
    let (client, _server, page) = setting("no-store");
    let stream = || {
        let (sender, progress) = mpsc::channel();
        client.stream(asked_by(&page, Destination::Data), move |step| sender.send(step).unwrap());
        progress.iter().collect::<Vec<_>>()
    };
    let is_whole = |steps: &Vec<Progress>| matches!(steps.last(), Some(Progress::End(Ok(()))));
    assert!((0..40).all(|_| is_whole(&stream())));

    let unread: Vec<_> = (0..17).map(|_| stream()).collect();
    assert!(is_whole(&unread[0]));
    assert!(
        matches!(unread[16].last(), Some(Progress::End(Err(error))) if error.kind == ErrorKind::TooLarge)
    );
}
