//! The one table of tools behind JSON-RPC, MCP, `exec`, `help` and the reference.
//!
//! A tool is a parameter struct that implements [`Call`], with its [`Tool`] entry beside it.

mod acting;
mod activating;
mod answers;
mod clicking;
mod discovery;
mod document;
pub(crate) mod engine;
mod extraction;
mod finding;
mod help;
mod logging;
mod moving;
mod notes;
mod opening;
pub(crate) mod params;
mod picturing;
mod profile;
mod reading;
mod saving;
mod scripting;
mod storing;
mod switching;
mod traffic;
mod waiting;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::actions::Acted;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::plain;
use crate::reply::to_json;
use crate::strings::{prefix, shorten};

pub use profile::Profile;

static TOOLS: &[Tool] = &[
    moving::NAVIGATE,
    opening::OPEN,
    opening::SEARCH,
    document::READ,
    document::DOCUMENT,
    reading::SNAPSHOT,
    finding::QUERY,
    clicking::CLICK,
    acting::FILL,
    acting::TYPE,
    acting::SUBMIT,
    acting::PRESS,
    acting::HOVER,
    acting::DRAG,
    acting::SCROLL,
    activating::ACTIVATE,
    waiting::WAIT_FOR,
    scripting::SETTLE,
    scripting::EVAL,
    moving::BACK,
    moving::FORWARD,
    moving::RELOAD,
    switching::TABS,
    logging::LOGS,
    finding::QUERY_DEBUG,
    finding::QUERY_TEXT,
    finding::FIND_TEXT,
    finding::TEXT_AROUND,
    reading::TEXT,
    reading::TEXT_MAIN,
    reading::TEXT_CLEAN,
    reading::BLOCKMAP,
    reading::BODY,
    extraction::EXTRACT,
    extraction::EXTRACT_TABLE,
    extraction::TABLE_TO_JSON,
    extraction::EXTRACT_LIST,
    extraction::EXTRACT_CARDS,
    discovery::PAGE_MODEL,
    discovery::ROUTE_DISCOVER,
    discovery::DISCOVER,
    traffic::NETWORK_STORES,
    traffic::NETWORK_EXTRACT,
    traffic::NETWORK_STORES_CLEAR,
    saving::DOWNLOAD,
    picturing::SCREENSHOT,
    storing::COOKIES_SET,
    storing::COOKIES_GET,
    storing::COOKIES_CLEAR,
    storing::STATE_EXPORT,
    storing::STATE_IMPORT,
    moving::REPORT_OUTCOME,
    help::HELP,
];

/// Every tool, in a stable order.
pub fn tools() -> &'static [Tool] {
    TOOLS
}

/// The tool of that name. The error suggests the nearest name.
pub fn tool(name: &str) -> std::result::Result<&'static Tool, Error> {
    TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| {
        let way_out = did_you_mean(name, TOOLS.iter().map(|tool| tool.name));
        let way_out = way_out.unwrap_or_else(|| "`help` lists the tools".into());
        Error::unknown_method(format!("unknown method {:?}; {way_out}", shorten(name, 80)))
    })
}

pub(crate) fn did_you_mean<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    const CLOSE_ENOUGH: f64 = 0.8;
    let scored = known.map(|name| (strsim::jaro_winkler(prefix(typed, 80), name), name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= CLOSE_ENOUGH).then(|| format!("did you mean `{name}`?"))
}

/// The description of a tool.
#[non_exhaustive]
pub struct Tool {
    /// The name it is called by.
    pub name: &'static str,
    /// A name for people.
    pub title: &'static str,
    /// Its group in `help`.
    pub group: &'static str,
    /// One line, for tool lists.
    pub summary: &'static str,
    /// What else a caller should know, for `help`.
    pub details: &'static str,
    /// Example parameters, as JSON.
    pub example: &'static str,
    /// What calling it can do.
    pub effects: Effects,
    /// Whether its result is a string to show as it is, rather than as JSON.
    pub plain_text: bool,
    /// The parameters that `exec` takes by position. A trailing `...` joins the remaining words.
    pub shorthand: &'static [&'static str],
    handler: Handler,
}

/// What a tool can do, as MCP's annotations put it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Effects {
    /// It changes neither the session nor anything outside.
    pub read_only: bool,
    /// It can delete or overwrite something, here or on a site.
    pub destructive: bool,
    /// Calling it again has no further effect.
    pub idempotent: bool,
    /// It can reach the network.
    pub open_world: bool,
}

impl Effects {
    /// Looks at the page as it is.
    const LOOKS: Self = Self { read_only: true, destructive: false, idempotent: true, open_world: false };
    /// Looks, and may fetch what that takes: style sheets, frames, search results.
    const FETCHES: Self = Self { open_world: true, ..Self::LOOKS };
    /// Looks, after loading another page if it is given a URL.
    const FETCHES_PAGE: Self = Self { read_only: false, ..Self::FETCHES };
    /// Replaces the page, or lets it run on.
    const MOVES: Self = Self { read_only: false, destructive: false, idempotent: false, open_world: true };
    /// Does what a user can, which includes buying and deleting.
    const ACTS: Self = Self { destructive: true, ..Self::MOVES };
    /// Overwrites what the session or the disk holds.
    const OVERWRITES: Self =
        Self { read_only: false, destructive: true, idempotent: true, open_world: false };
}

impl Tool {
    /// The JSON Schema of its parameters: a flat object with no references or unions.
    pub fn input_schema(&self) -> Map<String, Value> {
        engine::add_to_schema(self, (self.handler.schema)())
    }

    pub(crate) fn run(&self, cx: &mut Context, params: Value) -> Result<Value> {
        (self.handler.run)(self, cx, params)
    }
}

/// The parameters of a tool, and what it does with them.
trait Call: DeserializeOwned + schemars::JsonSchema {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<Self>>;

    /// The same call, answered in plain text.
    fn tell(self, cx: &mut Context) -> Result<String> {
        Ok(plain::lines(&to_json(self.run(cx)?)?))
    }
}

/// The same for a tool that answers with a receipt.
trait Act: DeserializeOwned + schemars::JsonSchema {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<Self>>>;
}

struct Handler {
    schema: fn() -> Map<String, Value>,
    run: fn(&Tool, &mut Context, Value) -> Result<Value>,
}

impl Handler {
    /// For a tool that acts, and has a result of its own shape.
    const fn with_answers<C: Call>() -> Self {
        Self {
            schema: answers::schema::<C>,
            run: |tool, cx, given| {
                answers::prepare(tool, cx, &given).and_then(|()| (Self::of::<C>().run)(tool, cx, given))
            },
        }
    }

    const fn of_action<A: Act>() -> Self {
        Self {
            schema: answers::schema::<A>,
            run: |tool, cx, given| {
                answers::prepare(tool, cx, &given)?;
                let acted = params::parse::<A>(tool, cx, given)?.act(cx)?;
                if cx.call.wants_text { plain::receipt(cx, acted).map(Value::String) } else { to_json(acted) }
            },
        }
    }

    const fn of<C: Call>() -> Self {
        Self {
            schema: params::schema::<C>,
            run: |tool, cx, given| {
                let call = params::parse::<C>(tool, cx, given)?;
                if cx.call.wants_text { call.tell(cx).map(Value::String) } else { to_json(call.run(cx)?) }
            },
        }
    }
}

/// The result of a tool that has nothing to report.
#[derive(Serialize)]
struct Done {
    ok: bool,
}

const DONE: Done = Done { ok: true };
