//! Cookies in JSON: Playwright's `storageState`, the DevTools protocol, Selenium and browser extensions.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use url::Url;

use super::{Entry, Format, OriginState, ParseError, Parsed, State, fields, merge, playwright};
use crate::{Cookie, Partition, SameSite};

const EXPIRY_NAMES: [&str; 4] = ["expires", "expirationdate", "expiry", "expiration"];

/// Items stay raw, so that their place in the text gives an error its line.
#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow, alias = "Cookies")]
    cookies: Option<Vec<&'a RawValue>>,
    #[serde(borrow, alias = "Origins")]
    origins: Option<Vec<&'a RawValue>>,
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    /// The file is a bare list of cookies.
    is_list: bool,
    cookies: Vec<Entry<Value>>,
    /// The fields that mean nothing here, at the top and by origin.
    others: Map<String, Value>,
    origins: BTreeMap<String, Map<String, Value>>,
}

pub(super) fn parse(text: &str) -> Result<Parsed, ParseError> {
    let is_list = text.trim_start().starts_with('[');
    let document = match is_list {
        true => serde_json::from_str(text).map(|cookies| Document { cookies, origins: None }),
        false => serde_json::from_str(text),
    };
    const SHAPE: &str =
        "expected a list of cookies, or an object whose \"cookies\" and \"origins\" are lists";
    let Document { cookies, origins } = match document {
        Ok(Document { cookies: None, origins: None }) if text.contains('"') => {
            Err(ParseError { line: 1, problem: SHAPE.to_owned() })
        }
        Ok(document) => Ok(document),
        // serde's text for a wrong type quotes the value, which may be a secret.
        Err(error) if error.is_data() => Err(ParseError { line: error.line(), problem: SHAPE.to_owned() }),
        Err(error) => {
            Err(ParseError { line: error.line(), problem: format!("the JSON is malformed: {error}") })
        }
    }?;
    let others = other_fields(text, &["cookies", "Cookies", "origins", "Origins"]);
    let (mut parsed, mut layout) = (Parsed::default(), Layout { is_list, others, ..Layout::default() });
    for (line, number, raw) in with_lines(text, cookies) {
        let item = serde_json::from_str(raw).unwrap_or_default();
        let cookie = cookie_from_json(&item, None).map_err(|problem| {
            parsed.skipped.push(ParseError { line, problem: format!("cookie {number}: {problem}") })
        });
        parsed.state.cookies.extend(cookie.clone());
        layout.cookies.push((item, cookie.ok()));
    }
    for (line, number, raw) in with_lines(text, origins) {
        let origin = origin_from_json(raw)
            .map_err(|problem| ParseError { line, problem: format!("origin {number}: {problem}") })?;
        layout
            .origins
            .insert(origin.origin.clone(), other_fields(raw, &["origin", "localStorage", "indexedDB"]));
        parsed.state.origins.push(origin);
    }
    Ok(Parsed { layout: super::Layout(Format::Json(layout)), ..parsed })
}

/// Each item's line, its number, and its text.
fn with_lines<'a>(
    text: &'a str,
    items: Option<Vec<&'a RawValue>>,
) -> impl Iterator<Item = (usize, usize, &'a str)> {
    let (mut line, mut counted) = (1, 0);
    (1..).zip(items.unwrap_or_default()).map(move |(number, item)| {
        let offset = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[std::mem::replace(&mut counted, offset)..offset].matches('\n').count();
        (line, number, item.get())
    })
}

fn other_fields(object: &str, known: &[&str]) -> Map<String, Value> {
    let mut fields: Map<_, _> = serde_json::from_str(object).unwrap_or_default();
    fields.retain(|name, _| !known.contains(&name.as_str()));
    fields
}

impl Layout {
    pub fn holds_storage(&self) -> bool {
        !self.is_list
    }

