//! `cookies.txt`: <https://curl.se/docs/http-cookies.html>

use super::{ParseError, State, fields};
use crate::Cookie;

const HTTP_ONLY_PREFIX: &str = "#HttpOnly_";

pub(super) fn parse(text: &str) -> Result<State, ParseError> {
    let mut cookies = Vec::new();
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (line, text) in (1..).zip(lines) {
        let text = text.trim_start();
        let http_only = text
            .get(..HTTP_ONLY_PREFIX.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(HTTP_ONLY_PREFIX));
        let record = if http_only { &text[HTTP_ONLY_PREFIX.len()..] } else { text };
        if !record.is_empty() && !record.starts_with('#') {
            cookies.push(parse_record(record, http_only).map_err(|problem| ParseError { line, problem })?);
        }
    }
    Ok(State { cookies, origins: Vec::new() })
}

fn parse_record(record: &str, http_only: bool) -> Result<Cookie, String> {
    let (domain, subdomains, path, secure, expiry, name, value) = match split(record)[..] {
        [domain, subdomains, path, secure, expiry, name, value] => {
            (domain, subdomains, path, secure, expiry, name, value)
        }
        // An editor has trimmed the tab before an empty value.
        [domain, subdomains, path, secure, expiry, name] => {
            (domain, subdomains, path, secure, expiry, name, "")
        }
        ref other => {
            return Err(format!(
                "expected JSON, or the 7 tab-separated fields of cookies.txt (domain, subdomains, path, secure, \
                 expiry, name, value), but found {}",
                other.len()
            ));
        }
    };
    fields::finish(Cookie {
        name: name.to_owned(),
        value: value.to_owned(),
        domain: fields::domain(domain)?,
        host_only: !fields::flag("the second field (subdomains)", subdomains)?,
        path: path.to_owned(),
        expires: fields::expiry(expiry)?,
        secure: fields::flag("the fourth field (secure)", secure)?,
        http_only,
        ..Cookie::default()
    })
}

fn split(record: &str) -> Vec<&str> {
    if !record.contains('\t') {
        // Copying from a terminal turns tabs into spaces.
        return record.split_whitespace().collect();
    }
    record.trim_end().split('\t').map(str::trim).collect()
}
