//! Brave's web search API.

use serde::Deserialize;

use super::{Hit, ask, parse_json, refusal, request};
use crate::config::Config;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::strings::shorten;
use crate::urls::absolute_url;

const SERVICE: &str = "Brave Search";
const KEY_VARIABLES: [&str; 2] = ["BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY"];

#[derive(Deserialize)]
struct Answer {
    /// Absent when nothing was found.
    web: Option<Web>,
}

#[derive(Deserialize)]
struct Web {
    results: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    title: String,
    url: String,
    description: Option<String>,
}

#[derive(Deserialize)]
struct Complaint {
    error: Reason,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reason {
    code: String,
    detail: String,
}

pub(super) fn key(config: &Config) -> Option<String> {
    let from_environment = KEY_VARIABLES.iter().filter_map(|name| std::env::var(name).ok());
    config.brave_api_key.clone().into_iter().chain(from_environment).find(|key| !key.trim().is_empty())
}

/// The seconds until the monthly quota renews, if that is what refused the request. Each header gives the
/// second's window and then the month's, which has a limit of 0 on a plan without a quota.
pub(super) fn spent_quota(response: &net::Response) -> Option<u64> {
    let monthly = |name| response.header(name)?.split(',').nth(1)?.trim().parse::<u64>().ok();
    let is_spent = monthly("x-ratelimit-remaining") == Some(0) && monthly("x-ratelimit-limit") != Some(0);
    monthly("x-ratelimit-reset").filter(|_| response.status == 429 && is_spent)
}

pub(super) fn search(cx: &Context, key: &str, query: &str, count: usize) -> Result<Vec<Hit>> {
    let mut url = absolute_url(&cx.config.brave_url)?;
    url.query_pairs_mut().extend_pairs([
        ("q", query),
        ("count", &count.to_string()),
        ("text_decorations", "false"),
    ]);
    let mut request = request(cx, url);
    let token = key
        .trim()
        .parse()
        .map_err(|_| Error::invalid_params("the Brave key has characters that no key has"))?;
    request.headers.insert("x-subscription-token", token);
    request.headers.insert(http::header::ACCEPT, http::HeaderValue::from_static("application/json"));

    let response = ask(cx, SERVICE, request)?;
    if let Ok(Complaint { error }) = serde_json::from_slice(&response.body) {
        let cause = shorten(&format!("{} {}", error.code, error.detail), 200);
        return Err(match error.code.as_str() {
            "VALIDATION" => Error::invalid_params(format!("{SERVICE} refused the query: {cause}")),
            "SUBSCRIPTION_TOKEN_INVALID" => {
                refusal(format!("{SERVICE} refused the key; check BRAVE_API_KEY: {cause}"))
            }
            _ => refusal(format!("{SERVICE} refused the request: {cause}")),
        });
    }
    let items = parse_json::<Answer>(SERVICE, &response)?.web.map(|web| web.results).unwrap_or_default();
    Ok(items
        .iter()
        .filter_map(|item| Hit::new(&item.title, &item.url, item.description.as_deref().unwrap_or("")))
        .collect())
}
