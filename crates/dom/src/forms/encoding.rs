//! The three ways to turn an entry list into bytes.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#url-encoded-form-data>

use std::hash::{BuildHasher, RandomState};

use encoding_rs::Encoding;
use url::form_urlencoded::byte_serialize;

use super::{Body, Entry, EntryValue};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enctype {
    UrlEncoded,
    Multipart,
    Plain,
}

impl Enctype {
    pub(super) fn from_attribute(value: &str) -> Self {
        let named = |enctype: &Self| enctype.as_str().eq_ignore_ascii_case(value);
        [Self::Multipart, Self::Plain].into_iter().find(named).unwrap_or(Self::UrlEncoded)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::UrlEncoded => "application/x-www-form-urlencoded",
            Self::Multipart => "multipart/form-data",
            Self::Plain => "text/plain",
        }
    }

    /// Characters that `encoding` lacks are sent as `&#NNN;`.
    pub fn encode(self, entries: &[Entry], encoding: &'static Encoding) -> Body {
        let content_type = self.as_str().to_owned();
        match self {
            Self::UrlEncoded => Body { content_type, bytes: url_encoded(entries, encoding).into_bytes() },
            Self::Plain => {
                let line = |entry: &Entry| {
                    format!("{}={}\r\n", normalize_newlines(&entry.name), normalize_newlines(entry.as_text()))
                };
                let text: String = entries.iter().map(line).collect();
                Body { content_type, bytes: encoding.encode(&text).0.into_owned() }
            }
            Self::Multipart => {
                let boundary = boundary();
                let bytes = multipart(entries, encoding, &boundary);
                Body { content_type: format!("{content_type}; boundary={boundary}"), bytes }
            }
        }
    }
}

/// Makes every line break CRLF.
fn normalize_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', "\r\n")
}

pub(super) fn url_encoded(entries: &[Entry], encoding: &'static Encoding) -> String {
    let escape =
        |text: &str| byte_serialize(&encoding.encode(&normalize_newlines(text)).0).collect::<String>();
    let pair = |entry: &Entry| format!("{}={}", escape(&entry.name), escape(entry.as_text()));
    entries.iter().map(pair).collect::<Vec<_>>().join("&")
}

/// Unpredictable, so that no value can hold it: the standard library keys its hasher from the system.
fn boundary() -> String {
    let random = RandomState::new();
    format!("----FormBoundary{:016x}{:016x}", random.hash_one(0), random.hash_one(1))
}

fn multipart(entries: &[Entry], encoding: &'static Encoding, boundary: &str) -> Vec<u8> {
    let quoted = |text: &str| text.replace('\n', "%0A").replace('\r', "%0D").replace('"', "%22");
    let mut body = Vec::new();
    for entry in entries {
        let name = quoted(&normalize_newlines(&entry.name));
        let head = format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"");
        let (part, file_bytes) = match &entry.value {
            EntryValue::Text(text) => (format!("{head}\r\n\r\n{}", normalize_newlines(text)), &[][..]),
            EntryValue::File(file) => {
                let is_header_value = !file.mime.is_empty() && !file.mime.contains(char::is_control);
                let mime = if is_header_value { &file.mime } else { "application/octet-stream" };
                let filename = quoted(&file.name);
                (format!("{head}; filename=\"{filename}\"\r\nContent-Type: {mime}\r\n\r\n"), &file.bytes[..])
            }
        };
        body.extend_from_slice(&encoding.encode(&part).0);
        body.extend_from_slice(file_bytes);
        body.extend_from_slice(b"\r\n");
    }
    body.extend_from_slice(format!("--{boundary}--\r\n").as_bytes());
    body
}
