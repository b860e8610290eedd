//! A stateful, non-visual web session for agents.
//!
//! A [`Session`] keeps cookies, storage and tabs. Everything it does is a tool from
//! [`tools`], called by name with JSON parameters, exactly as over JSON-RPC or MCP.
//!
//! ```
//! use serde_json::json;
//! use unbrowser_session::{Config, Session};
//!
//! # let server = testkit::Server::start(|_| testkit::Reply::html("<title>Tides</title><h1>High at six</h1>"));
//! # let url = server.url("/");
//! let mut session = Session::new(Config::default())?;
//! let page = session.call("navigate", json!({ "url": url }))?;
//! assert_eq!(page.value["blockmap"]["title"], "Tides");
//!
//! let heading = session.call("text", json!({ "selector": "h1" }))?;
//! assert_eq!(heading.value, "High at six");
//! # Ok::<(), unbrowser_session::Error>(())
//! ```

#![warn(missing_docs)]

mod actions;
mod changes;
mod config;
mod content;
mod context;
mod dispatch;
mod download;
mod engines;
mod error;
mod files;
mod host;
mod nav;
mod passwords;
mod plain;
mod records;
mod reply;
mod search;
mod secrets;
mod session;
mod state;
mod strings;
mod tools;
mod urls;
mod verdict;

pub use config::{Config, Engine, FileAccess};
#[doc(hidden)]
pub use download::name_of as download_name;
pub use error::{Error, ErrorKind};
pub use host::Canceller;
#[doc(hidden)]
pub use host::{PAGE_PROCESS_ARGUMENT, run_page_process};
pub use reply::{Event, Reply};
pub use session::Session;
pub use tools::{Effects, Profile, Tool, tool, tools};
