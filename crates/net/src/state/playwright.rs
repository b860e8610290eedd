//! A cookie as Playwright's `storageState` has it.

use serde::Serializer;
use serde_json::{Map, Value, json};

use crate::{Cookie, SameSite};

pub(super) fn cookie(cookie: &Cookie) -> Map<String, Value> {
    let same_site = match cookie.same_site {
        SameSite::None => "None",
        SameSite::Unspecified | SameSite::Lax => "Lax",
        SameSite::Strict => "Strict",
    };
    let mut fields = vec![
        ("name", json!(cookie.name)),
        ("value", json!(cookie.value)),
        ("domain", json!(super::fields::dotted_domain(cookie))),
        ("path", json!(cookie.path)),
        ("expires", json!(cookie.expires.unwrap_or(-1))),
        ("httpOnly", json!(cookie.http_only)),
        ("secure", json!(cookie.secure)),
        ("sameSite", json!(same_site)),
    ];
    if let Some(partition) = &cookie.partition {
        fields.push(("partitionKey", json!(partition.top_site)));
        fields.push(("_crHasCrossSiteAncestor", json!(partition.cross_site)));
    }
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

pub(super) fn serialize_cookies<S: Serializer>(cookies: &[Cookie], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cookies.iter().map(cookie))
}
