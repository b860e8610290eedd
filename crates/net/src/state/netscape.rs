//! `cookies.txt`: <https://curl.se/docs/http-cookies.html>

use super::{Entry, Format, ParseError, Parsed, fields, merge};
use crate::Cookie;

const HEADER: &str = "# Netscape HTTP Cookie File";
const HTTP_ONLY_PREFIX: &str = "#HttpOnly_";

#[derive(Debug, Default)]
pub(super) struct Layout {
    lines: Vec<Entry<String>>,
    crlf: bool,
}

pub(super) fn parse(text: &str) -> Parsed {
    let (mut parsed, mut layout) =
        (Parsed::default(), Layout { lines: Vec::new(), crlf: text.contains("\r\n") });
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (line, written) in (1..).zip(lines) {
        let text = written.trim_start();
        let http_only = text
            .get(..HTTP_ONLY_PREFIX.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(HTTP_ONLY_PREFIX));
        let record = if http_only { &text[HTTP_ONLY_PREFIX.len()..] } else { text };
        let is_record = !record.is_empty() && !record.starts_with('#');
        let cookie = is_record.then(|| parse_record(record, http_only)).and_then(|cookie| {
            cookie.map_err(|problem| parsed.skipped.push(ParseError { line, problem })).ok()
        });
        parsed.state.cookies.extend(cookie.clone());
        layout.lines.push((written.to_owned(), cookie));
    }
    Parsed { layout: super::Layout(Format::Netscape(layout)), ..parsed }
}

impl Layout {
    pub fn write(&self, cookies: &[Cookie]) -> String {
        let header = self.lines.is_empty().then(|| HEADER.to_owned());
        let lines = header.into_iter().chain(merge(&self.lines, cookies, |cookie, _| write_record(cookie)));
        // Without a good cookie beside them, bad lines would have the file refused.
        let is_lone = |line: &str| cookies.is_empty() && parse(line).skipped.len() == 1;
        let lines = lines.map(|line| if is_lone(&line) { format!("# {line}") } else { line });
        lines.map(|line| line + if self.crlf { "\r\n" } else { "\n" }).collect()
    }
}

fn write_record(cookie: &Cookie) -> String {
    let flag = |on| if on { "TRUE" } else { "FALSE" };
    let domain =
        format!("{}{}", if cookie.http_only { HTTP_ONLY_PREFIX } else { "" }, fields::dotted_domain(cookie));
    let expiry = cookie.expires.unwrap_or(0).to_string();
    // A server chooses these three, and must not be able to add a field or a line.
    let [path, name, value] =
        [&cookie.path, &cookie.name, &cookie.value].map(|text| text.replace(['\t', '\r', '\n'], " "));
    [&domain, flag(!cookie.host_only), &path, flag(cookie.secure), &expiry, &name, &value].join("\t")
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
