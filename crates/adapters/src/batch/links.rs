//! The links of the open page that a crawler may follow.

use serde_json::{Value, json};
use session::Session;
use url::Url;

const SELECTOR: &str =
    "a[href], area[href], link[href][rel], frame[src], iframe[src], base[href], meta[name]";
/// The kinds of `<link>` that lead to another page of the site, rather than to a resource or a copy.
const PAGE_RELATIONS: &[&str] = &[
    "author",
    "contents",
    "copyright",
    "first",
    "glossary",
    "help",
    "home",
    "index",
    "last",
    "license",
    "next",
    "prev",
    "previous",
    "search",
    "start",
    "up",
];

/// Absolute, without fragments, in the page's order.
pub fn to_follow(
    session: &mut Session,
    navigation: &Value,
    product: &str,
) -> Result<Vec<String>, session::Error> {
    let header = navigation["headers"]["x-robots-tag"].as_str().unwrap_or_default();
    let page = navigation["url"].as_str().and_then(|url| Url::parse(url).ok());
    let Some(page) = page.filter(|_| !forbids_following(header, product)) else { return Ok(Vec::new()) };
    let found = session.call("query", json!({"selector": SELECTOR}))?.value;
    let elements = found.as_array().map_or(&[][..], Vec::as_slice);

    let is_for_us = |name: &str| name.eq_ignore_ascii_case("robots") || name.eq_ignore_ascii_case(product);
    let mut metas =
        elements.iter().filter(|element| element["tag"] == "meta" && is_for_us(attr(element, "name")));
    if metas.any(|meta| forbids_following(attr(meta, "content"), product)) {
        return Ok(Vec::new());
    }
    let base = elements.iter().find(|element| element["tag"] == "base");
    let base = base.and_then(|base| page.join(attr(base, "href")).ok()).unwrap_or(page);
    let mut addresses: Vec<_> = elements.iter().filter_map(address).collect();
    // An index links to many places in each page.
    addresses.dedup();
    let urls = addresses.into_iter().filter_map(|address| base.join(address).ok());
    Ok(urls.filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from).collect())
}

fn attr<'a>(element: &'a Value, name: &str) -> &'a str {
    element["attrs"][name].as_str().unwrap_or_default().trim()
}

fn address(element: &Value) -> Option<&str> {
    let has_relation = |wanted: &[&str]| {
        let mut relations = attr(element, "rel").split([' ', '\t', '\n', ',']);
        relations.any(|relation| wanted.iter().any(|wanted| relation.eq_ignore_ascii_case(wanted)))
    };
    let address = match element["tag"].as_str()? {
        _ if has_relation(&["nofollow"]) => return None,
        "a" | "area" => attr(element, "href"),
        "frame" | "iframe" => attr(element, "src"),
        "link" if has_relation(PAGE_RELATIONS) && matches!(attr(element, "type"), "" | "text/html") => {
            attr(element, "href")
        }
        _ => return None,
    };
    address.split('#').next().filter(|address| !address.is_empty())
}

/// Reads `noindex, nofollow`, where `otherbot: none` addresses what follows to that crawler.
fn forbids_following(directives: &str, product: &str) -> bool {
    let mut for_us = true;
    directives.to_ascii_lowercase().split(',').any(|item| {
        let directive = match item.split_once(':').map(|(name, rest)| (name.trim(), rest)) {
            Some((name, _)) if name.starts_with("max-") || name == "unavailable_after" => return false,
            Some((name, rest)) => {
                for_us = name.eq_ignore_ascii_case(product);
                rest
            }
            None => item,
        };
        for_us && directive.split_whitespace().any(|word| matches!(word, "nofollow" | "none"))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_directive_counts_unless_it_is_for_another_crawler() {
        for (directives, forbids) in [
            ("noindex, NoFollow", true),
            ("none", true),
            ("index, follow, max-image-preview:none", false),
            ("otherbot: noindex, nofollow", false),
            ("otherbot: noindex, unbrowser: nofollow", true),
        ] {
            assert_eq!(super::forbids_following(directives, "unbrowser"), forbids, "{directives}");
        }
    }
}
