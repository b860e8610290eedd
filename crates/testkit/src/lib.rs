//! A loopback HTTP/1.1 server for tests: a closure answers, and every request is recorded.
//!
//! ```text
//! let server = Server::start(|request| match request.path() {
//!     "/" => Reply::html("<a href=/next>Next</a>").header("Set-Cookie", "a=1"),
//!     _ => Reply::status(404),
//! });
//! session.navigate(server.url("/"));
//! assert_eq!(server.targets(), ["/"]);
//! ```

mod reply;
mod request;
mod server;
mod websocket;

pub use reply::Reply;
pub use request::Request;
pub use server::Server;
pub use tungstenite::Message;
pub use websocket::Socket;
