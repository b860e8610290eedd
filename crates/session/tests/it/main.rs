//! The session, driven through its public API against loopback servers.

mod actions;
mod driver;
mod files;
mod fill;
mod frames;
mod history;
mod limits;
mod navigation;
mod plain;
mod reading;
mod search;
mod table;
