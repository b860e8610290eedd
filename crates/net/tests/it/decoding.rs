//! `Content-Encoding` as servers really use it.

use std::io::Read;
use std::time::Duration;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use testkit::{Reply, Server};
use unbrowser_net::{Error, ErrorKind, Response};

use crate::{assert_fails, client, navigation};

fn all(encoder: impl Read) -> Vec<u8> {
    std::io::BufReader::new(encoder).bytes().map(Result::unwrap).collect()
}

fn gzip(data: &[u8]) -> Vec<u8> {
    all(GzEncoder::new(data, Compression::fast()))
}

/// Sent in pieces that end anywhere.
fn fetch(coding: &str, body: &[u8]) -> Result<Response, Error> {
    let pieces = body.iter().take(12).map(std::slice::from_ref);
    let pieces: Vec<_> = pieces.chain(body.get(12..).unwrap_or_default().chunks(701)).collect();
    let reply = Reply::drip("text/plain", pieces, Duration::ZERO).header("Content-Encoding", coding);
    let server = Server::routes([("/", reply)]);
    client().fetch(navigation(&server.url("/")))
}

#[test]
fn every_spelling_and_stack_gives_the_same_bytes() {
    // The second fills the decoder's buffer exactly.
    for size in [1, 1 << 16, 100_001] {
        let text: Vec<u8> = (0..size).map(|n: usize| (n / 7 % 23 + 97) as u8).collect();
        let (first, second) = text.split_at(size / 2);
        let raw = all(DeflateEncoder::new(&text[..], Compression::fast()));
        for (coding, body) in [
            ("X-GZip", gzip(&text)),
            ("gzip", [gzip(first), gzip(second), b"\n\0".to_vec()].concat()),
            ("deflate", all(ZlibEncoder::new(&text[..], Compression::fast()))),
            ("deflate, identity, gzip", gzip(&raw)),
            ("deflate", raw),
            ("utf-8", text.clone()),
        ] {
            assert!(fetch(coding, &body).unwrap().body == text, "{coding} of {size} bytes");
        }
    }
    assert_eq!(fetch("br", b"\x0b\x01\x80abc\x03").unwrap().body, "abc");
    assert_eq!(fetch("zstd", b"\x28\xb5\x2f\xfd\x20\x03\x19\0\0abc").unwrap().body, "abc");
    assert_eq!(fetch("gzip", b"").unwrap().body, "");
}

#[test]
fn a_stream_that_ends_early_is_no_shorter_page() {
    let whole = gzip(&[b'a'; 1 << 16]);
    for (coding, body) in [("gzip", &whole[..whole.len() / 2]), ("br", b"\x0b\x01\x80ab")] {
        assert_fails(fetch(coding, body), ErrorKind::Connect, "cut short");
    }
    assert_fails(fetch("gzip, gzip", &gzip(&whole[..20])), ErrorKind::Connect, "cut short");
    assert_fails(fetch(&["gzip"; 6].join(","), &whole), ErrorKind::Connect, "5 times");
}
