//! The `Page` domain's resources: what a page's documents have loaded, as far as it was kept.

use serde_json::{Value, json};

use super::Page;
use super::frames::Document;
use crate::call::{Call, Result, unsupported};
use crate::lock;
use crate::network::describe_body;

pub fn handle(page: &Page, call: &Call) -> Result {
    if call.name() == "getResourceTree" {
        let add_resources = |document: &Document, tree: &mut Value| {
            tree["resources"] = lock(&page.target.traffic).resources(&document.loader_id);
        };
        return Ok(json!({"frameTree": page.frame_tree(&*page.top()?, &add_resources)}));
    }
    page.document(call.get("frameId")?)?;
    let url: url::Url = call.get("url")?;
    let body = lock(&page.target.traffic).body_of(browsing::without_fragment(&url));
    let body =
        body.ok_or("No resource with given URL found; bodies are kept once Page or Network is enabled")?;
    if call.name() == "getResourceContent" {
        return Ok(describe_body(&body, "content"));
    }
    if call.or_default("isRegex")? {
        return unsupported(call, "a regular expression");
    }
    let is_exact: bool = call.or_default("caseSensitive")?;
    let fold = |text: &str| if is_exact { text.to_owned() } else { text.to_lowercase() };
    let (query, text) = (fold(call.get("query")?), String::from_utf8_lossy(&body));
    let found = text.lines().enumerate().filter(|(_, line)| fold(line).contains(&query));
    Ok(
        json!({"result": found.map(|(number, line)| json!({"lineNumber": number, "lineContent": line})).collect::<Value>()}),
    )
}
