//! Blobs, files, object URLs and `FormData`, and their conversion to and from what forms hold.

mod object_url;

use ::dom::{Enctype, Entry, EntryValue, UploadFile};

use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .libraries(&[&BLOB, &READER, &READER_SYNC, &FORM_DATA, &MULTIPART])
    .partials(&[("URL", object_url::URL)]);

static BLOB: Library =
    library!("file/blob.js")
        .globals(&["Blob", "File"])
        .natives(&[method("lineEnding", 0, |c| c.ret(if cfg!(windows) { "\r\n" } else { "\n" }))]);
static READER: Library = library!("file/reader.js").globals(&["FileReader"]);
static READER_SYNC: Library =
    library!("file/reader_sync.js").globals(&["FileReaderSync"]).exposed(Exposure::Worker);
static FORM_DATA: Library =
    library!("file/form_data.js").globals(&["FormData"]).natives(&[method("formEntries", 2, form_entries)]);
static MULTIPART: Library =
    library!("file/multipart.js").natives(&[method("encodeEntries", 1, encode_entries)]);

pub fn create_file(cx: &Realm, file: &UploadFile) -> Result {
    cx.call_library(
        &BLOB,
        "createFile",
        &[cx.uint8_array(&file.bytes)?, cx.string(&file.name), cx.string(&file.mime)],
    )
}

/// `None` for anything but a `Blob`.
pub fn upload_of(cx: &Realm, value: &Value) -> Result<Option<UploadFile>> {
    let parts = cx.call_library(&BLOB, "describeBlob", std::slice::from_ref(value))?;
    if parts.is_null() {
        return Ok(None);
    }
    let text = |name| cx.to_string(&cx.get(&parts, name)?);
    Ok(Some(UploadFile {
        name: text("name")?,
        mime: text("type")?,
        bytes: cx.to_bytes(&cx.get(&parts, "bytes")?)?,
    }))
}

pub fn create_form_data(cx: &Realm, entries: Vec<Entry>) -> Result {
    cx.call_library(&FORM_DATA, "createFormData", &[pairs(cx, entries)?])
}

/// `None` for anything but a `FormData`.
pub fn entries_of(cx: &Realm, value: &Value) -> Result<Option<Vec<Entry>>> {
    let pairs = cx.call_library(&FORM_DATA, "entriesOf", std::slice::from_ref(value))?;
    let to_entry = |pair: Value| {
        let value = cx.get(&pair, 1)?;
        let file = if value.is_object() { upload_of(cx, &value)? } else { None };
        let value = file
            .map_or_else(|| cx.to_string(&value).map(EntryValue::Text), |file| Ok(EntryValue::File(file)))?;
        Ok(Entry { name: cx.to_string(&cx.get(&pair, 0)?)?, value })
    };
    cx.convert::<Option<Vec<Value>>>(&pairs)?
        .map(|pairs| pairs.into_iter().map(to_entry).collect())
        .transpose()
}

fn pairs(cx: &Realm, entries: Vec<Entry>) -> Result {
    let to_pair = |entry: Entry| {
        let value = match &entry.value {
            EntryValue::Text(text) => cx.string(text),
            EntryValue::File(file) => create_file(cx, file)?,
        };
        Ok(vec![cx.string(&entry.name), value])
    };
    cx.ret(entries.into_iter().map(to_pair).collect::<Result<Vec<_>>>()?)
}

/// The entries of `new FormData(form, submitter)`.
fn form_entries(c: &Call) -> Result {
    let form = c.value(0).node().filter(|&node| c.dom().tag(node) == "form");
    let form = form.ok_or_else(|| {
        type_error("Failed to construct 'FormData': parameter 1 is not of type 'HTMLFormElement'.")
    })?;
    pairs(c, crate::input::form_data(c, form, c.arg(1)?)?)
}

fn encode_entries(c: &Call) -> Result {
    let body =
        Enctype::Multipart.encode(&entries_of(c, &c.value(0))?.unwrap_or_default(), encoding_rs::UTF_8);
    c.record(&[("bytes", c.uint8_array(&body.bytes)?), ("type", c.string(&body.content_type))])
}