    pub fn write(&self, state: &State) -> Value {
        // Without anything good beside them, bad cookies would have the file refused.
        let is_empty =
            state.cookies.is_empty() && (self.is_list || state.origins.is_empty() && self.origins.is_empty());
        let entries = if is_empty { &[][..] } else { &self.cookies };
        let cookies = merge(entries, &state.cookies, |cookie, old| self.write_cookie(cookie, old));
        if self.is_list {
            return cookies.into();
        }
        let mut origins: BTreeMap<_, _> =
            state.origins.iter().map(|state| (&state.origin, json!(state))).collect();
        for (origin, others) in &self.origins {
            let written =
                origins.entry(origin).or_insert_with(|| json!({"origin": origin, "localStorage": []}));
            written.as_object_mut().into_iter().for_each(|fields| fields.extend(others.clone()));
        }
        let own =
            [("cookies".to_owned(), cookies.into()), ("origins".to_owned(), origins.into_values().collect())];
        own.into_iter().chain(self.others.clone()).collect()
    }

    /// In the spelling of its old entry, or else of the file's first.
    fn write_cookie(&self, cookie: &Cookie, old: Option<&Value>) -> Value {
        let mut entries = self.cookies.iter().filter_map(|(item, _)| item.as_object());
        let spelling = |names: &[&str]| entries.clone().find_map(|item| Exported(item).key(names).cloned());
        let mut fields = playwright::cookie(cookie);
        let expiry = spelling(&EXPIRY_NAMES).filter(|name| name != "expires");
        let is_extension = spelling(&["hostonly"]).is_some_and(|name| name == "hostOnly");
        // Only Playwright and the DevTools protocol say -1 for a session cookie.
        if expiry.is_some() || is_extension {
            fields.shift_remove("expires");
            let name = expiry.unwrap_or("expirationDate".to_owned());
            fields.extend(cookie.expires.map(|expires| (name, expires.into())));
        }
        if is_extension {
            let same_site = match cookie.same_site {
                SameSite::Unspecified => "unspecified",
                SameSite::None => "no_restriction",
                SameSite::Lax => "lax",
                SameSite::Strict => "strict",
            };
            fields.insert("sameSite".into(), same_site.into());
            fields.insert("hostOnly".into(), cookie.host_only.into());
        }
        if spelling(&["session"]).is_some() {
            fields.insert("session".into(), cookie.expires.is_none().into());
        }
        let first = entries.next();
        let mut written = old.and_then(Value::as_object).cloned().unwrap_or_default();
        written.retain(|name, _| !EXPIRY_NAMES.contains(&simplify(name).as_str()));
        for (name, value) in fields {
            let known = [Some(&written), first]
                .into_iter()
                .flatten()
                .find_map(|item| Exported(item).key(&[&simplify(&name)]));
            let name = known.cloned().unwrap_or(name);
            // A cookie keeps its partition for life, and the old entry knows how to spell it.
            if old.is_none() || !["partitionKey", "_crHasCrossSiteAncestor"].contains(&name.as_str()) {
                written.insert(name, value);
            }
        }
        written.into()
    }
}

/// A field's name without its case and underscores.
fn simplify(name: &str) -> String {
    name.replace(['_', '-', ' '], "").to_ascii_lowercase()
}

fn origin_from_json(item: &str) -> Result<OriginState, String> {
    let mut state: OriginState = serde_json::from_str(item)
        .map_err(|_| "expected {\"origin\", \"localStorage\": [{\"name\", \"value\"}]}, all strings, and indexedDB as Playwright writes it")?;
    let origin = Url::parse(&state.origin).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
    state.origin = origin.ok_or("the origin must be like https://example.com")?.ascii_serialization();
    Ok(state)
}

/// One cookie: a `Set-Cookie` string, or an object in any exporter's spelling.
///
/// `default_url` says whose cookie it is when the item itself does not.
pub fn cookie_from_json(item: &Value, default_url: Option<&Url>) -> Result<Cookie, String> {
    match item {
        Value::Object(object) => Exported(object).to_cookie(default_url),
        Value::String(text) => {
            let url = default_url.ok_or("a Set-Cookie string needs a url, or a page to be open")?;
            let cookie =
                Cookie::parse(text, url, 0).map_err(|refusal| format!("the cookie is refused: {refusal}"))?;
            Ok(Cookie { partition: cookie.partition.as_ref().map(|_| Partition::new(url, false)), ..cookie })
        }
        _ => Err("expected an object with a name and a value".to_owned()),
    }
}

struct Exported<'a>(&'a Map<String, Value>);

