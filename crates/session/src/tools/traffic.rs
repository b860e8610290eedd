//! Tools for the data responses that pages' scripts received.

use reader::network::{self, Capture};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::params::{number, within};
use super::{Call, DONE, Effects, Handler, Tool, to_json};
use crate::context::Context;
use crate::error::Result;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Scope {
    /// Only hosts that contain this.
    host: Option<String>,
    /// A navigation_id, or "all"; by default the open page's.
    nav_id: Option<String>,
}

impl Scope {
    fn with_captures<T>(&mut self, cx: &mut Context, look: impl FnOnce(&[&Capture]) -> T) -> T {
        if self.nav_id.is_none() && cx.page().mode() == tab::Mode::Static {
            cx.advise("Only scripts fetch data, and the page was loaded without exec_scripts.");
        }
        let kept = cx.records.captures.borrow();
        let mut captures = kept.of(self.nav_id.get_or_insert_with(|| cx.page().id().to_string()));
        let host = self.host.as_deref().unwrap_or("").to_lowercase();
        captures.retain(|capture| capture.summary.url.host_str().unwrap_or("").contains(&host));
        look(&captures)
    }
}

pub(super) const NETWORK_STORES: Tool = Tool {
    name: "network_stores",
    title: "Captured responses",
    group: "discovery",
    summary: "JSON responses to the page's fetch and XHR calls.",
    details: "Best first, each with up to 256 KiB of its body. A session keeps the latest 200, within 16 \
        MiB.",
    example: r#"{"host":"api.","limit":5}"#,
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<NetworkStores>(),
};

#[derive(Deserialize, JsonSchema)]
struct NetworkStores {
    /// 1 to 100.
    #[serde(default = "number::<20>")]
    limit: usize,
    #[serde(flatten)]
    scope: Scope,
}

impl Call for NetworkStores {
    fn run(mut self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let limit = within("limit", self.limit, 1, 100)?;
        self.scope.with_captures(cx, |captures| to_json(network::ranked(captures, limit)))
    }
}

pub(super) const NETWORK_EXTRACT: Tool = Tool {
    name: "network_extract",
    title: "Objects in captured data",
    group: "discovery",
    summary: "Objects in captured JSON, ranked for a query.",
    details: "Each names the response and the JSON path that it came from.",
    example: r#"{"query":"price"}"#,
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<NetworkExtract>(),
};

#[derive(Deserialize, JsonSchema)]
struct NetworkExtract {
    /// Words to rank by.
    query: Option<String>,
    /// Only these kinds of object.
    types: Option<Vec<String>>,
    #[serde(flatten)]
    scope: Scope,
    /// The most objects.
    #[serde(default = "number::<50>")]
    limit: usize,
}

#[derive(Serialize)]
struct Extracted {
    query: Option<String>,
    #[serde(flatten)]
    scope: Scope,
    #[serde(flatten)]
    found: network::NetworkExtract,
}

impl Call for NetworkExtract {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let Self { query, types, mut scope, limit } = self;
        let found = scope.with_captures(cx, |captures| {
            network::network_extract(captures, query.as_deref(), &types.unwrap_or_default(), limit)
        });
        Ok(Extracted { query, scope, found })
    }
}

pub(super) const NETWORK_STORES_CLEAR: Tool = Tool {
    name: "network_stores_clear",
    title: "Clear captured responses",
    group: "discovery",
    summary: "Forget all captured responses.",
    details: "Call it before an action, to see only what that action fetches.",
    example: "{}",
    effects: Effects::OVERWRITES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<NetworkStoresClear>(),
};

#[derive(Deserialize, JsonSchema)]
struct NetworkStoresClear {}

impl Call for NetworkStoresClear {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        cx.records.captures.borrow_mut().clear();
        Ok(DONE)
    }
}
