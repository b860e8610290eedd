//! A context's cookies, which both `Storage` and `Network` have methods for.

use net::{Cookie, SameSite};
use serde::Serialize;
use serde_json::{Value, json};
use url::Url;

use super::Browser;
use crate::call::{Call, Result, done, invalid, unknown};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Described<'a> {
    name: &'a str,
    value: &'a str,
    domain: String,
    path: &'a str,
    expires: i64,
    size: usize,
    http_only: bool,
    secure: bool,
    session: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_site: Option<&'static str>,
    priority: &'static str,
    same_party: bool,
    source_scheme: &'static str,
    source_port: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<Value>,
}

fn describe(cookie: &Cookie) -> Described<'_> {
    Described {
        name: &cookie.name,
        value: &cookie.value,
        domain: net::state::dotted_domain(cookie),
        path: &cookie.path,
        expires: cookie.expires.unwrap_or(-1),
        size: cookie.name.len() + cookie.value.len(),
        http_only: cookie.http_only,
        secure: cookie.secure,
        session: cookie.expires.is_none(),
        same_site: match cookie.same_site {
            SameSite::Unspecified => None,
            SameSite::None => Some("None"),
            SameSite::Lax => Some("Lax"),
            SameSite::Strict => Some("Strict"),
        },
        priority: "Medium",
        same_party: false,
        source_scheme: "Unset",
        source_port: -1,
        partition_key: cookie.partition.as_ref().map(net::Partition::to_cdp),
    }
}

pub fn handle(browser: &Browser, call: &Call) -> Result {
    let context = browser.context_of(call)?;
    let jar = context.profile.client.cookies();
    let list =
        |cookies: Vec<Cookie>| Ok(json!({"cookies": cookies.iter().map(describe).collect::<Vec<_>>()}));
    let store = |items: &[Value]| {
        let cookies = items.iter().map(|item| net::state::cookie_from_json(item, None).map_err(invalid));
        jar.insert_all(cookies.collect::<Result<Vec<_>>>()?)
            .map_err(|why| invalid(format!("a cookie is refused: {why}")))
    };
    match call.method.as_str() {
        "Storage.getCookies" | "Network.getAllCookies" => list(jar.all()),
        "Network.getCookies" => {
            let own = || call.session.subject.target().and_then(|page| page.location().0.parse().ok());
            let urls = call.get::<Option<Vec<Url>>>("urls")?.unwrap_or_else(|| Vec::from_iter(own()));
            list(
                jar.all()
                    .into_iter()
                    .filter(|cookie| urls.iter().any(|url| cookie.belongs_to(url)))
                    .collect(),
            )
        }
        "Storage.setCookies" | "Network.setCookies" => {
            store(&call.get::<Vec<_>>("cookies")?).and_then(|()| done())
        }
        "Network.setCookie" => store(std::slice::from_ref(&call.params)).map(|()| json!({"success": true})),
        "Storage.clearCookies" | "Network.clearBrowserCookies" => {
            jar.clear();
            done()
        }
        "Network.deleteCookies" => {
            let (name, url) = (call.get::<&str>("name")?, call.get::<Option<Url>>("url")?);
            let (domain, path) = (call.get::<Option<&str>>("domain")?, call.get::<Option<&str>>("path")?);
            if url.is_none() && domain.is_none() {
                return Err(invalid("At least one of the url and domain needs to be specified"));
            }
            delete(jar, |cookie| {
                cookie.name == name
                    && path.is_none_or(|path| path == cookie.path)
                    && match domain {
                        Some(domain) => domain.eq_ignore_ascii_case(&net::state::dotted_domain(cookie)),
                        None => url.as_ref().is_some_and(|url| cookie.belongs_to(url)),
                    }
            })
        }
        _ => unknown(call),
    }
}

fn delete(jar: &net::Jar, is_unwanted: impl Fn(&Cookie) -> bool) -> Result {
    let expired =
        jar.all().into_iter().filter(is_unwanted).map(|cookie| Cookie { expires: Some(0), ..cookie });
    jar.insert_all(expired).map_err(|refusal| refusal.to_string())?;
    done()
}

/// `Storage.clearDataForOrigin`.
pub fn clear_origin(browser: &Browser, call: &Call) -> Result {
    let (context, origin) = (browser.context_of(call)?, call.get::<Url>("origin")?);
    let types: Vec<_> = call.get::<&str>("storageTypes")?.split(',').map(str::trim).collect();
    let wants = |kind| types.contains(&kind) || types.contains(&"all");
    context.profile.storage.clear_origin(
        &origin.origin().ascii_serialization(),
        wants("local_storage"),
        wants("indexeddb"),
    );
    let host = origin.host_str().unwrap_or_default();
    let covers = |cookie: &Cookie| {
        host == cookie.domain || (!cookie.host_only && host.ends_with(&net::state::dotted_domain(cookie)))
    };
    delete(context.profile.client.cookies(), |cookie| wants("cookies") && covers(cookie))
}
