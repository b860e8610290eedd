//! The only path to the network: requests, redirects, the cookie jar and the address policy.
//!
//! A [`Client`] takes a [`Request`] through `fetch` (redirects, CORS, cookies and the cache, a hop at a
//! time) to `transport` (address policy, proxy, TLS and connection pools).

mod auth;
mod body;
mod cache;
mod client;
mod clock;
mod config;
mod cookies;
mod cors;
mod crawler;
mod decode;
mod error;
mod fetch;
mod headers;
mod home;
mod intake;
mod io_thread;
mod policy;
mod referrer;
mod relay;
mod request;
mod response;
mod site;
pub mod state;
mod tally;
mod transport;
pub mod websocket;

pub use bytes::Bytes;
pub use cache::{Cache, Entry as CacheEntry, SharedCache};
pub use client::{Abort, Client, Progress};
pub use clock::Clock;
pub use config::{Config, Resolver, TlsConfig};
pub use cookies::{Cookie, Jar, Partition, Refusal, SameSite, SiteCookies};
pub use cors::is_safelisted_request_header;
pub use crawler::{Crawler, Step};
pub use error::{Error, ErrorKind, describe_url};
pub use fetch::tap::{Answering, Hop, HopAnswer, Message, Observer, Requester, Tap};
pub use headers::retry_after;
pub use http::{HeaderMap, HeaderName, HeaderValue, Method};
pub use policy::{AddressSpace, Policy, Private};
pub use referrer::ReferrerPolicy;
pub use relay::{Relay, Trust};
pub use request::{Credentials, Destination, Initiator, Mode, Redirect, Request};
pub use response::{Mime, Response, Tainting, is_attachment, is_no_content};
pub use site::{is_same_site, is_trustworthy};
pub use tally::{Claim, Tally};
