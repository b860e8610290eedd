//! Stand-ins for the geometry, file and URL modules, until those exist.

use ::dom::{Entry, UploadFile, Url};

use crate::bindings::*;

pub fn create_file(_: &Realm, _: &UploadFile) -> Result {
    Err(type_error("File is not defined"))
}
pub fn upload_of(_: &Realm, _: &Value) -> Result<Option<UploadFile>> {
    Ok(None)
}
pub fn create_form_data(cx: &Realm, entries: Vec<Entry>) -> Result {
    cx.create(&EVENT_TARGET, entries)
}
pub fn entries_of(_: &Realm, value: &Value) -> Result<Option<Vec<Entry>>> {
    Ok(value.data::<Vec<Entry>>().map(|entries| entries.to_vec()))
}
pub const COMPONENTS: &[&str] = &["protocol", "host", "hostname", "port", "pathname", "search", "hash"];
pub fn component<'a>(url: &'a Url, name: &str) -> &'a str {
    use ::url::quirks::*;
    let getters = [protocol, host, hostname, port, pathname, search, hash];
    COMPONENTS.iter().zip(getters).find(|(own, _)| **own == name).map_or("", |(_, get)| get(url))
}
pub use ::url::quirks::origin as origin_of;
pub fn set_component(_: &mut Url, _: &str, _: &str) {}
