//! Keeps the session's jar and Chrome's in step. Only changes travel, so neither side undoes the other's.

use std::collections::BTreeMap;

use net::{Cookie, Jar, Partition, SameSite};
use serde_json::{Value, json};

use crate::Result;
use crate::connection::{Channel, Wait, items, text};
use crate::error::unless_outdated;

/// By what a cookie has in common with the one that it replaces.
type Cookies = BTreeMap<(String, String, bool, String, Option<Partition>), Cookie>;

/// Each side as it was when they last agreed. They differ where Chrome alters or refuses a cookie.
#[derive(Default)]
pub(crate) struct CookieSync {
    ours: Cookies,
    theirs: Cookies,
    jar_changes: u64,
}

fn index(cookies: impl IntoIterator<Item = Cookie>) -> Cookies {
    let key = |cookie: &Cookie| {
        (
            cookie.name.clone(),
            cookie.domain.clone(),
            cookie.host_only,
            cookie.path.clone(),
            cookie.partition.clone(),
        )
    };
    cookies.into_iter().map(|cookie| (key(&cookie), cookie)).collect()
}

/// The cookies to store in order to get from `old` to `new`. An expired one deletes its namesake.
fn changes(old: &Cookies, new: &Cookies) -> Vec<Cookie> {
    let gone = old.iter().filter(|(key, _)| !new.contains_key(key));
    let written = new.iter().filter(|(key, cookie)| old.get(key) != Some(cookie));
    let expired = gone.map(|(_, cookie)| Cookie { expires: Some(1), ..cookie.clone() });
    expired.chain(written.map(|(_, cookie)| cookie.clone())).collect()
}

impl CookieSync {
    pub fn run(&mut self, jar: &Jar, browser: &Channel, context: &str, wait: &Wait) -> Result<()> {
        let read = || -> Result<Cookies> {
            let answer = browser.call("Storage.getCookies", json!({"browserContextId": context}), wait)?;
            Ok(index(items(&answer["cookies"]).iter().map(from_chrome)))
        };
        let mut theirs = read()?;
        if jar.changes() != self.jar_changes {
            // One by one, since Chrome refuses a whole list for one cookie that it dislikes.
            let set = |cookie| {
                browser.ask(
                    "Storage.setCookies",
                    json!({"browserContextId": context, "cookies": [to_chrome(cookie)]}),
                )
            };
            let ours = changes(&self.ours, &index(jar.all()));
            for pending in ours.iter().map(set).collect::<Vec<_>>() {
                unless_outdated(pending.answer::<Value>(wait))?;
            }
            theirs = read()?;
            // What we have just sent is no change of Chrome's.
            for key in index(ours).into_keys() {
                match theirs.get(&key) {
                    Some(cookie) => self.theirs.insert(key, cookie.clone()),
                    None => self.theirs.remove(&key),
                };
            }
        }
        let gained = changes(&self.theirs, &theirs);
        if jar.insert_all(gained.iter().cloned()).is_err() {
            // One that the jar refuses must not cost the others.
            gained.into_iter().for_each(|cookie| _ = jar.insert(cookie));
        }
        if jar.changes() != self.jar_changes {
            (self.ours, self.jar_changes) = (index(jar.all()), jar.changes());
        }
        self.theirs = theirs;
        Ok(())
    }
}

fn from_chrome(cookie: &Value) -> Cookie {
    let written = text(&cookie["domain"]);
    let domain = written.trim_start_matches('.');
    Cookie {
        partition: Partition::from_cdp(&cookie["partitionKey"]),
        name: text(&cookie["name"]).to_owned(),
        value: text(&cookie["value"]).to_owned(),
        domain: domain.to_owned(),
        host_only: domain == written,
        path: text(&cookie["path"]).to_owned(),
        expires: cookie["expires"]
            .as_f64()
            .filter(|_| cookie["session"] != true)
            .map(|seconds| seconds as i64),
        secure: cookie["secure"] == true,
        http_only: cookie["httpOnly"] == true,
        same_site: match text(&cookie["sameSite"]) {
            "None" => SameSite::None,
            "Lax" => SameSite::Lax,
            "Strict" => SameSite::Strict,
            _ => SameSite::Unspecified,
        },
    }
}

fn to_chrome(cookie: &Cookie) -> Value {
    let Cookie { name, value, path, secure, http_only, .. } = cookie;
    let domain = net::state::dotted_domain(cookie);
    let mut sent = json!({"name": name, "value": value, "domain": domain, "path": path, "secure": secure, "httpOnly": http_only});
    if let Some(expires) = cookie.expires {
        sent["expires"] = expires.into();
    }
    if let Some(partition) = &cookie.partition {
        sent["partitionKey"] = partition.to_cdp();
    }
    if cookie.same_site != SameSite::Unspecified {
        sent["sameSite"] = format!("{:?}", cookie.same_site).into();
    }
    sent
}
