//! The rules of one robots.txt for one crawler. <https://www.rfc-editor.org/rfc/rfc9309#section-2.2>

use std::fmt::Write;
use std::time::Duration;

use net::AddressSpace;
use url::{Position, Url};

#[derive(Default)]
pub struct Rules {
    pub(super) group: Group,
    pub sitemaps: Vec<String>,
    /// Where the file came from.
    pub space: AddressSpace,
}

#[derive(Default)]
pub(super) struct Group {
    rules: Vec<Rule>,
    delay: Duration,
}

struct Rule {
    allows: bool,
    pattern: String,
}

impl Group {
    fn add(&mut self, key: &str, value: &str) {
        if key == "crawl-delay" {
            let delay = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            self.delay = self.delay.max(delay.unwrap_or_default());
        } else if !value.is_empty() {
            self.rules.push(Rule { allows: key == "allow", pattern: normalise(value) });
        }
    }
}

impl Rules {
    /// The groups that name `product`, or else those for `*`.
    pub fn parse(text: &str, product: &str) -> Self {
        let (mut own, mut general, mut sitemaps) = (None::<Group>, Group::default(), Vec::new());
        let (mut for_us, mut for_all, mut after_rules) = (false, false, false);
        let (mut paces_us, mut paces_all, mut after_delay) = (false, false, false);
        for line in text.trim_start_matches('\u{feff}').split(['\r', '\n']) {
            let Some((key, value)) = line.split('#').next().and_then(|line| line.split_once(':')) else {
                continue;
            };
            match (key.trim().to_ascii_lowercase().as_str(), value.trim()) {
                ("user-agent", agent) => {
                    // The standard lets only a rule end a group, but a delay is meant for the names above it.
                    if std::mem::take(&mut after_delay) || after_rules {
                        (paces_us, paces_all) = (false, false);
                    }
                    if std::mem::take(&mut after_rules) {
                        (for_us, for_all) = (false, false);
                    }
                    if agent == "*" {
                        (for_all, paces_all) = (true, true);
                    } else if product_token(agent).eq_ignore_ascii_case(product) {
                        (for_us, paces_us) = (true, true);
                        own.get_or_insert_default();
                    }
                }
                (key @ ("allow" | "disallow" | "crawl-delay"), value) => {
                    let (ended, us, all) = match key {
                        "crawl-delay" => (&mut after_delay, paces_us, paces_all),
                        _ => (&mut after_rules, for_us, for_all),
                    };
                    *ended = true;
                    let groups = [own.as_mut().filter(|_| us), all.then_some(&mut general)];
                    groups.into_iter().flatten().for_each(|group| group.add(key, value));
                }
                ("sitemap", url) => sitemaps.push(url.to_owned()),
                _ => {}
            }
        }
        Self { group: own.unwrap_or(general), sitemaps, ..Self::default() }
    }

    pub fn delay(&self) -> Duration {
        self.group.delay
    }

    /// The longest pattern that matches decides, and `allow` wins a tie.
    pub fn allows(&self, url: &Url) -> bool {
        let target = normalise(&url[Position::BeforePath..Position::AfterQuery]);
        let matching = self.group.rules.iter().filter(|rule| matches(&rule.pattern, &target));
        matching.max_by_key(|rule| (rule.pattern.len(), rule.allows)).is_none_or(|rule| rule.allows)
    }
}

/// `unbrowser` of `unbrowser/1.0 (about)`, and of `Mozilla/5.0 (compatible; unbrowser/1.0; about)`.
pub fn product_token(user_agent: &str) -> &str {
    let product = user_agent.split_once("compatible;").map_or(user_agent, |(_, rest)| rest.trim_start());
    product.split(['/', ' ', ';', ')']).next().unwrap_or_default()
}

/// One spelling for each byte: escaped in upper case unless it is printable ASCII, and plain if unreserved.
pub fn normalise(path: &str) -> String {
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
pub fn matches(pattern: &str, target: &str) -> bool {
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
    fn the_product_is_found_inside_a_compatible_agent() {
        for agent in
            ["shopbot/2 (about)", "Mozilla/5.0 (compatible; shopbot/2; like Gecko)", "X (compatible;shopbot)"]
        {
            assert_eq!(product_token(agent), "shopbot");
        }
    }

    #[test]
    fn a_delay_is_for_the_names_above_it() {
        let delay = |text| Rules::parse(text, "unbrowser").delay().as_millis();
        assert_eq!(
            delay("User-agent: *\nDisallow: /a\nCrawl-delay: 0.5\nUser-agent: other\nCrawl-delay: 9"),
            500
        );
        assert_eq!(delay("User-agent: *\nCrawl-delay: 1\n\nUser-agent: other\nCrawl-delay: 9"), 1000);
        assert_eq!(delay("User-agent: *\nCrawl-delay: -1\nCrawl-delay: 1e999\nCrawl-delay: soon"), 0);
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
