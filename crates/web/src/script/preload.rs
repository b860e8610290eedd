//! Looks ahead in the source for scripts and sheets, so that they load while the parser waits for the first.
//! It is only a guess: whatever it misses is fetched when the parser gets there.

use browsing::sheets::CrossOrigin;
use dom::TagScanner;
use url::Url;

use super::element::{Type, classify};
use super::sources::{self, Kind};
use crate::bindings::Realm;

/// Elements whose content is not markup, or loads nothing.
const OPAQUE: &[&str] = &["script", "style", "noscript", "template", "textarea", "title", "xmp"];

pub fn scan(cx: &Realm, source: &str) {
    let (mut scanner, mut base) = (TagScanner::new(source.as_bytes()), None::<Url>);
    while let Some(tag) = scanner.next_tag() {
        let attributes: Vec<_> = std::iter::from_fn(|| scanner.next_attribute()).collect();
        let mut known = OPAQUE.iter().chain(&["link", "base", "meta"]);
        let Some(&name) = known.find(|known| tag.eq_ignore_ascii_case(known.as_bytes())) else { continue };
        let attr = |name: &str| {
            str::from_utf8(attributes.iter().find(|attr| attr.0.eq_ignore_ascii_case(name.as_bytes()))?.1)
                .ok()
        };
        let url = attr(if name == "script" { "src" } else { "href" })
            .filter(|url| !url.is_empty() && url.is_ascii() && !url.contains("&#"))
            .and_then(|url| {
                let url = url.replace("&amp;", "&");
                base.as_ref().map_or_else(|| cx.parse_url(&url), |base| base.join(&url).ok())
            });
        match (name, url) {
            ("base", url) => base = base.or(url),
            ("meta", _) if attr("name").is_some_and(|name| name.eq_ignore_ascii_case("referrer")) => {
                let policy = attr("content").and_then(net::ReferrerPolicy::parse);
                cx.environment().announced_policy.update(|earlier| policy.or(earlier));
            }
            (_, Some(url)) => {
                wanted(cx, name, &attr).into_iter().for_each(|kind| sources::prefetch(cx, &url, kind))
            }
            _ => {}
        }
        if OPAQUE.contains(&name) {
            scanner.skip_raw_text(tag);
        }
    }
}

fn wanted<'a>(cx: &Realm, tag: &str, attr: &dyn Fn(&str) -> Option<&'a str>) -> Option<Kind> {
    let cors = CrossOrigin::parse(attr("crossorigin"));
    match (tag, attr("rel")) {
        ("script", _) => match classify(attr("type"), attr("language"))? {
            Type::Classic => attr("nomodule").is_none().then_some(Kind::Classic(cors)),
            Type::Module => Some(Kind::Module),
            Type::ImportMap => None,
        },
        ("link", Some("modulepreload")) => Some(Kind::Module),
        ("link", Some("stylesheet")) => {
            (attr("disabled").is_none() && cx.page.host.stylesheets).then_some(Kind::Sheet(cors))
        }
        _ => None,
    }
}
