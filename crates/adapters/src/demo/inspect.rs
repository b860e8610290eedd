//! Loads a source in a session of its own, and gathers what the demo page shows.

use std::time::Instant;

use serde::Serialize;
use serde_json::{Value, json};
use session::{Config, Error, Session};

use crate::mcp::estimate_tokens;

#[derive(Serialize)]
pub struct Inspection {
    url: Value,
    status: Value,
    escalation: Value,
    next_tools: Value,
    outline: Value,
    blockmap: Value,
    /// The reply to `navigate` under the MCP profile `agent`.
    agent: String,
    markdown: String,
    snapshot: String,
    /// From the request to the Markdown.
    elapsed_ms: f64,
    html_tokens: usize,
    markdown_tokens: usize,
    agent_tokens: usize,
}

pub fn inspect(config: Config, url: &str, exec_scripts: bool) -> Result<Inspection, Error> {
    let mut session = Session::new(config.clone())?;
    let started = Instant::now();
    let params = json!({"url": url, "exec_scripts": exec_scripts, "include_ascii": true});
    let mut navigation = session.call("navigate", params)?.value;
    let mut text_of = |tool| {
        session.call(tool, Value::Null).map(|reply| reply.value.as_str().unwrap_or_default().to_owned())
    };
    let markdown = text_of("read")?;
    let elapsed_ms = started.elapsed().as_secs_f64() * 1000.0;
    let outline = navigation["blockmap"].as_object_mut().and_then(|blockmap| blockmap.shift_remove("ascii"));
    // A reply is text or JSON, so this one takes a load of its own. Scripts follow the visitor's switch.
    let params = json!({"url": url, "exec_scripts": exec_scripts, "auto_scripts": false, "reply": "text"});
    let agent = Session::new(config)?.call("navigate", params)?.value.as_str().unwrap_or_default().to_owned();
    Ok(Inspection {
        url: navigation["url"].take(),
        status: navigation["status"].take(),
        escalation: navigation["escalation"].take(),
        next_tools: navigation["next_tools"].take(),
        outline: outline.unwrap_or_default(),
        blockmap: navigation["blockmap"].take(),
        snapshot: text_of("snapshot")?,
        elapsed_ms,
        html_tokens: estimate_tokens(navigation["bytes"].as_u64().unwrap_or_default() as usize),
        markdown_tokens: estimate_tokens(markdown.len()),
        markdown,
        agent_tokens: estimate_tokens(agent.len()),
        agent,
    })
}
