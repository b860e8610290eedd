//! The rules of one robots.txt for one crawler. <https://www.rfc-editor.org/rfc/rfc9309#section-2.2>

use std::fmt::Write;

use url::{Position, Url};

#[derive(Default)]
pub struct Rules(Vec<Rule>);

#[derive(Clone)]
struct Rule {
    allows: bool,
    pattern: String,
}

impl Rules {
    /// The groups that name `product`, or else those for `*`.
    pub fn parse(text: &str, product: &str) -> Self {
        let (mut own, mut general) = (None::<Vec<Rule>>, Vec::new());
        let (mut for_us, mut for_all, mut after_rules) = (false, false, false);
        for line in text.trim_start_matches('\u{feff}').split(['\r', '\n']) {
            let Some((key, value)) = line.split('#').next().and_then(|line| line.split_once(':')) else {
                continue;
            };
            match (key.trim().to_ascii_lowercase().as_str(), value.trim()) {
                ("user-agent", agent) => {
                    if std::mem::take(&mut after_rules) {
                        (for_us, for_all) = (false, false);
                    }
                    for_all |= agent == "*";
                    if product_token(agent).eq_ignore_ascii_case(product) {
                        for_us = true;
                        own.get_or_insert_default();
                    }
                }
                (key @ ("allow" | "disallow"), pattern) => {
                    after_rules = true;
                    let rule = (!pattern.is_empty())
                        .then(|| Rule { allows: key == "allow", pattern: normalise(pattern) });
                    general.extend(rule.clone().filter(|_| for_all));
                    own.iter_mut().for_each(|own| own.extend(rule.clone().filter(|_| for_us)));
                }
                _ => {}
            }
        }
        Self(own.unwrap_or(general))
    }

    /// The longest pattern that matches decides, and `allow` wins a tie.
    pub fn allows(&self, url: &Url) -> bool {
        let target = normalise(&url[Position::BeforePath..Position::AfterQuery]);
        let matching = self.0.iter().filter(|rule| matches(&rule.pattern, &target));
        matching.max_by_key(|rule| (rule.pattern.len(), rule.allows)).is_none_or(|rule| rule.allows)
    }
}

/// `unbrowser` of `unbrowser/1.0 (about)`.
pub fn product_token(user_agent: &str) -> &str {
    user_agent.split(['/', ' ']).next().unwrap_or_default()
}

/// One spelling for each byte: escaped in upper case unless it is printable ASCII, and plain if unreserved.
fn normalise(path: &str) -> String {
    let (mut normal, mut rest) = (String::new(), path.as_bytes());
    while let [first, after @ ..] = rest {
        let digit = |index: usize| char::from(*after.get(index)?).to_digit(16);
        let escape =
            digit(0).zip(digit(1)).filter(|_| *first == b'%').map(|(high, low)| (high * 16 + low) as u8);
        let (byte, plain) = match escape {
            Some(byte) => (byte, byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)),
            None => (*first, first.is_ascii_graphic()),
        };
        let _ = if plain { normal.write_char(byte.into()) } else { write!(normal, "%{byte:02X}") };
        rest = &after[if escape.is_some() { 2 } else { 0 }..];
    }
    normal
}

/// `*` is any text, and a final `$` is the end. Taking each part's first occurrence never loses a match.
fn matches(pattern: &str, target: &str) -> bool {
    let to_the_end = pattern.strip_suffix('$');
    let mut parts = to_the_end.unwrap_or(pattern).split('*');
    let Some(rest) = parts.next().and_then(|start| target.strip_prefix(start)) else { return false };
    let last = to_the_end.map(|_| parts.next_back());
    let Some(rest) = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)) else { return false };
    match last {
        None => true,
        Some(None) => rest.is_empty(),
        Some(Some(last)) => rest.ends_with(last),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(text: &str, target: &str) -> bool {
        Rules::parse(text, "unbrowser").allows(&Url::parse(&format!("http://site.test{target}")).unwrap())
    }

    #[test]
    fn our_own_groups_replace_the_general_one() {
        let text = "\u{feff}User-agent: *\rDisallow: /\r\n\nuser-agent: UnBrowser/2\nUser-agent: other\n\
            Crawl-delay: 1\nDISALLOW: /a # why\nUser-agent: other\nDisallow: /b\nUser-agent: unbrowser\nDisallow: /c";
        assert_eq!(["/a", "/b", "/c"].map(|target| allows(text, target)), [false, true, false]);
        assert!(allows("User-agent: *\nDisallow: /\nUser-agent: unbrowser\nDisallow:", "/"));
        assert!(!allows("\u{feff}User-agent: *\nDisallow: /", "/"));
    }

    #[test]
    fn patterns_match_as_the_standard_says() {
        let cases = [
            ("Disallow: /a\nAllow: /a/b", "/a/b/c", true),
            ("Allow: /a\nDisallow: /a", "/a", true),
            ("Disallow: /*.pdf$", "/x.pdf/y.pdf#page", false),
            ("Disallow: /*.pdf$", "/x.pdf?page=1", true),
            ("Disallow: /$", "/a", true),
            ("Disallow: /*?*sort=", "/list?page=2&sort=up", false),
            ("Disallow: /café", "/caf%c3%a9", false),
            ("Disallow: /%7Eann", "/~ann", false),
            ("Disallow: /a%2Fb", "/a/b", true),
        ];
        for (rules, target, expected) in cases {
            assert_eq!(allows(&format!("User-agent: *\n{rules}"), target), expected, "{rules} for {target}");
        }
    }
}
