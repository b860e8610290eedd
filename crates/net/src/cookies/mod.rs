//! Cookies as browsers keep them: <https://datatracker.ietf.org/doc/draft-ietf-httpbis-rfc6265bis/>

mod access;
pub(crate) mod bytes;
mod cookie;
pub(crate) mod date;
mod jar;
mod parse;

pub(crate) use access::Access;
pub use cookie::{Cookie, Partition, Refusal, SameSite};
pub use jar::{Jar, SiteCookies};

/// Seconds since 1970.
fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}
