//! Import maps. <https://html.spec.whatwg.org/multipage/webappapis.html#import-maps>

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::Deserialize;
use url::Url;

use crate::bindings::*;

type Written = BTreeMap<String, serde_json::Value>;
/// `None` blocks a specifier.
type Specifiers = BTreeMap<String, Option<Url>>;

#[derive(Deserialize)]
struct WrittenMap {
    #[serde(default)]
    imports: Written,
    #[serde(default)]
    scopes: BTreeMap<String, Written>,
}

/// By scope; the top-level imports have the empty one.
#[derive(Default)]
struct ImportMap(RefCell<BTreeMap<String, Specifiers>>);

fn url_like(specifier: &str, base: &Url) -> Option<Url> {
    if ["/", "./", "../"].iter().any(|prefix| specifier.starts_with(prefix)) {
        base.join(specifier).ok()
    } else {
        Url::parse(specifier).ok()
    }
}

/// Adds a map to the realm's. Earlier rules win.
pub fn register(cx: &Realm, text: &str) -> Result<()> {
    let written: WrittenMap = serde_json::from_str(text)
        .map_err(|error| Error::Syntax(format!("Failed to parse import map: {error}")))?;
    let (base, map) = (cx.base_url(), cx.state::<ImportMap>());
    let scopes =
        written.scopes.into_iter().filter_map(|(scope, rules)| Some((base.join(&scope).ok()?.into(), rules)));
    for (scope, rules) in scopes.chain([(String::new(), written.imports)]) {
        let mut map = map.0.borrow_mut();
        let specifiers = map.entry(scope).or_default();
        for (key, address) in rules {
            let key = url_like(&key, &base).map_or(key, String::from);
            specifiers.entry(key).or_insert_with(|| url_like(address.as_str()?, &base));
        }
    }
    Ok(())
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#resolve-a-module-specifier>
pub fn resolve(cx: &Realm, base: &Url, specifier: &str) -> Result<Url> {
    let as_url = url_like(specifier, base);
    let wanted = as_url.as_ref().map_or(specifier, Url::as_str);
    let covers =
        |prefix: &str, text: &str| prefix == text || (prefix.ends_with('/') && text.starts_with(prefix));
    let map = cx.state::<ImportMap>();
    // In reverse order, a longer prefix comes before a shorter one.
    let mapped = map
        .0
        .borrow()
        .iter()
        .rev()
        .filter(|(scope, _)| scope.is_empty() || covers(scope, base.as_str()))
        .find_map(|(_, rules)| {
            let (key, address) = rules.iter().rev().find(|(key, _)| covers(key, wanted))?;
            Some(address.as_ref().and_then(|address| {
                if key == wanted { Some(address.clone()) } else { address.join(&wanted[key.len()..]).ok() }
            }))
        });
    mapped
        .unwrap_or(as_url)
        .ok_or_else(|| type_error(format!("Failed to resolve module specifier {specifier:?}.")))
}
