//! The `DOMStorage` domain, for the origins of a page's frames.

use serde::Deserialize;
use serde_json::json;

use super::{Page, editing};
use crate::call::{Call, Result, done, unknown};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StorageId<'a> {
    #[serde(alias = "storageKey")]
    security_origin: &'a str,
    is_local_storage: bool,
}

pub fn handle(page: &Page, call: &Call) -> Result {
    let (method, texts): (_, &[_]) = match call.name() {
        // No event follows.
        "enable" | "disable" => return done(),
        "getDOMStorageItems" => ("entries", &[]),
        "setDOMStorageItem" => ("setItem", &["key", "value"]),
        "removeDOMStorageItem" => ("removeItem", &["key"]),
        "clear" => ("clear", &[]),
        _ => return unknown(call),
    };
    let StorageId { security_origin, is_local_storage } = call.get("storageId")?;
    let arguments = texts.iter().map(|name| call.get(name)).collect::<Result<Vec<&str>>>()?;
    let is_owner = |window: &std::rc::Rc<web::bindings::Realm>| {
        window.origin().ascii_serialization() == security_origin.trim_end_matches('/')
    };
    let mut windows = page.documents().into_iter().map(|document| document.window.clone());
    let window = windows.find(is_owner).ok_or("Frame not found for the given storage id")?;
    let params = json!({"isLocal": is_local_storage, "method": method, "args": arguments});
    let entries = editing::edit(&window, "useStorage", window.document, &params, &[])?;
    window
        .convert::<Vec<Vec<String>>>(&entries)
        .map_or_else(|_| done(), |entries| Ok(json!({"entries": entries})))
}
