//! A file or standard input, given in place of a URL.

use std::fs::File;
use std::io::{self, Read};
use std::path::{self, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::Url;

use crate::Outcome;

const STDIN: &str = "-";

pub struct Local {
    /// Its `file:` URL.
    pub url: String,
    /// As the parameter `file` of `navigate`.
    pub file: Value,
}

/// Reads what `argument` names, unless that is a URL.
pub fn read(argument: &str, max_bytes: u64) -> Outcome<Option<Local>> {
    let path = match Url::parse(argument) {
        Ok(url) if url.scheme() == "file" => {
            url.to_file_path().map_err(|()| format!("{url} is not a local file"))?
        }
        _ if argument.contains("://") => return Ok(None),
        _ => PathBuf::from(argument),
    };
    let unreadable = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => {
            format!("there is no file {argument:?}, and a URL must start with http:// or https://")
        }
        _ => format!("cannot read {argument:?}: {cause}"),
    };
    let input: Box<dyn Read> = if argument == STDIN {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(&path).map_err(unreadable)?)
    };
    let mut bytes = Vec::new();
    input.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.is_empty() {
        return Err(
            format!("{} is empty", if argument == STDIN { "standard input" } else { argument }).into()
        );
    }
    if bytes.len() as u64 > max_bytes {
        return Err(format!("{argument:?} is larger than {max_bytes} bytes (--max-body-bytes)").into());
    }
    let url = Url::from_file_path(path::absolute(&path)?).map_err(|()| format!("{argument:?} has no URL"))?;
    let file = json!({"name": path.to_string_lossy(), "base64": BASE64_STANDARD.encode(bytes)});
    Ok(Some(Local { url: url.into(), file }))
}
