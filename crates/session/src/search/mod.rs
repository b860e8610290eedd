//! Web search through Brave, SearXNG or DuckDuckGo. A refusal is an error, never "no results".

mod brave;
mod duckduckgo;
mod searxng;

use std::time::SystemTime;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::urls::absolute_url;
use crate::verdict::RateLimit;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Engine {
    Brave,
    Searxng,
    #[serde(alias = "ddg")]
    Duckduckgo,
}

#[derive(Serialize)]
pub(crate) struct Hit {
    pub title: String,
    pub url: String,
    pub snippet: String,
    display_url: String,
}

impl Hit {
    fn new(title: &str, url: &str, snippet: &str) -> Option<Self> {
        let url = absolute_url(url).ok()?;
        let display_url = format!("{}{}", url.host_str()?, url.path().trim_end_matches('/'));
        Some(Self {
            title: title.trim().into(),
            url: url.into(),
            snippet: snippet.trim().into(),
            display_url,
        })
    }
}

pub(crate) fn search(cx: &Context, query: &str, count: usize, engine: Option<Engine>) -> Result<Vec<Hit>> {
    let (key, instance) = (brave::key(&cx.config), cx.config.searxng_url.as_deref());
    let instance = instance.filter(|url| !url.is_empty());
    let mut hits = match (engine, key, instance) {
        (None | Some(Engine::Brave), Some(key), _) => brave::search(cx, &key, query, count),
        (None | Some(Engine::Searxng), _, Some(instance)) => searxng::search(cx, instance, query),
        (None | Some(Engine::Duckduckgo), ..) => duckduckgo::search(cx, query),
        (Some(Engine::Brave), ..) => Err(Error::invalid_params("Brave needs a key; set BRAVE_API_KEY")),
        (Some(Engine::Searxng), ..) => {
            Err(Error::invalid_params("SearXNG needs an instance; set --searxng-url"))
        }
    }?;
    hits.truncate(count);
    Ok(hits)
}

fn request(cx: &Context, url: Url) -> net::Request {
    let request = net::Request::get(url, net::Destination::Document, cx.deadline());
    // It may reach a private instance, but is no page that the user named.
    net::Request { source: Some(net::AddressSpace::Private), ..request }
}

/// Sends the request, and turns a rate limit into an error.
fn ask(cx: &Context, service: &str, request: net::Request) -> Result<net::Response> {
    let response = cx.client().fetch(request).map_err(Error::network)?;
    if let Some(seconds) = brave::spent_quota(&response) {
        let days = seconds.div_ceil(24 * 3600);
        return Err(refusal(format!(
            "{service}'s monthly quota is spent, and renews within {days} d; raise the plan, or use another engine"
        )));
    }
    let reset = || response.header("x-ratelimit-reset")?.split(',').next();
    let retry_after = response.header("retry-after").or_else(|| reset().filter(|_| response.status == 429));
    match RateLimit::of(response.status, retry_after, SystemTime::now())
        .map(|limit| limit.retry_after_seconds)
    {
        Some(Some(seconds)) => {
            Err(refusal(format!("{service}'s rate limit is reached; try again in {seconds} s")))
        }
        Some(None) => Err(refusal(format!("{service}'s rate limit is reached; try again later"))),
        None => Ok(response),
    }
}

fn parse_json<T: DeserializeOwned>(service: &str, response: &net::Response) -> Result<T> {
    if response.status != 200 {
        return Err(failure(service, response.status));
    }
    serde_json::from_slice(&response.body).map_err(|cause| {
        Error::new(ErrorKind::Connect, format!("{service} did not answer with results: {cause}"))
    })
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::Blocked, message)
}

fn failure(service: &str, status: u16) -> Error {
    let kind = if (400..500).contains(&status) { ErrorKind::Blocked } else { ErrorKind::Connect };
    Error::new(kind, format!("{service} answered HTTP {status} instead of results"))
}
