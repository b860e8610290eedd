//! Tools for what a session keeps: cookies and state.

use net::state::State;
use net::{Cookie, SameSite};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Call, DONE, Effects, Handler, Tool, to_json};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::urls::absolute_url;
use crate::{files, state};

pub(super) const COOKIES_SET: Tool = Tool {
    name: "cookies_set",
    title: "Set cookies",
    group: "session",
    summary: "Add cookies: Set-Cookie strings or objects.",
    details: "Objects may be spelt as cookies_get, Playwright or a browser extension gives them. A cookie \
        without a domain belongs to `url`, or else to the open page. If one is refused, none is \
        added.",
    example: r#"{"cookies":[{"name":"sid","value":"abc","domain":"example.com"}]}"#,
    effects: Effects::OVERWRITES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<CookiesSet>(),
};

#[derive(Deserialize, JsonSchema)]
struct CookiesSet {
    /// As cookies_get gives them.
    #[schemars(extend("items" = {"type": "object"}))]
    cookies: Vec<Value>,
    /// The site of cookies that name none.
    url: Option<String>,
}

#[derive(Serialize)]
struct Added {
    added: usize,
}

impl Call for CookiesSet {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let open_page = cx.page().source.is_some().then(|| cx.page().url());
        let site = self.url.as_deref().map(absolute_url).transpose()?.or(open_page);
        let refuse = |cause: String| Error::invalid_params(format!("no cookie was added: {cause}"));
        let parse = |(number, item): (usize, &Value)| {
            net::state::cookie_from_json(item, site.as_ref())
                .map_err(|cause| refuse(format!("cookie {number}: {cause}")))
        };
        let cookies = (1..).zip(&self.cookies).map(parse).collect::<Result<Vec<_>>>()?;
        cx.client().cookies().insert_all(cookies).map_err(|cause| refuse(cause.to_string()))?;
        Ok(Added { added: self.cookies.len() })
    }
}

pub(super) const COOKIES_GET: Tool = Tool {
    name: "cookies_get",
    title: "Get cookies",
    group: "session",
    summary: "List all cookies, with values.",
    details: "The values are credentials. The list can be given to cookies_set as it is.",
    example: "{}",
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<CookiesGet>(),
};

#[derive(Deserialize, JsonSchema)]
struct CookiesGet {}

#[derive(Serialize)]
struct Listed {
    name: String,
    value: String,
    domain: String,
    path: String,
    secure: bool,
    http_only: bool,
    host_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_site: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<Value>,
}

impl From<Cookie> for Listed {
    fn from(cookie: Cookie) -> Self {
        let Cookie { name, value, domain, host_only, path, expires, secure, http_only, same_site, partition } =
            cookie;
        let partition_key = partition.map(
            |it| serde_json::json!({"top_level_site": it.top_site, "has_cross_site_ancestor": it.cross_site}),
        );
        let same_site = match same_site {
            SameSite::Unspecified => None,
            SameSite::None => Some("None"),
            SameSite::Lax => Some("Lax"),
            SameSite::Strict => Some("Strict"),
        };
        Self { name, value, domain, path, secure, http_only, host_only, expires, same_site, partition_key }
    }
}

impl Call for CookiesGet {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        Ok(cx.client().cookies().all().into_iter().map(Listed::from).collect::<Vec<_>>())
    }
}

pub(super) const COOKIES_CLEAR: Tool = Tool {
    name: "cookies_clear",
    title: "Clear cookies",
    group: "session",
    summary: "Delete all cookies.",
    details: "Responses cached under them are dropped too. Storage is kept.",
    example: "{}",
    effects: Effects::OVERWRITES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<CookiesClear>(),
};

#[derive(Deserialize, JsonSchema)]
struct CookiesClear {}

impl Call for CookiesClear {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        cx.client().cookies().clear();
        cx.client().clear_cache();
        Ok(DONE)
    }
}

pub(super) const STATE_EXPORT: Tool = Tool {
    name: "state_export",
    title: "Export state",
    group: "session",
    summary: "Cookies and storage as Playwright storageState.",
    details: "This hands a login to a real browser. With `path`, the state goes to a private file and only \
        counts are returned; without, the result holds credentials.",
    example: r#"{"path":"login.json"}"#,
    effects: Effects::OVERWRITES,
    plain_text: false,
    shorthand: &["path"],
    handler: Handler::of::<StateExport>(),
};

#[derive(Deserialize, JsonSchema)]
struct StateExport {
    /// Write to this file instead of returning the state.
    path: Option<String>,
}

#[derive(Serialize)]
struct Moved {
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    cookies: usize,
    origins: usize,
    /// Why cookies were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<String>,
}

impl Moved {
    fn of(state: &State, path: Option<String>) -> Self {
        Self { ok: true, path, cookies: state.cookies.len(), origins: state.origins.len(), skipped: None }
    }
}

impl Call for StateExport {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let mut exported = state::export(&cx.tabs.profile);
        let Some(name) = self.path else { return to_json(exported) };
        let path = files::locate(&cx.config, &name)?;
        let layout = state::layout_for(&path);
        files::replace(&path, &layout.write(&exported))?;
        if !layout.holds_storage() {
            exported.origins.clear();
        }
        to_json(Moved::of(&exported, Some(path.display().to_string())))
    }
}

pub(super) const STATE_IMPORT: Tool = Tool {
    name: "state_import",
    title: "Import state",
    group: "session",
    summary: "Load a login: storageState, cookies.txt or cookie JSON.",
    details: "Give a file, or its contents. They are added to what the session has. A bad cookie is \
        skipped and reported; a bad file names its line and changes nothing.",
    example: r#"{"path":"cookies.txt"}"#,
    effects: Effects::OVERWRITES,
    plain_text: false,
    shorthand: &["path"],
    handler: Handler::of::<StateImport>(),
};

#[derive(Deserialize, JsonSchema)]
struct StateImport {
    /// A state file to read.
    path: Option<String>,
    /// A storageState object, or the text of a file.
    #[schemars(extend("type" = "object"))]
    state: Option<Value>,
}

impl Call for StateImport {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let imported = match (&self.path, self.state) {
            (Some(name), None) => state::read(&files::locate(&cx.config, name)?, cx.config.max_body_bytes),
            (None, Some(Value::String(text))) => state::parse("state", &text),
            (None, Some(value)) => state::parse("state", &format!("{value:#}")),
            _ => Err(Error::invalid_params("state_import: give either `path` or `state`")),
        }?;
        let skipped = state::describe_skipped(&imported.skipped);
        let moved = Moved { skipped, ..Moved::of(&imported.state, self.path) };
        state::import(&cx.tabs.profile, imported.state)?;
        Ok(moved)
    }
}
