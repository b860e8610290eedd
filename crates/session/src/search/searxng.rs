//! A SearXNG instance's JSON search.

use serde::Deserialize;
use serde_json::Value;

use super::{Hit, ask, parse_json, refusal, request};
use crate::context::Context;
use crate::error::Result;
use crate::strings::shorten;
use crate::urls::absolute_url;

const SERVICE: &str = "SearXNG";

#[derive(Deserialize)]
struct Answer {
    results: Vec<Item>,
    #[serde(default)]
    unresponsive_engines: Vec<Value>,
}

#[derive(Deserialize)]
struct Item {
    url: Option<String>,
    title: Option<String>,
    content: Option<String>,
}

impl Item {
    fn hit(self) -> Option<Hit> {
        Hit::new(&self.title.unwrap_or_default(), &self.url?, &self.content.unwrap_or_default())
    }
}

/// `instance` is its home page or its search page.
pub(super) fn search(cx: &Context, instance: &str, query: &str) -> Result<Vec<Hit>> {
    let mut url = absolute_url(instance)?;
    let home = url.path().trim_end_matches('/').trim_end_matches("/search").to_owned();
    url.set_path(&format!("{home}/search"));
    url.query_pairs_mut().extend_pairs([("q", query), ("format", "json")]);

    let response = ask(cx, SERVICE, request(cx, url))?;
    if response.status == 403 {
        return Err(refusal(format!(
            "{SERVICE} answered 403; add json to search.formats in the instance's settings.yml"
        )));
    }
    let answer: Answer = parse_json(SERVICE, &response)?;
    if answer.results.is_empty() && !answer.unresponsive_engines.is_empty() {
        let engines = shorten(&Value::from(answer.unresponsive_engines).to_string(), 200);
        return Err(refusal(format!("{SERVICE} has no results because its engines failed: {engines}")));
    }
    Ok(answer.results.into_iter().filter_map(Item::hit).collect())
}
