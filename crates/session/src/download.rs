//! Saving a response to a file, and the name that the file gets.

use std::io::Write;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde::Serialize;

use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::strings::prefix;

const FALLBACK_NAME: &str = "download";
/// At four bytes each, within every file system's 255, with room for a counter.
const MAX_STEM_CHARS: usize = 50;
const MAX_EXTENSION_CHARS: usize = 10;
const MAX_NAMESAKES: usize = 10_000;

#[derive(Serialize)]
pub(crate) struct Saved {
    ok: bool,
    pub path: String,
    bytes: u64,
    url: String,
    status: u16,
    content_type: Option<String>,
}

/// What is to be saved.
pub(crate) enum Wanted<'a> {
    Fetched(&'a net::Client, Box<net::Request>),
    Held(Box<net::Response>),
}

/// Saves to `path` if that names a file, and else into it under a name that is not taken.
pub(crate) fn save(
    config: &Config,
    wanted: Wanted,
    path: Option<&str>,
    suggested: Option<String>,
) -> Result<Saved> {
    let place = files::locate(config, path.unwrap_or("."))?;
    let folder = if place.is_dir() { &place } else { place.parent().unwrap_or(&place) };
    let mut draft = files::draft_in(folder)?;
    let (response, bytes) = match wanted {
        Wanted::Fetched(client, request) => client
            .download(*request, draft.as_file_mut(), config.max_download_bytes)
            .map_err(Error::network)?,
        Wanted::Held(response) => {
            draft.write_all(&response.body).map_err(|cause| Error::file("write in", folder, cause))?;
            let bytes = response.body.len() as u64;
            (*response, bytes)
        }
    };
    if !response.is_success() || response.header("x-amzn-waf-action").is_some() {
        let message = format!(
            "nothing was saved: the server answered HTTP {}; navigate there to see why",
            response.status
        );
        return Err(Error::new(ErrorKind::Blocked, message));
    }
    let path = if place.is_dir() {
        keep_under_free_name(draft, &place, &name_of(&response, suggested))?
    } else {
        draft.persist(&place).map_err(|cause| Error::file("write", &place, cause.error))?;
        place
    };
    Ok(Saved {
        ok: true,
        path: std::path::absolute(&path).unwrap_or(path).display().to_string(),
        bytes,
        status: response.status,
        content_type: response.mime().map(|mime| mime.essence),
        url: if response.url.scheme() == "data" { "data:".into() } else { response.url.into() },
    })
}

/// The server's name for it, or else the page's, or else the end of its URL; made safe.
pub fn name_of(response: &net::Response, suggested: Option<String>) -> String {
    let from_url = || {
        response
            .url
            .has_host()
            .then(|| percent_decode_str(response.url.path()).decode_utf8_lossy().into_owned())
    };
    let offered =
        response.headers.get("content-disposition").map(|value| String::from_utf8_lossy(value.as_bytes()));
    let name =
        offered.and_then(|value| disposition_name(&value)).or(suggested.filter(|name| !name.is_empty()));
    let (stem, extension) = safe_name(&name.or_else(from_url).unwrap_or_default());
    stem + &extension
}

/// A name that a server chose never replaces a file.
fn keep_under_free_name(mut draft: tempfile::NamedTempFile, folder: &Path, offered: &str) -> Result<PathBuf> {
    let (stem, extension) = safe_name(offered);
    for count in 0..MAX_NAMESAKES {
        let counter = if count == 0 { String::new() } else { format!(" ({count})") };
        let path = folder.join(format!("{stem}{counter}{extension}"));
        match draft.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == std::io::ErrorKind::AlreadyExists => draft = taken.file,
            Err(cause) => return Err(Error::file("write", &path, cause.error)),
        }
    }
    Err(Error::file("write in", folder, "too many files have that name; give a path"))
}

/// The stem and the extension, with its dot, of a plain file name: no folder, no control characters,
/// not hidden, not an option, and no device on Windows.
fn safe_name(offered: &str) -> (String, String) {
    let is_unsafe = |c: char| {
        c.is_control()
            || r#"<>:"|?*"#.contains(c)
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let name = offered.rsplit(['/', '\\']).next().unwrap_or("").replace(is_unsafe, "_");
    let name = name.trim_start_matches(['.', '-', ' ']).trim_end_matches(['.', ' ']);
    let dot = name.rfind('.').filter(|&dot| name[dot..].chars().count() <= MAX_EXTENSION_CHARS);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let device = stem.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_uppercase();
    let stem = match stem {
        "" => FALLBACK_NAME.into(),
        _ if matches!(device.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "COM" | "LPT") => format!("_{stem}"),
        _ => prefix(stem, MAX_STEM_CHARS).into(),
    };
    (stem, extension.into())
}

/// <https://www.rfc-editor.org/rfc/rfc6266#section-4.3>
fn disposition_name(header: &str) -> Option<String> {
    let mut quoted = false;
    let parts = header.split(|c| {
        quoted ^= c == '"';
        c == ';' && !quoted
    });
    let parameters: Vec<_> = parts.filter_map(|part| part.split_once('=')).collect();
    let find = |wanted| parameters.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted));
    let value = |wanted| Some(find(wanted)?.1.trim().trim_matches('"'));
    let extended = value("filename*").and_then(|value| {
        let (charset, rest) = value.split_once('\'')?;
        let bytes: Vec<u8> = percent_decode_str(rest.split_once('\'')?.1).collect();
        Some(encoding_rs::Encoding::for_label(charset.as_bytes())?.decode(&bytes).0.into_owned())
    });
    extended.or_else(|| value("filename").map(str::to_owned)).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offered_name_stays_a_plain_name() {
        for (offered, expected) in [
            ("../../.bashrc", "bashrc"),
            (r"C:\temp\a?.tar.gz", "a_.tar.gz"),
            ("-rf\n.txt", "rf_.txt"),
            ("com1.txt", "_com1.txt"),
            ("/files/", "download"),
        ] {
            let (stem, extension) = safe_name(offered);
            assert_eq!(stem + &extension, expected);
        }
    }

    #[test]
    fn the_extended_file_name_wins() {
        assert_eq!(disposition_name(r#"attachment; filename="a;b.csv""#).unwrap(), "a;b.csv");
        assert_eq!(disposition_name("attachment; filename=x; FILENAME*=UTF-8''%C3%A9.csv").unwrap(), "é.csv");
        assert_eq!(disposition_name("inline"), None);
    }
}
