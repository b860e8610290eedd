//! Looks ahead in the source for scripts and sheets, so that they load while the parser waits for the first.
//! It is only a guess: whatever it misses is fetched when the parser gets there.

use url::Url;

use super::element::{Type, classify};
use super::sources::{self, Kind};
use crate::bindings::Realm;

/// Elements whose content is not markup, or loads nothing.
const OPAQUE: &[&str] = &["script", "style", "noscript", "template", "textarea", "title", "xmp"];

pub fn scan(cx: &Realm, source: &str) {
    let (mut rest, mut base) = (source, None::<Url>);
    while let Some((_, after)) = rest.split_once('<') {
        if after.starts_with("!--") {
            rest = after.split_once("-->").map_or("", |(_, rest)| rest);
            continue;
        }
        let (name, after) = after.split_at(after.bytes().take_while(u8::is_ascii_alphanumeric).count());
        rest = after;
        let Some(&name) =
            OPAQUE.iter().chain(&["link", "base"]).find(|known| known.eq_ignore_ascii_case(name))
        else {
            continue;
        };
        let attributes = read_attributes(&mut rest);
        let attr =
            |name: &str| attributes.iter().find(|attr| attr.0.eq_ignore_ascii_case(name)).map(|attr| attr.1);
        let url = attr(if name == "script" { "src" } else { "href" })
            .filter(|url| !url.is_empty() && url.is_ascii() && !url.contains("&#"))
            .and_then(|url| {
                let url = url.replace("&amp;", "&");
                base.as_ref().map_or_else(|| cx.parse_url(&url), |base| base.join(&url).ok())
            });
        let kind = match name {
            "script" => match classify(attr("type"), attr("language")) {
                Some(Type::Classic) if attr("nomodule").is_none() => Some(Kind::Classic),
                Some(Type::Module) => Some(Kind::Module),
                _ => None,
            },
            "link" if attr("rel") == Some("modulepreload") => Some(Kind::Module),
            "link"
                if attr("rel") == Some("stylesheet")
                    && attr("disabled").is_none()
                    && cx.page.host.stylesheets =>
            {
                Some(Kind::Sheet)
            }
            _ => None,
        };
        match (url, kind) {
            (Some(url), Some(kind)) => sources::prefetch(cx, &url, kind),
            (url, _) if name == "base" => base = base.or(url),
            _ => {}
        }
        if OPAQUE.contains(&name) {
            let closes = |&(at, _): &(usize, &str)| {
                rest.get(at + 2..at + 2 + name.len()).is_some_and(|tag| tag.eq_ignore_ascii_case(name))
            };
            rest = rest.match_indices("</").find(closes).map_or("", |(at, _)| &rest[at + 2..]);
        }
    }
}

/// Reads up to the end of the tag.
fn read_attributes<'a>(rest: &mut &'a str) -> Vec<(&'a str, &'a str)> {
    let take_until = |rest: &mut &'a str, stop: &dyn Fn(char) -> bool| {
        let (taken, left) = rest.split_at(rest.find(stop).unwrap_or(rest.len()));
        *rest = left;
        taken
    };
    let mut attributes = Vec::new();
    loop {
        *rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '/');
        let name = take_until(rest, &|c| c.is_ascii_whitespace() || matches!(c, '=' | '>' | '/'));
        if name.is_empty() {
            return attributes;
        }
        let mut value = "";
        if let Some(after) = rest.trim_ascii_start().strip_prefix('=') {
            *rest = after.trim_ascii_start();
            match rest.chars().next() {
                Some(quote @ ('"' | '\'')) => {
                    (value, *rest) = rest[1..].split_once(quote).unwrap_or_default()
                }
                _ => value = take_until(rest, &|c| c.is_ascii_whitespace() || c == '>'),
            }
        }
        attributes.push((name, value));
    }
}
