//! Servers that misbehave, limits, and ending a request early.

use std::io::Write;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use flate2::{Compression, write::GzEncoder};
use testkit::{Reply, Server};
use unbrowser_net::{Client, Config, Destination, Error, ErrorKind, Progress, Resolver, Response};

use crate::{assert_fails, client, config, navigation, request};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn gzipped(bytes: impl Into<Vec<u8>>) -> Reply {
    Reply::text(bytes).header("Content-Encoding", "gzip")
}

/// Fetches with a body limit of 1000 bytes.
fn fetch(reply: Reply) -> Result<Response, Error> {
    let server = Server::start(move |_| reply.clone());
    let address = server.url("/page?token=secret").replace("//", "//ann:secret@");
    let result = Client::new(Config { max_body: 1000, ..config() }).unwrap().fetch(navigation(&address));
    assert!(!result.as_ref().is_err_and(|error| error.message.contains("secret")), "{result:?}");
    result
}

#[test]
fn the_limit_counts_decoded_bytes() {
    assert_eq!(fetch(gzipped(gzip(&[b'a'; 1000]))).unwrap().body.len(), 1000);
    for reply in [gzipped(gzip(&[b'a'; 1001])), Reply::text([b'a'; 1001])] {
        assert_fails(fetch(reply), ErrorKind::TooLarge, "--max-body-bytes");
    }
}

#[test]
fn a_body_that_is_cut_short_is_never_a_page() {
    const HEAD: &str = "HTTP/1.1 200 OK\r\n";
    let packed = gzip(b"a page that ends too soon");
    for reply in [
        Reply::raw(format!("{HEAD}Content-Length: 99\r\n\r\npart")),
        Reply::raw(format!("{HEAD}Transfer-Encoding: chunked\r\n\r\n4\r\npart\r\n")),
        Reply::reset_after(format!("{HEAD}\r\npart")),
        gzipped(&packed[..packed.len() / 2]),
        gzipped("not gzip at all"),
    ] {
        assert_fails(fetch(reply), ErrorKind::Connect, "/page");
    }
}

#[test]
fn nonsense_is_no_response() {
    for bytes in ["", "hello\r\n\r\n", "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab"]
    {
        assert_fails(fetch(Reply::raw(bytes)), ErrorKind::Connect, "no valid HTTP response");
    }
}

#[test]
fn what_browsers_forgive_is_forgiven() {
    let sloppy = "HTTP/1.1 200 OK\nBad header\nContent-Type : text/html;\n charset=latin1\nContent-Length: 2\n\nokextra";
    let response = fetch(Reply::raw(sloppy)).unwrap();
    assert_eq!(response.body, "ok");
    assert_eq!(response.mime().unwrap().charset.as_deref(), Some("latin1"));
    assert_eq!(fetch(gzipped("")).unwrap().body, "");
}

#[test]
fn each_stage_has_its_kind() {
    let resolver = Resolver::new(|_| Err(std::io::Error::other("no such name")));
    let client = Client::new(Config { resolver, ..config() }).unwrap();
    assert_fails(client.fetch(navigation("http://missing.test/")), ErrorKind::Dns, "no such name");
    let plain = Server::start(|_| Reply::html(""));
    let result = client.fetch(navigation(&plain.url("/").replace("http:", "https:")));
    assert_fails(result, ErrorKind::Connect, "cannot connect");
}

#[test]
fn the_deadline_covers_the_body() {
    for reply in [Reply::never(), Reply::drip("text/html", ["a", "b"], Duration::from_secs(3600))] {
        let server = Server::start(move |_| reply.clone());
        let mut request = navigation(&server.url("/"));
        request.deadline = Instant::now() + Duration::from_millis(50);
        assert_fails(client().fetch(request), ErrorKind::Timeout, "--timeout-ms");
    }
}

#[test]
fn cancelling_ends_what_is_in_flight_and_nothing_later() {
    let server = Server::routes([("/hang", Reply::never()), ("/", Reply::text("ok"))]);
    let (client, (sender, results)) = (client(), mpsc::channel());
    client.start(navigation(&server.url("/hang")), move |result| sender.send(result).unwrap());
    client.abort_all();
    assert_fails(results.recv().unwrap(), ErrorKind::Cancelled, "cancelled");
    assert_eq!(client.fetch(navigation(&server.url("/"))).unwrap().body, "ok");
}

#[test]
fn a_stream_reports_chunks_before_its_end() {
    let server = Server::start(|_| Reply::drip("text/plain", ["first", "second"], Duration::from_secs(3600)));
    let (sender, progress) = mpsc::channel();
    let abort = client().stream(navigation(&server.url("/")), move |step| sender.send(step).unwrap());
    assert!(matches!(progress.recv(), Ok(Progress::Head(head)) if head.status == 200));
    assert!(matches!(progress.recv(), Ok(Progress::Chunk(chunk, _)) if chunk == "first"));
    abort.abort();
    assert!(matches!(progress.recv(), Ok(Progress::End(Err(error))) if error.kind == ErrorKind::Cancelled));
}

#[test]
fn a_download_has_its_own_limit_and_reports_a_full_disk() {
    let server = Server::start(|_| Reply::text([b'a'; 100]));
    let client = Client::new(Config { max_body: 10, ..config() }).unwrap();
    let download =
        |output: &mut dyn Write, limit| client.download(navigation(&server.url("/")), output, limit);
    let mut file = Vec::new();
    assert_eq!((download(&mut file, 100).unwrap().1, file.len()), (100, 100));
    assert!(download(&mut Vec::new(), 99).unwrap_err().message.contains("--max-download-bytes"));
    assert_eq!(download(&mut &mut [0; 10][..], 100).unwrap_err().kind, ErrorKind::Write);
}

#[test]
fn a_flood_is_queued_and_answered_in_order() {
    let server = Server::start(|request| Reply::text(request.query()));
    let requests = (0..100).map(|n| request(&server.url(&format!("/?{n}")), Destination::Data)).collect();
    for (n, result) in client().fetch_all(requests).into_iter().enumerate() {
        assert_eq!(result.unwrap().body, n.to_string());
    }
}

#[test]
fn data_urls_serve_subresources_only() {
    let response = client().fetch(request("data:text/css;base64,cHt9", Destination::Style)).unwrap();
    assert_eq!((&response.body[..], &*response.mime().unwrap().essence), (&b"p{}"[..], "text/css"));
    assert_fails(client().fetch(navigation("data:text/html,x")), ErrorKind::InvalidUrl, "only http");
}
