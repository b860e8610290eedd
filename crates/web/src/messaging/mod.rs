//! `MessageChannel` and `BroadcastChannel`.

mod endpoint;

use crate::bindings::*;

pub static MODULE: Module = Module::new().libraries(&[&ENDPOINT, &CHANNEL, &BROADCAST]);

pub static ENDPOINT: Library = library!("messaging/endpoint.js").natives(endpoint::NATIVES);
static CHANNEL: Library = library!("messaging/channel.js").globals(&["MessageChannel", "MessagePort"]);
static BROADCAST: Library = library!("messaging/broadcast.js").globals(&["BroadcastChannel"]);
