//! Cookies in JSON: Playwright's `storageState`, the DevTools protocol, Selenium and browser extensions.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use url::Url;

use super::{OriginState, ParseError, State, fields};
use crate::{Cookie, SameSite};

/// Items stay raw, so that their place in the text gives an error its line.
#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow, alias = "Cookies")]
    cookies: Option<Vec<&'a RawValue>>,
    #[serde(borrow, alias = "Origins")]
    origins: Option<Vec<&'a RawValue>>,
}

pub(super) fn parse(text: &str) -> Result<State, ParseError> {
    let document = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).map(|cookies| Document { cookies, origins: None })
    } else {
        serde_json::from_str(text)
    };
    const SHAPE: &str =
        "expected a list of cookies, or an object whose \"cookies\" and \"origins\" are lists";
    match document {
        Ok(Document { cookies: None, origins: None }) if text.contains('"') => {
            Err(ParseError { line: 1, problem: SHAPE.to_owned() })
        }
        Ok(Document { cookies, origins }) => Ok(State {
            cookies: read_items(text, "cookie", cookies, |item| cookie_from_json(&item, None))?,
            origins: read_items(text, "origin", origins, origin_from_json)?,
        }),
        // serde's text for a wrong type quotes the value, which may be a secret.
        Err(error) if error.is_data() => Err(ParseError { line: error.line(), problem: SHAPE.to_owned() }),
        Err(error) => {
            Err(ParseError { line: error.line(), problem: format!("the JSON is malformed: {error}") })
        }
    }
}

fn read_items<T>(
    text: &str,
    what: &str,
    items: Option<Vec<&RawValue>>,
    read: impl Fn(Value) -> Result<T, String>,
) -> Result<Vec<T>, ParseError> {
    let read_one = |(number, item): (usize, &RawValue)| {
        serde_json::from_str(item.get()).map_err(|error| error.to_string()).and_then(&read).map_err(
            |problem| {
                let offset = item.get().as_ptr().addr() - text.as_ptr().addr();
                let line = 1 + text[..offset].matches('\n').count();
                ParseError { line, problem: format!("{what} {number}: {problem}") }
            },
        )
    };
    (1..).zip(items.unwrap_or_default()).map(read_one).collect()
}

fn origin_from_json(item: Value) -> Result<OriginState, String> {
    let mut state: OriginState = serde_json::from_value(item)
        .map_err(|_| "expected {\"origin\", \"localStorage\": [{\"name\", \"value\"}]}, all strings")?;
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
            Cookie::parse(text, url, 0).map_err(|refusal| format!("the cookie is refused: {refusal}"))
        }
        _ => Err("expected an object with a name and a value".to_owned()),
    }
}

struct Exported<'a>(&'a Map<String, Value>);

impl Exported<'_> {
    fn to_cookie(&self, default_url: Option<&Url>) -> Result<Cookie, String> {
        let own_url = self.text(&["url"])?.map(|url| Url::parse(&url)).transpose();
        let own_url = own_url.map_err(|error| format!("the url is invalid: {error}"))?;
        let (domain, host_only) = self.scope(own_url.as_ref().or(default_url).and_then(Url::host_str))?;
        let expiry = self.text(&["expires", "expirationdate", "expiry", "expiration"])?.unwrap_or_default();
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
    fn text(&self, names: &[&str]) -> Result<Option<String>, String> {
        let is_wanted =
            |key: &str| names.contains(&key.replace(['_', '-', ' '], "").to_ascii_lowercase().as_str());
        match self.0.iter().find(|(key, value)| !value.is_null() && is_wanted(key)) {
            None => Ok(None),
            Some((_, Value::String(text))) => Ok(Some(text.clone())),
            Some((key, Value::Array(_) | Value::Object(_))) => Err(format!("{key} must be a single value")),
            Some((_, scalar)) => Ok(Some(scalar.to_string())),
        }
    }
}