impl<'a> Exported<'a> {
    fn to_cookie(&self, default_url: Option<&Url>) -> Result<Cookie, String> {
        let own_url = self.text(&["url"])?.map(|url| Url::parse(&url)).transpose();
        let own_url = own_url.map_err(|error| format!("the url is invalid: {error}"))?;
        let (domain, host_only) = self.scope(own_url.as_ref().or(default_url).and_then(Url::host_str))?;
        let expiry = self.text(&EXPIRY_NAMES)?.unwrap_or_default();
        fields::finish(Cookie {
            name: self.text(&["name"])?.ok_or("it has no name")?,
            value: self.text(&["value"])?.ok_or("it has no value")?,
            domain,
            host_only,
            path: self.text(&["path"])?.unwrap_or_default(),
            expires: if self.flag(&["session"])? == Some(true) { None } else { fields::expiry(&expiry)? },
            secure: self.flag(&["secure", "issecure"])?.unwrap_or(false),
            http_only: self.flag(&["httponly", "ishttponly"])?.unwrap_or(false),
            same_site: self.same_site()?,
            partition: self.partition()?,
        })
    }

    /// The domain, and whether the cookie is host-only.
    fn scope(&self, url_host: Option<&str>) -> Result<(String, bool), String> {
        let Some(written) = self.text(&["domain", "host"])?.filter(|domain| !domain.is_empty()) else {
            let host = url_host.ok_or("it needs a domain or a url, or a page to be open")?;
            return Ok((host.to_owned(), true));
        };
        let domain = fields::domain(&written)?;
        // A cookie given for www.example.com with the domain example.com is meant to reach the former.
        let meant_for_subdomain = url_host.is_some_and(|host| host.ends_with(&format!(".{domain}")));
        let covers_subdomains = written.trim().starts_with('.') || meant_for_subdomain;
        Ok((domain, self.flag(&["hostonly"])?.unwrap_or(!covers_subdomains)))
    }

    /// Playwright writes a site and a flag beside it; extensions and the DevTools protocol, an object.
    fn partition(&self) -> Result<Option<Partition>, String> {
        let (site, cross_site) = match self.key(&["partitionkey"]).map(|key| &self.0[key]) {
            Some(Value::Object(key)) => {
                (Exported(key).text(&["toplevelsite"])?, Exported(key).flag(&["hascrosssiteancestor"])?)
            }
            _ => (self.text(&["partitionkey"])?, self.flag(&["crhascrosssiteancestor"])?),
        };
        let Some(site) = site.filter(|site| !site.is_empty()) else { return Ok(None) };
        let top =
            Url::parse(&site).map_err(|_| "partitionKey must be a site, such as https://example.com")?;
        Ok(Some(Partition::new(&top, cross_site.unwrap_or(true))))
    }

    fn same_site(&self) -> Result<SameSite, String> {
        match self.text(&["samesite"])?.unwrap_or_default().to_ascii_lowercase().as_str() {
            "" | "unspecified" | "unset" => Ok(SameSite::Unspecified),
            "no_restriction" => Ok(SameSite::None),
            keyword => {
                SameSite::parse(keyword).ok_or_else(|| "sameSite must be Strict, Lax or None".to_owned())
            }
        }
    }

    fn flag(&self, names: &[&str]) -> Result<Option<bool>, String> {
        self.text(names)?.map(|text| fields::flag(names[0], &text)).transpose()
    }

    /// The field with one of these names, whatever its case and underscores. Null counts as absent.
    fn key(&self, names: &[&str]) -> Option<&'a String> {
        let mut fields = self.0.iter().filter(|(_, value)| !value.is_null());
        fields.find(|(key, _)| names.contains(&simplify(key).as_str())).map(|(key, _)| key)
    }

    fn text(&self, names: &[&str]) -> Result<Option<String>, String> {
        match self.key(names).map(|key| (key, &self.0[key])) {
            None => Ok(None),
            Some((_, Value::String(text))) => Ok(Some(text.clone())),
            Some((key, Value::Array(_) | Value::Object(_))) => Err(format!("{key} must be a single value")),
            Some((_, scalar)) => Ok(Some(scalar.to_string())),
        }
    }
}
