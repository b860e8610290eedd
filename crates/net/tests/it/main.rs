//! The client against loopback servers.

mod cache;
mod cookies;
mod cors;
mod decoding;
mod faults;
mod holding;
mod jar_properties;
mod reach;
mod redirects;
mod relay;
mod state;
mod taps;
mod websocket;

use std::time::{Duration, Instant};

use unbrowser_net::{
    AddressSpace, Client, Config, Destination, Error, ErrorKind, Initiator, Request, Response,
};
use url::Url;

/// The defaults, whatever proxy the environment names.
fn config() -> Config {
    Config { proxy: Some(String::new()), ..Config::default() }
}

fn client() -> Client {
    Client::new(config()).unwrap()
}

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

fn request(target: &str, destination: Destination) -> Request {
    Request::get(url(target), destination, Instant::now() + Duration::from_secs(60))
}

/// A URL that the user names.
fn navigation(target: &str) -> Request {
    request(target, Destination::Document)
}

/// A top-level document on a loopback server.
fn page(address: &str) -> Initiator {
    Initiator::new(url(address), AddressSpace::Private)
}

#[track_caller]
fn assert_fails(result: Result<Response, Error>, kind: ErrorKind, words: &str) {
    let error = result.expect_err("the request should fail");
    assert!(error.kind == kind && error.message.contains(words), "{error:?}");
}
