//! `MessageChannel` and `BroadcastChannel`.

use crate::bindings::*;

pub static MODULE: Module = Module::new().libraries(&[&ENDPOINT, &CHANNEL, &BROADCAST]);

pub static ENDPOINT: Library = Library::new("messaging/endpoint.js", include_str!("endpoint.js"));
static CHANNEL: Library = Library::new("messaging/channel.js", include_str!("channel.js"))
    .globals(&["MessageChannel", "MessagePort"]);
static BROADCAST: Library =
    Library::new("messaging/broadcast.js", include_str!("broadcast.js")).globals(&["BroadcastChannel"]);
