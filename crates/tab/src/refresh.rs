//! `Refresh` headers and `<meta http-equiv=refresh>`.

use dom::{Dom, NodeId};
use serde::Serialize;
use url::Url;

/// A longer wait means that the page is meant to be seen first, so it is reported rather than followed.
const FOLLOWED_DELAY_SECONDS: u64 = 1;

#[derive(Clone, Debug, Serialize)]
pub struct Refresh {
    pub url: Url,
    pub seconds: u64,
    /// It is meant only for browsers without scripts.
    #[serde(skip)]
    pub(crate) in_noscript: bool,
}

impl Refresh {
    /// The header wins; then the first valid `meta`.
    pub(crate) fn of(dom: &Dom, document: NodeId, header: Option<&str>) -> Option<Self> {
        let read = |content: &str, node: NodeId| {
            let (seconds, target) = parse(content)?;
            let url = if target.is_empty() {
                dom.info(document).url.clone()
            } else {
                dom.resolve_url(node, target)?
            };
            let in_noscript = dom.ancestors(node).any(|ancestor| dom.tag(ancestor) == "noscript");
            matches!(url.scheme(), "http" | "https").then_some(Self { url, seconds, in_noscript })
        };
        header.and_then(|content| read(content, document)).or_else(|| {
            dom.metadata_tagged(document, "meta")
                .filter(|&meta| {
                    dom.attr(meta, "http-equiv").is_some_and(|name| name.eq_ignore_ascii_case("refresh"))
                })
                .find_map(|meta| read(dom.attr(meta, "content")?, meta))
        })
    }

    /// Whether this is a redirect in all but name. A page that reloads itself after a pause is a live view.
    pub(crate) fn redirects_from(&self, current: &Url) -> bool {
        !browsing::is_fragment_of(&self.url, current)
            && (self.seconds == 0 || (self.seconds <= FOLLOWED_DELAY_SECONDS && self.url != *current))
    }
}

/// <https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps>
fn parse(content: &str) -> Option<(u64, &str)> {
    let content = content.trim_ascii_start();
    let rest = content.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &content[..content.len() - rest.len()];
    let separated =
        rest.is_empty() || rest.starts_with(|c: char| c == ';' || c == ',' || c.is_ascii_whitespace());
    if number.is_empty() || !separated {
        return None;
    }
    let whole = number.split('.').next().filter(|digits| !digits.is_empty());
    let seconds = whole.map_or(0, |digits| digits.parse().unwrap_or(u64::MAX));

    let rest = rest.trim_ascii_start();
    let rest = rest.strip_prefix([';', ',']).unwrap_or(rest).trim_ascii_start();
    let labelled = rest.get(..3).filter(|word| word.eq_ignore_ascii_case("url"));
    let target =
        labelled.and_then(|_| rest[3..].trim_ascii_start().strip_prefix('=')).unwrap_or(rest).trim_ascii();
    let target = match target.chars().next() {
        Some(quote @ ('"' | '\'')) => target[1..].split(quote).next().unwrap_or(""),
        _ => target,
    };
    Some((seconds, target))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn the_spellings_that_browsers_accept() {
        assert_eq!(parse("0;url=/a"), Some((0, "/a")));
        assert_eq!(parse(" 5.9 , URL = '/a b'x"), Some((5, "/a b")));
        assert_eq!(parse(".5 /a"), Some((0, "/a")));
        assert_eq!(parse("0; urlaub.html"), Some((0, "urlaub.html")));
        assert_eq!(parse("30"), Some((30, "")));
        assert_eq!(parse("url=/a"), None);
        assert_eq!(parse("0x;url=/a"), None);
    }
}
