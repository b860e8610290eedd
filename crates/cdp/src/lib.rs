//! The Chrome DevTools Protocol, served by the native tab. <https://chromedevtools.github.io/devtools-protocol/>
//!
//! | Folder | Runs on | Has |
//! |---|---|---|
//! | `door`, `browser` | The server's thread, which never waits for a page | Sockets, sessions, targets and contexts |
//! | `network` | That thread and the I/O thread, so a busy page cannot hold up a paused request | `Network`, `Fetch`, `IO` |
//! | `page` | A thread for each page that a client opens, shared with its pop-ups | Whatever needs the document |
//!
//! A domain is a function that matches the names of its methods, and refuses any other with [`call::unknown`].

mod browser;
mod call;
mod connection;
mod door;
mod network;
mod page;
mod replay;
mod session;
mod target;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

pub use browser::Browser;
pub use door::routes;

const PRODUCT: &str = concat!("unbrowser/", env!("CARGO_PKG_VERSION"));
const PROTOCOL_VERSION: &str = "1.3";

pub struct Settings {
    /// That of the default context, whose settings the others take. Its `script_time` is for one task or one command.
    pub profile: tab::Profile,
    /// The longest message that a client may send.
    pub max_message_bytes: usize,
    pub max_connections: usize,
    pub max_pages: usize,
    /// Whether clients are users of this machine, who may name its files and a proxy, and end the server.
    pub is_local: bool,
    /// Gives a download a name that is safe to save it under.
    pub file_name: fn(&net::Response, Option<String>) -> String,
}

impl Settings {
    fn user_agent(&self) -> &str {
        &self.profile.client.config().user_agent
    }
}

/// No state here is left half changed by a panic, so a page that crashes poisons nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// 32 hexadecimal digits, the form of Chrome's ids.
fn new_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has random numbers");
    format!("{:032X}", u128::from_le_bytes(bytes))
}

/// Seconds since 1970. They serve as the protocol's monotonic time too.
fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// Puts `separator` between the words of a name such as `ConnectionReset`.
fn split_camel_case(name: &str, separator: char) -> String {
    let letters = name.chars().enumerate();
    letters
        .flat_map(|(index, letter)| {
            (index > 0 && letter.is_uppercase()).then_some(separator).into_iter().chain([letter])
        })
        .collect()
}

/// The server is confined, so a refusal is more often that than a matter of the file's owner.
fn explain_file_error(error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::PermissionDenied => {
            format!("{error}; start cdp with --files DIR to give it a folder")
        }
        _ => error.to_string(),
    }
}
